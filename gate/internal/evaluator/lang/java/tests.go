package java

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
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

func discovers(w *facts.Walker, u *facts.Unit) bool {
	return u.Role != facts.Test || !hasMark(u.At, "private", "static") && !isUnmarkedInner(w)
}

// isUnmarkedInner reports whether the open class is an inner one without any annotation, in which Jupiter looks for no tests.
func isUnmarkedInner(w *facts.Walker) bool {
	class := w.Unit
	isAnnotated := slices.ContainsFunc(class.At.Marks, func(mark *syntax.Node) bool { return mark.Last() != "public" && mark.Last() != "final" })
	return class.Parent != nil && class.Parent.At.Is(syntax.Class) && !isAnnotated && !w.Extends(class.Name) &&
		strings.HasPrefix(strings.TrimPrefix(w.File.Source(class.At), "public "), "class ") && strings.Contains(w.File.Head(), "org.junit.jupiter")
}

func readBDDMockito(_ *facts.File, r *assertion.Reader) {
	r.Refine = func(r *assertion.Reader, n *syntax.Node, read []assertion.Predicate) []assertion.Predicate {
		if calls := BDDVerification(r, n); calls != nil {
			return calls
		}
		return read
	}
}

// BDDVerification reads Mockito's then(mock).should(mode).method(arguments) as the verify that it stands for, or returns nil.
func BDDVerification(r *assertion.Reader, n *syntax.Node) []assertion.Predicate {
	should := n.Receiver()
	if !n.Is(syntax.Call) || should.Last() != "should" || should.Receiver().Last() != "then" {
		return nil
	}
	return r.Called(syntax.New(syntax.Member, n.Last(), should.Receiver().Arg(0)), n.Args(), should.Arg(0))
}
