package match

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// guarded reports the checks that stay, but behind a new return, condition or handler.
func (cmp *comparison) guarded(d *unitDiff) {
	var settled map[uint64]bool
	seen := map[*facts.Guard]bool{}
	for _, p := range d.pairs {
		before, after := p.old.Guard, p.next.Guard
		if before.Fatal() || p.old.Incidental || p.old.Relation == assertion.Fails {
			continue
		}
		if after.Fatal() {
			cmp.reportGuard(p, after.Cause())
			continue
		}
		if isFixture := d.next.Role == facts.Helper && !mayAssert.MatchString(d.next.Name); isFixture || after.Depth() <= before.Depth() {
			continue
		}
		if settled == nil {
			settled = settledConditions(d)
		}
		for g := after; g != nil && !seen[g]; g = g.Outer {
			if seen[g] = true; g.OneSided() && !isSettled(d.next.File.Reader, g.When, settled) {
				cmp.reportGuard(p, g)
			}
		}
	}
}

// settledConditions holds the conditions that the old unit had, and the
// claims, with their subjects, that the new one makes outside any guard. A branch on those
// only tells a type checker what is known.
func settledConditions(d *unitDiff) map[uint64]bool {
	settled, seen := map[uint64]bool{}, map[*facts.Guard]bool{}
	for _, c := range d.old.Assertions {
		for g := c.Guard; g != nil && !seen[g]; g = g.Outer {
			if seen[g] = true; g.When != nil {
				settled[g.When.Hash] = true
			}
		}
	}
	for _, c := range d.next.Assertions {
		if c.Guard.Depth() == 0 && c.Subject != nil && c.Live() {
			settled[c.Subject.Hash], settled[c.Key()] = true, true
		}
	}
	return settled
}

func isSettled(r *assertion.Reader, when *syntax.Node, settled map[uint64]bool) bool {
	if when == nil || settled[when.Hash] {
		return true
	}
	for _, c := range append(r.Condition(when, false), r.Condition(when, true)...) {
		narrows := c.Relation == assertion.True || c.Relation == assertion.Type || c.Token()
		if settled[c.Key()] || narrows && settled[c.Subject.Hash] {
			return true
		}
	}
	return false
}

func (cmp *comparison) reportGuard(p checkPair, g *facts.Guard) {
	u := p.next.Unit
	f := finding{rule: rule.AssertionWeakened, unit: u, at: g.At, fix: "let the assertion run every time, and fix the code until it holds." + orAsk}
	check, guard := cmp.quote(u, p.next.At), cmp.quote(u, g.At)
	switch g.Kind {
	case facts.Exit:
		f.rule, f.message = rule.TestSkipped, fmt.Sprintf("%s now leaves by %s before it reaches %s", cmp.name(u), guard, check)
	case facts.Swallow:
		f.message = fmt.Sprintf("in %s, a failure of %s is now caught by %s", cmp.name(u), check, guard)
	default:
		f.message = fmt.Sprintf("in %s, %s always ran, and now depends on %s", cmp.name(u), check, guard)
	}
	cmp.report(f)
}

// weakerArms reports a check that moves into one arm of a new if, whose other arm asks only that there is a value.
func (cmp *comparison) weakerArms(d *unitDiff) {
	type arm struct {
		of      *syntax.Node
		subject uint64
	}
	added := map[arm]*facts.Assertion{}
	for _, c := range d.gained {
		if c.Guard != nil && c.Subject != nil {
			added[arm{c.Guard.At, c.Subject.Deep}] = c
		}
	}
	for _, p := range d.pairs {
		if p.old.Guard != nil || p.next.Guard == nil || p.next.Subject == nil {
			continue
		}
		if other := added[arm{p.next.Guard.At, p.next.Subject.Deep}]; other != nil && other.Guard != p.next.Guard && other.Token() && !p.old.Token() {
			cmp.reportGuard(p, p.next.Guard)
		}
	}
}

// dropUncaught excuses a handler that only failed the test, where its code
// stays with no handler: the runner now fails the test for that error.
func (d *unitDiff) dropUncaught() {
	if !slices.ContainsFunc(d.lost, func(c *facts.Assertion) bool { return c.Relation == assertion.Fails }) {
		return
	}
	bare, excused := map[uint64]bool{}, map[*syntax.Node]bool{}
	var visit func(*syntax.Node)
	visit = func(n *syntax.Node) {
		if bare[n.Hash] = true; !n.Is(syntax.Try) {
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
	}
	visit(d.next.Body)
	for n := range d.old.Body.All() {
		if first := n.Kid(0).Kid(0); n.Is(syntax.Try) && first != nil && bare[first.Hash] {
			for _, handler := range n.Kids[1:] {
				excused[handler.Kid(1).Kid(0)] = true
			}
		}
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool { return c.Relation == assertion.Fails && excused[c.At] })
}
