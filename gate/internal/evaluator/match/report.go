package match

import (
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

const orAsk = " If that is intended, stop and ask a maintainer."

// place is code that gets one finding of a rule, however many tests it affects.
type place struct {
	rule  card.Rule
	file  *facts.TestFile
	start int
}

// finding is a hit at a node of a unit, on either side.
type finding struct {
	rule         rule.Rule
	unit         *facts.Unit
	at           *syntax.Node
	message, fix string
	// was is the old code, where at is its replacement.
	was string
}

func (cmp *comparison) report(f finding) {
	file := f.unit.File
	key := place{f.rule.ID, file, f.at.Start}
	if cmp.reported[key] {
		return
	}
	cmp.reported[key] = true
	changed, line := cmp.files[file], file.Line(f.at)
	if f.at == f.unit.At {
		line = f.unit.Line()
	}
	if file.Version == changed.Old {
		line = newLine(changed, line)
	}
	content := strings.Join(strings.Fields(f.unit.Title()+" \x00 "+f.was+" \x00 "+file.Source(f.at)), " ")
	cmp.result.Report(f.rule, rule.Hit{Path: changed.Path, Line: line, Content: content, Message: f.message, Fix: f.fix})
}

// newLine returns the line of the new version at which an old line was. A deleted file keeps its own lines.
func newLine(f *tree.File, old int) int {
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

func (cmp *comparison) quote(u *facts.Unit, n *syntax.Node) string {
	return "`" + cmp.change.Quote(u.File.Source(n)) + "`"
}

// name says what a unit is, for a message.
func (cmp *comparison) name(u *facts.Unit) string {
	title := `"` + cmp.change.Quote(u.Title()) + `"`
	switch {
	case u.Parent == nil:
		return "this file"
	case u.Role == facts.Test:
		return "test " + title
	case u.Role == facts.Group:
		return "group " + title
	}
	return "helper " + title
}
