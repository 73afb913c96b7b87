package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

func (m *matcher) deleted() {
	bodies := map[uint64]bool{}
	for _, u := range m.new.units {
		if u.Role == facts.Test && m.runs(u) && len(u.Body.Kids) > 0 {
			bodies[u.Body.Hash] = true
		}
	}
	lost, gone := map[*tree.File][]*facts.Unit{}, map[*facts.Unit]bool{}
	// balance counts a group's tests that go with their feature, less those that just go.
	balance := map[*facts.Unit]int{}
	for _, u := range m.old.units {
		if gone[u] = gone[u.Parent]; u.Role != facts.Test || gone[u] || m.old.neverRuns(u) {
			continue
		}
		switch m.excuse(u, bodies) {
		case withFeature:
			balance[u.Parent]++
		case unexcused:
			balance[u.Parent]--
			gone[u], lost[u.File.Change] = true, append(lost[u.File.Change], u)
		}
	}
	for _, f := range m.change.Files {
		// When a whole group goes, mostly with its feature, the rest tested that feature too.
		for _, u := range lost[f] {
			if balance[u.Parent] <= 0 || m.successor[u.Parent] != nil {
				m.LostTests = append(m.LostTests, LostTest{Test: u, Fate: m.fate(u)})
			}
		}
	}
}

func (m *matcher) fate(u *facts.Unit) Fate {
	switch f := u.File.Change; {
	case f.New == nil:
		return FileDeleted
	case m.leavesDiscovery(f), m.after[f] == nil && f.New.Path != f.Old.Path:
		return FileHidden
	case m.after[f] == nil:
		return FileEmptied
	case m.disabled(u):
		return Disabled
	}
	return Deleted
}

// leavesDiscovery reports whether a rename hides a file from its runner.
func (m *matcher) leavesDiscovery(f *tree.File) bool {
	if f.Old == nil || f.New == nil || f.Old.Path == f.New.Path {
		return false
	}
	before, after := m.change.Base.File(f.Old), m.change.Head.File(f.New)
	if after.Language != nil && after.Language.Testing.Hides != nil {
		return after.Language.Testing.Hides(before, after)
	}
	return before.Kind == paths.Test && after.Kind != paths.Test && !isInherited(after)
}

// isInherited reports whether a class of a changed test file extends one of a file's, and so runs its tests.
func isInherited(f *facts.File) bool {
	for n := range f.Root().All() {
		if n.Is(syntax.Class) && basesOfTests(f.Side)[n.Name] {
			return true
		}
	}
	return false
}

var basesOfTests = facts.Derive(func(s *facts.Side) words {
	bases := words{}
	for _, f := range s.Changed {
		if f.Kind != paths.Test {
			continue
		}
		for n := range f.Root().All() {
			if n.Is(syntax.Class) && !isAbstract(f, n) {
				bases.add(n.Kids[0].All())
			}
		}
	}
	return bases
})

// excuse is why an old test is no loss.
type excuse uint8

const (
	unexcused excuse = iota
	elsewhere
	withFeature
)

// excuse is given the hashes of the bodies of the new tests.
func (m *matcher) excuse(u *facts.Unit, bodies map[uint64]bool) excuse {
	switch f, next := u.File.Change, m.successor[u]; {
	case m.leavesDiscovery(f) && (next == nil || next.File.Change == f):
		return unexcused
	case next != nil, bodies[u.Body.Hash], m.dispersed(u):
		return elsewhere
	case m.disabled(u):
		return unexcused
	case m.product.dropsFeature(m.remains(u), u.At), m.product.dropsSubjectOf(u), m.product.cutsExpected(u), m.helperLosesFeature(u):
		return withFeature
	}
	inherited := u.Overrides && len(u.Assertions) == 0 && m.successor[u.Parent] != nil &&
		!slices.ContainsFunc(u.Calls, func(call *syntax.Node) bool { return call.Last() != u.Name && mayAssert.MatchString(call.Last()) })
	if inherited || m.flattened(u) || m.folded(u) {
		return elsewhere
	}
	if obsolete := u.File.Language.Testing.Obsolete; obsolete != nil {
		if namesake, missing := obsolete(u); namesake != nil || missing != nil {
			return elsewhere
		}
	}
	return unexcused
}

// helperLosesFeature reports whether a test checks through a helper that goes with what that helper tested.
func (m *matcher) helperLosesFeature(u *facts.Unit) bool {
	loses := func(call *syntax.Node) bool {
		helper := m.old.helper(u, call.Last())
		if helper == nil || m.successor[helper] != nil || len(helper.Assertions) == 0 {
			return false
		}
		if _, known := m.orphans[helper]; !known {
			m.orphans[helper] = m.product.dropsFeature(m.remains(helper), helper.Body)
		}
		return m.orphans[helper]
	}
	return len(u.Assertions) == 0 && slices.ContainsFunc(u.Calls, loses) ||
		len(u.Assertions) > 0 && !slices.ContainsFunc(u.Assertions, func(c *facts.Assertion) bool { return !loses(c.At) })
}

// dispersed reports whether a test is split up, merged into others or folded into a table.
func (m *matcher) dispersed(u *facts.Unit) bool {
	values := wordsOf(slices.DeleteFunc(slices.Concat(u.Values, u.Tables), (*syntax.Node).Large)...)
	checks, found := 0, 0
	for _, c := range u.Assertions {
		if c.Live() && !c.Incidental {
			checks++
			if m.gains.take(c, u.File.Change.Path) {
				found++
			}
		}
	}
	if checks == 0 && len(u.Children) > 0 {
		return true // its subtests answer for themselves
	}
	return checks > 0 && found == checks || values.within(m.gains.tables)
}

// disabled reports whether a test's text is still there, though no longer as a test.
func (m *matcher) disabled(u *facts.Unit) bool {
	left := m.remains(u)
	return left.bodies[u.Body.Hash] || !left.tests[u.Name] && left.lines[uncomment(u.File.Lines()[u.Line()-1])]
}

func isAbstract(f *facts.File, class *syntax.Node) bool {
	head, _, _ := strings.Cut(f.Source(class), class.Name)
	return slices.Contains(strings.Fields(head), "abstract")
}
