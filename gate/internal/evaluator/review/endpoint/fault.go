package endpoint

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	openai "github.com/sashabaranov/go-openai"

	"github.com/diffledger/diffledger/internal/lazy"
)

// Error is a question that got no reply.
type Error struct {
	Cause string
	Fault Fault
}

func (e *Error) Error() string { return e.Cause }

// Fault is what kept a question from a reply.
type Fault int

// The faults.
const (
	// Question means that its own size or content can be the cause.
	Question Fault = iota
	// Outage means that no question would get a reply now, and one may later.
	Outage
	// SetUp means that none will until the address, the model or the account is put right.
	SetUp
	// WrongKey is the SetUp of a key that the server does not know.
	WrongKey
)

var (
	aboutSize = lazy.Compile(`(?i)context.(length|window|size)|too (long|large)`)
	// Gemini and xAI answer a wrong key with 400, so only their words tell.
	aboutKey = lazy.Compile(`(?i)api.?key`)
)

// diagnose asks a question that holds nothing of the change. A large or crafted
// change can earn a 400, a 403, a 429, a 500 or a timeout from a healthy
// endpoint, and must not pass for a fault of that endpoint.
func (c *Client) diagnose(ctx context.Context, err error) *Error {
	switch {
	case status(err) == http.StatusUnauthorized:
		return &Error{c.describe(err), WrongKey}
	case status(err) == http.StatusRequestEntityTooLarge, rejected(err) && aboutSize.MatchString(err.Error()):
		return &Error{c.describe(err), Question}
	}
	request := openai.ChatCompletionRequest{Model: c.model, Messages: conversation("Reply with OK.", nil), MaxCompletionTokens: probeTokens}
	_, probeErr := send(ctx, c.probe, request, c.patience.Probe)
	if rejected(probeErr) {
		request.MaxCompletionTokens = 0
		_, probeErr = send(ctx, c.probe, request, c.patience.Probe)
	}
	switch {
	case probeErr == nil:
		return &Error{c.describe(err), Question}
	case status(probeErr) == http.StatusUnauthorized, rejected(probeErr) && aboutKey.MatchString(probeErr.Error()):
		return &Error{c.describe(probeErr), WrongKey}
	case isLasting(probeErr):
		return &Error{c.describe(probeErr), SetUp}
	case rejected(err):
		// The server was up when it read the question.
		return &Error{c.describe(err), Question}
	default:
		return &Error{c.describe(err), Outage}
	}
}

// isLasting reports whether waiting will not cure an error: a redirect, a
// client error, a page that is not the API, or a certificate that does not hold.
func isLasting(err error) bool {
	switch code := status(err); code {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	case 0:
		_, notJSON := errors.AsType[*json.SyntaxError](err)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return notJSON || untrusted || errors.Is(err, http.ErrSchemeMismatch)
	default:
		return code < http.StatusInternalServerError
	}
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
