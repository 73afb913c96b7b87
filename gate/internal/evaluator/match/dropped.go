package match

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/trace"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// dropped reports the checks that a refactoring loses. The excuse that a test has moved or is folded goes by
// its likeness to new code, and does not hold for a check that is missing once both sides are written out.
func (m *matcher) dropped(traced func() *checks) {
	refactored, proven, settled := m.refactored()
	if len(refactored) == 0 {
		return
	}
	c := traced()
	for _, old := range c.olds {
		isIn := func(code map[*syntax.Node]bool) bool {
			return slices.ContainsFunc(old.Via, func(n *syntax.Node) bool { return code[n] })
		}
		if !c.compared || c.kept[old] != nil || old.Assertion == nil || !isIn(refactored) || isIn(settled) || settled[old.Row] || old.In.File.Change == nil {
			continue
		}
		if l := c.looser[old]; l.next != nil && (!alters(old, l.next) || !isDirect(l.next)) && l.next.Assertion != nil && l.next.In.File.Change != nil &&
			(!m.product.editsCodeOf(old.Test) || !isDirect(l.next)) {
			m.weakened(AssertionPair{old.Assertion, l.next.Assertion}, l.how, nil)
		} else if !isIn(proven) && !c.isEditedInPlace(old) && c.isLost(old) {
			m.loseCheck(c, old)
		}
	}
}

// isDirect reports whether a check stands in its test, and is made once.
func isDirect(k *trace.Check) bool { return k.In == k.Test && k.Row == nil && !k.Run.Borrowed }

// isEditedInPlace reports whether a test keeps its form, and has a new assertion where an old one was.
// That is an edit and no refactoring, and the two assertions have been compared as they are written.
func (c *checks) isEditedInPlace(old *trace.Check) bool {
	stays := func(p AssertionPair) bool {
		return p.Old == old.Assertion && p.Old.Subject != nil &&
			(includesCode(p.New.Subject, p.Old.Subject) || syntax.Same(p.New.Subject, p.Old.Subject)) && p.New.Relation != assertion.Custom
	}
	if isDirect(old) && slices.ContainsFunc(c.Assertions, stays) &&
		!slices.ContainsFunc(c.news, func(k *trace.Check) bool { return k.Test == c.successor[old.Test] && !isDirect(k) }) {
		return true
	}
	return slices.ContainsFunc(c.fresh, func(next *trace.Check) bool {
		return next.Test == c.successor[old.Test] && isDirect(old) == isDirect(next) && (old.Row == nil) == (next.Row == nil) && next.Whole == nil &&
			(next.In == next.Test || c.predecessor[next.In] != nil) && (next.Expected == nil || !next.Expected.Is(syntax.List) && !next.Expected.Is(syntax.Call)) &&
			old.Sketch().OnDouble == next.Sketch().OnDouble && !next.Counts()
	})
}

// refactored returns the code whose loss is excused as a refactoring, that part of it whose excuse is proven,
// and the code whose loss is reported or has another excuse.
func (m *matcher) refactored() (refactored, proven, settled map[*syntax.Node]bool) {
	refactored, proven, settled = map[*syntax.Node]bool{}, map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	sort := func(u *facts.Unit, code *syntax.Node, e *Excuse) {
		if e == nil || e.Name != card.Moved && e.Name != card.Folded && e.Name != card.Migrated || e.Line == 0 || e.File.Language != u.File.Language {
			settled[code] = true
		} else if e.Name == card.Folded || !m.product.editsCodeOf(u) {
			refactored[code], proven[code] = true, m.proven[e]
		}
	}
	for _, l := range m.LostTests {
		if next := m.successor[l.Test]; next == nil || l.Excuse == nil || next.At.Hash != l.Test.At.Hash && next.Body.Hash != l.Test.Body.Hash {
			sort(l.Test, l.Test.At, l.Excuse)
		}
	}
	for _, l := range m.LostAssertions {
		sort(l.Assertion.Unit, l.Assertion.At, l.Excuse)
	}
	for _, l := range m.LostRows {
		if sort(l.Old, l.Example, l.Excuse); l.Excuse == nil {
			settled[l.Old.At] = true
		}
	}
	for _, w := range m.Weakened {
		settled[w.Old.At] = true
	}
	for _, g := range m.Guarded {
		settled[g.Old.At] = true
	}
	for _, s := range m.Skipped {
		if old := m.predecessor[s.Unit]; old != nil {
			settled[old.At] = true
		}
	}
	for _, u := range m.old.units {
		next := m.successor[u]
		switch {
		case u.Role == facts.Group, next != nil && next.At.Hash == u.At.Hash, !isReshaped(u, next), m.product.editsCodeOf(u):
		case u.Role == facts.Test:
			refactored[u.At] = refactored[u.At] || next != nil
		default:
			for _, a := range u.Assertions {
				refactored[a.At] = true
			}
		}
	}
	return refactored, proven, settled
}

// isReshaped reports whether a unit goes, or loses an assertion, a call or a fixture as it is written, or gains or loses its tables.
func isReshaped(u, next *facts.Unit) bool {
	if next == nil {
		return len(u.Assertions) > 0
	}
	return (len(u.Tables) == 0) != (len(next.Tables) == 0) || len(surplus(uses(u), uses(next))) > 0 || len(surplus(codeOf(u.Assertions), codeOf(next.Assertions))) > 0
}

// loseCheck reports a check as the row or the test that goes with it, or else as its assertion.
func (m *matcher) loseCheck(c *checks, old *trace.Check) {
	next := m.successor[old.Test]
	isKept := func(k *trace.Check) bool {
		return k.Run == old.Run && k.Row == old.Row && c.kept[k] != nil && !k.Incidental
	}
	if whole := !slices.ContainsFunc(c.through[old.Test.At], isKept); whole && old.Row != nil && old.In.File == old.Test.File &&
		(old.Row.End == 0 || old.Test.File.Source(old.Row) != "") {
		m.LostRows = append(m.LostRows, LostRows{UnitPair: UnitPair{old.Test, cmp.Or(next, old.Test)}, Count: 1, Example: old.Row})
		return
	} else if i := slices.IndexFunc(m.LostTests, func(l LostTest) bool { return l.Test == old.Test }); whole && i >= 0 {
		m.LostTests[i].Excuse = nil
		return
	}
	m.LostAssertions = slices.DeleteFunc(m.LostAssertions, func(l LostAssertion) bool { return l.Assertion == old.Assertion })
	m.LostAssertions = append(m.LostAssertions, LostAssertion{Assertion: old.Assertion, In: cmp.Or(next, old.Test)})
}
