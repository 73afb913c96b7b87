package masked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// uncollected finds soft assertions whose failures the test no longer raises.
func (e *edit) uncollected() *Assertion {
	if at := e.next.lostSoftFailures(); at != nil && e.old.lostSoftFailures() == nil {
		return &Assertion{Way: Uncollected, Cause: at}
	}
	if was := e.old.find(e.old.whole, collects); was != nil && was.Receiver() != nil && len(was.Args()) == 0 && e.next.find(e.next.Root(), collects) == nil {
		// The collector is a field, and no annotation or rule takes the call's place.
		made := first(e.next.Root(), func(n *syntax.Node) bool { return n.Is(syntax.Assign) && e.next.is(n.Kids[1], soft) })
		if made != nil && !within(made, e.next.whole) {
			return &Assertion{Way: Uncollected, Cause: e.next.unit.At, Was: e.old.Source(was)}
		}
	}
	return nil
}

func (s *scope) lostSoftFailures() *syntax.Node {
	for _, n := range s.unit.Assigns {
		target := n.Kids[0].Kid(0)
		if !target.Is(syntax.Ident) || !n.Kids[1].Is(syntax.Call) || !s.is(n.Kids[1], soft) || s.unit.Role != facts.Test {
			continue
		}
		passesOn := func(use *syntax.Node) bool { return !s.parent[use].Is(syntax.Member) || s.is(s.parent[use], collects) }
		if uses := s.uses(target.Name); len(uses) > 0 && !slices.ContainsFunc(uses, passesOn) {
			return n
		}
	}
	for _, call := range s.unit.Calls {
		if s.is(call, discards) && s.is(call.Receiver().Resolve(), discards) && s.dropped(call) {
			return call
		}
	}
	return nil
}

// logged finds a branch that failed the test, and now at most says so.
func (e *edit) logged() *Assertion {
	failed := map[uint64]*facts.Assertion{}
	for _, a := range rewritten(e.old, e.next) {
		if a.At.Is(syntax.If) && (!a.Incidental || e.old.checks()) {
			failed[a.At.Kids[0].Hash] = a
		}
	}
	for _, n := range e.next.unit.Branches {
		if old := failed[n.Kids[0].Hash]; old != nil && e.next.find(n.Kids[1], logs) != nil && !holds(n, func(n *syntax.Node) bool {
			return n.Is(syntax.Assign) || n.Is(syntax.Jump) && n.Kid(0) != nil
		}) && e.old.find(old.At, exits) == nil && !isErrorCheck(n.Kids[0]) {
			return of(Logged, old, n)
		}
	}
	return nil
}

// checks reports whether what a unit throws is its verdict, and no accident of setting up.
func (s *scope) checks() bool { return s.unit.Role == facts.Test || s.means(s.unit.Name, comparator) }

func isErrorCheck(when *syntax.Node) bool {
	return when.Named(syntax.Binary, "!=") && when.Kids[1].Named(syntax.Const, "null")
}
