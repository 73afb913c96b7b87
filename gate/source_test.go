package gate_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestEachSourceSeesItsOwnPaths(t *testing.T) {
	r, _ := branch(t, files{".gitignore": "*.log\n", "edited": "1\n"}, files{"committed": "c\n"})
	r.Write(files{"staged": "s\n"})
	r.Git("add", "staged")
	r.Write(files{"edited": "2\n", "dir/untracked": "u\n", "ignored.log": "i\n"})
	status, objects := r.Git("status", "--porcelain"), r.Git("count-objects")
	for want, change := range map[string]gate.Change{
		"committed":                             {Head: "HEAD"},
		"staged":                                {Staged: true},
		"committed staged":                      {Staged: true, Base: "main"},
		"committed dir/untracked edited staged": {},
		"dir/untracked edited staged":           {Base: "HEAD"},
	} {
		change.Dir = filepath.Join(r.Dir, "dir")
		if got := check(t, change, within("**")); !got.Pass || strings.Join(got.Paths, " ") != want {
			t.Errorf("%+v: got %s, want %s", change, asJSON(t, got), want)
		}
	}
	if r.Git("status", "--porcelain") != status || r.Git("count-objects") != objects {
		t.Error("the repository was written to")
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	r := gittest.New(t)
	r.Write(files{"a": "1\n"})
	cardtest.Want(t, check(t, gate.Change{Dir: r.Dir}, within("b")), card.Fail, "path-outside-allowlist a")
	r.Git("add", "a")
	cardtest.Want(t, check(t, gate.Change{Dir: r.Dir, Staged: true}, within("a")), card.Pass)
}

func TestNothingOutsideTheChangeAltersTheCard(t *testing.T) {
	r, change := branch(t,
		files{"sub/a.env": "1\n", "from": paragraphs},
		files{"sub/a.env": "2\n3\n", "from": gittest.Gone, "to": paragraphs, ".gitattributes": "*.env -diff\n"})
	want := asJSON(t, check(t, change, within("**")))
	if !strings.Contains(want, `"path":"sub/a.env","status":"modified","added":2,"removed":1`) {
		t.Fatalf("the attribute hid the lines: %s", want)
	}
	same := func(what string, c gate.Change) {
		if got := asJSON(t, check(t, c, within("**"))); got != want {
			t.Errorf("%s changed the card:\n%s\n%s", what, got, want)
		}
	}
	for _, kind := range []string{"--bare", "--filter=blob:none"} {
		r.Git("config", "uploadpack.allowFilter", "true")
		clone := t.TempDir()
		r.Git("clone", "-q", "--bare", kind, "file://"+r.Dir, clone)
		same("a clone with "+kind, gate.Change{Dir: clone, Base: "main", Head: "task"})
	}
	const hostile = "[diff]\nnoprefix\nrenames=false\nexternal=false\nrelative\ncontext=9\n[color]\nui=always\n" +
		"[core]\nbigFileThreshold=1\nabbrev=5\nuseReplaceRefs\n"
	r.Write(files{".git/info/attributes": "* -diff\n", ".git/hostile": hostile})
	r.Git("config", "include.path", "hostile")
	r.Git("replace", "task", "main")
	t.Setenv("GIT_CONFIG_GLOBAL", onDisk(t, hostile).Path)
	t.Setenv("GIT_DIFF_OPTS", "-u1")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	change.Dir = filepath.Join(r.Dir, "sub")
	same("configuration, the folder or its owner", change)
}

func TestAUsersOwnIgnoreFileHidesNothing(t *testing.T) {
	r, _ := branch(t, files{"a": ""}, nil)
	r.Write(files{"stray": ""})
	t.Setenv("GIT_CONFIG_GLOBAL", onDisk(t, "[core]\nexcludesFile="+onDisk(t, "stray\n").Path).Path)
	cardtest.Want(t, check(t, gate.Change{Dir: r.Dir}, within("a")), card.Fail, "path-outside-allowlist stray")
}

type crashing struct{}

func (crashing) Read([]byte) (int, error) { panic("out of order") }

func TestWhatCannotBeJudgedSaysWhatToRun(t *testing.T) {
	r, _ := branch(t, files{"a": ""}, files{"a": "1"})
	r.Commit(files{"a": "2"})
	shallow := t.TempDir()
	r.Git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+r.Dir, shallow)
	for want, change := range map[string]gate.Change{
		"git fetch --unshallow":                      {Dir: shallow, Base: "origin/main", Head: "HEAD"},
		"git fetch origin dev:refs/remotes/origin/d": {Dir: shallow, Base: "origin/dev"},
		"git fetch origin 111":                       {Dir: r.Dir, Head: strings.Repeat("1", 40)},
		"its two ends":                               {Dir: r.Dir, Base: "main..task"},
		"is no commit":                               {Dir: r.Dir, Base: "--output=x"},
		"not in a git repository":                    {Dir: t.TempDir()},
		"cannot go with":                             {Diff: io.MultiReader(), Staged: true},
		"crashed":                                    {Dir: r.Dir, Diff: crashing{}},
	} {
		c := check(t, change, within("**"))
		cardtest.Want(t, c, card.Error)
		wantText(t, c, want)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	cardtest.Want(t, gate.Check(cancelled, gate.Options{Change: gate.Change{Dir: r.Dir}, Scope: within("**")}), card.Error)
}

func TestAFileTooLargeToCompareIsRefused(t *testing.T) {
	for _, content := range []string{strings.Repeat("\n", 5_000_001), strings.Repeat("x", 64<<20+1)} {
		_, change := branch(t, files{"a": ""}, files{"a": content})
		cardtest.Want(t, check(t, change, within("**")), card.Fail, "input-too-large a")
	}
}

func TestATreeWithDotGitIsRefused(t *testing.T) {
	r, change := branch(t, files{"a": ""}, nil)
	r.Git("-c", "core.protectNTFS=false", "update-index", "--add", "--cacheinfo", "100644,"+r.Git("rev-parse", "HEAD:a")+",git~1/config")
	r.Git("-c", "core.protectNTFS=false", "commit", "-qm", "Escape")
	cardtest.Want(t, check(t, change, within("**")), card.Fail, "unsafe-path")
}

// A range, its saved diff and the evaluator each see the paths that git lists.
func TestPathsAgreeWithGit(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b c", "d/e", "d/é", "q\"", "t\t", "n\nl", "x b/y", "diff --git a", "@@"})
	contents := rapid.SampledFrom([]string{"", "1\n", "no end", paragraphs, paragraphs + "+\n", "\x00\x01", "diff --git a/a b/a\n@@ -1 +1 @@\n", "a\r\n"})
	trees := rapid.MapOfN(names, contents, 1, 6)
	for seed := range 25 {
		before, after := trees.Example(2*seed), trees.Example(2*seed+1)
		r, change := branch(t, before, nil)
		r.Git("rm", "-qr", ".")
		r.Commit(files{"between": "1\n"})
		if err := os.Remove(filepath.Join(r.Dir, "between")); err != nil {
			t.Fatal(err)
		}
		r.Commit(after)
		want := strings.Split(r.Output("diff", "--name-only", "--no-renames", "-z", "main", "task"), "\x00")
		want = slices.Sorted(slices.Values(want[:len(want)-1]))
		saved := gate.Change{Dir: r.Dir, Diff: strings.NewReader(r.Output("diff", "--binary", "main", "task"))}
		for source, c := range map[string]card.Card{
			"range": check(t, change, within("**")), "saved": check(t, saved, within("**")),
			"evaluator": gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change}),
		} {
			if !slices.Equal(c.Paths, want) || c.Verdict == card.Error {
				t.Fatalf("%s of %q to %q: got %s, want %q", source, before, after, asJSON(t, c), want)
			}
		}
	}
}

func TestATreelessCloneIsJudgedOrNamed(t *testing.T) {
	r, change := branch(t, files{policyFile: "scope: [sub/]", "sub/deep/a": "1\n"}, files{"sub/deep/a": "2\n", "gone/b": "b\n"})
	r.Commit(files{"gone/b": gittest.Gone, "stray/c": "c\n"})
	r.Git("checkout", "-q", "main")
	r.Commit(files{"sub/later": "later\n"})
	r.Git("config", "uploadpack.allowFilter", "true")
	clone := func(filter string) gate.Change {
		dir := t.TempDir()
		r.Git("clone", "-q", "--branch=task", "--filter="+filter, "file://"+r.Dir, dir)
		return gate.Change{Dir: dir, Base: "origin/main", Head: "task"}
	}
	both := func(c gate.Change) string {
		return asJSON(t, check(t, c, gate.Scope{})) + asJSON(t, gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: c}))
	}
	want := both(change)
	for _, filter := range []string{"tree:0", "tree:2", "combine:blob:none+tree:1"} {
		if got := both(clone(filter)); got != want {
			t.Errorf("--filter=%s changed the cards:\n%s\n%s", filter, got, want)
		}
	}
	workTree := clone("tree:0")
	workTree.Head = ""
	cardtest.Want(t, check(t, workTree, gate.Scope{}), card.Fail, "path-outside-allowlist stray/c")

	cutOff := clone("tree:0")
	r.Git("-C", cutOff.Dir, "remote", "set-url", "origin", "file://"+t.TempDir())
	c := check(t, cutOff, gate.Scope{})
	cardtest.Want(t, c, card.Error)
	wantText(t, c, "this clone is treeless")
}
