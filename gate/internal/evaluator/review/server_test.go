package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/diffledger/diffledger/gate/internal/evaluator/review/endpoint"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

var testKey = "review-" + strings.Repeat("k3y", 8)

// request has the only fields of a chat completion request that a review may
// send. Tools, a temperature or max_tokens fail the test.
type request struct {
	Model               string
	Stream              bool
	Messages            []struct{ Role, Content string }
	MaxCompletionTokens int `json:"max_completion_tokens"`
	ResponseFormat      *struct {
		Type       string
		JSONSchema struct {
			Name   string
			Strict bool
			Schema json.RawMessage
		} `json:"json_schema"`
	} `json:"response_format"`
}

func (r request) prompt() string   { return r.Messages[0].Content }
func (r request) lastTurn() string { return r.Messages[len(r.Messages)-1].Content }
func (r request) isProbe() bool    { return !strings.Contains(r.prompt(), "# Goal") }

// step is how the server responds to one request.
type step func(http.ResponseWriter, *http.Request, request)

// server is a chat completions endpoint. It takes its steps in order and
// repeats the last. A probe is answered by the step in probe, if there is one.
type server struct {
	url   string
	probe step

	mu       sync.Mutex
	requests []request
}

func serve(t *testing.T, steps ...step) *server {
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req, err := decodeRequest(r)
		if err != nil {
			t.Errorf("the request breaks the API's contract: %v", err)
			fail(http.StatusBadRequest, err.Error())(w, r, req)
			return
		}
		s.mu.Lock()
		next := steps[min(len(s.requests), len(steps)-1)]
		if req.isProbe() && s.probe != nil {
			next = s.probe
		} else {
			s.requests = append(s.requests, req)
		}
		s.mu.Unlock()
		next(w, r, req)
	}))
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

func decodeRequest(r *http.Request) (req request, err error) {
	body, _ := io.ReadAll(r.Body)
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&req); err != nil {
		return req, err
	}
	got := fmt.Sprint(r.Method, " ", r.URL, " ", r.Header.Get("Content-Type"), " ", r.Header.Get("Authorization"), " ", req.Model)
	if want := "POST /v1/chat/completions application/json Bearer " + testKey + " some-model"; got != want {
		return req, fmt.Errorf("got %q, want %q", got, want)
	}
	if req.Stream {
		return req, errors.New("a stream is asked for")
	}
	for i, m := range req.Messages {
		if m.Role != []string{"user", "assistant"}[i%2] || m.Content == "" || len(req.Messages)%2 == 0 {
			return req, fmt.Errorf("messages[%d] is empty or out of turn", i)
		}
	}
	if f := req.ResponseFormat; f != nil && (f.Type != "json_schema" || f.JSONSchema.Name == "" || !f.JSONSchema.Strict) {
		return req, fmt.Errorf("response_format is %+v", f)
	}
	return req, nil
}

func (s *server) seen() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *server) options() Options {
	return Options{
		Policy: &policy.Review{Endpoint: s.url + "/v1/", Model: "some-model", Attempts: 2}, Key: testKey + "\n",
		patience: endpoint.Patience{Reply: time.Minute, Probe: time.Minute, Backoff: time.Millisecond},
	}
}

func encode[T any](v T) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// complete sends a chat completion. Its content and refusal are JSON.
func complete(content, refusal, finishReason string) step {
	return func(w http.ResponseWriter, _ *http.Request, req request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": %q,
			"choices": [{"index": 0, "logprobs": null, "finish_reason": %q,
				"message": {"role": "assistant", "content": %s, "refusal": %s}}],
			"usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}`, req.Model, finishReason, content, refusal)
	}
}

func say(text string) step { return complete(encode(text), "null", "stop") }

var headings = regexp.MustCompile(`(?m)^file ("(?:[^"\\]|\\.)*") \(`)

// approve lists every file that the prompt shows, and finds nothing.
func approve(w http.ResponseWriter, r *http.Request, req request) {
	var files []string
	for _, match := range headings.FindAllStringSubmatch(req.prompt(), -1) {
		files = append(files, match[1])
	}
	say(`{"findings": [], "files_reviewed": [`+strings.Join(files, ",")+`]}`)(w, r, req)
}

// fail sends the API's error object, after any header names and values.
func fail(status int, message string, header ...string) step {
	return func(w http.ResponseWriter, _ *http.Request, _ request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error": {"message": %s, "type": "some_error", "param": null, "code": null}}`, encode(message))
	}
}

func hang(_ http.ResponseWriter, r *http.Request, _ request) { <-r.Context().Done() }

// stall starts a response and never ends it.
func stall(w http.ResponseWriter, r *http.Request, _ request) {
	fmt.Fprint(w, `{"id": "chatcmpl-1", `)
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func webPage(w http.ResponseWriter, _ *http.Request, _ request) {
	fmt.Fprint(w, "<html>Sign in</html>")
}
