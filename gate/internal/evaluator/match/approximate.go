package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// approximated reports an equality that becomes a bound on the distance between its two sides.
func (m *matcher) approximated(d *unitDiff) {
	distances := map[uint64]*facts.Assertion{}
	for _, c := range d.gained {
		if c.Relation != assertion.Near && c.Relation != assertion.Below && c.Relation != assertion.Above {
			continue
		}
		for n := range c.Subject.Peek().All() {
			if n.Named(syntax.Binary, "-") || len(n.Args()) == 2 {
				a, b := n.Kid(len(n.Kids)-2), n.Kid(len(n.Kids)-1)
				distances[syntax.Mix(a.Deep, b.Deep)], distances[syntax.Mix(b.Deep, a.Deep)] = c, c
			}
		}
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool {
		if !c.Exact() || c.Expected == nil {
			return false
		}
		next := distances[syntax.Mix(c.Subject.Deep, c.Expected.Deep)]
		if next != nil {
			m.weakened(AssertionPair{c, next}, assertion.LooserMatcher)
		}
		return next != nil
	})
}
