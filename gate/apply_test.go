package gate_test

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

const titleDiff = "--- a/src/title\n+++ b/src/title\n@@ -1 +1 @@\n-old\n+new\n"

// desk is a repository in which its user has unstaged, untracked and ignored work.
type desk struct {
	*gittest.Repo
	t *testing.T
}

func newDesk(t *testing.T) desk {
	d := desk{gittest.New(t), t}
	d.Commit(gittest.Files{
		"src/title": "old\n", "src/long": "1\n2\n3\n4\n5\n6\n7\n8\n", "src/only/file": "alone\n", "src/file": "to be a folder\n",
		"notes": "note\n", ".gitignore": "*.log\n",
	})
	d.Write(gittest.Files{"notes": "unstaged\n", "src/draft": "untracked\n", "src/run.log": "ignored\n"})
	return d
}

// everyKind is a diff that adds, edits, renames, deletes, and turns a file into a folder.
func (d desk) everyKind() string {
	d.Write(gittest.Files{"src/file": gittest.Gone})
	d.Write(gittest.Files{"src/title": "new\n", "src/file/inner": "inner\n", "src/new/deep/a b": "\x00binary"})
	d.Git("add", "src/title", "src/file", "src/new")
	d.Git("mv", "src/long", "src/moved")
	d.Git("rm", "-q", "src/only/file")
	diff := d.Output("diff", "--cached", "--binary")
	d.Git("read-tree", "-m", "-u", d.Git("write-tree"), "HEAD")
	return diff
}

// state is all that the user could lose.
func (d desk) state() string {
	var b strings.Builder
	b.WriteString(d.Output("ls-files", "--stage") + d.Output("rev-parse", "HEAD"))
	err := filepath.WalkDir(d.Dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.Name() == ".git" {
			return cmp.Or(err, filepath.SkipDir)
		}
		info, err := e.Info()
		content, _ := os.ReadFile(path)
		fmt.Fprintf(&b, "%s %v %q\n", path, info.Mode(), content)
		return err
	})
	litter, _ := filepath.Glob(filepath.Join(d.Dir, ".git", "diffledger-*"))
	if err != nil || len(litter) > 0 {
		d.t.Fatal(err, litter)
	}
	return b.String()
}

func (d desk) apply(ctx context.Context, diff string) card.Card {
	return gate.Apply(ctx, gate.Options{
		Change: gate.Change{Dir: filepath.Join(d.Dir, "src"), Diff: strings.NewReader(diff)},
		Scope:  gate.Scope{Patterns: []string{"src/**"}},
	})
}

// refuses applies a diff, and wants this outcome with nothing changed.
func (d desk) refuses(ctx context.Context, diff string, exit int, says string) {
	d.t.Helper()
	before := d.state()
	c := d.apply(ctx, diff)
	if c.Pass || c.ExitCode() != exit || !strings.Contains(fmt.Sprint(c.Checks, c.Findings), says) {
		d.t.Errorf("exit %d, want %d and %q:\n%+v\n%+v", c.ExitCode(), exit, says, c.Checks, c.Findings)
	}
	if after := d.state(); after != before {
		d.t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
}

// wrapGit has a script run in place of the `git apply` that writes the work
// tree. In it, `real "$@"` runs that command.
func (d desk) wrapGit(script string) {
	git, err := exec.LookPath("git")
	bin := d.t.TempDir()
	wrapper := fmt.Sprintf("#!/bin/sh\nreal() { %q \"$@\"; }\ncase \"$*\" in *' apply --index '*) %s ;; *) real \"$@\" ;; esac\n", git, script)
	if err := cmp.Or(err, os.WriteFile(filepath.Join(bin, "git"), []byte(wrapper), 0o755)); err != nil {
		d.t.Fatal(err)
	}
	d.t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestApplyStagesTheCardsPathsAndPrintsTheUndo(t *testing.T) {
	d := newDesk(t)
	diff := d.everyKind()
	before, head := d.state(), d.Git("rev-parse", "HEAD")
	c := d.apply(t.Context(), diff)
	staged := strings.Split(d.Git("diff", "--cached", "--name-only", "--no-renames"), "\n")
	if !c.Pass || c.Command != card.CommandApply || !slices.Equal(staged, c.Paths) {
		t.Fatalf("staged %q under %+v", staged, c)
	}
	if d.Git("diff", "--name-only") != "notes" || d.Git("rev-parse", "HEAD") != head {
		t.Error("the work tree does not follow the index, or a commit was made")
	}
	undo := exec.CommandContext(t.Context(), "sh", "-c", strings.Split(c.Checks[len(c.Checks)-1].Detail, "`")[1])
	undo.Dir = filepath.Join(d.Dir, "src")
	if out, err := undo.CombinedOutput(); err != nil || d.state() != before {
		t.Errorf("%v did not undo the diff: %v\n%s", undo, err, out)
	}
}

func TestApplyWritesTheCleanBytes(t *testing.T) {
	const diff = "--- a/src/title\n+++ b/src/title\n@@ -1 +1 @@\n-old\n+né \n"
	crlf := strings.ReplaceAll(diff, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, saved := range map[string]string{"clean": diff, "BOM": "\ufeff" + diff, "CRLF": crlf, "UTF-16": utf16} {
		d := newDesk(t)
		d.Git("config", "apply.whitespace", "fix")
		if err := os.Chtimes(filepath.Join(d.Dir, "src/title"), time.Time{}, time.Unix(1, 0)); err != nil {
			t.Fatal(err)
		}
		if c := d.apply(t.Context(), saved); !c.Pass || d.Output("show", ":src/title") != "né \n" {
			t.Errorf("%s: staged %q under %+v", name, d.Output("show", ":src/title"), c.Checks)
		}
	}
}

func TestApplyPlacesAnInsertionWithNoContext(t *testing.T) {
	d := newDesk(t)
	d.apply(t.Context(), "--- a/src/long\n+++ b/src/long\n@@ -2,0 +3 @@\n+here\n")
	if got := d.Output("show", ":src/long"); !strings.HasPrefix(got, "1\n2\nhere\n3\n") {
		t.Errorf("staged %q", got)
	}
}

func TestApplyBeforeTheFirstCommit(t *testing.T) {
	d := desk{gittest.New(t), t}
	d.Write(gittest.Files{"src/draft": "untracked\n"})
	if c := d.apply(t.Context(), "--- /dev/null\n+++ b/src/new\n@@ -0,0 +1 @@\n+new\n"); !c.Pass || d.Git("ls-files") != "src/new" {
		t.Errorf("got %+v", c.Checks)
	}
}

func TestApplyRefusals(t *testing.T) {
	add := func(path string) string { return "--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+new\n" }
	stage := func(files gittest.Files) func(desk) {
		return func(d desk) {
			d.Write(files)
			for path := range files {
				d.Git("add", path)
			}
		}
	}
	link := func(d desk) {
		if err := os.Symlink("title", filepath.Join(d.Dir, "src/link")); err != nil {
			d.t.Fatal(err)
		}
		d.Git("add", "src/link")
		d.Git("commit", "-qm", "Link")
	}
	tested := func(d desk) {
		stage(gittest.Files{"src/test_a.py": "def test_total():\n    assert total([1, 2]) == 3\n"})(d)
		d.Git("commit", "-qm", "Test")
	}
	const noNewline = "\n\\ No newline at end of file\n"
	tests := map[string]struct {
		arrange func(desk)
		diff    string
		exit    int
		says    string
	}{
		"out of scope":           {nil, titleDiff + add("stray"), 2, "path-outside-allowlist"},
		"needs a human":          {nil, add("src/AGENTS.md"), 3, "protected-path"},
		"stale":                  {nil, add("src/new") + strings.Replace(titleDiff, "-old", "-older", 1), 2, "does-not-apply"},
		"over untracked work":    {nil, add("src/draft"), 2, "does-not-apply"},
		"over an ignored file":   {nil, add("src/run.log"), 2, "does-not-apply"},
		"over an unstaged edit":  {func(d desk) { d.Write(gittest.Files{"src/title": "old\nmine\n"}) }, titleDiff, 2, "does-not-apply"},
		"other work staged":      {stage(gittest.Files{"notes": "staged\n"}), titleDiff, 4, "git reset -q -- notes"},
		"same file staged":       {stage(gittest.Files{"src/title": "mine\n"}), strings.Replace(titleDiff, "-old", "-mine", 1), 4, "staged before"},
		"changes nothing":        {nil, strings.Replace(titleDiff, "+new", "+old", 1), 4, "nothing would be staged"},
		"undeclared symlink":     {link, "--- a/src/link\n+++ b/src/link\n@@ -1 +1 @@\n-title" + noNewline + "+../notes" + noNewline, 3, "special-file"},
		"moved symlink":          {link, "diff --git a/src/link b/src/deep/link\nsimilarity index 100%\nrename from src/link\nrename to src/deep/link\n", 3, "special-file"},
		"empties a test":         {tested, "--- a/src/test_a.py\n+++ b/src/test_a.py\n@@ -1,2 +1,2 @@\n def test_total():\n-    assert total([1, 2]) == 3\n+    pass\n", 3, "the evaluator did not pass"},
		"fails after its check":  {func(d desk) { d.Write(gittest.Files{"src/x/mine": "mine\n"}) }, titleDiff + add("src/new/a") + add("src/x"), 1, "rolled back"},
		"another git is running": {func(d desk) { d.Write(gittest.Files{".git/index.lock": ""}) }, titleDiff, 1, "index"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			if tt.arrange != nil {
				tt.arrange(d)
			}
			d.refuses(t.Context(), tt.diff, tt.exit, tt.says)
		})
	}
}

func TestApplyKeepsWhatIsStagedMeanwhile(t *testing.T) {
	d := newDesk(t)
	diff := d.everyKind()
	d.Git("add", "notes")
	want := d.state()
	d.Git("reset", "-q")
	d.wrapGit(`real "$@" && real add notes`)
	if c := d.apply(t.Context(), diff); c.ExitCode() != 4 || c.Pass || len(c.Findings) != 1 || c.Findings[0].Path != "notes" {
		t.Errorf("got %+v, %+v", c.Checks, c.Findings)
	}
	if got := d.state(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestARollbackKeepsAnEditMadeMeanwhile(t *testing.T) {
	d := newDesk(t)
	diff := d.everyKind()
	d.wrapGit(`real "$@" && echo mine >>src/title && real add notes`)
	c := d.apply(t.Context(), diff)
	kept, _ := filepath.Glob(filepath.Join(d.Dir, ".git", "diffledger-kept-*", "src", "*"))
	if len(kept) != 1 || c.ExitCode() != 4 {
		t.Fatalf("kept %q under %+v", kept, c.Checks)
	}
	if content, _ := os.ReadFile(kept[0]); string(content) != "new\nmine\n" || d.Git("diff", "HEAD", "--name-only") != "notes" {
		t.Errorf("kept %q, and the work tree has %s", content, d.Git("status", "--short"))
	}
	wantText(t, c, "diffledger-kept-")
}

func TestApplyRunsNeitherTestsNorAReview(t *testing.T) {
	d := desk{gittest.New(t), t}
	d.Commit(gittest.Files{"src/title": "old\n", policyFile: "tests: {image: none, run: 'false', format: junit}\n" +
		"review: {endpoint: 'http://127.0.0.1:1', model: m, unavailable: error}\n"})
	if c := d.apply(t.Context(), titleDiff); !c.Pass {
		t.Errorf("got %+v", c.Checks)
	}
}

// A limit on the size of files stops git's writes as a full disk does.
func TestApplyRollsBackWhenGitCannotWrite(t *testing.T) {
	d := newDesk(t)
	diff := d.everyKind()
	d.wrapGit(`trap '' XFSZ; ulimit -f 0; real "$@"`)
	d.refuses(t.Context(), diff, 1, "the diff was rolled back")
}

func TestApplyRollsBackOnAnInterrupt(t *testing.T) {
	d := newDesk(t)
	diff := d.everyKind()
	written, resume := filepath.Join(t.TempDir(), "written"), filepath.Join(t.TempDir(), "resume")
	d.wrapGit(fmt.Sprintf(`real "$@"; : >%q; until [ -e %q ]; do sleep 0.01; done`, written, resume))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for _, err := os.Stat(written); err != nil && ctx.Err() == nil; _, err = os.Stat(written) {
			time.Sleep(10 * time.Millisecond)
		}
		interrupt()
		_ = os.WriteFile(resume, nil, 0o600)
	}()
	d.refuses(ctx, diff, 1, "rolled back: the run was interrupted")
}

func TestApplyStopsAtWorkThatGitOverlooks(t *testing.T) {
	d, outside := newDesk(t), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(d.Dir, "src/link")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"src/link", "src/draft"} {
		d.refuses(t.Context(), "--- /dev/null\n+++ b/"+name+"/deep/new\n@@ -0,0 +1 @@\n+new\n", 2, name+": is a file or a symlink")
	}
	if written, _ := os.ReadDir(outside); len(written) > 0 {
		t.Errorf("%v was written outside the repository", written)
	}
	d.Write(gittest.Files{"src/title": gittest.Gone})
	d.refuses(t.Context(), titleDiff, 2, "src/title: is deleted in the work tree")
}
