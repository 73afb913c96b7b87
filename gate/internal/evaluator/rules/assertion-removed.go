package rules

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
)

var _ = define(definition{
	id: "assertion-removed", level: card.LevelNeedsHuman, check: Inventory,
	doc: "A test loses an assertion, or a call to a helper that asserts. The loss is excused if the assertion moves into a " +
		"helper or another test, is rewritten for another library, or is removed together with the code that it tested. It is " +
		"a warning if the test keeps other assertions and the change removes code that this one probably covered. Restore it, or let a maintainer decide.",
	find: onTests(assertionRemoved),
})

const restoreAssertion = "restore the assertion, and fix the code until it holds." + orAskMaintainer

func assertionRemoved(r *testReport) {
	for _, lost := range r.LostAssertions {
		a := lost.Assertion
		h := testHit{unit: a.Unit, at: a.At, fix: restoreAssertion}
		if lost.Excuse == nil {
			h.message = fmt.Sprintf("%s loses the assertion %s, and nothing takes its place", r.name(lost.In), r.quote(a.Unit, a.At))
		}
		if e := lost.Likely; e != nil {
			h.message += ". It probably goes with `" + r.Quote(e.Code) + "`, which the change removes at " + r.place(e) + " of the base"
			h.warns, h.fix = true, "restore the assertion, unless that behaviour is meant to go."
		}
		r.add(h, "assertion", lost.Excuse)
	}
}
