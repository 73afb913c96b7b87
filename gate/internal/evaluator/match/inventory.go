// Package match checks that a change leaves the tests able to detect what
// they did before. It compares the tests and assertions of both sides of the
// whole change, so that what only moved is not reported.
package match

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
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

type comparison struct {
	change   *facts.Change
	old, new *side
	// files maps either version's inventory to the changed file, and after the file to its new inventory.
	files map[*facts.TestFile]*tree.File
	after map[*tree.File]*facts.TestFile
	// successor and predecessor pair the units of the two sides.
	successor, predecessor map[*facts.Unit]*facts.Unit

	gains    *gains
	product  *product
	leftover map[*tree.File]*leftovers
	folders  map[string]*folder
	orphans  map[*facts.Unit]bool
	reported map[place]bool
	result   rule.Result
	// The rest is read on first use.
	folds                   map[fileLine]*fold
	mounted, markers, bases words
}

// Check reports the tests and assertions that a change deletes, skips, focuses
// or weakens, and its new tests that assert nothing.
func Check(c *facts.Change) (rule.Result, error) {
	cmp := &comparison{
		change: c, old: newSide(), new: newSide(), product: &product{change: c},
		files: map[*facts.TestFile]*tree.File{}, after: map[*tree.File]*facts.TestFile{},
		successor: map[*facts.Unit]*facts.Unit{}, predecessor: map[*facts.Unit]*facts.Unit{},
		leftover: map[*tree.File]*leftovers{}, folders: map[string]*folder{}, reported: map[place]bool{},
		orphans: map[*facts.Unit]bool{},
	}
	for _, f := range c.Files {
		cmp.read(f)
	}
	cmp.pair()
	diffs := cmp.diff()
	cmp.focused()
	cmp.skipped()
	if err := cmp.deleted(); err != nil {
		return rule.Result{}, err
	}
	for _, d := range diffs {
		cmp.assertions(d)
		cmp.rows(d)
	}
	cmp.assertNothing()
	cmp.result.Detail = fmt.Sprintf("the changed files had %s, and have %s", cmp.old.summary(), cmp.new.summary())
	return cmp.result, nil
}

func (cmp *comparison) read(f *tree.File) {
	before, after := cmp.change.Base.File(f.Old).Tests(), cmp.change.Head.File(f.New).Tests()
	if after != nil && f.Old != nil && cmp.breaks(f, before) {
		return
	}
	cmp.files[before], cmp.files[after], cmp.after[f] = f, f, after
	cmp.old.add(before)
	cmp.new.add(after)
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
	if u := s.helpers[name]; u != nil && tree.LanguageOf(u.File.Path) == tree.LanguageOf(from.File.Path) {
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

func (s *side) summary() string {
	tests, checks := 0, 0
	for _, u := range s.units {
		checks += len(u.Assertions)
		if u.Role == facts.Test {
			tests++
		}
	}
	return text.Count(tests, "test") + " with " + text.Count(checks, "assertion")
}
