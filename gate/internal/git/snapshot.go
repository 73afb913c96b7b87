package git

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// snapshot returns the tree that a commit would get: of the index if staged,
// or else after `git add -A`. Its index and its objects go to the sealed view,
// so the user's repository is only read.
func (r *Repo) snapshot(staged bool) (OID, error) {
	if r.Root == "" {
		return "", errors.New("there is no work tree here; name the change with --base and --head")
	}
	index := filepath.Join(r.sealed, "snapshot")
	if err := copyIndex(r.Index, index); err != nil {
		return "", err
	}
	git := func(args ...string) *exec.Cmd {
		if !r.UserIgnores {
			args = append([]string{"-c", "core.excludesFile=/dev/null"}, args...)
		}
		cmd := r.Command(r.ctx, append([]string{
			"-c", "core.attributesFile=/dev/null", "-c", "core.safecrlf=false",
			"-c", "core.splitIndex=false", "-c", "core.looseCompression=0", "-c", "add.ignoreErrors=false",
		}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index, "GIT_OBJECT_DIRECTORY="+filepath.Join(r.sealed, "objects"))
		return cmd
	}
	if !staged {
		if _, err := Output(git("add", "--all")); err != nil {
			return "", err
		}
		// Git takes another work tree that lies inside this one for a new submodule.
		if inner := r.innerWorkTrees(); len(inner) > 0 {
			if _, err := Output(git(append([]string{"update-index", "--force-remove", "--"}, inner...)...)); err != nil {
				return "", err
			}
		}
	}
	tree, err := word(git("write-tree", "--missing-ok"))
	return OID(tree), err
}

// copyIndex keeps the file's time, by which git knows which entries to distrust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
