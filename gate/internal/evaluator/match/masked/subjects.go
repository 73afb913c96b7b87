package masked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// overwritten finds a new statement that changes the result, with nothing between it and the assertion that uses the result.
func (e *edit) overwritten() *Assertion {
	var had map[uint64]bool
	for _, p := range e.pairs[:min(len(e.pairs), maxRewritten)] {
		if p.Old.Key() != p.New.Key() || p.New.Relation != assertion.Equal && p.New.Relation != assertion.True || p.New.Subject == nil {
			continue
		}
		if update := p.New.Subject.Resolve(); isUpdate(update) && !isUpdate(p.Old.Subject.Resolve()) && sameValue(p.Old.Expected, p.New.Expected) && !e.explained() {
			return of(Overwritten, p.Old, cmp.Or(e.next.parent[update], p.New.At))
		}
		if had == nil {
			had = hashes(e.old.unit.Body)
		}
		for _, operands := range [][2]*syntax.Node{{p.New.Subject, p.New.Expected}, {p.New.Expected, p.New.Subject}} {
			actual, expected := operands[0], operands[1]
			if !rootOf(actual).Is(syntax.Ident) || !e.next.isActual(rootOf(actual)) {
				continue
			}
			for _, step := range e.next.stepsBefore(p.New.At, rootOf(actual).Name) {
				way := e.next.alters(step, actual, expected, e.explained())
				if way != 0 && !had[step.Hash] {
					return of(way, p.Old, step)
				} else if way == 0 && !e.next.fails(step) {
					break
				}
			}
		}
	}
	return nil
}

// isUpdate reports whether a value is what x += 1 leaves in x.
func isUpdate(value *syntax.Node) bool {
	return value.Is(syntax.Other) && facts.Words("+= -= *= /= //= %=").Has(value.Name) && !holds(value, ofKind(syntax.Ident))
}

// stepsBefore returns the last few statements before an assertion that mention a variable, the nearest first.
func (s *scope) stepsBefore(at *syntax.Node, variable string) (steps []*syntax.Node) {
	const most = 8
	for _, use := range slices.Backward(s.uses(variable)) {
		statement := use
		for s.parent[statement] != nil && !s.parent[statement].Is(syntax.Block) {
			statement = s.parent[statement]
		}
		if statement.End <= at.Start && !slices.Contains(steps, statement) {
			if steps = append(steps, statement); len(steps) == most {
				break
			}
		}
	}
	// A later call may be what gives the value, though it does not name the variable.
	return slices.DeleteFunc(steps, func(step *syntax.Node) bool {
		return slices.ContainsFunc(s.unit.Calls, func(call *syntax.Node) bool {
			return step.End <= call.Start && call.End <= at.Start && !s.is(call, orders, removes, logs) && !holds(call, named(variable)) && s.parent[call].Is(syntax.Block)
		})
	})
}

// alters says how a statement changes the value that is then checked, if it does.
func (s *scope) alters(step, actual, expected *syntax.Node, explained bool) Way {
	isActual := func(n *syntax.Node) bool { return n != nil && n.Hash == actual.Hash }
	isPart := func(n *syntax.Node) bool { return slices.ContainsFunc(assertion.Wholes(n), isActual) }
	switch target := step.Kid(0).Kid(0); {
	case step.Is(syntax.Assign) && isActual(target) && (syntax.Same(step.Kids[1], expected) || expected == nil && isTruthValue(step.Kids[1])),
		step.Is(syntax.Call) && step.Receiver() != nil && plain(step.Last()) == "set"+strings.TrimPrefix(plain(actual.Last()), "get") &&
			syntax.Same(step.Receiver(), actual.Receiver()) && syntax.Same(step.Arg(0), expected):
		return Overwritten
	case holds(step, s.isVolatile):
	case step.Is(syntax.Assign) && isPart(target) && expected != nil && (reaches(step.Kids[1], func(n *syntax.Node) bool { return syntax.Same(n, expected) }) ||
		!explained && step.Kids[1].Literal()):
		return Overwritten
	case explained:
	case step.Is(syntax.Call) && s.is(step, orders, removes) && (isActual(step.Receiver()) || isActual(step.Arg(0)) || isPart(step.Arg(0))) && !s.Follow(step).Product,
		step.Is(syntax.Other) && s.is(step, removes) && isPart(step.Kid(0)):
		return Normalised
	}
	return 0
}

// trivial finds an assertion that keeps its expected value, while its subject no longer comes from the function under test.
func (e *edit) trivial() *Assertion {
	for _, p := range e.pairs {
		if p.Old.DeepKey() == p.New.DeepKey() || p.Old.Form() != p.New.Form() || p.Old.Subject == nil || p.New.Subject == nil {
			continue
		}
		old, next := p.Old.Subject, p.New.Subject
		if sameValue(old, next) {
			old, next = p.Old.Expected, p.New.Expected
		} else if !sameValue(p.Old.Expected, p.New.Expected) {
			continue
		}
		tested := e.old.productCall(old)
		if tested == nil || !e.next.isSelfMade(next) {
			continue
		}
		if other := p.New.Subject; next != other && !e.next.isSelfMade(other) || next == other && p.New.Expected != nil && !e.next.isSelfMade(p.New.Expected) {
			continue
		}
		if found, _ := e.old.Lookup(tested); found[0].File.Change == nil || !e.explained() {
			return of(Trivial, p.Old, p.New.At)
		}
	}
	return nil
}

// productCall returns a call of the product that a value comes from, or nil.
func (c *code) productCall(value *syntax.Node) *syntax.Node {
	for n := range value.Expanded() {
		if n.Is(syntax.Call) && c.Follow(n).Product {
			if found, _ := c.Lookup(n); len(found) > 0 {
				return n
			}
		}
	}
	return nil
}

// isSelfMade reports whether a value is computed from what the test writes out, with no call of the repository's code.
func (s *scope) isSelfMade(value *syntax.Node) bool {
	return value != nil && reaches(value, (*syntax.Node).Literal) && !reaches(value, func(n *syntax.Node) bool {
		switch {
		case n.Is(syntax.Call):
			// A library's function may well run the product, by its name or its address.
			return n.Last() != "len" && !s.is(n, normalises, converts, orders, selects) && !rootOf(n).Literal() || s.Follow(n).Origin == facts.Repository
		case !n.Is(syntax.Ident):
			return false
		case n.Value != nil:
			return n.Value.Varies || len(s.uses(n.Name)) > 1 && !n.Value.Literal() || !n.Value.Within(s.whole)
		}
		return n.Local || !s.isNoVariable(n)
	})
}

// isNoVariable reports whether a name is a key, a function that is called, or the library that has that function.
func (c *code) isNoVariable(name *syntax.Node) bool {
	p := c.parent[name]
	isLibrary := c.parent[p].Is(syntax.Call) && c.parent[p].Kids[0] == p && c.is(p, normalises, converts)
	return p == nil || p.Kid(0) == name && (p.Is(syntax.Call) || p.Is(syntax.Pair) || isLibrary)
}
