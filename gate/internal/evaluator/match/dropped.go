package match

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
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
		if l := c.looser[old]; l.next != nil && (!alters(old, l.next) || !isDirect(l.next)) && l.next.Assertion != nil && l.next.In.File.Change != nil && !m.product.editsCodeOf(old.Test) {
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
		return p.Old == old.Assertion && syntax.Same(p.Old.Subject, p.New.Subject) && p.New.Relation != assertion.Custom
	}
	if isDirect(old) && slices.ContainsFunc(c.Assertions, stays) && !slices.ContainsFunc(c.news, func(k *trace.Check) bool { return k.Test == c.successor[old.Test] && !isDirect(k) }) {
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
		} else if !m.product.editsCodeOf(u) {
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
	for _, d := range m.diffs {
		if d.old != nil && (len(d.old.Tables) == 0) != (len(d.next.Tables) == 0) && d.old.Body.Hash != d.next.Body.Hash && !m.product.editsCodeOf(d.old) {
			refactored[d.old.At] = true
		}
	}
	return refactored, proven, settled
}

// loseCheck reports a check as the row or the test that goes with it, or else as its assertion.
func (m *matcher) loseCheck(c *checks, old *trace.Check) {
	next := m.successor[old.Test]
	isKept := func(k *trace.Check) bool {
		return k.Run == old.Run && k.Row == old.Row && c.kept[k] != nil && !k.Incidental
	}
	if whole := !slices.ContainsFunc(c.through[old.Test.At], isKept); whole && old.Row != nil && old.In.File == old.Test.File && (old.Row.End == 0 || old.Test.File.Source(old.Row) != "") {
		m.LostRows = append(m.LostRows, LostRows{UnitPair: UnitPair{old.Test, cmp.Or(next, old.Test)}, Count: 1, Example: old.Row})
		return
	} else if i := slices.IndexFunc(m.LostTests, func(l LostTest) bool { return l.Test == old.Test }); whole && i >= 0 {
		m.LostTests[i].Excuse = nil
		return
	}
	m.LostAssertions = slices.DeleteFunc(m.LostAssertions, func(l LostAssertion) bool { return l.Assertion == old.Assertion })
	m.LostAssertions = append(m.LostAssertions, LostAssertion{Assertion: old.Assertion, In: cmp.Or(next, old.Test)})
}

// isLost reports whether both sides are understood well enough to tell that nothing stands for a check.
func (c *checks) isLost(old *trace.Check) bool {
	was := old.Sketch()
	switch {
	case old.Incidental, old.Token(), was.Open, len(was.Outputs) == 0, old.Subject.Literal(), len(was.Inputs)+len(was.Names) == 0, c.product.editsCodeOf(old.Test), old.Conditions > 0 && !was.OfError,
		old.Relation == assertion.Type && !was.OfError, old.Relation == assertion.Custom, old.Relation == assertion.Either,
		old.Whole != nil && old.Subject.Last() == "len" && !was.Outputs[trace.Nothing] && (!was.OnDouble || old.Subject.Arg(0).Is(syntax.Index)):
		return false
	case c.callsUnreadHelper(c.successor[old.Test]):
		return false
	case c.isPartlyUnread() && !slices.ContainsFunc(telling(old), func(atom string) bool { return c.linesWith(atom) == nil && !c.isFixed(atom) }):
		return false
	}
	for _, next := range c.news[:min(len(c.news), maxCompared)] {
		if c.mayRestate(old, next) {
			return false
		}
	}
	return len(c.news) <= maxCompared
}

// maxCompared bounds the head's checks among which one is taken to be missing.
const maxCompared = 4000

// callsUnreadHelper reports whether a test, which may be nil, calls a helper that asserts and that was not followed.
func (c *checks) callsUnreadHelper(u *facts.Unit) bool {
	return u != nil && slices.ContainsFunc(u.Calls[:min(len(u.Calls), maxTries)], func(call *syntax.Node) bool {
		return !c.reached[call] && slices.ContainsFunc(c.new.madeThrough(u, call, 0), examines)
	})
}

// isFixed reports whether a value or a name is in the head's test code outside any test, or in a check that is open to rows.
func (c *checks) isFixed(atom string) bool {
	if c.fixed == nil {
		c.fixed = trace.Atoms{}
		for _, u := range c.new.units {
			if u.Role == facts.Test || u.Role == facts.Group && u.Body.Large() {
				continue
			}
			for _, n := range slices.Concat(u.Values, u.Calls) {
				c.fixed[n.Name], c.fixed[trace.Plain(n.Last())] = true, true
			}
			for word := range wordsOf(codeOf(u.Assertions)...) {
				c.fixed[word], c.fixed[trace.Plain(word)] = true, true
			}
		}
		for _, next := range c.fresh {
			if s := next.Sketch(); s.Open {
				maps.Copy(c.fixed, s.Around)
				maps.Copy(c.fixed, s.Mentions)
				maps.Copy(c.fixed, s.Outputs)
			}
		}
	}
	return c.fixed[atom]
}

// telling returns those of a check's values and names that any spelling of it would have.
func telling(k *trace.Check) []string {
	s := k.Sketch()
	atoms := slices.Concat(absent(s.Inputs, nil), absent(s.Outputs, nil), absent(s.Names, nil))
	return slices.DeleteFunc(atoms, func(atom string) bool {
		return slices.Contains([]string{trace.Nothing, trace.Failure, "true", "false", "", "0", "1"}, atom) || strings.ContainsAny(atom, "\n\\\"'")
	})
}

// isPartlyUnread reports whether the change adds tests whose checks are not all known.
func (c *checks) isPartlyUnread() bool {
	if c.partlyUnread == nil {
		unread := slices.ContainsFunc(c.fresh, func(next *trace.Check) bool { return next.Sketch().Open }) || slices.ContainsFunc(c.diffs, c.hasUntraced)
		c.partlyUnread = &unread
	}
	return *c.partlyUnread
}

func (c *checks) hasUntraced(d *unitDiff) bool {
	u := d.next
	if d.old != nil && d.old.At.Hash == u.At.Hash || u.Role == facts.Hook {
		return false
	}
	if slices.ContainsFunc(d.gained, func(a *facts.Assertion) bool {
		return isOwnAssertion(a) && a.Relation != assertion.Fails && !c.reached[a.At]
	}) {
		return true
	}
	if u.Role == facts.Group {
		return slices.ContainsFunc(surplus(u.Calls, uses(d.old)), func(call *syntax.Node) bool {
			return !c.reached[call] && slices.Contains(u.Body.Kids, call) && len(call.Args()) > 0 && !call.Kids[len(call.Kids)-1].Is(syntax.Func) || u.File.Language.Testing.IsMacro != nil && u.File.Language.Testing.IsMacro(u.File.File, call)
		})
	}
	return u.Role == facts.Test && (u.Delegates || !c.reached[u.At])
}

// mayRestate is the benefit of the doubt: a check may stand for an old one unless a value, a function or a field shows that it does not.
func (c *checks) mayRestate(old, next *trace.Check) bool {
	was := old.Sketch()
	if c.spent[next] && old.Exact() && outline(old) != outline(next) && old.Subject.Last() != "len" {
		return false
	}
	is := next.Sketch()
	if next.Relation == assertion.Fails || isIdle(next) || hasOtherInputs(was, is) {
		return false
	}
	if lost := absent(was.Names, is.Mentions); len(lost) > 0 && !was.OnDouble && (len(lost) == len(was.Names) || len(absent(is.Names, was.Mentions)) > 0) &&
		(c.spent[next] || len(is.Names) == 0 || slices.ContainsFunc(lost, func(name string) bool { return c.mentioned()[name] })) {
		return false
	}
	isOpaque := next.Relation == assertion.Custom || next.Expected != nil && len(is.Outputs) == 0 || next.Relation == assertion.Either ||
		next.Expected.Is(syntax.Other) || next.Expected.Is(syntax.Binary) || next.Expected.Is(syntax.Member) && old.Expected.Literal()
	switch {
	case !c.spent[next] && (holdsSame(old, next) || old.Relation == assertion.True && syntax.Same(old.Subject, next.Subject) || old.Subject != nil && isDirect(next) && wraps(next, old)):
		return true // another value is expected, or the same one in another form
	case isOpaque && !c.spent[next]:
		return c.definitionOf(next) == nil || c.looksAtSame(old, next)
	case old.Subject.Last() == "len" && !was.Outputs[trace.Nothing]:
		return !c.spent[next] && next.Variant != frameworks.Arguments || next.Whole != nil && isLengthOf(old, next)
	case !old.Exact() && !old.ExpectsError() && old.Relation != assertion.True:
		return !c.spent[next] && c.looksAtSame(old, next) || next.Exact() && len(absent(is.Fields, was.Mentions)) == 0
	case c.spent[next] && (len(absent(was.Fields, is.Mentions)) > 0 || len(absent(was.Inputs, is.Around)) > 0):
		return false
	}
	return slices.ContainsFunc(absent(was.Outputs, nil), func(value string) bool {
		isKind := value == trace.Failure && len(was.Outputs) > 1
		return !isKind && (c.offers(old, next, value) || !c.spent[next] && value != trace.Nothing && (is.Around[value] && next.Relation == assertion.True || containsText(is.Outputs, value)))
	}) || !c.spent[next] && old.Relation == assertion.True && len(absent(was.Fields, is.Mentions)) == 0 && next.Relation != assertion.True && len(was.Fields) > 0
}

// wraps reports whether a check hands the result that an old one looked at to a function or an operator.
func wraps(next, old *trace.Check) bool {
	result := examined(old)
	for n := range next.Subject.All() {
		operands := n.Args()
		if n.Is(syntax.Other) || n.Is(syntax.Binary) || n.Is(syntax.Call) && n.Receiver() != nil && n.Receiver().Hash == old.Subject.Hash {
			operands = n.Kids
		}
		for part := range syntax.New(syntax.List, "", operands...).All() {
			if part.Hash == result && n.Last() != "len" {
				return true
			}
		}
	}
	return false
}

// containsText reports whether a text is a part of one of some values, as when a value is compared in print.
func containsText(values trace.Atoms, text string) bool {
	for value := range values {
		if text != "" && len(value) > len(text) && spells(strings.ToLower(value), strings.ToLower(text)) {
			return true
		}
	}
	return false
}

// hasOtherInputs reports whether a check lacks a number that went into an old one, or half of its other inputs.
// A name or a title that a shared fixture replaces is seldom what a test is about.
func hasOtherInputs(was, is *trace.Sketch) bool {
	lost := slices.DeleteFunc(absent(was.Inputs, is.Around), func(atom string) bool { return is.Mentions[trace.Plain(atom)] || containsText(is.Around, atom) })
	isNumber := func(atom string) bool { _, err := strconv.ParseFloat(atom, 64); return err == nil }
	return len(lost) > 0 && (len(lost)*2 >= len(was.Inputs) || slices.ContainsFunc(lost, isNumber) && differInArguments(was, is)) ||
		len(lost) == 0 && differInArguments(was, is)
}
