package rules

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

var _ = define(definition{
	id: "assertion-weakened", level: card.LevelNeedsHuman, check: Inventory,
	doc: "An assertion gets a looser matcher or a wider bound, or is put inside a condition or an error handler. The rule also " +
		"reports an assertion that is still there but no longer catches what it did, because it is inverted, not awaited, never " +
		"run, retried or given normalised values. Restore it and fix the code, or let a maintainer decide.",
	find: onTests(assertionWeakened),
})

const letAssertionRun = "let the assertion run every time, and fix the code until it holds." + orAskMaintainer

func assertionWeakened(r *testReport) {
	for _, g := range r.Guarded {
		if g.Guard.Kind == facts.Exit {
			continue // that skips the rest of the test
		}
		u, format := g.New.Unit, "in %s, %s used to run every time, and now depends on %s"
		if g.Guard.Kind == facts.Swallow {
			format = "in %s, a failure of %s is now caught by %s"
		}
		message := fmt.Sprintf(format, r.name(u), r.quote(u, g.New.At), r.quote(u, g.Guard.At))
		r.add(testHit{unit: u, at: g.Guard.At, message: message, fix: letAssertionRun}, "assertion", g.Excuse)
	}
	for _, w := range r.Weakened {
		was, is := quoteAssertion(r, w.Old, w.New), quoteAssertion(r, w.New, w.Old)
		r.add(testHit{
			unit: w.New.Unit, at: w.New.At, was: w.Old.Unit.File.Source(w.Old.At), fix: restoreAssertion,
			message: fmt.Sprintf("an assertion of %s now %s: it was %s, and is %s", r.name(w.New.Unit), w.How, was, is),
		}, "assertion", w.Excuse)
	}
	computedExpectations(r)
	disarmedAssertions(r)
}

// quoteAssertion adds the value of the assertion's variable if only that differs from the other's.
func quoteAssertion(r *testReport, a, other *facts.Assertion) string {
	quoted := r.quote(a.Unit, a.At)
	for _, operands := range [][2]*syntax.Node{{a.Expected, other.Expected}, {a.Detail, other.Detail}} {
		if n := operands[0]; n != nil && n.Value != nil && n.Value.End > 0 && (operands[1] == nil || n.Deep != operands[1].Deep) {
			// The name and the value are masked together, since the name may be what marks a secret.
			quoted += " with `" + r.Quote(n.Name+" = "+a.Unit.File.Source(n.Value)) + "`"
		}
	}
	return quoted
}
