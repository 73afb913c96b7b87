package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

func attempts(r *card.Review) string {
	var parts []string
	for _, p := range r.Parts {
		parts = append(parts, fmt.Sprintf("%d %s>%s format=%d grounding=%d", p.Attempts, p.First, p.Last, p.FormatFailures, p.GroundingFailures))
	}
	return strings.Join(parts, "; ")
}

func TestEndpoint(t *testing.T) {
	c := cart(t)
	const high, invalid = "review-finding needs-human maintainer cart.py:3", "review-invalid needs-human maintainer :0"
	found, invented := say(reply(division)), say(reply(division.with(func(f *claim) { f.Line, f.EndLine = 90, 90 })))
	limited := fail(http.StatusTooManyRequests, "slow down", "Retry-After", "0")
	for name, test := range map[string]struct {
		steps              []step
		probe              step
		attempts, findings string
		// message is in the last finding or, if the endpoint is unavailable, in the error.
		message         string
		unavailable     bool
		requests, saved int
	}{
		"clean":     {steps: []step{approve}, attempts: "1 valid>valid format=0 grounding=0", requests: 1, saved: 1},
		"checklist": {steps: []step{say(answer.NoIssues)}, attempts: "1 valid>valid format=0 grounding=0", requests: 1, saved: 1},
		"a bug":     {steps: []step{found}, attempts: "1 valid>valid format=0 grounding=0", findings: high, requests: 1, saved: 1},
		"malformed, then good": {steps: []step{say("LGTM"), found},
			attempts: "2 malformed>valid format=1 grounding=0", findings: high, requests: 2, saved: 2},
		"malformed": {steps: []step{say("```json\n" + reply() + "\n```")},
			attempts: "2 malformed>malformed format=2 grounding=0", findings: invalid, message: "line 1: a code fence", requests: 2, saved: 2},
		"empty, then invented": {steps: []step{say(""), invented},
			attempts: "2 malformed>ungrounded format=1 grounding=1", findings: invalid, message: "line 90 is not a changed line", requests: 2, saved: 2},
		"truncated where it looks whole": {steps: []step{complete(encode(answer.NoIssues), "null", "length")},
			attempts: "2 truncated>truncated format=0 grounding=0", findings: invalid, message: `"length"`, requests: 2, saved: 2},
		"a call for tools": {steps: []step{complete("null", "null", "tool_calls")},
			attempts: "2 truncated>truncated format=0 grounding=0", findings: invalid, requests: 2, saved: 2},
		"declined, then filtered": {steps: []step{complete("null", encode(answer.NoIssues), "stop"), complete(encode(reply()), "null", "content_filter")},
			attempts: "2 declined>declined format=0 grounding=0", findings: invalid, requests: 2, saved: 2},
		"a retry cannot clear a finding": {steps: []step{say(replyOn([]string{"cart.py"}, division)), approve},
			attempts: "2 incomplete>valid format=0 grounding=0", findings: high, requests: 2, saved: 2},
		"a file left out": {steps: []step{say(replyOn([]string{"cart.py"}, division))},
			attempts: "2 incomplete>incomplete format=0 grounding=0", findings: high + "; review-invalid needs-human maintainer my notes.txt:0", requests: 2, saved: 2},
		"rate-limited, then good": {steps: []step{limited, fail(http.StatusConflict, "busy", "Retry-After-Ms", "1"), found},
			attempts: "1 valid>valid format=0 grounding=0", findings: high, requests: 3, saved: 1},
		"rate-limited": {steps: []step{limited}, probe: limited,
			attempts: "1 unanswered>unanswered format=0 grounding=0", unavailable: true, message: "HTTP 429: slow down", requests: 3},
		"rate-limited for an hour": {steps: []step{fail(http.StatusTooManyRequests, "quota", "Retry-After", "3600")}, probe: limited,
			attempts: "1 unanswered>unanswered format=0 grounding=0", unavailable: true, requests: 1},
		"too large is no outage": {steps: []step{fail(http.StatusBadRequest, "context length exceeded")},
			attempts: "2 unanswered>unanswered format=0 grounding=0", findings: invalid, message: "context length", requests: 4},
		"a 429 for this change alone is no outage": {steps: []step{limited}, probe: say("OK"),
			attempts: "2 unanswered>unanswered format=0 grounding=0", findings: invalid, requests: 6},
		"a firewall's 403 is no outage": {steps: []step{fail(http.StatusForbidden, "blocked")}, probe: say("OK"),
			attempts: "2 unanswered>unanswered format=0 grounding=0", findings: invalid, requests: 2},
		"an outage does not excuse a bad answer": {steps: []step{invented, fail(http.StatusServiceUnavailable, "down", "X-Should-Retry", "false")}, probe: limited,
			attempts: "2 ungrounded>unanswered format=0 grounding=1", findings: invalid, unavailable: true, requests: 2, saved: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, test.steps...)
			s.probe = test.probe
			result, record, err := Check(t.Context(), c, s.options())
			if (err != nil) != test.unavailable || err != nil && !errors.Is(err, rule.ErrUnavailable) {
				t.Fatalf("error: %v", err)
			}
			equal(t, "attempts", attempts(record), test.attempts)
			equal(t, "findings", findings(result), test.findings)
			equal(t, "clean", record.Clean, test.findings == "" && !test.unavailable)
			equal(t, "requests", len(s.seen()), test.requests)
			equal(t, "raw answers", len(result.Evidence), test.saved)
			if test.unavailable {
				contains(t, err.Error(), test.message)
			} else if test.message != "" {
				contains(t, result.Findings[len(result.Findings)-1].Message, test.message)
			}
		})
	}
}

func TestRetryCarriesTheExactError(t *testing.T) {
	c, bad := cart(t), reply(division.with(func(f *claim) { f.Quote = "eval(x)" }))
	s := serve(t, say(bad), approve)
	result, _, _ := Check(t.Context(), c, s.options())
	printed, _, _ := FromTrees(c).Prompt()
	_, problem, _ := Verify(FromTrees(c), strings.NewReader(bad))
	first, retry := s.seen()[0], s.seen()[1]
	equal(t, "prompt", first.prompt(), printed)
	equal(t, "schema", string(first.ResponseFormat.JSONSchema.Schema), encode(json.RawMessage(answer.Schema)))
	equal(t, "earlier answer", retry.Messages[1].Content, bad)
	contains(t, retry.lastTurn(), problem)
	contains(t, result.Notes[0], problem)
	equal(t, "evidence", result.Evidence[0].Name+" "+string(result.Evidence[0].Data), "review/part-1-attempt-1.txt "+bad)
}

func TestServerWithoutStructuredOutput(t *testing.T) {
	s := serve(t, fail(http.StatusBadRequest, "unknown field response_format"), say("Fine."), approve)
	_, record, err := Check(t.Context(), cart(t), s.options())
	equal(t, "clean", err == nil && record.Clean, true)
	for i, r := range s.seen() {
		equal(t, "has the optional fields", r.ResponseFormat != nil || r.MaxCompletionTokens > 0, i == 0)
	}
}

func TestHangingEndpoint(t *testing.T) {
	c := cart(t)
	for name, silence := range map[string]step{"before the header": hang, "in the body": stall} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, silence)
			o := s.options()
			o.patience.Reply, o.patience.Probe = 50*time.Millisecond, 50*time.Millisecond
			result, _, err := Check(t.Context(), c, o)
			equal(t, "unavailable", errors.Is(err, rule.ErrUnavailable), true)
			contains(t, err.Error(), "no reply within 50ms")
			equal(t, "findings", findings(result), "")

			// An endpoint that hangs on this change alone is not out.
			s = serve(t, silence)
			s.probe = say("OK")
			o = s.options()
			o.patience.Reply = 50 * time.Millisecond
			result, _, err = Check(t.Context(), c, o)
			equal(t, "error", err, nil)
			equal(t, "findings", findings(result), "review-invalid needs-human maintainer :0")
		})
	}
}

func TestCancellingIsNoOutage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, func(w http.ResponseWriter, r *http.Request, req request) { cancel(); hang(w, r, req) })
	_, record, err := Check(ctx, cart(t), s.options())
	equal(t, "error", err, context.Canceled)
	equal(t, "clean", record.Clean, false)
}

func TestUnavailable(t *testing.T) {
	c, closed := cart(t), httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	for cause, edit := range map[string]func(*Options){
		"DIFFLEDGER_REVIEW_API_KEY": func(o *Options) { o.Key = " " },
		"connection refused":        func(o *Options) { o.Policy.Endpoint = closed.URL },
	} {
		o := serve(t, approve).options()
		edit(&o)
		result, record, err := Check(t.Context(), c, o)
		equal(t, "unavailable", errors.Is(err, rule.ErrUnavailable), true)
		contains(t, err.Error(), cause)
		equal(t, "findings", findings(result), "")
		equal(t, "files", reviewed(record), "-cart.py -my notes.txt")
	}
}

func TestTheKeyReachesNoOutput(t *testing.T) {
	c := cart(t)
	escaped := strings.Replace(reply(division.with(func(f *claim) { f.Reason = testKey })), "review-k", `review-\u006b`, 1)
	for _, echo := range []step{
		say(testKey), say(escaped), complete("null", encode(testKey), "stop"), complete("null", "null", testKey),
		say(reply(division.with(func(f *claim) { f.Reason, f.Fix = strings.Repeat("a", maxProse-20)+testKey, testKey }))),
		say(reply(division.with(func(f *claim) { f.Path = testKey }))),
		fail(http.StatusUnauthorized, testKey), fail(http.StatusBadRequest, strings.Repeat("a", 280)+testKey),
	} {
		var log strings.Builder
		o := serve(t, echo).options()
		o.Progress = func(line string) { log.WriteString(line) }
		result, record, err := Check(t.Context(), c, o)
		lacks(t, fmt.Sprint(everything(result, record), err, &log), testKey[:12])
	}
}

func manyLines(name string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s_%d = %q\n", name, i+1, strings.Repeat("x", 80))
	}
	return b.String()
}

func TestLargeChangeIsSplit(t *testing.T) {
	c := masked(t, gittest.Files{"keep": "1\n"}, gittest.Files{"a.py": "a = 1\n", "big.py": manyLines("big", 2000), "z.py": "z = 1\n"})
	s := serve(t, approve)
	_, record, err := Check(t.Context(), c, s.options())
	equal(t, "clean", err == nil && record.Clean, true)
	lines := 0
	for i, r := range s.seen() {
		contains(t, r.prompt(), fmt.Sprintf("part %d of %d", i+1, len(record.Parts)))
		equal(t, "fits", len(r.prompt()) < maxPartSize+2*len(promptText), true)
		lines += strings.Count(r.prompt(), "| big_")
	}
	equal(t, "lines shown", lines, 2000)

	t.Run("a line of another part is not grounded", func(t *testing.T) {
		last := say("- [ ] (severity: high) big.py:2000 : wrong")
		_, record, _ := Check(t.Context(), c, serve(t, approve, last, last, approve).options())
		equal(t, "outcome", record.Parts[1].Last, card.ReviewUngrounded)
		equal(t, "files", reviewed(record), "+a.py -big.py +z.py")
	})
	t.Run("an outage half-way loses nothing", func(t *testing.T) {
		s := serve(t, say("- [ ] (severity: low) a.py:1 : wrong"), fail(http.StatusTooManyRequests, "quota"))
		result, record, err := Check(t.Context(), c, s.options())
		equal(t, "unavailable", errors.Is(err, rule.ErrUnavailable), true)
		equal(t, "files", reviewed(record), "+a.py -big.py -z.py")
		equal(t, "findings", findings(result),
			"review-finding warn author a.py:1; review-invalid needs-human maintainer big.py:0; review-invalid needs-human maintainer z.py:0")
	})
}

func TestRequestsAreCapped(t *testing.T) {
	files := gittest.Files{"z.py": "z = 1\n"}
	for i := range maxParts + 1 {
		files[fmt.Sprintf("f%02d.py", i)] = manyLines("v", 600)
	}
	s := serve(t, approve)
	result, record, _ := Check(t.Context(), masked(t, gittest.Files{"keep": "1\n"}, files), s.options())
	equal(t, "requests", len(s.seen()), maxParts)
	equal(t, "findings", findings(result), "review-invalid needs-human maintainer f16.py:0")
	contains(t, reviewed(record), "+f15.py -f16.py +z.py")
}
