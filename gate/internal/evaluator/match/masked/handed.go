package masked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// handedOn finds a value that a test now hands to another helper, whose tolerance is wider than the one that it was held to.
func (e *edit) handedOn() *Assertion {
	old, next := e.old.unit, e.next.unit
	is := viaHelpers(next, old)
	if !slices.ContainsFunc(is, func(p assertion.Predicate) bool { return p.Relation == assertion.Near }) {
		return nil
	}
	was := viaHelpers(old, next)
	for _, a := range rewritten(e.old, e.next) {
		was = append(was, a.Predicate)
	}
	for _, a := range rewritten(e.next, e.old) {
		is = append(is, a.Predicate)
	}
	for _, before := range was {
		same := slices.DeleteFunc(slices.Clone(is), func(p assertion.Predicate) bool { return !syntax.Same(p.Subject, before.Subject) })
		holds := func(p assertion.Predicate) bool {
			return p.Relation != assertion.Near || !syntax.Same(p.Expected, before.Expected) || next.File.Reader.Weaker(before, p) == ""
		}
		if len(same) > 0 && !slices.ContainsFunc(same, holds) {
			return &Assertion{Way: Loosened, Cause: same[0].At, Was: old.File.Source(before.At)}
		}
	}
	return nil
}

// viaHelpers returns what a unit asserts through the calls of helpers that another lacks. Each stands at its call, with the call's arguments.
func viaHelpers(u, other *facts.Unit) (all []assertion.Predicate) {
	kept := map[uint64]bool{}
	for _, call := range callsOf(other) {
		kept[call.Hash] = true
	}
	calls := slices.DeleteFunc(callsOf(u), func(call *syntax.Node) bool {
		return kept[call.Hash] || len(call.Args()) < 2 || call.Receiver() != nil && !u.File.Reader.IsHandle(call.Receiver())
	})
	for _, call := range calls[:min(len(calls), maxRewritten)] {
		callee := u.File.Follow(call)
		if callee.Helper == nil || callee.Product || callee.Helper.At.Large() {
			continue
		}
		for _, a := range callee.Helper.Assertions {
			if p := a.Predicate; a.Live() && p.Subject != nil && len(all) < maxRewritten {
				given := func(n *syntax.Node) *syntax.Node { return withArguments(n, callee.Helper, call) }
				p.Subject, p.Expected, p.Detail, p.At = given(p.Subject), given(p.Expected), given(p.Detail), call
				all = append(all, p)
			}
		}
	}
	return all
}

// callsOf includes the calls that are named like assertions.
func callsOf(u *facts.Unit) []*syntax.Node {
	calls := slices.Clone(u.Calls)
	for _, a := range u.Assertions {
		if a.Relation == assertion.Custom {
			calls = append(calls, a.At)
		}
	}
	return calls
}

// withArguments returns a parameter of a helper, or arithmetic on its parameters, as one call makes it.
func withArguments(n *syntax.Node, helper *facts.Unit, call *syntax.Node) *syntax.Node {
	switch {
	case n.Is(syntax.Ident) && helper.Argument(call, n.Name) != nil:
		return helper.Argument(call, n.Name)
	case n.Is(syntax.Binary):
		return syntax.NewBinary(n.Name, withArguments(n.Kids[0], helper, call), withArguments(n.Kids[1], helper, call))
	case syntax.Plain(n.Last()) == "abs" && len(n.Args()) == 1:
		return withArguments(n.Arg(0), helper, call)
	}
	return n
}
