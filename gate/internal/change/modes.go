package change

import (
	"cmp"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// AddModes looks up, in the commit that a saved diff would be applied to, the
// modes that it leaves out. Git keeps a file's kind then, so a section that
// reads as an ordinary edit or rename can retarget or move a symlink.
func AddModes(c Change, repo *git.Repo, commit git.OID) error {
	for i, f := range c.Files {
		if f.NewMode != 0 || f.Status == card.Deleted {
			continue
		}
		e, err := repo.Find(commit, cmp.Or(f.OldPath, f.Path))
		if err != nil {
			return err
		}
		if e.Mode == git.Symlink || e.Mode == git.Submodule {
			c.Files[i].OldMode, c.Files[i].NewMode = e.Mode, e.Mode
		}
	}
	return nil
}
