package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

type hashes = map[uint64]bool

// remainder is what a unit still checks.
type remainder struct {
	// pinned holds the subjects that must equal a value, and repinned those for which that value is new.
	pinned, repinned hashes
	// examined holds the values that a check looks into, and asserted the checks' keys.
	examined, asserted hashes
	// reshaped holds the values that must now be empty, or of another type.
	reshaped hashes
	// merged maps an old if to the arm of it that now always runs.
	merged map[*syntax.Node]*facts.Guard
	// guarded counts the old checks of each arm.
	guarded map[*facts.Guard]int
}

func remainderOf(d *unitDiff) remainder {
	r := remainder{pinned: hashes{}, repinned: hashes{}, examined: hashes{}, asserted: hashes{}, reshaped: hashes{}}
	r.merged, r.guarded = map[*syntax.Node]*facts.Guard{}, map[*facts.Guard]int{}
	for _, p := range d.pairs {
		if g := p.Old.Guard; g != nil && !g.OneSided() && p.New.Guard == nil {
			r.merged[g.At] = g
		}
	}
	had, typed := hashes{}, hashes{}
	for _, c := range d.old.Assertions {
		r.guarded[c.Guard]++
		if had[c.DeepKey()] = true; c.Subject != nil && !c.Token() {
			r.examine(c.Subject)
			typed[c.Subject.Deep] = typed[c.Subject.Deep] || c.Relation == assertion.Type
		}
	}
	for _, c := range d.next.Assertions {
		if c.Subject == nil || !c.Live() {
			continue
		}
		subject, isNew := c.Subject.Deep, !had[c.DeepKey()]
		r.examine(c.Subject)
		r.asserted[c.DeepKey()] = true
		if c.Exact() && !c.Counts() && !c.Incidental && !syntax.Same(c.Expected.Arg(0), c.Subject) {
			r.pinned[subject], r.repinned[subject] = true, r.repinned[subject] || isNew
		}
		if isNew && c.Relation == assertion.Type && typed[subject] {
			r.reshaped[subject] = true
		} else if emptied := c.Empties(); isNew && emptied != nil {
			r.reshaped[emptied.Deep] = true
		}
	}
	return r
}

func (r remainder) examine(subject *syntax.Node) {
	r.examined[subject.Deep] = true
	for _, whole := range assertion.Wholes(subject) {
		r.examined[whole.Deep] = true
	}
}

func (r remainder) implies(c *facts.Assertion) bool {
	return c.Token() && r.examined[c.Subject.Deep] || c.Relation == assertion.Contains && r.repinned[c.Subject.Deep] || isPartOf(c, r.pinned)
}

// replacesArm reports whether a check's arm gives way to the other one, which checks as much.
func (r remainder) replacesArm(c *facts.Assertion) bool {
	if c.Guard == nil {
		return false
	}
	kept := r.merged[c.Guard.At]
	return kept != nil && kept != c.Guard && r.guarded[kept] >= r.guarded[c.Guard]
}

// isPartOf reports whether a check looks at a field or an element of one of the values.
func isPartOf(c *facts.Assertion, values hashes) bool {
	return slices.ContainsFunc(assertion.Wholes(c.Subject), func(whole *syntax.Node) bool { return values[whole.Deep] })
}
