// Package endpoint asks an OpenAI-compatible chat endpoint for a review.
package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// maxTokens bounds a reply, the model's reasoning included.
	maxTokens = 16384
	// probeTokens bounds the reply to a probe, whose text nobody reads.
	probeTokens = 16
)

// Patience says how long a Client waits.
type Patience struct {
	// Reply covers one question, with its retries. Probe covers one probe.
	Reply, Probe time.Duration
	// Backoff is the first wait before a retry, where the server names none.
	Backoff time.Duration
}

// DefaultPatience leaves a reasoning model the time to read a full part.
var DefaultPatience = Patience{Reply: 3 * time.Minute, Probe: 30 * time.Second, Backoff: time.Second}

// Client talks to one model. Its errors and replies hold whatever the server
// sent, which can be the key.
type Client struct {
	api, probe *openai.Client
	model      string
	schema     json.RawMessage
	patience   Patience
	// plain is set once the server has answered only without the optional fields.
	plain bool
}

// New returns a client that asks for replies that fit a JSON Schema.
func New(baseURL, model, key, schema string, patience Patience) *Client {
	connect := func(retries int) *openai.Client {
		config := openai.DefaultConfig(key)
		config.BaseURL = strings.TrimSuffix(strings.TrimRight(baseURL, "/"), "/chat/completions")
		config.HTTPClient = newTransport(retries, patience.Backoff)
		return openai.NewClientWithConfig(config)
	}
	return &Client{api: connect(2), probe: connect(0), model: model, schema: json.RawMessage(schema), patience: patience}
}

// Correction is an earlier reply, which may be empty, and why it was not taken.
type Correction struct{ Reply, Complaint string }

// Reply is what the model wrote.
type Reply struct {
	Text string
	// Declined marks a refusal by the model or by its provider's filter.
	Declined bool
	// Unfinished is the finish_reason of a reply that did not come to its end.
	Unfinished string
}

// Error is a question that got no reply.
type Error struct {
	Cause string
	// Outage says that the endpoint would not have answered any question. It is
	// false wherever the question's own size or content can be the cause.
	Outage bool
}

func (e *Error) Error() string { return e.Cause }

// Ask sends a prompt and, after a bad reply, its correction. The model gets no
// tools. The error is an *Error, unless ctx is done.
func (c *Client) Ask(ctx context.Context, prompt string, correction *Correction) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: c.model, Messages: conversation(prompt, correction)}
	reply, err := c.negotiate(ctx, request)
	if err == nil {
		return reply, nil
	}
	outage := status(err) == http.StatusUnauthorized || !rejected(err) && !c.alive(ctx)
	if ctx.Err() != nil {
		return Reply{}, ctx.Err()
	}
	return Reply{}, &Error{Cause: c.describe(err), Outage: outage}
}

func conversation(prompt string, correction *Correction) []openai.ChatCompletionMessage {
	user := func(text string) openai.ChatCompletionMessage {
		return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: text}
	}
	switch {
	case correction == nil:
		return []openai.ChatCompletionMessage{user(prompt)}
	case strings.TrimSpace(correction.Reply) == "":
		// Servers reject an empty turn, and some reject two of one role in a row.
		return []openai.ChatCompletionMessage{user(prompt + "\n" + correction.Complaint)}
	default:
		reply := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: correction.Reply}
		return []openai.ChatCompletionMessage{user(prompt), reply, user(correction.Complaint)}
	}
}

// negotiate adds the schema and the token limit, which not every compatible
// server knows, and leaves them out for a server that rejects the request.
func (c *Client) negotiate(ctx context.Context, plain openai.ChatCompletionRequest) (Reply, error) {
	if !c.plain {
		full := plain
		full.MaxCompletionTokens = maxTokens
		full.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "review", Schema: c.schema, Strict: true},
		}
		if reply, err := send(ctx, c.api, full, c.patience.Reply); !rejected(err) {
			return reply, err
		}
	}
	reply, err := send(ctx, c.api, plain, c.patience.Reply)
	c.plain = c.plain || err == nil
	return reply, err
}

// alive sends a question that holds nothing of the change. A large or crafted
// change can earn a 403, a 429, a 500 or a timeout from a healthy endpoint, and
// must not pass for an outage.
func (c *Client) alive(ctx context.Context) bool {
	request := openai.ChatCompletionRequest{Model: c.model, Messages: conversation("Reply with OK.", nil), MaxCompletionTokens: probeTokens}
	_, err := send(ctx, c.probe, request, c.patience.Probe)
	return err == nil || rejected(err)
}

func send(ctx context.Context, api *openai.Client, request openai.ChatCompletionRequest, limit time.Duration) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	response, err := api.CreateChatCompletion(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, errors.New("the response has no choices")
	}
	choice := response.Choices[0]
	reply := Reply{
		Text:     choice.Message.Content + choice.Message.Refusal,
		Declined: choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter,
	}
	if choice.FinishReason != openai.FinishReasonStop {
		reply.Unfinished = fmt.Sprintf("%q", choice.FinishReason)
	}
	return reply, nil
}

// rejected reports whether the server read the request and found fault with it.
func rejected(err error) bool {
	code := status(err)
	return code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge || code == http.StatusUnprocessableEntity
}

func status(err error) int {
	if e, ok := errors.AsType[*statusError](err); ok {
		return e.code
	}
	return 0
}

// describe leaves out what the errors of net/http wrap round a cause: the URL,
// which can hold a credential, and a local port that differs on every run.
func (c *Client) describe(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no reply within %s", c.patience.Reply)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return "the response is not JSON"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
