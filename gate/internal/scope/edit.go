package scope

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/internal/text"
)

// Versions reads both versions of a changed file. Its zero value is for a saved diff, and reads none.
type Versions struct {
	Repo *git.Repo
	Span git.Span
}

var workflowFiles = glob.Set{".github/workflows/*.{yml,yaml}", "**/action.{yml,yaml}"}

// maxWorkflow is the size past which only a workflow's lines are counted.
const maxWorkflow = 1 << 20

// workflow returns the outlines of a workflow or an action that was edited in place.
func (v Versions) workflow(f change.File) (before, after []outlineLine, ok bool) {
	if v.Repo == nil || f.Status != card.Modified || f.OldMode != f.NewMode || !f.NewMode.IsFile() || !workflowFiles.Match(f.Path) {
		return nil, nil, false
	}
	var sides [2][]outlineLine
	for i, root := range []git.OID{v.Span.Old, v.Span.New} {
		entry, err := v.Repo.Find(root, f.Path)
		if err != nil {
			return nil, nil, false
		}
		source, err := v.Repo.Read(entry.ID, maxWorkflow)
		if err != nil {
			return nil, nil, false
		}
		sides[i] = outline(string(source))
	}
	return sides[0], sides[1], true
}

// OnlyMoved reports whether a change does nothing but move the versions of actions that its workflows already use.
func (v Versions) OnlyMoved(c change.Change) bool {
	return !slices.ContainsFunc(c.Files, func(f change.File) bool {
		before, after, ok := v.workflow(f)
		return !ok || !onlyMovesVersions(before, after)
	})
}

// describe says what the change does at one of a file's paths.
func (v Versions) describe(f change.File, path string) string {
	if before, after, ok := v.workflow(f); ok {
		return describeWorkflow(before, after)
	}
	lines := fmt.Sprintf("%s added, %d removed", text.Count(f.Added, "line"), f.Removed)
	switch {
	case f.Status == card.Deleted:
		return "it was deleted"
	case f.Status == card.Renamed && path != f.Path:
		return "it was moved to " + f.Path
	case f.Status == card.Renamed:
		return fmt.Sprintf("it was moved here from %s (%s)", f.OldPath, lines)
	case f.Status != card.Modified:
		return "it is new, with " + text.Count(f.Added, "line")
	case f.Added+f.Removed == 0:
		return "its mode or its binary content changed"
	default:
		return "it was edited (" + lines + ")"
	}
}
