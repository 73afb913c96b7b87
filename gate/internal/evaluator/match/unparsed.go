package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// breaks reports a file with tests that parsed and no longer does. Its
// inventory would be a guess, so nothing else is said about it.
func (m *matcher) breaks(f *tree.File, before *facts.TestFile) bool {
	if before == nil || !slices.ContainsFunc(before.Units, func(u *facts.Unit) bool { return u.Role == facts.Test || len(u.Assertions) > 0 }) {
		return false
	}
	after := m.change.Head.File(f.New)
	if !after.Syntax().Broken() || before.Syntax().Broken() {
		return false
	}
	m.LostFiles = append(m.LostFiles, LostFile{File: before.File, Fate: FileBroken, Line: after.LineAt(after.Syntax().Errors[0].Start)})
	return true
}
