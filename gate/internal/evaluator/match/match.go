// Package match pairs the tests and assertions of a change's base with those
// of its head, across the whole change, and names the excuse for each loss.
package match

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// side is the inventory of the changed files before or after the change.
type side struct {
	units []*facts.Unit
	// helpers is by name alone, since imports are not followed.
	helpers map[string]*facts.Unit
	// uses counts the mentions of each name in the side's test code.
	uses map[string]int
	// types holds the names of the types that it declares.
	types   map[string]bool
	weights map[*facts.Unit]int
	skips   map[*facts.Unit][]facts.Skip
}

type matcher struct {
	Result
	change   *facts.Change
	old, new *side
	// after maps a changed file to its new tests.
	after map[*tree.File]*facts.TestFile

	gains     *gains
	product   *product
	remaining map[*tree.File]*remains
	orphans   map[*facts.Unit]bool
	// The rest is read on first use.
	folds   map[fileLine]*fold
	markers words
}

// Tests compares the tests of a change's two sides, once.
var Tests = facts.Derive(func(c *facts.Change) *Result {
	m := &matcher{
		change: c, old: newSide(), new: newSide(), product: &product{change: c}, after: map[*tree.File]*facts.TestFile{},
		remaining: map[*tree.File]*remains{}, orphans: map[*facts.Unit]bool{},
	}
	m.successor, m.predecessor = map[*facts.Unit]*facts.Unit{}, map[*facts.Unit]*facts.Unit{}
	for _, f := range c.Files {
		m.read(f)
	}
	m.Base, m.Head = m.old.units, m.new.units
	m.pair()
	diffs := m.diff()
	m.focused()
	m.skipped()
	m.deleted()
	for _, d := range diffs {
		m.Units = append(m.Units, UnitPair{d.old, d.next})
		m.assertions(d)
		m.rows(d)
		m.Assertions = append(m.Assertions, d.pairs...)
	}
	m.unasserted()
	result := m.Result
	return &result
})

func (m *matcher) read(f *tree.File) {
	before, after := m.change.Base.File(f.Old).Tests(), m.change.Head.File(f.New).Tests()
	if after != nil && f.Old != nil && m.breaks(f, before) {
		return
	}
	m.after[f] = after
	m.old.add(before)
	m.new.add(after)
}

func newSide() *side {
	return &side{
		helpers: map[string]*facts.Unit{}, uses: map[string]int{}, types: map[string]bool{},
		weights: map[*facts.Unit]int{}, skips: map[*facts.Unit][]facts.Skip{},
	}
}

func (s *side) add(f *facts.TestFile) {
	if f == nil {
		return
	}
	s.units = append(s.units, f.Units...)
	for _, u := range f.Units {
		if u.Role == facts.Helper {
			s.helpers[u.Name], s.helpers[f.Path+"\x00"+u.Name] = u, u
		}
	}
	for n := range f.Units[0].At.All() {
		switch {
		case n.Is(syntax.Ident), n.Is(syntax.Member):
			s.uses[n.Name]++
		case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Func):
			s.uses[n.Kids[0].Kid(0).Last()]-- // declaring is not using
		case n.Is(syntax.Class):
			s.types[n.Name] = true
		}
	}
}

// helper returns the function that a unit means by a name, or nil if no changed file has it.
func (s *side) helper(from *facts.Unit, name string) *facts.Unit {
	if u := s.helpers[from.File.Path+"\x00"+name]; u != nil {
		return u
	}
	if u := s.helpers[name]; u != nil && u.File.Language == from.File.Language {
		return u
	}
	return nil
}

// checker returns the helper that a check is a call of, or nil.
func (s *side) checker(c *facts.Assertion) *facts.Unit {
	if c.Relation != assertion.Custom {
		return nil
	}
	return s.helper(c.Unit, c.Variant)
}

// weight counts the checks that running a unit makes, those of its helpers included.
func (s *side) weight(u *facts.Unit) int {
	const most = 1 << 16
	weight, known := s.weights[u]
	if known || u == nil {
		return weight
	}
	s.weights[u] = 0 // ends a recursion
	for _, check := range u.Assertions {
		if helper := s.checker(check); helper != nil {
			weight = min(weight+s.weight(helper), most)
		} else if check.Live() {
			weight++
		}
	}
	if len(u.Assertions) == 0 && s.checksOtherwise(u) {
		weight++
	}
	for _, call := range u.Calls {
		weight = min(weight+s.weight(s.helper(u, call.Last())), most)
	}
	s.weights[u] = weight
	return weight
}
