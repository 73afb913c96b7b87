package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Most behaviour that goes has no name of its own. What ties a lost test to it is the words that set the
// test apart from those that stay, and that leave the code which it runs. Each counts for the product of
// where the test has it, how far it is gone, and how near the test is to the code.

// What a term counts for, by where a test has it, and what all must come to.
const (
	inSetUp, inAssertion, inTitle = 1, 2, 3
	enough                        = 2.0
	// phraseWeight is how much more two words count for than one, which chance shares more often.
	phraseWeight = 1.25
)

var nearnessWeights = [...]float64{
	reach.Unreached: 0, reach.Bypassed: 0.35, reach.SameModule: 0.6, reach.Imported: 0.65, reach.Runs: 0.85, reach.Calls: 1,
}

// nearness says how surely a unit runs a cut. To name what the product no longer declares is to call it.
func (p *product) nearness(u *facts.Unit, c *cut) reach.Nearness {
	key := unitAndCut{u, c}
	near, known := p.near[key]
	if !known {
		near = reach.ToCode(u, c.file, c.name)
		if len(c.before.functions) == 1 && c.before.functions[0].Name != "" { // it may have a name of its own, beside the one that it is assigned to
			near = max(near, reach.ToCode(u, c.file, c.before.functions[0].Name))
		}
		if c.after == nil && near != reach.Unreached && titleOf(u)[syntax.Plain(c.name)] && reach.LeavesOpen(u, c.name) {
			near = reach.Calls
		}
		p.near[key] = near
	}
	return near
}

type unitAndCut struct {
	unit *facts.Unit
	cut  *cut
}

// weigh finds the cuts that share enough of some terms with a unit. The evidence is the line that has most of them.
func (p *product) weigh(u *facts.Unit, terms map[string]int, share share) *Excuse {
	type place struct {
		cut  *cut
		line int
	}
	var best place
	total, lines := 0.0, map[place]float64{}
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		var at place
		most := 0.0
		for _, c := range p.cutsOf(u.File.Language).byTerm[term] {
			t := c.terms[term]
			if gone := share.of(c, t); gone > most && gone*nearnessWeights[p.nearness(u, c)] > most && (share == ifEdited || !t.moves || p.leavesReach(u, c)) {
				most, at = gone*nearnessWeights[p.nearness(u, c)], place{c, t.line}
			}
		}
		if most *= float64(terms[term]); isPhrase(term) && share == ifGone {
			most *= phraseWeight
		}
		total += most
		if lines[at] += most; lines[at] > lines[best] {
			best = at
		}
	}
	if total < enough {
		return nil
	}
	return best.cut.excuse(best.line)
}

// share says which terms of the lines that go count.
type share uint8

const (
	ifGone   share = iota // those that leave the code
	ifShrunk              // all, where the code does less than it did
	ifEdited              // all
)

func (s share) of(c *cut, t cutTerm) float64 {
	if s == ifEdited || s == ifShrunk && c.shrinks {
		return 1
	}
	return t.gone
}

// leavesReach reports whether what moves out of a cut is lost to a unit: it calls the cut, and runs no code that gains a word.
func (p *product) leavesReach(u *facts.Unit, c *cut) bool {
	if c.after == nil || p.nearness(u, c) != reach.Calls {
		return false
	}
	gains, known := p.runsGains[u]
	if all := p.cutsOf(u.File.Language).all; !known {
		gains = len(all) > maxCutsTried || slices.ContainsFunc(all, func(other *cut) bool { return other.gainsWord && p.nearness(u, other) >= reach.Runs })
		p.runsGains[u] = gains
	}
	return !gains
}

// cutsTested finds the behaviour that a deleted test was about, and that the product loses.
func (m *matcher) cutsTested(u *facts.Unit) *Excuse {
	if len(m.product.cutsOf(u.File.Language).all) == 0 {
		return nil
	}
	return cmp.Or(m.product.cutsBranch(u, u.Assertions, u.Body), m.product.weigh(u, m.ownTerms(u), ifGone))
}

// cutsTitled excuses a part of a test that could have gone whole, since what its title is about leaves the product.
// The test's other words do not count: a long test has those of many features.
func (m *matcher) cutsTitled(u *facts.Unit) *Excuse {
	if u.Role != facts.Test || len(m.product.cutsOf(u.File.Language).all) == 0 {
		return nil
	}
	terms := map[string]int{}
	for _, term := range phrasesOf(u.Name) {
		terms[term] = inTitle
	}
	return m.product.weigh(u, m.remains(u).rare(terms), ifGone)
}

// ownTerms returns what sets a deleted test, with the groups that go with it, apart from the tests that stay.
func (m *matcher) ownTerms(u *facts.Unit) map[string]int {
	terms := maps.Clone(termsOfTest(u))
	for group := u.Parent; group.Parent != nil && m.successor[group] == nil; group = group.Parent {
		for term, weight := range termsOfTest(group) {
			terms[term] = max(terms[term], weight)
		}
	}
	return m.remains(u).rare(terms)
}

// leavingTerms returns the terms of some code of a unit that the unit no longer asserts. They are all that the code is about.
func (p *product) leavingTerms(u *facts.Unit, code []*syntax.Node) map[string]int {
	var kept map[string]int
	if next := p.remains(u).successor(u); next != nil {
		kept = termsOfTest(next)
	}
	terms := map[string]int{}
	for _, root := range code {
		for n := range root.All() {
			for _, term := range termsOfNode(n) {
				if kept[term] < inAssertion {
					terms[term] = inTitle
				}
			}
		}
	}
	return terms
}

// replacedPart excuses an assertion or a row about code that gives way to other code. The words may stay in
// the product, so the test must show it too: it is rewritten, and not only cut down.
func (m *matcher) replacedPart(d *unitDiff, code ...*syntax.Node) *Excuse {
	if !d.isRewritten {
		return nil
	}
	return m.product.weigh(d.old, m.product.leavingTerms(d.old, code), ifEdited)
}

// editsCodeOf reports whether the change edits code that a unit may run: in a file that it
// imports or comes to, or else in one of its module whose edited lines have enough of its words.
func (p *product) editsCodeOf(u *facts.Unit) bool {
	edits, known := p.edits[u]
	if !known {
		edits = p.hasCut(u, reach.Imported) || p.weigh(u, termsOfTest(u), ifEdited) != nil
		p.edits[u] = edits
	}
	return edits
}

// maxCutsTried bounds the cuts that one unit is held against.
const maxCutsTried = 256

func (p *product) hasCut(u *facts.Unit, atLeast reach.Nearness) bool {
	all := p.cutsOf(u.File.Language).all
	return slices.ContainsFunc(all[:min(len(all), maxCutsTried)], func(c *cut) bool { return reach.ToCode(u, c.file, c.name) >= atLeast })
}
