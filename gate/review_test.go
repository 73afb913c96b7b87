package gate_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

func promptOf(t *testing.T, c gate.Change) (prompt, notes string) {
	t.Helper()
	prompt, list, err := gate.ReviewPrompt(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return prompt, strings.Join(list, "; ")
}

func savedDiff(t *testing.T, diff string) gate.Change {
	return gate.Change{Dir: t.TempDir(), Diff: strings.NewReader(diff)}
}

func TestASavedDiffShowsAReviewerWhatTheTreesDo(t *testing.T) {
	long, token := "", "ghp_"+strings.Repeat("a1B2c3", 3)+"Zy9Xw8Vu7Ts6Rq5Po4"
	for i := range 90 {
		long += fmt.Sprintf("v_%d = 0\n", i+1)
	}
	edited := strings.NewReplacer("v_1 =", "one\ntwo\nv_1 =", "\nv_50 =", "", "v_90 =", "last =").Replace(long)
	r, change := branch(t, files{"long": long, "gone": "a\n", "gone.bin": "\x00a", "from": "moved\n", "crlf": "a\r\n"}, files{
		"long": edited, "gone": gittest.Gone, "gone.bin": gittest.Gone, "from": gittest.Gone, "to é": "moved\n",
		"crlf": "b\r\n", "logo.png": "\x00b", "key.py": "login('" + token + "')",
	})
	want, _ := promptOf(t, change)
	if strings.Contains(want, token) || !strings.Contains(want, "login(") {
		t.Errorf("want the call without its token:\n%s", want)
	}
	for _, binary := range []string{"--binary", "--no-ext-diff"} {
		got, notes := promptOf(t, savedDiff(t, r.Output("diff", binary, "-U12", "main", "task")))
		if got != want || notes != `no review of "logo.png": the content is binary` {
			t.Errorf("notes: %s\n%s\nwant:\n%s", notes, got, want)
		}
	}
}

func TestAFileThatASavedDiffChangesTwiceIsNotReviewed(t *testing.T) {
	section := func(name, from, to string) string {
		return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -1 +1 @@\n-%s\n+%s\n", name, from, to)
	}
	prompt, notes := promptOf(t, savedDiff(t, section("a", "1", "2")+section("a", "2", "3")+section("b", "1", "2")))
	if strings.Contains(prompt, `file "a"`) || !strings.Contains(notes, `no review of "a": the diff changes the file more than once`) {
		t.Errorf("notes: %s\n%s", notes, prompt)
	}
}

func TestSavedDiffsThatGetNoReview(t *testing.T) {
	for diff, want := range map[string]string{
		"":                                    "the diff is empty",
		"--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n": "ends inside a hunk",
		strings.Repeat("\n", 16<<20+1):        "larger than the limit",
	} {
		if _, _, err := gate.ReviewPrompt(t.Context(), savedDiff(t, diff)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnUnreviewedChangeKeepsItsIDOverARebase(t *testing.T) {
	id := func(base, added string) string {
		repo := gittest.New(t)
		repo.Commit(gittest.Files{"a.txt": base})
		repo.Write(gittest.Files{"a.txt": base + added})
		c := gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: gate.Change{Dir: repo.Dir, Base: "HEAD"}, Answer: strings.NewReader("Fine.")})
		if len(c.Findings) != 1 || c.Findings[0].Rule != "review-invalid" {
			t.Fatalf("got %+v", c.Findings)
		}
		return c.Findings[0].ID
	}
	first := id("one\n", "mine\n")
	if id("theirs\none\n", "mine\n") != first || id("one\n", "other\n") == first {
		t.Error("the id must follow the changed lines, and them alone")
	}
}

func TestAnEndpointThatStaysDown(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer server.Close()
	for _, tc := range []struct {
		setting, key string
		verdict      card.Verdict
	}{{"", "some-key", card.NeedsHuman}, {", unavailable: skip", "some-key", card.Pass}, {"", "", card.Pass}} {
		policy := fmt.Sprintf("review: {endpoint: %q, model: m%s}", server.URL, tc.setting)
		_, change := branch(t, files{policyFile: policy}, files{"a.txt": "1\n"})
		if c := gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change, ReviewKey: tc.key}); c.Verdict != tc.verdict {
			t.Errorf("%+v: got %s", tc, asJSON(t, c))
		}
	}
}
