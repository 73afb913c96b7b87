package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

func TestFindUsualAgreesWithGitOrLeavesItToGit(t *testing.T) {
	git := func(args ...string) func(*testing.T, *gittest.Repo) {
		return func(_ *testing.T, r *gittest.Repo) { r.Git(args...) }
	}
	write := func(files gittest.Files) func(*testing.T, *gittest.Repo) {
		return func(_ *testing.T, r *gittest.Repo) { r.Write(files) }
	}
	for _, c := range []struct {
		name    string
		prepare func(*testing.T, *gittest.Repo)
		folder  string
		usual   bool
	}{
		{"a clone", git("clone", "-q", ".", "clone"), "clone", true},
		{"a detached head", git("checkout", "-q", "--detach"), "", true},
		{"a linked work tree", git("worktree", "add", "-q", "linked"), "linked", true},
		{"a git folder elsewhere", git("init", "-q", "--separate-git-dir", "elsewhere", "inner"), "inner", true},
		{"a folder further in", write(gittest.Files{"src/b": ""}), "src", false},
		{"a bare repository", git("config", "core.bare", "true"), "", false},
		{"a work tree elsewhere", git("config", "core.workTree", "../src"), "", false},
		{"SHA-256", git("init", "-q", "--object-format=sha256", "inner"), "inner", false},
		{"a folder that is only named .git", write(gittest.Files{"src/.git/config": "[core]\n\tbare = false\n"}), "src", false},
		{"a damaged head", write(gittest.Files{".git/HEAD": "main\n"}), "", false},
		{"a link to nowhere", write(gittest.Files{"src/.git": "gitdir: gone\n"}), "src", false},
		{"another index", func(t *testing.T, _ *gittest.Repo) { t.Setenv("GIT_INDEX_FILE", os.DevNull) }, "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := gittest.New(t)
			r.Commit(gittest.Files{"src/a": ""})
			c.prepare(t, r)
			dir := resolvePath(r.Dir, c.folder)
			got := findUsual(dir)
			if (got != nil) != c.usual {
				t.Fatalf("findUsual gives %+v", got)
			} else if got == nil {
				return
			}
			want, err := find(t.Context(), dir, nil)
			if err != nil {
				t.Fatal(err)
			}
			places := func(r *Repo) (all [6]string) {
				for i, place := range []string{r.Root, r.GitDir, r.Index, r.objects, r.shallowFile, r.format} {
					all[i] = filepath.ToSlash(place)
				}
				return all
			}
			if places(got) != places(want) {
				t.Errorf("findUsual gives %q, and git %q", places(got), places(want))
			}
		})
	}
}
