package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// shadowed excuses a test that a later function of the same block declares again. Either that one hid it, or neither compiled.
func (m *matcher) shadowed(u *facts.Unit) *Excuse {
	if !u.At.Is(syntax.Func) || !m.remains(u).tests[u.Name] {
		return nil
	}
	signature := func(u *facts.Unit) uint64 {
		return syntax.New(syntax.List, "", append([]*syntax.Node{u.At.Kids[0]}, u.At.Marks...)...).Hash
	}
	inBlock := func(u *facts.Unit) bool { return slices.Contains(u.Parent.Body.Kids, u.At) }
	for _, later := range u.Parent.Children {
		if later.Name != u.Name || later.At.Start <= u.At.Start || !later.At.Is(syntax.Func) || signature(later) != signature(u) {
			continue
		}
		if next := m.successor[later]; next != nil && len(later.Skips) == len(u.Skips) && inBlock(u) && inBlock(later) {
			return excuseIn(card.Moved, next)
		}
	}
	return nil
}

// superseded excuses a test that gives its place to one of the new behaviour. Both call a function from which the change takes a call.
// The old test must be about that: it uses what a function that goes with the call used, or it expects an error that the new test,
// with a word of its title, does not.
func (m *matcher) superseded(u *facts.Unit) *Excuse {
	left, r := m.remains(u), m.product.of(u.File.Language)
	if len(r.edited) == 0 {
		return nil
	}
	for _, next := range left.fresh[:min(len(left.fresh), commonWord)] {
		pins := slices.ContainsFunc(next.Assertions, func(a *facts.Assertion) bool { return isExamining(a) && a.Exact() })
		if !pins || !m.inPlace(u, next) || len(m.new.skipsOf(next)) > len(m.old.skipsOf(u)) {
			continue
		}
		for _, call := range callsOf(u) {
			for _, s := range r.defined[call.Last()] {
				if !namesOf(next)[call.Last()] || m.product.reach(u.File.File, s.file) == unreached {
					continue
				}
				lost := r.lostCalls(s.at)
				if len(lost) > 0 && stopsFailing(u, next, call.Last()) || slices.ContainsFunc(lost, func(c *syntax.Node) bool { return r.servedOnly(u, next, c) }) {
					return excuseIn(card.Updated, next)
				}
			}
		}
	}
	return nil
}

// lostCalls returns a function's calls of what the product now calls less often.
func (r *removals) lostCalls(function *syntax.Node) []*syntax.Node {
	if function.Large() {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(function.All()), func(n *syntax.Node) bool {
		return !n.Is(syntax.Call) || r.calls[n.Last()] <= 0 || r.steps[n.Hash] <= 0
	})
}

// stopsFailing reports whether a test that expected an error gives way to one that expects none, and whose
// title shares a word with its own beyond the name of the function.
func stopsFailing(old, next *facts.Unit, function string) bool {
	expectsError := func(a *facts.Assertion) bool { return a.ExpectsError() }
	if !slices.ContainsFunc(old.Assertions, expectsError) || slices.ContainsFunc(next.Assertions, expectsError) {
		return false
	}
	return slices.ContainsFunc(termsOf(old.Name), func(term string) bool {
		return slices.Contains(termsOf(next.Name), term) && !slices.Contains(termsOf(function), term)
	})
}

// servedOnly reports whether a call is of a function that goes, and that used a member which the old test has and neither the new one nor the product keeps.
func (r *removals) servedOnly(old, next *facts.Unit, call *syntax.Node) bool {
	own := words{}
	for n := range old.Body.All() {
		own[n.Name] = n.Is(syntax.Member) || n.Is(syntax.Func) || own[n.Name]
	}
	for _, s := range r.defined[call.Last()] {
		for n := range s.at.All() {
			if r.functions[call.Last()] > 0 && n.Is(syntax.Member) && own[n.Name] && r.names[n.Name] > 0 && !namesOf(next)[n.Name] {
				return true
			}
		}
	}
	return false
}
