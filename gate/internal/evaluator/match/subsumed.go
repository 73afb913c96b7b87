package match

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// subsumed finds that a test beside a deleted one holds the same calls to whole values, which meet all that the deleted one asked.
func (m *matcher) subsumed(u *facts.Unit) *Excuse {
	if len(u.Assertions) == 0 {
		return m.stepsJoined(u)
	}
	if len(u.Children) > 0 || !onlyAsserts(u) {
		return nil
	}
	var excuse *Excuse
	for _, a := range u.Assertions {
		next := m.pinsResult(a)
		if next == nil {
			return nil
		}
		excuse = cmp.Or(excuse, excuseBy(card.Folded, next))
	}
	return m.prove(excuse)
}

func (m *matcher) pinsResult(a *facts.Assertion) *facts.Assertion {
	for _, whole := range append([]*syntax.Node{a.Subject}, assertion.Wholes(a.Subject)...) {
		if call := whole.Resolve(); !call.Is(syntax.Call) || len(call.Args()) == 0 {
			continue
		}
		for _, next := range m.foldTargets().pinned[whole.Deep] {
			asked := a.Predicate
			asked.Subject = withValue(a.Subject, whole, next.Expected.Resolve())
			if m.runsAlike(a.Unit, next.Unit) && len(m.new.skipsOf(next.Unit)) <= len(m.old.skipsOf(a.Unit)) && (arguments{}).meet(asked) {
				return next
			}
		}
	}
	return nil
}

// withValue returns a subject with a value in the place of the whole that it looks into.
func withValue(subject, whole, value *syntax.Node) *syntax.Node {
	if subject.Deep == whole.Deep {
		return value
	}
	switch n := subject.Resolve(); {
	case n.Is(syntax.Call) && n.Last() == "len" && n.Arg(0) != nil:
		return syntax.New(syntax.Call, "", n.Kids[0], withValue(n.Arg(0), whole, value))
	case n.Is(syntax.Index):
		of := withValue(n.Kids[0], whole, value)
		if i, err := strconv.Atoi(n.Kids[1].Name); err == nil && of.Is(syntax.List) && of.Kid(i) != nil && !of.Kid(i).Is(syntax.Pair) {
			return of.Kid(i)
		}
		return cmp.Or(of.Field(n.Kids[1].Name), subject)
	case n.Is(syntax.Member):
		return cmp.Or(withValue(n.Kids[0], whole, value).Field(n.Name), subject)
	}
	return subject
}

// onlyAsserts reports whether a test does nothing but work out what it asserts, so that no step of its own bears on a result.
func onlyAsserts(u *facts.Unit) bool {
	if u.Body.Large() {
		return false
	}
	asserted := map[*syntax.Node]bool{}
	for _, a := range u.Assertions {
		for n := range syntax.New(syntax.List, "", a.Subject, a.Expected).Expanded() {
			asserted[n] = true
		}
	}
	return !slices.ContainsFunc(u.Calls, func(call *syntax.Node) bool { return !asserted[call] }) &&
		!slices.ContainsFunc(u.Assigns, func(n *syntax.Node) bool { return !n.Kids[0].Kid(0).Is(syntax.Ident) || !asserted[n.Kids[1]] })
}

// stepsJoined finds all the steps of a test that asserted nothing at the start of another test of its group.
func (m *matcher) stepsJoined(u *facts.Unit) *Excuse {
	steps := u.Body.Kids
	if len(u.Calls) == 0 || len(steps) == 0 || len(u.Children) > 0 {
		return nil
	}
	for _, other := range m.foldTargets().starting[steps[0].Deep] {
		own := other.Body.Kids
		if m.runsAlike(u, other) && len(m.new.skipsOf(other)) <= len(m.old.skipsOf(u)) &&
			slices.EqualFunc(steps, own[:min(len(own), len(steps))], func(a, b *syntax.Node) bool { return a.Deep == b.Deep }) {
			return excuseIn(card.Folded, other)
		}
	}
	return nil
}
