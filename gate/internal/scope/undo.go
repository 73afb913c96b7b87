package scope

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/internal/shell"
)

// Undo knows how to take one file out of a change. Its zero value is for a saved diff.
type Undo struct {
	Place Place
	// From is the commit that the change starts from.
	From git.OID
}

// Place is where a change is held.
type Place int

// The places that hold a change.
const (
	InDiff Place = iota
	InCommits
	InIndex
	InWorkTree
)

// words gives the step as the start of a sentence. Its command runs at the repository's root.
func (u Undo) words(f change.File) string {
	switch u.Place {
	case InDiff:
		return "take this file's section out of the diff"
	case InIndex:
		reset := []string{"reset", "-q"}
		if u.From != "" {
			reset = append(reset, u.From.Short())
		}
		return "unstage the change with `" + shell.Git(reset, f.Paths()...) + "`"
	case InCommits:
		return "undo the change with `" + u.command(f) + "`, then commit"
	default:
		return "undo the change with `" + u.command(f) + "`"
	}
}

func (u Undo) command(f change.File) string {
	restore := func(path string) string { return shell.Git([]string{"checkout", u.From.Short()}, path) }
	// Both sides of a rename print one command, so it must bear running twice.
	remove := shell.Git([]string{"rm", "-qf", "--ignore-unmatch"}, f.Path)
	if u.Place == InWorkTree { // where git may not know the file
		remove = shell.Remove(f.Path)
	}
	switch f.Status {
	case card.Added:
		return remove
	case card.Renamed:
		return remove + " && " + restore(f.OldPath)
	default:
		return restore(f.Path)
	}
}
