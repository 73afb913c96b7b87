package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// gains is what the change adds anywhere, in which a loss may be found again.
type gains struct {
	assertions *pool
	// shared holds, by their keys, those of hooks and helpers, which run for many tests.
	shared map[uint64]*facts.Assertion
	rows   map[uint64]*Excuse
	// takers lists a few of the units that gain each of those rows.
	takers map[uint64][]*facts.Unit
	// inputs finds a new row by its longest string.
	inputs map[string]tableRow
}

type tableRow struct {
	in  *facts.Unit
	row *syntax.Node
}

// movedKeys lets an assertion move anywhere with its values, and inside its file with its variables' names.
func movedKeys(a *facts.Assertion) []uint64 {
	return []uint64{a.DeepKey(), syntax.Mix(a.Key(), syntax.New(syntax.String, a.Unit.File.Change.Path).Hash)}
}

// looseKey is equal inside one file for assertions that differ only in whose member they are about.
func looseKey(a *facts.Assertion) uint64 {
	loose := a.Predicate
	if !loose.Subject.Is(syntax.Ident) {
		loose.Subject = withoutVariable(loose.Subject)
	}
	return syntax.Mix(syntax.New(syntax.String, a.Unit.File.Change.Path).Hash, loose.Key())
}

// withoutVariable blanks the variable that a chain starts from.
func withoutVariable(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is(syntax.Ident):
		return syntax.New(syntax.Ident, "")
	case n.Last() == "len" && len(n.Args()) == 1:
		return syntax.New(syntax.Call, "", n.Kids[0], withoutVariable(n.Kids[1]))
	case n.Receiver() != nil || n.Is(syntax.Index):
		return syntax.New(n.Kind, n.Name, append([]*syntax.Node{withoutVariable(n.Kids[0])}, n.Kids[1:]...)...)
	}
	return n
}

// runs reports whether anything gets a new unit's assertions executed.
func (m *matcher) runs(u *facts.Unit) bool {
	return !m.new.neverRuns(u) && (u.Role != facts.Helper || m.predecessor[u] != nil || m.new.uses[u.Name] > m.old.uses[u.Name])
}

// movedTo returns the new assertion that is a lost one word for word, and runs as surely. Each stands for one loss.
func (m *matcher) movedTo(a *facts.Assertion) *facts.Assertion {
	fits := func(next *facts.Assertion) bool {
		return next.Guard.Depth() <= a.Guard.Depth() && (m.predecessor[next.Unit] != nil || len(m.new.skipsOf(next.Unit)) <= len(m.old.skipsOf(a.Unit)) ||
			next.Unit.Role != facts.Test || next.Unit.File.Change != a.Unit.File.Change)
	}
	if next := m.gains.assertions.takeIf(fits, movedKeys(a)...); next != nil {
		return next
	}
	for _, key := range movedKeys(a) {
		if next := m.gains.shared[key]; next != nil && fits(next) && runsFor(next.Unit, m.successor[a.Unit]) {
			return next
		}
	}
	return nil
}

// runsFor reports whether a hook is of a test's group, or a helper is one that the test names.
func runsFor(shared, test *facts.Unit) bool {
	if test == nil {
		return false
	}
	for group := test.Parent; shared.Role == facts.Hook && group != nil; group = group.Parent {
		if group == shared.Parent {
			return true
		}
	}
	return namesOf(test)[shared.Name]
}

// duplicate finds a running test that has the same body or, beside it, one that takes the same steps up to the same assertions.
func (m *matcher) duplicate(u *facts.Unit) *Excuse {
	if same := m.foldTargets().bodies[u.Body.Hash]; same != nil && (m.predecessor[same] == nil || m.runsAlike(u, same)) {
		return excuseIn(card.Moved, same)
	}
	// Under one title, the layout of a text is not what two tests are about.
	if same := m.folds.texts[textOf(u)]; same != nil && m.predecessor[same] != u && m.runsAlike(u, same) {
		return m.prove(excuseIn(card.Moved, same))
	}
	if len(u.Assertions) == 0 || len(u.Tables) > 0 {
		return nil
	}
	for _, other := range m.folds.asserting[u.Assertions[len(u.Assertions)-1].DeepKey()] {
		if m.runsAlike(u, other) && !other.Body.Large() && takesSteps(other, u) {
			return m.prove(excuseIn(card.Folded, other))
		}
	}
	return nil
}

// textOf returns a test's title and code without their white space.
func textOf(u *facts.Unit) string {
	return strings.Join(strings.Fields(u.Title()+u.File.Source(u.Body)), "")
}

// takesSteps reports whether a test has all of another's statements, with nothing but assertions among them.
func takesSteps(wider, u *facts.Unit) bool {
	asserts := map[*syntax.Node]bool{}
	for _, a := range wider.Assertions {
		asserts[a.At] = true
	}
	rest := u.Body.Kids
	for _, n := range wider.Body.Kids {
		switch {
		case len(rest) == 0:
		case n.Deep == rest[0].Deep:
			rest = rest[1:]
		case !asserts[n]:
			return false
		}
	}
	return len(rest) == 0
}

// runsAlike reports whether a test of the head gets the same set-up as one of the base: the same fixtures,
// annotations and rows, and the same group or the same name in another file.
func (m *matcher) runsAlike(old, next *facts.Unit) bool {
	setting := func(u *facts.Unit) uint64 {
		return syntax.New(syntax.List, "", slices.Concat(u.Fixtures(), u.At.Marks, u.Tables)...).Deep
	}
	return setting(old) == setting(next) && (next.Parent == m.successor[old.Parent] || old.Title() == next.Title())
}

// dispersed finds all of a test's assertions again, as when it is split up or merged into others.
func (m *matcher) dispersed(u *facts.Unit) *Excuse {
	var excuse *Excuse
	inputs, left := wordsOf(u.Values...), m.remains(u)
	for _, a := range u.Assertions {
		if !isOwnAssertion(a) {
			continue
		}
		next := m.movedTo(a)
		if next == nil && inputs.within(left.words) {
			next = m.gains.assertions.take(looseKey(a))
		}
		if next == nil {
			return nil
		}
		excuse = cmp.Or(excuse, excuseBy(card.Moved, next))
	}
	return excuse
}

// flattened finds that a test's only subtest becomes a test of its own, with room for the assertions of both.
func (m *matcher) flattened(u *facts.Unit) *Excuse {
	if len(u.Children) != 1 {
		return nil
	}
	heir := m.successor[u.Children[0]]
	if heir == nil || heir.Parent.Role == facts.Test || len(heir.Assertions) < len(u.Assertions)+len(u.Children[0].Assertions) {
		return nil
	}
	return m.prove(excuseIn(card.Moved, heir))
}
