package java

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func importsRunner(f *facts.File) bool {
	return strings.Contains(f.Text, "import org.junit.") || strings.Contains(f.Text, "import org.testng.")
}

func hasMark(n *syntax.Node, names ...string) bool {
	return slices.ContainsFunc(n.Marks, func(mark *syntax.Node) bool { return slices.Contains(names, mark.Last()) })
}

// disabledOverride declares a method that switches an inherited test off, which needs no @Test of its own.
func disabledOverride(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if w.Unit.Role == facts.Group && n.Is(syntax.Func) && hasMark(n, "Override") && hasMark(n, "Disabled", "Ignore") {
		return facts.NewUnit(facts.Test, n)
	}
	return nil
}

func discovers(_ *facts.Walker, u *facts.Unit) bool {
	return u.Role != facts.Test || !hasMark(u.At, "private", "static")
}
