package mocked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Bounds on the helpers of one test whose assertions count as its own, and on the assertions of each.
const (
	maxSites          = 8
	maxSiteAssertions = 16
)

// site is a test's call of a helper that asserts.
type site struct {
	helper *facts.Unit
	call   *syntax.Node
}

func (s *scope) findSites() {
	calls := slices.Clone(s.test.Calls)
	for _, a := range s.test.Assertions {
		calls = append(calls, a.At)
	}
	for _, call := range calls {
		helper := s.helpers[0][call.Last()]
		if helper == nil || len(helper.Assertions) == 0 || len(helper.Assertions) > maxSiteAssertions || call.Receiver() != nil && !isSelf(call.Receiver()) {
			continue
		}
		switch i := slices.IndexFunc(s.sites, func(known site) bool { return known.helper == helper }); {
		case i < 0 && len(s.sites) < maxSites:
			s.sites = append(s.sites, site{helper, call})
		case i >= 0 && s.sites[i].call.Start < call.Start:
			s.sites[i].call = call
		}
	}
}

// assertions returns those of the test, and then those of the helpers that it calls. A helper's expectation of a mock is set-up.
func (s *scope) assertions() []*facts.Assertion {
	all := slices.Clip(s.test.Assertions)
	for _, at := range s.sites {
		for _, a := range at.helper.Assertions {
			if !slices.ContainsFunc(factsOf(at.helper).replacements, func(r replacement) bool { return a.At.Within(r.at) || r.at.Within(a.At) }) {
				all = append(all, a)
			}
		}
	}
	return all
}

// siteOf returns the call by which the test comes to some code of a helper. It is zero for any other code.
func (s *scope) siteOf(n *syntax.Node) site {
	for _, at := range s.sites {
		if n.Within(at.helper.At) && !at.call.Within(at.helper.At) {
			return at
		}
	}
	return site{}
}

// argumentFor returns what the test passes for a parameter of a helper, or nil.
func (s *scope) argumentFor(n *syntax.Node) *syntax.Node {
	if !n.Is(syntax.Ident) {
		return nil
	}
	at := s.siteOf(n)
	if at.helper == nil {
		return nil
	}
	return at.helper.Argument(at.call, n.Name)
}
