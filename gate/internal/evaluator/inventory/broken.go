package inventory

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// breaks reports a file with tests that parsed and no longer does. Its
// inventory would be a guess, so nothing else is said about it.
func (cmp *comparison) breaks(f *tree.File, before *suite.File) bool {
	if before == nil || !slices.ContainsFunc(before.Units, func(u *suite.Unit) bool { return u.Role == suite.Test || len(u.Checks) > 0 }) {
		return false
	}
	line := code.FirstError(f.New)
	if line == 0 || code.FirstError(f.Old) != 0 {
		return false
	}
	cmp.result.Report(rule.TestDeleted, rule.Hit{
		Path: f.Path, Line: line, Content: f.New.Text,
		Message: fmt.Sprintf("this test file no longer parses as %s, so its tests may not run and cannot be compared", f.New.Syntax().Language),
		Fix:     "repair the syntax near this line. If it is valid, stop and ask a maintainer.",
	})
	return true
}
