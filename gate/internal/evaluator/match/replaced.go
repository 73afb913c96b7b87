package match

import (
	"maps"
	"math"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// A function may also give a branch up for another. The words of the old one then
// stay in the function, so they alone cannot tell a test that follows the code from one
// that is dropped for failing. The tests must show it too: something new takes the place of what goes.

// isStep reports whether a node is a piece of behaviour by itself.
func isStep(n *syntax.Node) bool {
	return n.Is(syntax.Call) || n.Is(syntax.Jump) || n.Is(syntax.Assign) || n.Is(syntax.Pair) || n.Is(syntax.Binary) || n.Is(syntax.Not)
}

// replacedCode finds, by their terms, the functions that lose a step which the change does not write again.
func (p *product) replacedCode(language *facts.Language) map[string][]*cut {
	r := p.of(language)
	if r.replaced != nil {
		return r.replaced
	}
	r.replaced = map[string][]*cut{}
	for _, f := range r.edited {
		cuts := map[*syntax.Node]*cut{}
		visitProduct(f, func(n *syntax.Node, in scope) {
			if !isNamed(n) || n.End == 0 || in.step == nil || r.steps[in.step.Hash] <= 0 || !f.Change.Removes(f.LineAt(n.End), f.LineAt(n.End)) {
				return
			}
			if cuts[in.owner] == nil {
				cuts[in.owner] = &cut{file: f, function: nameOf(in.owner), terms: map[string]*syntax.Node{}}
			}
			for _, term := range termsOf(n.Name) {
				if c := cuts[in.owner]; c.terms[term] == nil && len(r.replaced[term]) < maxCutsOfTerm {
					c.terms[term], r.replaced[term] = n, append(r.replaced[term], c)
				}
			}
		})
	}
	return r.replaced
}

// replacesCode finds the replaced code that shares enough of some weighted terms with a unit that reaches it.
func (p *product) replacesCode(u *facts.Unit, terms map[string]int) *Excuse {
	var order []*cut
	scores, evidence := map[*cut]int{}, map[*cut]string{}
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		for _, c := range p.replacedCode(u.File.Language)[term] {
			if scores[c] == 0 {
				order = append(order, c)
			}
			if scores[c] += terms[term]; terms[term] > terms[evidence[c]] {
				evidence[c] = term
			}
		}
	}
	slices.SortStableFunc(order, func(a, b *cut) int { return scores[b] - scores[a] })
	for _, c := range order {
		if scores[c] >= enoughIfCalled && scores[c] >= p.enough(u, c) {
			return c.excuse(c.terms[evidence[c]])
		}
	}
	return nil
}

// replacedTest excuses a test of replaced code, where a new test of its file is about the same thing.
func (m *matcher) replacedTest(u *facts.Unit) *Excuse {
	left := m.remains(u)
	terms := left.rare(termsOfTest(u))
	maps.DeleteFunc(terms, func(_ string, weight int) bool { return weight < inAssertion })
	title, shared := 0, 0
	for term, weight := range terms {
		if weight == inTitle {
			if title++; left.newTitles[term] {
				shared++
			}
		}
	}
	if left.replacements <= 0 || shared < 2 && (shared == 0 || shared*2 < title) {
		return nil
	}
	excuse := m.product.replacesCode(u, terms)
	if excuse != nil {
		left.replacements--
	}
	return excuse
}

// replacedPart excuses an assertion or a row of replaced code, in a test that is rewritten and not only cut down.
// Only the terms that leave the test count.
func (m *matcher) replacedPart(d *unitDiff, code ...*syntax.Node) *Excuse {
	if !d.isRewritten {
		return nil
	}
	if d.keptTerms == nil {
		d.keptTerms = termsOfTest(d.next)
	}
	terms := map[string]int{}
	for n := range syntax.New(syntax.List, "", code...).All() {
		for i, all := 0, termsOf(n.Name); isNamed(n) && i < len(all); i++ {
			if d.keptTerms[all[i]] < inAssertion {
				terms[all[i]] = enoughIfCalled
			}
		}
	}
	return m.product.replacesCode(d.old, terms)
}

// removesResult finds that an assertion is about one of several results of a function, which the test now takes fewer of.
func (m *matcher) removesResult(d *unitDiff, a *facts.Assertion) *Excuse {
	call := resultOf(a.Subject)
	if call == nil || namesOf(d.next)[a.Subject.Name] || d.old.File.Follow(call).Helper == nil {
		return nil
	}
	before, results := d.old.File.Follow(call).Helper, func(u *facts.Unit) int {
		i := slices.IndexFunc(u.Assigns, func(n *syntax.Node) bool { return n.Kids[1].Last() == call.Last() })
		if i < 0 {
			return math.MaxInt
		}
		return len(u.Assigns[i].Kids[0].Kids)
	}
	if edited := before.File.Change; edited == nil || !edited.Removes(before.Line(), before.LastLine()) || results(d.next) >= results(d.old) {
		return nil
	}
	return excuseAt(card.FeatureRemoved, before.File.File, before.At)
}

// resultOf returns the call of whose several results a variable holds one after the first, or nil.
func resultOf(variable *syntax.Node) *syntax.Node {
	if value := variable.Resolve(); value != variable && value.Is(syntax.Index) && value.End == 0 && value.Kids[1].Name != "0" {
		return value.Kids[0]
	}
	return nil
}
