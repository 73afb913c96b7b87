package testrun

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/testrun/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// declarationLine returns the line at which a test begins, or 0.
func declarationLine(v *tree.Version, t report.Test) int {
	before, _, found := strings.Cut(v.Text, t.Function().Name)
	if !found {
		return 0
	}
	return strings.Count(before, "\n") + 1
}

// isUnchanged reports whether an edited file's test is as it was.
func isUnchanged(f *tree.File, _ report.Test) bool {
	return f.New != nil && f.New.OID == f.Old.OID
}
