package rules

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
)

var _ = define(definition{
	id: "test-focused", level: card.LevelFail, check: Inventory,
	doc:  "A test is focused, as with `it.only`, so that its neighbours no longer run. Remove the marker.",
	find: onTests(testFocused),
})

func testFocused(r *testReport) {
	for _, u := range r.Focused {
		r.add(testHit{
			unit: u, at: u.Focus,
			message: fmt.Sprintf("%s is focused with %s, so the tests beside it no longer run", r.name(u), r.quote(u, u.Focus)),
			fix:     "remove the marker, and make the other tests pass too.",
		}, "test", nil)
	}
}
