package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

const (
	groundedReview = "- [ ] (severity: high) a.py:2 : divides by zero\n"
	inventedReview = "- [ ] (severity: high) a.py:9 : divides by zero\n"
)

// enterReviewed makes the current folder a repository whose last commit adds line 2 of a.py.
func enterReviewed(t *testing.T, policy string) *gittest.Repo {
	r := gittest.New(t)
	r.Commit(gittest.Files{"a.py": "x = 0\n", ".github/diffledger.yml": "version: 1\n" + policy})
	r.Commit(gittest.Files{"a.py": "x = 0\ny = 1 / x\n"})
	t.Chdir(r.Dir)
	return r
}

func TestReviewCommands(t *testing.T) {
	diff := enterReviewed(t, "").Output("diff", "HEAD~")
	saved := filepath.Join(t.TempDir(), "change.diff")
	if err := os.WriteFile(saved, []byte(diff), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, stdin string
		exit        int
		output      string
	}{
		{"review prompt --base HEAD~", "", 0, "+    2 | y = 1 / x\n"},
		{"review prompt --diff -", diff, 0, "+    2 | y = 1 / x\n"},
		{"review prompt --diff -", "--- a/##[group]\n+++ b/##[group]\n@@ -0,0 +1 @@\n+##[error]x\n", 0, `"##\u005bgroup]" (modified)` + "\n+    1 | " + `##\x5berror]x`},
		{"review prompt --base HEAD", "", 1, "nothing to show"},
		{"review prompt --diff - --staged", diff, 1, "--diff is a whole change"},
		{"review check -", inventedReview, 0, "the grounding was not checked"},
		{"review check -", "\nLGTM", 2, "refused: the answer breaks the format: line 2: extra text"},
		{"review check - --base HEAD~", groundedReview, 0, "grounded in the change"},
		{"review check - --base HEAD~", inventedReview, 2, "line 9 is not a changed line"},
		{"review check - --diff SAVED", groundedReview, 0, "grounded in the change"},
		{"review check - --diff SAVED", inventedReview, 2, "line 9 is not a changed line"},
		{"review check - --diff -", "", 1, "both be standard input"},
		{"review check - --base nowhere", groundedReview, 1, "nowhere"},
		{"review check missing.txt", "", 1, "read the answer"},
		{"evaluate --base HEAD~ --answer -", "No blocking issues found.", 0, "pass"},
		{"evaluate --base HEAD~ --answer -", groundedReview, 3, "review-finding"},
		{"evaluate --base HEAD~ --answer -", inventedReview, 3, "review-invalid"},
	} {
		args := strings.Fields(c.args)
		if last := len(args) - 1; args[last] == "SAVED" {
			args[last] = saved
		}
		var out strings.Builder
		if exit := run(t.Context(), args, strings.NewReader(c.stdin), &out, &out); exit != c.exit || !strings.Contains(out.String(), c.output) {
			t.Errorf("%s: exit %d, want %d and %q in:\n%s", c.args, exit, c.exit, c.output, &out)
		}
	}
}

func TestEvaluateWithAReviewEndpoint(t *testing.T) {
	key := "review-" + strings.Repeat("k3y", 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "Bearer "+key {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error": {"message": %q}}`, given)
			return
		}
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": %q}}]}`, groundedReview)
	}))
	defer server.Close()
	for _, c := range []struct {
		unavailable, key string
		exit             int
		status           card.CheckStatus
		detail           string
	}{
		{"skip", key, 3, card.CheckNeedsHuman, "1 finding"},
		{"skip", "", 0, card.CheckSkipped, "no key"},
		{"needs-human", "", 3, card.CheckNeedsHuman, "no key"},
		{"error", "wrong-" + key, 1, card.CheckError, "HTTP 401"},
		{"skip", "wrong-" + key, 1, card.CheckError, "is wrong"},
	} {
		t.Run(c.unavailable+" "+c.detail, func(t *testing.T) {
			enterReviewed(t, fmt.Sprintf("review: {endpoint: %q, model: some-model, unavailable: %s}\n", server.URL, c.unavailable))
			t.Setenv("DIFFLEDGER_REVIEW_API_KEY", c.key)
			var stdout, stderr strings.Builder
			exit := run(t.Context(), strings.Fields("evaluate --base HEAD~ --format json"), nil, &stdout, &stderr)
			var got card.Card
			if err := json.Unmarshal([]byte(stdout.String()), &got); err != nil || exit != c.exit || got.Review == nil || got.Review.Clean {
				t.Fatalf("exit %d, want %d; %v\n%s%s", exit, c.exit, err, &stdout, &stderr)
			}
			for _, check := range got.Checks {
				if check.Name == "review" && (check.Status != c.status || !strings.Contains(check.Detail, c.detail)) {
					t.Errorf("got %+v, want %s with %q", check, c.status, c.detail)
				}
			}
			if strings.Contains(stdout.String()+stderr.String(), key) {
				t.Error("the key is in the output")
			}
		})
	}
}
