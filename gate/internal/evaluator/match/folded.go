package match

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// fold is a test that has a table for the first time.
type fold struct {
	mentions words
	// spare counts the rows that no old test has claimed.
	spare int
}

type fileLine struct {
	file *tree.File
	line int
}

// foldsByLine finds the new tables by the lines that their tests cover.
func (m *matcher) foldsByLine() map[fileLine]*fold {
	folds := map[fileLine]*fold{}
	for _, u := range m.new.units {
		old := m.predecessor[u]
		if u.Role != facts.Test || len(u.Tables) == 0 || old != nil && len(old.Tables) > 0 || m.new.neverRuns(u) || m.new.weight(u) == 0 {
			continue
		}
		f := &fold{mentions: wordsOf(u.Body), spare: len(u.Tables[0].Kids)}
		if old != nil {
			f.spare--
		}
		for line := u.File.Line(u.At) - 1; line <= u.LastLine()+1; line++ {
			folds[fileLine{u.File.Change, line}] = f
		}
	}
	return folds
}

// folded reports whether a test gives way, where it stood, to a row of a new
// table that makes the same calls and checks, though with other values.
func (m *matcher) folded(u *facts.Unit) bool {
	if m.folds == nil {
		m.folds = m.foldsByLine()
	}
	file := u.File.Change
	f := m.folds[fileLine{file, NewLine(file, u.Line())}]
	if f == nil || f.spare <= 0 || len(u.Tables) > 0 {
		return false
	}
	calls := words{}
	for _, call := range u.Calls {
		calls[call.Last()] = true
	}
	for _, c := range u.Assertions {
		calls[c.Subject.Last()] = true
	}
	delete(calls, "")
	subjects := namesakes(u)
	if len(calls) == 0 || calls.shared(f.mentions)*4 < len(calls)*3 || len(subjects) > 0 && subjects.shared(f.mentions) == 0 {
		return false
	}
	f.spare--
	return true
}

// flattened reports whether a test's only subtest becomes a test of its own, with room for the checks of both.
func (m *matcher) flattened(u *facts.Unit) bool {
	if len(u.Children) != 1 {
		return false
	}
	heir := m.successor[u.Children[0]]
	return heir != nil && heir.Parent.Role != facts.Test && len(heir.Assertions) >= len(u.Assertions)+len(u.Children[0].Assertions)
}
