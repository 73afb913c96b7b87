package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// find asks git where the parts of the repository that holds dir are, and for the commits of some revisions.
func find(ctx context.Context, dir string, revs []string) (*Repo, error) {
	// Git leaves a plain name out if it is no commit. It may stop at any other, or take it for several.
	revs = slices.DeleteFunc(slices.Clone(revs), func(rev string) bool {
		return rev == "" || strings.ContainsAny(rev[:1], "-^") || strings.ContainsAny(rev, ":{") || strings.Contains(rev, "..")
	})
	args := []string{
		"rev-parse", "--show-object-format", "--is-inside-work-tree", "--path-format=absolute", "--git-dir",
		"--git-path", "objects", "--git-path", "index", "--git-path", "shallow", "--show-cdup", "--revs-only",
	}
	for _, rev := range revs {
		args = append(args, rev+"^{commit}")
	}
	out, err := Output(command(ctx, dir, os.Environ(), args...))
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository (or any") {
			return nil, ErrNoRepository
		}
		return nil, err
	}
	f := strings.Split(out, "\n")
	if len(f) < 7 || !filepath.IsAbs(f[2]) {
		return nil, errors.New("this git is too old: diffledger needs git 2.31 or later")
	}
	r := &Repo{format: f[0], GitDir: f[2], objects: f[3], Index: f[4], shallowFile: f[5], named: map[string]OID{}}
	if ids := slices.DeleteFunc(slices.Clone(f[6:]), func(line string) bool { return !r.isID(line) }); len(ids) == len(revs) {
		for i, rev := range revs {
			r.named[rev] = OID(ids[i])
		}
	}
	if f[1] == "true" {
		r.Root = filepath.Join(dir, f[6])
	}
	return r, nil
}

// findUsual is find without git, for the top of a work tree that nothing sets
// apart from gitrepository-layout(5). It returns nil for any other folder.
func findUsual(dir string) *Repo {
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"} {
		if _, set := os.LookupEnv(name); set {
			return nil
		}
	}
	r := &Repo{Root: dir, GitDir: filepath.Join(dir, ".git"), format: "sha1"}
	if linked, ok := strings.CutPrefix(readOwnFile(r.GitDir), "gitdir: "); ok {
		r.GitDir = resolvePath(dir, linked)
	}
	if !isFolder(r.GitDir) {
		return nil
	}
	common := r.CommonDir()
	r.objects, r.Index, r.shallowFile = filepath.Join(common, "objects"), filepath.Join(r.GitDir, "index"), filepath.Join(common, "shallow")
	// Git passes over a folder that lacks one of these, and looks further up.
	head := readOwnFile(filepath.Join(r.GitDir, "HEAD"))
	if !isFolder(r.objects) || !isFolder(filepath.Join(common, "refs")) || !strings.HasPrefix(head, "ref: refs/") && !r.isID(head) {
		return nil
	}
	// A mere mention of a setting that moves the work tree or changes the format is left to git.
	config := strings.ToLower(readOwnFile(filepath.Join(common, "config")))
	before, after, saysNotBare := strings.Cut(config+"\n", "\tbare = false\n")
	if !saysNotBare || slices.ContainsFunc([]string{"bare", "worktree", "extensions"}, func(word string) bool { return strings.Contains(before+after, word) }) {
		return nil
	}
	return r
}

// isFolder is false for a link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// mayBeInRepository rules a repository out without git, which a saved diff
// outside one then does not need. Git has the last word on anything else.
func mayBeInRepository(dir string) bool {
	for _, mark := range []string{".git", "HEAD"} {
		if _, err := os.Lstat(filepath.Join(dir, mark)); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	if parent := filepath.Dir(dir); parent != dir {
		return mayBeInRepository(parent)
	}
	return os.Getenv("GIT_DIR") != ""
}
