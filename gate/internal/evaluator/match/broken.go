package match

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// breaks reports a file with tests that parsed and no longer does. Its
// inventory would be a guess, so nothing else is said about it.
func (cmp *comparison) breaks(f *tree.File, before *facts.TestFile) bool {
	if before == nil || !slices.ContainsFunc(before.Units, func(u *facts.Unit) bool { return u.Role == facts.Test || len(u.Assertions) > 0 }) {
		return false
	}
	after := cmp.change.Head.File(f.New)
	if !after.Syntax().Broken() || before.Syntax().Broken() {
		return false
	}
	cmp.result.Report(rule.TestDeleted, rule.Hit{
		Path: f.Path, Line: after.LineAt(after.Syntax().Errors[0].Start), Content: f.New.Text,
		Message: fmt.Sprintf("this test file no longer parses as %s, so its tests may not run and cannot be compared", after.Language.Name),
		Fix:     "repair the syntax near this line. If it is valid, stop and ask a maintainer.",
	})
	return true
}
