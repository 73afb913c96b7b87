package backtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

func replay(t *testing.T, dir string, last int) Result {
	t.Helper()
	done := 0
	r, err := Run(t.Context(), Options{Dir: dir, Last: last, Progress: func(n, _ int) { done = n }})
	if err != nil {
		t.Fatal(err)
	}
	if done != r.Replayed {
		t.Errorf("progress ended at %d of %d", done, r.Replayed)
	}
	return r
}

// commitAt commits new files, with the dates given as seconds after a fixed day.
func commitAt(t *testing.T, r *gittest.Repo, authored, committed int, subject string, names ...string) {
	t.Helper()
	for _, name := range names {
		r.Write(gittest.Files{name: name + "\n"})
	}
	r.Git("add", "-A")
	cmd := exec.CommandContext(t.Context(), "git", "commit", "-q", "-m", subject)
	const day = 1_770_000_000
	cmd.Dir = r.Dir
	cmd.Env = append(gittest.Env(), fmt.Sprintf("GIT_AUTHOR_DATE=%d +0000", day+authored), fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", day+committed))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// merged has a change of each kind after its root.
func merged(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	commitAt(t, r, 0, 0, "Root", "src/root")
	r.Git("checkout", "-q", "-b", "topic")
	commitAt(t, r, 1, 1, "One", "src/m1")
	commitAt(t, r, 2, 2, "Two", "src/m2", "stray")
	r.Git("checkout", "-q", "main")
	commitAt(t, r, 3, 3, "Pushed", "src/p1")
	commitAt(t, r, 3, 3, "Pushed in the same second", "src/p2")
	r.Git("merge", "-q", "--no-ff", "-m", "Merge pull request #7 from a/topic", "topic")
	commitAt(t, r, 10, 100, "Squashed by a queue (#8)", "src/s1", "src/s2")
	commitAt(t, r, 20, 100, "And another (#9)", "src/s3")
	for i := range 4 {
		commitAt(t, r, 30+i, 200+i/2, "Rebased", fmt.Sprintf("src/r%d", i))
	}
	return r
}

func outline(r Result) []string {
	var lines []string
	for _, c := range r.Changes {
		lines = append(lines, fmt.Sprintf("%s #%d files=%d %s %v", c.Kind, c.Pull, c.Files, c.Verdict, c.Rules))
	}
	return lines
}

func TestKindsOfMerge(t *testing.T) {
	repo := merged(t)
	// The policy is the work tree's, saved on Windows and never committed.
	repo.Write(gittest.Files{checkout.PolicyPath: "\ufeffscope: [src/]\r\nbudget: {files: 2, exclude: [src/m1]}\r\nrules: {stub-added: off}\r\n"})
	r := replay(t, filepath.Join(repo.Dir, "src"), 50)
	want := []string{
		"rebase #0 files=4 fail [file-count-over-budget]", "commit #9 files=1 pass []", "commit #8 files=2 pass []",
		"merge #7 files=2 fail [path-outside-allowlist]", "commit #0 files=1 pass []", "commit #0 files=1 pass []",
	}
	if got := outline(r); !slices.Equal(got, want) {
		t.Fatalf("got:\n%s", strings.Join(got, "\n"))
	}
	if r.Blocked != 2 || r.BlockedShare != 0.3333 || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "root commit") {
		t.Errorf("got %+v", r)
	}
	wantFiles := Spread{Budget: 2, OverBudget: 1, Median: 1, P90: 4, P99: 4, Max: 4, Buckets: []Bucket{{1, 1, 3}, {2, 2, 2}, {3, 4, 1}}}
	if !reflect.DeepEqual(r.Files, wantFiles) {
		t.Errorf("got %+v", r.Files)
	}
	if !slices.Contains(r.NeverFired, "secret-pattern") || slices.Contains(r.NeverFired, "path-outside-allowlist") ||
		!slices.Equal(slices.Sorted(slices.Values(r.Idle)), []card.Rule{"layer-violation", "line-count-over-budget", "stub-added"}) {
		t.Errorf("never fired: %v; idle: %v", r.NeverFired, r.Idle)
	}
	// The last change is whole, however many commits it has.
	if one := replay(t, repo.Dir, 1); !slices.Equal(outline(one), want[:1]) || len(one.Notes) > 0 {
		t.Errorf("--last 1: %q, %q", outline(one), one.Notes)
	}
}

func TestNoScopeDrownsNothing(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{checkout.PolicyPath: "scope: [nothing]\n"})
	repo.Commit(gittest.Files{"a": "a\n"})
	for policy, note := range map[string]string{gittest.Gone: "There is no policy", "version: 1\n": "has no `scope`", "": "has no `scope`"} {
		repo.Write(gittest.Files{checkout.PolicyPath: ""})
		repo.Write(gittest.Files{checkout.PolicyPath: policy})
		if r := replay(t, repo.Dir, 1); r.Blocked != 0 || r.Files.Budget != 20 || !strings.Contains(strings.Join(r.Notes, ""), note) {
			t.Errorf("%q: got %+v", policy, r)
		}
	}
}

func TestClones(t *testing.T) {
	repo := merged(t)
	clone := func(args ...string) string {
		dir := t.TempDir()
		repo.Git(append(append([]string{"clone", "-q"}, args...), "file://"+repo.Dir, dir)...)
		return dir
	}
	if r := replay(t, clone("--bare"), 50); r.Replayed != 6 || r.Blocked != 0 {
		t.Errorf("bare: %q", outline(r))
	}
	for depth, changes := range map[string]int{"1": 0, "6": 2} {
		r := replay(t, clone("--depth", depth), 50)
		if r.Replayed != changes || r.Blocked != 0 || !strings.Contains(r.Notes[0], "git fetch --unshallow") {
			t.Errorf("depth %s: %q, %q", depth, outline(r), r.Notes)
		}
	}
	// The merge is there, and the first commit of its branch is cut off.
	if r := replay(t, clone("--depth", "8"), 50); r.Verdicts[card.Error] != 1 || !strings.Contains(r.Changes[3].Error, "shallow") {
		t.Errorf("depth 8: %+v", r.Changes)
	}
}

func TestNoHistory(t *testing.T) {
	repo := gittest.New(t)
	for _, note := range []string{"no commit yet", "root commit"} {
		var out bytes.Buffer
		r := replay(t, repo.Dir, 5)
		if err := r.WriteText(&out); err != nil || r.Replayed != 0 || len(r.NeverFired) > 0 || !strings.Contains(out.String(), note) {
			t.Errorf("got %v\n%s", err, &out)
		}
		repo.Commit(gittest.Files{"a": "a\n"})
	}
}

func TestRefusals(t *testing.T) {
	repo := merged(t)
	repo.Write(gittest.Files{checkout.PolicyPath: "version: 1\nscop: [a]\n"})
	for cause, o := range map[string]Options{
		`line 2: unknown key "scop"`: {Dir: repo.Dir},
		"missing.yml":                {Dir: repo.Dir, Policy: filepath.Join(repo.Dir, "missing.yml")},
		"not in a git repository":    {Dir: t.TempDir()},
	} {
		if _, err := Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := Run(ctx, Options{Dir: merged(t).Dir, Last: 6, Progress: func(int, int) { interrupt() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHistoryStaysText(t *testing.T) {
	token := "ghp_" + strings.Join([]string{"R8mQ2vLx9TbW", "4kNc7HdY1sPf", "6JzA3gUe5XoV"}, "")
	repo := gittest.New(t)
	repo.Commit(gittest.Files{checkout.PolicyPath: "scope: [src/]\n"})
	repo.Write(gittest.Files{"src/key": "token = " + token + "\n"})
	commitAt(t, repo, 0, 0, "Add "+token, "a\n::error::##[x]\x1b[2J")
	r := replay(t, repo.Dir, 1)
	var out bytes.Buffer
	if err := errors.Join(r.WriteText(&out), r.WriteJSON(&out)); err != nil {
		t.Fatal(err)
	}
	for _, unsafe := range []string{token, "\n::", "##[", "\x1b"} {
		if strings.Contains(out.String(), unsafe) {
			t.Errorf("the output holds %q", unsafe)
		}
	}
	if !slices.Contains(r.Changes[0].Rules, "secret-pattern") {
		t.Errorf("got %v", r.Changes[0].Rules)
	}
}

func TestManualShowsTheOutput(t *testing.T) {
	repo := merged(t)
	repo.Commit(gittest.Files{"src/types/user.ts": "import '../api/routes'\n", "src/api/routes.ts": "export {}\n"})
	repo.Write(gittest.Files{checkout.PolicyPath: "scope: [src/]\nbudget: {files: 3}\nlayers: [{name: types, paths: [src/types/]}, {name: api, paths: [src/api/]}]\n"})
	r := replay(t, repo.Dir, 7)
	var shown, document bytes.Buffer
	manual, err := os.ReadFile("../../../../docs/setup.md")
	if err := errors.Join(err, r.WriteText(&shown), r.WriteJSON(&document)); err != nil {
		t.Fatal(err)
	}
	if top, _, ok := strings.Cut(shown.String(), "\nNever fired"); !ok || !strings.Contains(string(manual), top) {
		t.Errorf("docs/setup.md should show:\n%s", top)
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(document.Bytes(), &fields); err != nil || strings.Contains(document.String(), "null") {
		t.Fatalf("%v\n%s", err, &document)
	}
	for name := range fields {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/setup.md does not describe the field %s", name)
		}
	}
}

func TestRulesThatNeedMoreExist(t *testing.T) {
	for _, id := range needsMore {
		if !slices.ContainsFunc(gate.Rules(), func(r gate.Rule) bool { return r.ID == id }) {
			t.Errorf("%s is no rule", id)
		}
	}
}

func TestProgress(t *testing.T) {
	for terminal, want := range map[bool][2]int{true: {0, 101}, false: {4, 0}} {
		var out strings.Builder
		p := Progress{&out, terminal}
		for done := range 100 {
			p.Show(done+1, 100)
		}
		p.Clear()
		if got := [2]int{strings.Count(out.String(), "\n"), strings.Count(out.String(), "\r")}; got != want || !strings.Contains(out.String(), "100/100") {
			t.Errorf("terminal = %v: %q", terminal, &out)
		}
	}
}
