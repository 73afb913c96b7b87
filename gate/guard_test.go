package gate_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/gittest"
)

const (
	guardPolicyPath = ".github/diffledger.yml"
	guardPolicy     = "version: 1\nscope: [src/**, .github/**]\nprotect: [src/schema.sql]\ncommands: {git status: allow, rm *: deny}\n"
)

func guarded(t *testing.T, policy string) (*gittest.Repo, gate.Options) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{guardPolicyPath: policy, "src/a.py": "a = 1\n", "docs/deep/x.md": "x\n"})
	return repo, gate.Options{Change: gate.Change{Dir: repo.Dir}}
}

func wantRuling(t *testing.T, got gate.Ruling, decision gate.Decision, says string) {
	t.Helper()
	if got.Decision != decision || !strings.Contains(got.Reason, says) || says == "" && got.Reason != "" {
		t.Errorf("got %+v, want %q that says %q", got, decision, says)
	}
}

func writing(paths ...string) gate.ToolCall { return gate.ToolCall{Writes: paths} }

func TestGuardResolvesPaths(t *testing.T) {
	repo, o := guarded(t, guardPolicy)
	alias := filepath.Join(t.TempDir(), "alias")
	for link, target := range map[string]string{"src/out": "../docs/deep", "src/dangling": "../docs/new.md", "src/in": "a.py", "src/loop": "loop", "docs/back": "../src"} {
		if err := os.Symlink(target, filepath.Join(repo.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(repo.Dir, alias); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		path     string
		decision gate.Decision
		says     string
	}{
		{"src/a.py", "", ""},
		{repo.Dir + "/src/new/b.py", "", ""},
		{alias + "/src/a.py", "", ""},
		{"docs/../src/a.py", "", ""},
		{"docs/back/a.py", "", ""},
		{"src/in", "", ""},
		{"docs/x.md", gate.Deny, "docs/x.md: path-outside-allowlist: changes to this repository may touch only src/**"},
		{"src/missing/../../x", gate.Deny, "fix: leave this file"},
		{"src/out/x.md", gate.Deny, "docs/deep/x.md"},
		{"src/out/../y.md", gate.Deny, "docs/y.md"},
		{"src/dangling", gate.Deny, "docs/new.md"},
		{"src/loop", gate.Deny, "could not be judged"},
		{"../elsewhere", gate.Deny, "outside the repository"},
		{"src/.git/config", gate.Deny, "inside .git"},
		{"src/schema.sql", gate.Ask, "protected-path"},
		{guardPolicyPath, gate.Ask, "protected-path"},
	} {
		t.Run(tt.path, func(t *testing.T) { wantRuling(t, gate.Guard(t.Context(), o, writing(tt.path)), tt.decision, tt.says) })
	}
	wantRuling(t, gate.Guard(t.Context(), o, writing("src/schema.sql", "docs/x.md", "src/a.py")), gate.Deny, "docs/x.md")
	o.Change.Dir = t.TempDir()
	wantRuling(t, gate.Guard(t.Context(), o, writing(repo.Dir+"/new/x.md")), gate.Deny, "new/x.md")
}

func TestGuardHoldsToTheCommittedPolicy(t *testing.T) {
	repo, o := guarded(t, guardPolicy)
	loose := gittest.Files{guardPolicyPath: "version: 1\nscope: ['**']\ncommands: {'*': allow}\n"}
	repo.Git("switch", "-qc", "agent")
	for _, loosen := range []func(){
		func() { repo.Write(loose) },
		func() { repo.Commit(loose) },
		func() { repo.Git("tag", "refs/remotes/origin/HEAD") },
		func() { repo.Git("replace", "main", "agent"); repo.Git("config", "core.useReplaceRefs", "true") },
	} {
		loosen()
		wantRuling(t, gate.Guard(t.Context(), o, writing("docs/x.md")), gate.Deny, "path-outside-allowlist")
		wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "rm x"}), gate.Deny, `"rm *"`)
		wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "git status"}), gate.Allow, "allows")
	}
	o.Scope.Patterns = []string{"src/a.py"}
	wantRuling(t, gate.Guard(t.Context(), o, writing("src/b.py")), gate.Deny, "this task may change only src/a.py")
}

func TestGuardInAPartialClone(t *testing.T) {
	repo, o := guarded(t, guardPolicy)
	repo.Git("config", "uploadpack.allowFilter", "true")
	for _, c := range []struct{ remote, says string }{{repo.Dir, "path-outside-allowlist"}, {t.TempDir(), "could not be judged"}} {
		o.Change.Dir = t.TempDir()
		repo.Git("clone", "-q", "--no-checkout", "--filter=blob:none", "file://"+repo.Dir, o.Change.Dir)
		repo.Git("-C", o.Change.Dir, "remote", "set-url", "origin", "file://"+c.remote)
		wantRuling(t, gate.Guard(t.Context(), o, writing("docs/x.md")), gate.Deny, c.says)
	}
}

func TestGuardWithoutAPolicy(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a": "a\n"})
	repo.Write(gittest.Files{"AGENTS.md": "new\n"})
	for _, dir := range []string{repo.Dir, t.TempDir()} {
		o := gate.Options{Change: gate.Change{Dir: dir}}
		wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Writes: []string{"AGENTS.md"}, Unreadable: errors.New("odd")}), "", "")
		wantRuling(t, gate.GuardStop(t.Context(), o, "one"), "", "")
		o.Scope.Patterns = []string{"src/"}
		wantRuling(t, gate.Guard(t.Context(), o, writing("b")), gate.Deny, "diffledger: ")
	}

	// A first policy on the agent's own branch refuses, and approves nothing.
	repo.Git("switch", "-qc", "agent")
	repo.Commit(gittest.Files{guardPolicyPath: guardPolicy})
	o := gate.Options{Change: gate.Change{Dir: repo.Dir}}
	wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "rm x"}), gate.Deny, "denies")
	wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "git status"}), "", "")
}

func TestGuardDeniesWhatItCannotJudge(t *testing.T) {
	_, o := guarded(t, "version: 1\nscop: [src/**]\n")
	wantRuling(t, gate.Guard(t.Context(), o, writing("src/a.py")), gate.Deny, "scop")
	wantRuling(t, gate.GuardStop(t.Context(), o, "one"), "", "could not be judged")
	_, o = guarded(t, guardPolicy)
	wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "echo 'open"}), gate.Deny, "not valid bash")
	t.Setenv("PATH", t.TempDir())
	wantRuling(t, gate.Guard(t.Context(), o, writing("src/a.py")), gate.Deny, "could not be judged")
}

func TestGuardFollowsThePolicysLevels(t *testing.T) {
	_, o := guarded(t, guardPolicy+"rules: {protected-path: fail, path-outside-allowlist: warn}\n")
	wantRuling(t, gate.Guard(t.Context(), o, writing("src/schema.sql")), gate.Deny, "protected-path")
	wantRuling(t, gate.Guard(t.Context(), o, writing("docs/x.md")), "", "")
}

func TestGuardStop(t *testing.T) {
	repo, o := guarded(t, guardPolicy+"max-rounds: 2\n")
	stop := func(conversation string) gate.Ruling { return gate.GuardStop(t.Context(), o, conversation) }
	wantRuling(t, stop("one"), "", "")

	repo.Write(gittest.Files{"src/schema.sql": "select 1;\n"})
	wantRuling(t, stop("one"), "", "left for you: 1 finding\nsrc/schema.sql:1: protected-path")

	repo.Write(gittest.Files{"stray.txt": "untracked\n"})
	first := stop("one")
	wantRuling(t, first, gate.Deny, "stray.txt:1: path-outside-allowlist")
	if strings.Contains(first.Reason, "protected-path") {
		t.Errorf("the agent is told to fix a maintainer's finding: %s", first.Reason)
	}
	wantRuling(t, stop("one"), gate.Deny, "round 2 of 2")
	wantRuling(t, stop("one"), "", "(max-rounds)\ndiffledger: left for you: 2 findings")

	repo.Write(gittest.Files{"stray.txt": gittest.Gone, "src/a.py": "<<<<<<< ours\na = 1\n=======\na = 2\n>>>>>>> theirs\n"})
	wantRuling(t, stop("../two"), gate.Deny, "conflict-marker")
}

func TestGuardStopSendsBackWhatNeedsAHumanButCanBeUndone(t *testing.T) {
	repo, o := guarded(t, guardPolicy+"rules: {scratch-file: needs-human}\n")
	stop := func() gate.Ruling { return gate.GuardStop(t.Context(), o, "one") }
	const test = "def test_a():\n    assert f() == 1\n"
	repo.Commit(gittest.Files{"src/test_a.py": "import pytest\n" + test})
	repo.Write(gittest.Files{"src/test_a.py": "import pytest\n@pytest.mark.skip\n" + test})
	wantRuling(t, stop(), gate.Deny, "test-skipped")
	wantRuling(t, stop(), "", "left for you: 1 finding")

	repo.Write(gittest.Files{"src/a.py.bak": "a = 0\n"})
	wantRuling(t, stop(), gate.Deny, "scratch-file")
}

func TestGuardFindsThePolicyFromAnyFolder(t *testing.T) {
	repo, o := guarded(t, guardPolicy)
	repo.Write(gittest.Files{"stray.txt": "untracked\n"})
	vendored := gittest.New(t)
	vendored.Commit(gittest.Files{"a": "a\n"})
	repo.Git("clone", "-q", vendored.Dir, "src/vendor")
	for _, folder := range []string{"src/vendor", "src/removed/since", ".git"} {
		o.Change.Dir = filepath.Join(repo.Dir, folder)
		wantRuling(t, gate.Guard(t.Context(), o, writing(repo.Dir+"/src/a.py")), "", "")
		wantRuling(t, gate.Guard(t.Context(), o, writing(repo.Dir+"/docs/x.md")), gate.Deny, "path-outside-allowlist")
		wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "rm x"}), gate.Deny, "denies")
		wantRuling(t, gate.GuardStop(t.Context(), o, folder), gate.Deny, "stray.txt")
	}
	o.Change.Dir = filepath.Join(t.TempDir(), "removed")
	wantRuling(t, gate.Guard(t.Context(), o, gate.ToolCall{Command: "rm x"}), "", "")
}
