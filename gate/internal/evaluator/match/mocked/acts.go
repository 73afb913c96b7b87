package mocked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// replacedAct finds an old test that checks the effects of a function, and not its result, and
// now runs a mock of that function and nothing else of the product.
func replacedAct(was, is *scope) *Subject {
	hasNewMock := was != nil && slices.ContainsFunc(is.units, func(u *facts.Unit) bool {
		return slices.ContainsFunc(factsOf(u).replacements, func(r replacement) bool { return isWritten(u.File.File, r.at) && !was.replaces(r) })
	})
	first := slices.IndexFunc(is.test.Assertions, (*facts.Assertion).Live)
	if !hasNewMock || first < 0 {
		return nil
	}
	var found *Subject
	before := was.acts()
	for _, act := range is.acts() {
		by := is.mockOf(act)
		i := slices.IndexFunc(before, func(old *syntax.Node) bool { return old.Last() == act.Last() })
		switch {
		case by == nil && is.runsProduct(act) && !constructs(act):
			return nil
		case by == nil || i < 0 || !isWritten(by.file, by.at) || was.mockOf(before[i]) != nil:
		case was.runsProduct(before[i]) && was.isNamedAfter(before[i], nil):
			found = &Subject{Assertion: is.test.Assertions[first], Name: act.Last(), File: by.file, At: by.at}
		}
	}
	return found
}

// acts returns the test's calls, but for those that set up a mock. A component that it renders counts as called.
func (s *scope) acts() (calls []*syntax.Node) {
	if s.test.Body.Large() {
		return nil
	}
	for n := range s.test.Body.All() {
		if name := n.Kid(0); n.Is(syntax.Other) && name.Is(syntax.Ident) && len(s.Opening(n)) > 0 && s.Opening(n)[0] == '<' {
			calls = append(calls, syntax.NewCall(name, nil).Over(n))
		} else if n.Is(syntax.Call) && !s.isSetUp(n) {
			calls = append(calls, n)
		}
	}
	return calls
}

// runsProduct reports whether a call may lead to the product, by what is known of it or for want of knowing.
func (s *scope) runsProduct(call *syntax.Node) bool {
	found, origin := s.Lookup(call)
	if origin != facts.Unknown {
		return len(found) > 0
	}
	links := call.Chain(maxLinks)
	return len(links) > 1 && links[0].Is(syntax.Ident) && links[0].Local && !isSelf(links[0]) && !s.Reader.IsHandle(links[0])
}
