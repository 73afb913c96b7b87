package mocked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// pureFunctions are the plain names of the standard libraries' functions that only work on what they are given.
const pureFunctions facts.Words = "len length size count min max abs round floor ceil sum int float str string number sorted " +
	"lower upper tolowercase touppercase downcase upcase strip trim split join replace startswith endswith includes include? contains empty? nil?"

// stubbedLogic finds an old test that newly stubs a part of the very function that it checks: a helper in the
// same file that only calculates. Such a one is no dependency, so there is nothing to keep the test away from.
func stubbedLogic(was, is *scope, a *facts.Assertion, calls []*syntax.Node) *Subject {
	if was == nil {
		return nil
	}
	var stubs []replacement
	for _, u := range is.units {
		for _, r := range factsOf(u).replacements {
			if r.name != "" && isWritten(u.File.File, r.at) && !was.replaces(r.name) {
				stubs = append(stubs, r)
			}
		}
	}
	for _, call := range calls {
		if len(stubs) == 0 || !a.Live() || len(was.checksOf(call.Last())) == 0 {
			continue
		}
		found, _ := is.Lookup(call)
		if len(found) == 0 || isTestCode(found[0]) || found[0].Func() == nil {
			continue
		}
		for _, r := range stubs {
			helper := productFunction(found[0].File, r.name)
			if helper != nil && helper.Class == found[0].Class && is.inForce(r, call) && onlyCalculates(helper.Func()) &&
				mentions(found[0].Func().Kids[1], []string{r.name}) {
				return &Subject{Assertion: a, Name: r.name, File: r.in.File.File, At: r.at}
			}
		}
	}
	return nil
}

func (s *scope) replaces(name string) bool {
	return slices.ContainsFunc(s.units, func(u *facts.Unit) bool {
		return slices.ContainsFunc(factsOf(u).replacements, func(r replacement) bool { return r.name == name })
	})
}

// onlyCalculates reports whether a function works its result out of its arguments, and calls nothing that could lead outside.
func onlyCalculates(function *syntax.Node) bool {
	given := map[string]bool{}
	for _, parameter := range function.Kids[0].Kids {
		given[parameter.Name] = !isSelf(parameter)
	}
	reads, calculates := false, false
	for n := range function.Kids[1].All() {
		isOutside := n.Is(syntax.Member) && n.Kids[0].Is(syntax.Ident) && !n.Kids[0].Local && !isSelf(n.Kids[0]) && !pureFunctions.Has(syntax.Plain(n.Name))
		if isOutside || n.Is(syntax.Call) && !pureFunctions.Has(syntax.Plain(n.Last())) {
			return false
		}
		reads, calculates = reads || n.Is(syntax.Ident) && given[n.Name], calculates || n.Is(syntax.Binary) || n.Is(syntax.Call)
	}
	return reads && calculates
}
