package apply

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// obstacles lists the user's work that `git apply --check --index` overlooks.
// Git would write through an untracked symlink to wherever it leads, and the
// check itself brings back a file that the user has deleted.
func (a *Plan) obstacles() (causes []string, err error) {
	out, err := git.Output(a.git("ls-files", "-z", "--deleted"))
	if err != nil {
		return nil, err
	}
	for path := range strings.SplitSeq(out, "\x00") {
		if _, touched := a.proposal.modes[path]; touched {
			causes = append(causes, path+": is deleted in the work tree")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(a.proposal.modes)) {
		if folder := a.blockedAt(path); folder != "" {
			causes = append(causes, folder+": is a file or a symlink, where the diff needs a folder")
		}
	}
	return slices.Compact(causes), nil
}

// blockedAt finds a name on the way to a path that is no folder, and that the diff does not itself replace.
func (a *Plan) blockedAt(path string) string {
	for i, r := range path {
		if r != '/' {
			continue
		}
		if _, replaced := a.proposal.modes[path[:i]]; replaced {
			break
		}
		if info, err := os.Lstat(filepath.Join(a.repo.Root, path[:i])); err == nil && !info.IsDir() {
			return path[:i]
		}
	}
	return ""
}
