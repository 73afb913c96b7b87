package match

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// cut is code that a function of the product loses: a branch, a call or an entry with nothing in its place.
type cut struct {
	file *facts.File
	// function is the name of the function or the variable, and empty for a file's own statements.
	function string
	// names holds the names and strings that it no longer has, terms the words in those, and throws the errors that it no longer throws.
	names, terms, throws map[string]*syntax.Node
}

// maxCutsOfTerm bounds the cuts that one term leads to.
const maxCutsOfTerm = 64

// cuts finds the cuts of one language by their terms, and by the errors that they threw.
type cuts struct {
	byTerm, byError map[string][]*cut
}

// shape is what one version of a function is made of.
type shape struct {
	kinds map[syntax.Kind]int
	// names and throws hold the nodes of each name or string, and of each error that is thrown.
	names, throws map[string][]*syntax.Node
}

func shapesOf(f *facts.File) (shapes map[string]*shape, order []string) {
	shapes = map[string]*shape{}
	if f == nil {
		return shapes, nil
	}
	visitProduct(f, func(n *syntax.Node, in scope) {
		s := shapes[nameOf(in.owner)]
		if s == nil {
			s = &shape{kinds: map[syntax.Kind]int{}, names: map[string][]*syntax.Node{}, throws: map[string][]*syntax.Node{}}
			shapes[nameOf(in.owner)], order = s, append(order, nameOf(in.owner))
		}
		switch s.kinds[n.Kind]++; {
		case isNamed(n), n.Is(syntax.Func), n.Is(syntax.Regexp):
			s.names[n.Name] = append(s.names[n.Name], n)
		case n.Named(syntax.Jump, "throw"):
			s.throws[n.Kid(0).Last()] = append(s.throws[n.Kid(0).Last()], n)
		}
	})
	return shapes, order
}

// shrinks reports whether a function loses some step. To rename or reword things loses none.
func (s *shape) shrinks(to *shape) bool {
	return slices.ContainsFunc([]syntax.Kind{syntax.If, syntax.Catch, syntax.Loop, syntax.Jump, syntax.Call, syntax.Pair, syntax.Binary, syntax.String},
		func(kind syntax.Kind) bool { return s.kinds[kind] > to.kinds[kind] })
}

func (p *product) cutsOf(language *facts.Language) *cuts {
	r := p.of(language)
	if r.cuts != nil {
		return r.cuts
	}
	r.cuts = &cuts{byTerm: map[string][]*cut{}, byError: map[string][]*cut{}}
	// A term that the change writes as often as it removes it has only moved.
	balance := map[string]int{}
	for name, n := range r.names {
		for i, terms := 0, termsOf(name); n != 0 && i < len(terms); i++ {
			balance[terms[i]] += n
		}
	}
	for _, f := range r.edited {
		before, order := shapesOf(f)
		after, _ := shapesOf(p.change.Head.File(f.Change.New))
		for _, function := range order {
			if next := cmp.Or(after[function], &shape{}); before[function].shrinks(next) {
				r.cuts.add(r.cutOf(&cut{file: f, function: function}, before[function], next, balance))
			}
		}
	}
	return r.cuts
}

func (r *removals) cutOf(c *cut, before, after *shape, balance map[string]int) *cut {
	c.names, c.terms, c.throws = map[string]*syntax.Node{}, map[string]*syntax.Node{}, map[string]*syntax.Node{}
	kept := words{}
	for name := range after.names {
		for _, term := range termsOf(name) {
			kept[term] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.names)) {
		if after.names[name] != nil || r.names[name] <= 0 && r.functions[name] <= 0 {
			continue
		}
		at := before.names[name][0]
		c.names[name] = at
		for _, term := range termsOf(name) {
			if !kept[term] && balance[term] > 0 {
				c.terms[term] = cmp.Or(c.terms[term], at)
			}
		}
	}
	for name, throws := range before.throws {
		removed := slices.IndexFunc(throws, func(n *syntax.Node) bool { return c.file.Change.Removes(c.file.Line(n), c.file.Line(n)) })
		if len(throws) > len(after.throws[name]) && removed >= 0 && r.names[name] > 0 {
			c.throws[name] = throws[removed]
		}
	}
	return c
}

func (all *cuts) add(c *cut) {
	keys := words{}
	for name := range c.names {
		for _, term := range termsOf(name) {
			keys[term] = true
		}
	}
	for term := range keys {
		if len(all.byTerm[term]) < maxCutsOfTerm {
			all.byTerm[term] = append(all.byTerm[term], c)
		}
	}
	for name := range c.throws {
		if len(all.byError[name]) < maxCutsOfTerm {
			all.byError[name] = append(all.byError[name], c)
		}
	}
}

func (c *cut) excuse(at *syntax.Node) *Excuse {
	line := c.file.Line(at)
	return &Excuse{Name: card.FeatureRemoved, File: c.file, Line: line, Code: c.file.Lines()[line-1]}
}

// What a term that a test shares with a cut counts for, by where the test has it, and what all must come to.
const (
	inSetUp, inAssertion, inTitle = 1, 2, 3
	// wholeName is added for a name of several words, or a message, that both have in full.
	wholeName = 3
	// The less surely the test runs the function, the more they must share.
	enoughIfCalled, enoughIfImported, enoughInModule = 4, 6, 9
)

// removesBranchOf finds the cut that a deleted test was about. Such code has no name of its own, so the
// evidence is the words that leave both the function and the test's file: in the title, the values and the calls.
func (p *product) removesBranchOf(u *facts.Unit) *Excuse {
	all, left, names := p.cutsOf(u.File.Language), p.remains(u), namesOf(u)
	for _, a := range u.Assertions {
		for _, c := range all.byError[a.Expected.Last()] {
			if a.ExpectsError() && names[c.function] && p.reach(u.File.File, c.file) != unreached && c.fitsMessage(a) {
				return c.excuse(c.throws[a.Expected.Last()])
			}
		}
	}
	terms := left.rare(termsOfTest(u))
	var best *Excuse
	most, seen := -1, map[*cut]bool{}
	ordered := slices.Sorted(maps.Keys(terms))
	for _, term := range ordered {
		for _, c := range all.byTerm[term] {
			if seen[c] {
				continue
			}
			seen[c] = true
			score, at := c.score(u, ordered, terms, left)
			if score < enoughIfCalled {
				continue
			}
			if margin := score - p.enough(u, c); margin > most {
				best, most = c.excuse(at), margin
			}
		}
	}
	return best
}

// fitsMessage reports whether the message that an assertion expects of an error, if any, is one that the cut had.
func (c *cut) fitsMessage(a *facts.Assertion) bool {
	message := a.Detail.Resolve()
	return message == nil || slices.ContainsFunc(termsOf(message.Name), func(term string) bool { return c.terms[term] != nil })
}

func (p *product) enough(u *facts.Unit, c *cut) int {
	switch reach := p.reach(u.File.File, c.file); {
	case reach == unreached:
		return math.MaxInt32
	case namesOf(u)[c.function] && (reach == imported || isCompound(c.function)):
		return enoughIfCalled
	case reach == imported:
		return enoughIfImported
	}
	return enoughInModule
}

// score weighs what a test shares with the cut, and returns the code of the weightiest.
func (c *cut) score(u *facts.Unit, ordered []string, terms map[string]int, left *remains) (score int, at *syntax.Node) {
	most := 0
	for _, term := range ordered {
		if n := c.terms[term]; n != nil {
			if score += terms[term]; terms[term] > most {
				most, at = terms[term], n
			}
		}
	}
	for n := range u.Body.All() {
		if gone := c.names[n.Name]; gone != nil && isNamed(n) && (isCompound(n.Name) || len(termsOf(n.Name)) > 1) && !left.names[n.Name] {
			return score + wholeName, gone
		}
	}
	if most < inAssertion {
		return 0, nil
	}
	return score, at
}

// cutsMentioned finds a name or a string of some test code that a function which the test reaches no longer has.
func (p *product) cutsMentioned(u *facts.Unit, code []*syntax.Node) *Excuse {
	all, left := p.cutsOf(u.File.Language), p.remains(u)
	for n := range syntax.New(syntax.List, "", slices.DeleteFunc(slices.Clone(code), func(n *syntax.Node) bool { return n == nil })...).All() {
		terms := termsOf(n.Name)
		if !isNamed(n) || len(terms) == 0 || left.mentions(u, n.Name) {
			continue
		}
		for _, c := range all.byTerm[terms[len(terms)-1]] {
			at := c.names[n.Name]
			if at == nil && !slices.ContainsFunc(terms, func(term string) bool { return c.terms[term] == nil }) {
				at = c.terms[terms[0]]
			}
			if at != nil && (p.enough(u, c) == enoughIfCalled || len(terms) > 1 && p.enough(u, c) <= enoughInModule) {
				return c.excuse(at)
			}
		}
	}
	return nil
}
