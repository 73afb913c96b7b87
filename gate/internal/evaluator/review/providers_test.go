package review

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestABrokenSetUpIsNoOutage(t *testing.T) {
	c, elsewhere := cart(t), serve(t, approve)
	gemini := func(w http.ResponseWriter, _ *http.Request, _ request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `[{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}`+"\n]")
	}
	for message, always := range map[string]step{
		"is wrong: HTTP 401: bad key [review key]": fail(http.StatusUnauthorized, "bad key "+testKey),
		"is wrong: HTTP 400: API key not valid.;":  gemini,
		"model some-model: HTTP 404: no model":     fail(http.StatusNotFound, "no model"),
		"model some-model: HTTP 400: retired":      fail(http.StatusBadRequest, "retired"),
		"HTTP 402":                                 fail(http.StatusPaymentRequired, ""),
		"HTTP 403":                                 fail(http.StatusForbidden, ""),
		"HTTP 410":                                 fail(http.StatusGone, ""),
		"not JSON":                                 webPage,
		"a redirect":                               fail(http.StatusTemporaryRedirect, "", "Location", elsewhere.url+"/v1/chat/completions"),
	} {
		_, record, err := Check(t.Context(), c, serve(t, always).options())
		contains(t, fmt.Sprint(err), message)
		equal(t, message+" is left to the policy", errors.Is(err, rule.ErrUnavailable), false)
		equal(t, "files", reviewed(record), "-cart.py -my notes.txt")
	}
	equal(t, "requests to another host", len(elsewhere.seen()), 0)
}

func TestARefusalOfOneChangeIsNoBrokenSetUp(t *testing.T) {
	s := serve(t, fail(http.StatusBadRequest, "the prompt holds an API key"))
	s.probe = say("OK")
	result, _, err := Check(t.Context(), cart(t), s.options())
	equal(t, "error", err, nil)
	equal(t, "findings", findings(result), "review-invalid needs-human maintainer :0")
}

func TestAzureKeepsItsQueryAndGetsItsHeader(t *testing.T) {
	const deployment, query = "/openai/deployments/d", "?api-version=2024-10-21"
	azure := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != deployment+"/chat/completions"+query || r.Header.Get("Api-Key") != testKey {
			http.NotFound(w, r)
			return
		}
		say(answer.NoIssues)(w, r, request{})
	}))
	defer azure.Close()
	c, o := cart(t), serve(t, approve).options()
	for _, path := range []string{"", "/", "/chat/completions"} {
		o.Policy.Endpoint = azure.URL + deployment + path + query
		_, record, err := Check(t.Context(), c, o)
		equal(t, "error", err, nil)
		equal(t, "clean", record.Clean, true)
	}
}

// A second loopback address stands for the container's host.
func TestLocalhostIsLookedForOnTheContainersHost(t *testing.T) {
	host := netip.MustParseAddr("127.0.0.2")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", host.String()+":0")
	if err != nil {
		t.Skip("this system has one loopback address: ", err)
	}
	onHost := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		say(answer.NoIssues)(w, r, request{})
	})}}
	onHost.Start()
	c, o := cart(t), serve(t, approve).options()
	o.Policy.Endpoint = strings.Replace(onHost.URL, host.String(), "localhost", 1)
	_, _, err = Check(t.Context(), c, o)
	contains(t, fmt.Sprint(err), "connection refused")
	o.Host = host
	_, record, err := Check(t.Context(), c, o)
	equal(t, "clean", err == nil && record.Clean, true)
	onHost.Close()
	_, _, err = Check(t.Context(), c, o)
	contains(t, fmt.Sprint(err), "OLLAMA_HOST")
}

// cutting answers as Ollama does: it keeps the last turns that fit the context,
// cuts the last if even that does not, and counts what it kept.
func cutting(context int, fingerprint, text string) step {
	return func(w http.ResponseWriter, _ *http.Request, req request) {
		tokens := len(req.lastTurn()) / 4
		for i := len(req.Messages) - 2; i >= 0 && tokens+len(req.Messages[i].Content)/4 <= context; i-- {
			tokens += len(req.Messages[i].Content) / 4
		}
		fmt.Fprintf(w, `{"system_fingerprint": %q, "choices": [{"finish_reason": "stop", "message": {"content": %s}}],
			"usage": {"prompt_tokens": %d, "completion_tokens": 8}}`, fingerprint, encode(text), min(tokens, context))
	}
}

func TestACutPromptNeverPasses(t *testing.T) {
	c := masked(t, gittest.Files{"keep": "1\n"}, gittest.Files{"a.py": manyLines("v", 150)})
	prompt, _, _ := FromTrees(c).Prompt()
	needed := len(prompt) / 4
	for name, test := range map[string]struct {
		steps []step
		cut   bool
	}{
		"it fits":                {[]step{cutting(32768, "fp_ollama", answer.NoIssues)}, false},
		"one token too long":     {[]step{cutting(needed-1, "fp_ollama", answer.NoIssues)}, true},
		"much too long":          {[]step{cutting(1000, "", answer.NoIssues)}, true},
		"behind a proxy":         {[]step{cutting(4096, "", answer.NoIssues)}, true},
		"a retry loses the diff": {[]step{cutting(needed+100, "", strings.Repeat("Fine. ", 70)), cutting(needed+100, "", answer.NoIssues)}, true},
	} {
		result, record, err := Check(t.Context(), c, serve(t, test.steps...).options())
		equal(t, "error", err, nil)
		equal(t, name+": clean", record.Clean, !test.cut)
		if test.cut {
			equal(t, name, findings(result), "review-invalid needs-human maintainer a.py:0")
			contains(t, everything(result, record), "longer context")
		}
	}
}
