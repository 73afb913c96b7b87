package match

import (
	"sort"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// NewLine returns the line of the new version at which an old line was. A deleted file keeps its own lines.
func NewLine(f *tree.File, old int) int {
	if f.New == nil {
		return old
	}
	line := old
	if i := sort.Search(len(f.Edits), func(i int) bool { return f.Edits[i].OldStart > old }); i > 0 {
		e := f.Edits[i-1]
		if line = e.NewStart; old >= e.OldEnd {
			line = e.NewEnd + old - e.OldEnd
		}
	}
	return max(min(line, len(f.New.Lines())), 1)
}
