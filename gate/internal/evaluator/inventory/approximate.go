package inventory

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
)

// approximated reports an equality that becomes a bound on the distance between its two sides.
func (cmp *comparison) approximated(d *unitDiff) {
	distances := map[uint64]*suite.Check{}
	for _, c := range d.gained {
		if c.Relation != claim.Near && c.Relation != claim.Below && c.Relation != claim.Above {
			continue
		}
		for n := range c.Subject.Peek().All() {
			if n.Named(code.Binary, "-") || len(n.Args()) == 2 {
				a, b := n.Kid(len(n.Kids)-2), n.Kid(len(n.Kids)-1)
				distances[code.Mix(a.Deep, b.Deep)], distances[code.Mix(b.Deep, a.Deep)] = c, c
			}
		}
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *suite.Check) bool {
		if !c.Exact() || c.Expected == nil {
			return false
		}
		next := distances[code.Mix(c.Subject.Deep, c.Expected.Deep)]
		if next != nil {
			cmp.reportWeakened(checkPair{c, next}, claim.LooserMatcher)
		}
		return next != nil
	})
}
