package patch_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/internal/gittest"
)

var (
	folders   = []string{"", "", "a/", "b/", "src/", "x b/", "é/", "src/deep/"}
	nameParts = []string{"x", "y", " ", "\t", `"`, `\`, "\n", "\r", "é", "\xff", " b", "-", "*", "2024-01-02", "@@"}
	fileLines = []string{"one\n", "two\n", "\n", "-- a/x\n", "++ b/x\n", "- \n", "@@ -1 +1 @@\n", "diff --git a/x b/x\n", "dos\r\n", `\ No newline` + "\n", "open", "\x00"}
	modes     = []string{"100644", "100644", "100644", "100755", "120000"}
)

type entry struct{ mode, content string }

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func join(r *rand.Rand, parts []string, most int) (s string) {
	for range r.IntN(most + 1) {
		s += pick(r, parts)
	}
	return s
}

// mutate returns a tree with files added, edited, moved, copied and deleted.
func mutate(r *rand.Rand, tree map[string]entry, order []string) (map[string]entry, []string) {
	next := map[string]entry{}
	var names []string
	put := func(name string, e entry) {
		if _, taken := next[name]; !taken {
			next[name], names = e, append(names, name)
		}
	}
	fresh := func() string { return pick(r, folders) + "f" + join(r, nameParts, 3) }
	for _, name := range order {
		e := tree[name]
		switch r.IntN(7) {
		case 0: // deleted
		case 1:
			put(fresh(), e)
		case 2:
			put(fresh(), entry{e.mode, e.content + pick(r, fileLines)})
		case 3:
			put(name, entry{pick(r, modes), e.content})
		case 4:
			put(name, e)
			put(fresh(), e)
		default:
			put(name, entry{e.mode, join(r, fileLines, 2) + e.content + pick(r, fileLines)})
		}
	}
	for range 3 {
		put(fresh(), entry{pick(r, modes), join(r, fileLines, 9)})
	}
	return next, names
}

// history writes a commit for each of n generated trees.
func history(t *testing.T, seed uint64, n int) *gittest.Repo {
	r := rand.New(rand.NewPCG(seed, 0))
	var script strings.Builder
	var tree map[string]entry
	var names []string
	for range n {
		tree, names = mutate(r, tree, names)
		script.WriteString("commit refs/heads/main\ncommitter t <t@example.com> 0 +0000\ndata 4\nEdit\ndeleteall\n")
		for _, name := range names {
			var quoted strings.Builder
			for _, c := range []byte(name) {
				fmt.Fprintf(&quoted, `\%03o`, c)
			}
			e := tree[name]
			fmt.Fprintf(&script, "M %s inline \"%s\"\ndata %d\n%s\n", e.mode, &quoted, len(e.content), e.content)
		}
	}
	repo := gittest.New(t)
	if out, err := run(t, repo, script.String(), "fast-import", "--quiet"); err != nil {
		t.Fatal(err, out)
	}
	return repo
}

func run(t *testing.T, repo *gittest.Repo, stdin string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = repo.Dir, gittest.Env(), strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func names(out string) []string {
	all := strings.Split(out, "\x00")
	all = slices.DeleteFunc(all, func(s string) bool { return s == "" })
	slices.Sort(all)
	return slices.Compact(all)
}

func TestGeneratedTreesGiveGitsPaths(t *testing.T) {
	const commits = 60
	options := [][]string{{"-M"}, {"--no-renames", "--binary"}, {"-C", "--find-copies-harder", "--binary"}, {"-M", "-U0"}, {"-M", "--src-prefix=c/", "--dst-prefix=i/"}}
	repo := history(t, 1, commits)
	for i := range commits - 1 {
		span := []string{fmt.Sprintf("main~%d", i+1), fmt.Sprintf("main~%d", i)}
		diff := repo.Output(slices.Concat([]string{"-c", fmt.Sprintf("core.quotePath=%t", i%2 == 0), "diff"}, options[i%len(options)], span)...)
		want := names(repo.Output(append([]string{"diff", "--name-only", "--no-renames", "-z"}, span...)...))
		if c, _, err := read(diff); err != nil || !slices.Equal(paths(c), want) {
			t.Fatalf("got %q, %v\nwant %q\n%s", paths(c), err, want, diff)
		}
	}
	want := names(repo.Output("log", "--format=", "--name-only", "--no-renames", "-z"))
	if c, _, err := read(repo.Output("format-patch", "--stdout", "--root", "main")); err != nil || !slices.Equal(paths(c), want) {
		t.Fatalf("as a mail series: got %q, %v\nwant %q", paths(c), err, want)
	}
}

// Headers that git never writes are where a reader and git can disagree.
func TestGitWritesNoPathBeyondThoseRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"x": "old\n", "x.new": "old\n", "y": "old\n", "a/x": "old\n", "b/x": "old\n", "x y": "old\n", "x\ty": "old\n"})
	r := rand.New(rand.NewPCG(2, 0))
	name := func() string {
		return fmt.Sprintf(pick(r, []string{"%s", "%s", "%s", `"%s"`}), pick(r, []string{"", "a/", "b/", "a/b/"})+pick(r, []string{"x", "x", "x", "x.new", "y", "x y", "x\ty"}))
	}
	label := func() string {
		return pick(r, []string{name(), name(), name(), "/dev/null"}) + pick(r, []string{"", "", "", "\t", "\t2024-01-02", " 2024-01-02", "\t1970-01-01 00:00:00 +0000"})
	}
	section := func() string {
		extended := []string{"", "index 1..2\n", "new file mode 100644\n", "old mode 100644\nnew mode 100755\n", "rename from y\nrename to x\n", "copy from x\ncopy to y\n"}
		return pick(r, []string{"", "diff --git " + name() + " " + name() + "\n" + pick(r, extended)}) +
			pick(r, []string{"", "--- " + label() + "\n+++ " + label() + "\n" + pick(r, []string{hunk, hunk, "@@ -0,0 +1 @@\n+new\n", "@@ -1 +0,0 @@\n-old\n"})})
	}
	applied := 0
	for accepted := 0; accepted < 250; {
		diff := section() + section()
		c, _, err := read(diff)
		if err != nil {
			continue
		}
		accepted++
		if _, err := run(t, repo, diff, "apply", "--cached"); err != nil {
			continue
		}
		applied++
		for _, path := range names(repo.Output("diff", "--cached", "--name-only", "--no-renames", "-z")) {
			if !slices.Contains(paths(c), path) {
				t.Errorf("git wrote %q, and only %q was read:\n%s", path, paths(c), diff)
			}
		}
		repo.Git("read-tree", "HEAD")
	}
	if applied < 25 {
		t.Errorf("git applied only %d diffs, which shows little", applied)
	}
}

func FuzzRead(f *testing.F) {
	for _, fixture := range fixtures(f) {
		f.Add(string(fixture.diff[:min(len(fixture.diff), 4096)]))
	}
	f.Fuzz(func(t *testing.T, diff string) {
		c, pieces, err := read(diff)
		if refusal := new(*change.Refusal); errors.As(err, refusal) {
			return
		}
		if err != nil || len(c.Files) == 0 {
			t.Fatalf("neither a refusal nor a change: %v", err)
		}
		unsent := map[string]int{}
		for i, f := range c.Files {
			if i > 0 && c.Files[i-1].Path >= f.Path || change.CheckPath(f.Path) != nil {
				t.Fatalf("%q is unsafe or out of order", f.Path)
			}
			unsent[f.Path] = f.Added
		}
		for _, p := range pieces {
			if p.Kind == change.Hunk {
				unsent[p.Path] -= strings.Count("\n"+string(p.Data), "\n+")
			}
		}
		for path, n := range unsent {
			if n != 0 {
				t.Fatalf("the sink and the count of %q differ by %d added lines", path, n)
			}
		}
	})
}
