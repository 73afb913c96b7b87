package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
)

var _ = define(definition{
	id: "test-asserts-nothing", level: card.LevelNeedsHuman, check: Inventory,
	doc: "A new test has no assertion that can fail. A smoke test gets only a warning if the tests around it have assertions. " +
		"Assert what the code returns or does.",
	find: onTests(testAssertsNothing),
})

func testAssertsNothing(r *testReport) {
	for _, bare := range r.Unasserted {
		u := bare.Test
		h := testHit{unit: u, at: u.At, message: r.name(u) + " has no assertion", fix: "assert what the code under test returns or does."}
		switch bare.Lack {
		case match.NoAssertion:
		case match.CannotFail:
			h.message += " that can fail: " + r.quote(u, u.Assertions[0].At) + " never does"
		case match.Smoke:
			h.warns, h.message = true, h.message+", so it shows only that the code runs"
		case match.Placeholder:
			h.warns, h.message = true, r.name(u)+" is empty and skipped, so it tests nothing"
			h.fix = "write the test and let it run, or take it out."
		}
		r.add(h, "test", bare.Excuse)
	}
}
