// Package endpoint asks an OpenAI-compatible chat endpoint for a review.
package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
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

// Config names a model and the way to it.
type Config struct {
	// URL may end in /chat/completions, and may have a query.
	URL        url.URL
	Model, Key string
	// Schema is the JSON Schema that replies are asked to fit.
	Schema string
	// Host is the machine that runs this container, if it is one.
	Host     netip.Addr
	Patience Patience
}

// New returns a client. It has sent nothing yet.
func New(c Config) *Client {
	base := c.URL
	base.RawQuery, base.Fragment, base.ForceQuery = "", "", false
	connect := func(retries int) *openai.Client {
		config := openai.DefaultConfig(c.Key)
		config.BaseURL = strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/chat/completions")
		config.HTTPClient = newTransport(c, retries)
		return openai.NewClientWithConfig(config)
	}
	return &Client{api: connect(2), probe: connect(0), model: c.Model, schema: json.RawMessage(c.Schema), patience: c.Patience}
}

// Correction is an earlier reply, which may be empty, and why it was not taken.
type Correction struct {
	Reply, Complaint string
	// PromptTokens is that of the earlier reply.
	PromptTokens int
}

// Reply is what the model wrote.
type Reply struct {
	Text string
	// Declined marks a refusal by the model or by its provider's filter.
	Declined bool
	// Unfinished is the finish_reason of a reply that did not come to its end.
	Unfinished string
	// PromptCut says that the model did not have the whole prompt before it.
	PromptCut bool
	// PromptTokens is how much the server says that it read, or zero.
	PromptTokens int

	completionTokens int
	fromOllama       bool
}

// Ask sends a prompt and, after a bad reply, its correction. The model gets no
// tools. The error is an *Error, unless ctx is done.
func (c *Client) Ask(ctx context.Context, prompt string, correction *Correction) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: c.model, Messages: conversation(prompt, correction)}
	reply, err := c.negotiate(ctx, request)
	if err == nil {
		reply.PromptCut, err = c.wasCut(ctx, request, correction, reply)
	}
	if err == nil {
		return reply, nil
	}
	failure := c.diagnose(ctx, err)
	if ctx.Err() != nil {
		return Reply{}, ctx.Err()
	}
	return Reply{}, failure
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
		if reply, err := send(ctx, c.api, c.constrain(plain, maxTokens), c.patience.Reply); !rejected(err) {
			return reply, err
		}
	}
	reply, err := send(ctx, c.api, plain, c.patience.Reply)
	c.plain = c.plain || err == nil
	return reply, err
}

func (c *Client) constrain(request openai.ChatCompletionRequest, tokens int) openai.ChatCompletionRequest {
	request.MaxCompletionTokens = tokens
	request.ResponseFormat = &openai.ChatCompletionResponseFormat{
		Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
		JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "review", Schema: c.schema, Strict: true},
	}
	return request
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

		PromptTokens: response.Usage.PromptTokens, completionTokens: response.Usage.CompletionTokens,
		fromOllama: response.SystemFingerprint == "fp_ollama",
	}
	if choice.FinishReason != openai.FinishReasonStop {
		reply.Unfinished = fmt.Sprintf("%q", choice.FinishReason)
	}
	return reply, nil
}
