package apply

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// keepEdits saves what a rollback would otherwise take with it: each of the
// diff's files that holds neither its former content nor the diff's. It returns
// the folder that has them, if there are any.
func (a *Plan) keepEdits(saved *backup) (folder string, err error) {
	out, err := git.Output(a.scratch(a.git("-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-ext-diff", "--no-renames", "--ignore-submodules")))
	differs := map[string]bool{}
	for path := range strings.SplitSeq(out, "\x00") {
		differs[path] = true
	}
	unknown := err != nil
	for i, e := range a.entries {
		_, file := saved.walk(e.Path)
		if old, _ := os.Lstat(saved.slot(i)); file == nil || file.Size() == 0 || os.SameFile(old, file.FileInfo) {
			continue
		}
		if e.New != "" && !differs[e.Path] && !unknown {
			continue
		}
		folder = strings.Replace(saved.dir, backupPrefix, "diffledger-kept-", 1)
		to := filepath.Join(folder, e.Path)
		if err = os.MkdirAll(filepath.Dir(to), 0o700); err == nil {
			err = linkOrCopy(file.path, to)
		}
		// On a full disk the file is one that git could not finish, and the rollback must go on.
		if errors.Is(err, syscall.ENOSPC) {
			return "", nil
		} else if err != nil {
			return "", err
		}
	}
	return folder, nil
}
