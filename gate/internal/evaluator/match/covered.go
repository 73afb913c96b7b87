package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// silenced settles the lost checks that a step worked. One that goes with its
// step is no loss. One whose step stays, with the error ignored, is.
func (m *matcher) silenced(d *unitDiff) {
	isIncidental := func(c *facts.Assertion) bool { return c.Incidental }
	if !slices.ContainsFunc(d.lost, isIncidental) {
		return
	}
	ignored := ignoredErrors(d.next)
	for key, n := range ignoredErrors(d.old) {
		ignored[key] -= n
	}
	for _, c := range d.gained {
		if c.Subject != nil {
			delete(ignored, step(c.Subject).Hash)
		}
	}
	for _, c := range d.lost {
		if c.Incidental && c.Subject != nil && ignored[step(c.Subject).Hash] > 0 {
			ignored[step(c.Subject).Hash]--
			m.removed(d, c)
		}
	}
	d.lost = slices.DeleteFunc(d.lost, isIncidental)
}

// step returns the call that an error comes from.
func step(err *syntax.Node) *syntax.Node {
	if err = err.Resolve(); err.Is(syntax.Index) {
		return err.Kids[0]
	}
	return err
}

// ignoredErrors counts, by the hash of the call, the errors that a unit assigns to _ or only looks at.
func ignoredErrors(u *facts.Unit) map[uint64]int {
	ignored := map[uint64]int{}
	for _, n := range u.Assigns {
		if targets := n.Kids[0]; targets.Kid(len(targets.Kids)-1).Named(syntax.Ident, "_") {
			ignored[n.Kids[1].Hash]++
		}
	}
	for _, n := range u.Branches {
		if when := n.Kids[0]; when.Named(syntax.Binary, "!=") && when.Kids[1].Named(syntax.Const, "null") {
			ignored[step(when.Kids[0]).Hash]++
		}
	}
	return ignored
}

// absorb drops the lost checks that something wider stands for: a table, a
// helper, or a check of the whole value. moved counts the checks that were
// found again word for word, which may be all that a helper makes.
func (m *matcher) absorb(d *unitDiff, moved int) {
	calls := newCalls(d)
	material, capacity := m.newMaterial(d, calls)
	capacity -= moved
	kept, rest, waits := wordsOf(d.next.Body), remainderOf(d), waitsIn(d, calls)
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool {
		opposite := c.Predicate
		opposite.Negated = false
		switch {
		case m.commentedOut(c):
			return false
		case c.Negated && c.Relation == assertion.Equal && rest.asserted[opposite.DeepKey()] && m.product.changes():
			return true // "differs until a step" became "is equal at once"
		case c.Token() && c.Subject.Is(syntax.Ident) && !kept[c.Subject.Name] && len(rest.asserted) > 0 && (!c.Counts() || m.product.changes()):
			return true // it guarded set-up that is gone
		case isPartOf(c, rest.reshaped) && m.product.changes():
			return true // the value no longer has that part
		case rest.replacesArm(c) && m.product.changes():
			return true // its case is now checked as the other is
		case rest.implies(c), waits.cover(c), valuesOf(c).within(material):
			return true
		}
		capacity--
		return capacity >= 0
	})
}

// newCalls returns the calls of functions that a unit makes more often than before.
func newCalls(d *unitDiff) []*syntax.Node {
	had := map[string]int{}
	for _, call := range d.old.Calls {
		had[call.Last()]++
	}
	return slices.DeleteFunc(slices.Clone(d.next.Calls), func(call *syntax.Node) bool {
		had[call.Last()]--
		return had[call.Last()] >= 0
	})
}

// newMaterial returns the words of a unit's new exact checks, rows and calls
// of helpers, and how many checks those helpers make.
func (m *matcher) newMaterial(d *unitDiff, calls []*syntax.Node) (material words, capacity int) {
	const unknownHelper = 8
	material = words{}
	for _, row := range d.gainedRows {
		material.add(row.Expanded())
	}
	if len(d.gainedRows) > 0 {
		material.add(d.next.Body.All())
	}
	for _, c := range d.gained {
		if c.Live() && (c.Exact() || c.Relation == assertion.Contains && c.Expected.Resolve().Is(syntax.List) || c.Relation == assertion.Custom) {
			material.add(syntax.New(syntax.List, "", c.Operands()...).Expanded())
		}
		if helper := m.new.checker(c); helper != nil {
			capacity += m.new.weight(helper)
		} else if c.Relation == assertion.Custom || c.Expected.Named(syntax.Other, "snapshot") {
			capacity += unknownHelper
		}
	}
	for _, call := range calls {
		helper := m.new.helper(d.next, call.Last())
		capacity += m.new.weight(helper)
		if helper == nil && (mayAssert.MatchString(call.Last()) || d.next.File.Reader.IsHandle(call.Arg(0))) {
			material.add(call.All())
		}
	}
	return material, capacity
}
