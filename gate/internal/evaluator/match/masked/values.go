package masked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// inverted finds an assertion that demands the opposite, in a change that touches only tests.
func (e *edit) inverted() *Assertion {
	for _, old := range rewritten(e.old, e.next) {
		for _, next := range rewritten(e.next, e.old) {
			if opposes(old.Predicate, next.Predicate) && !e.explained() && e.keepsItsSteps() {
				return of(Inverted, old, next.At)
			}
		}
	}
	return nil
}

func opposes(old, next assertion.Predicate) bool {
	if !sameValue(old.Subject, next.Subject) {
		return false
	}
	isBound := func(p assertion.Predicate) bool {
		return p.Relation == assertion.Below || p.Relation == assertion.Above
	}
	switch {
	case isBound(old) && isBound(next):
		return sameValue(old.Expected, next.Expected) && (old.Relation != next.Relation) == (old.Negated == next.Negated)
	case old.Relation != next.Relation, old.Relation == assertion.Custom && old.Variant != next.Variant:
		return false
	case old.Negated == next.Negated:
		return isTruthValue(old.Expected) && isTruthValue(next.Expected) && old.Expected.Name != next.Expected.Name
	}
	return old.Relation == assertion.Throws && next.Negated || sameValue(old.Expected, next.Expected)
}

func isTruthValue(n *syntax.Node) bool { return n.Is(syntax.Const) && n.Name != "null" }

func sameValue(a, b *syntax.Node) bool { return a == b || a != nil && b != nil && a.Deep == b.Deep }

// keepsItsSteps reports whether a test does the same before it checks, so that the same outcome is due.
func (e *edit) keepsItsSteps() bool {
	return slices.EqualFunc(slices.Concat(e.old.unit.Calls, e.old.unit.Assigns), slices.Concat(e.next.unit.Calls, e.next.unit.Assigns),
		func(a, b *syntax.Node) bool { return a.Deep == b.Deep || e.old.fails(a) })
}

// maxSteps bounds the operations through which a value is followed.
const maxSteps = 6

// derivation returns the operations by which next is made of old, or nil if it is not.
func derivation(old, next *syntax.Node) []*syntax.Node {
	if old == nil || next == nil || old.Deep == next.Deep {
		return nil
	}
	budget := 200
	var path func(n *syntax.Node, depth int) ([]*syntax.Node, bool)
	path = func(n *syntax.Node, depth int) ([]*syntax.Node, bool) {
		if n.Deep == old.Deep || depth > 0 && n.Hash == old.Hash {
			return nil, true
		}
		n = n.Resolve()
		parts := n.Kids
		if n.Is(syntax.Call) && n.Receiver() != nil {
			parts = append([]*syntax.Node{n.Receiver()}, n.Args()...)
		}
		for _, part := range parts {
			if budget--; budget < 0 || depth > maxSteps || part.Is(syntax.Func) {
				continue
			}
			if steps, found := path(part, depth+1); found {
				return append(steps, n), true
			}
		}
		return nil, false
	}
	if steps, found := path(next, 0); found {
		return steps
	}
	// The step may lie under what both share, as in len(set(a)) for len(a).
	old, next = old.Resolve(), next.Resolve()
	switch {
	case old.Last() == "len" && next.Last() == "len" && len(old.Args()) == 1:
		return derivation(old.Arg(0), next.Arg(0))
	case old.Is(syntax.Member) && next.Named(syntax.Member, old.Name):
		return derivation(old.Kids[0], next.Kids[0])
	}
	return nil
}

// normalised finds a comparison whose values now pass through a step that hides a difference.
func (e *edit) normalised() *Assertion {
	fresh := rewritten(e.next, e.old)
	for _, old := range rewritten(e.old, e.next) {
		for _, next := range fresh {
			if e.next.blurs(old.Predicate, next.Predicate, e.explained()) {
				return of(Normalised, old, next.At)
			}
		}
	}
	for _, p := range e.pairs {
		if p.Old.At.Deep != p.New.At.Deep && p.Old.Relation != assertion.Near && e.next.leniency(p.New.At) > e.old.leniency(p.Old.At) && e.sameSubject(p.Old, p.New) {
			return of(Normalised, p.Old, p.New.At)
		}
	}
	return nil
}

// sameSubject reports whether an assertion is still about the values that it was about.
func (e *edit) sameSubject(old, next *facts.Assertion) bool {
	has := map[uint64]bool{}
	for n := range next.At.Expanded() {
		has[n.Hash] = true
	}
	return old.Subject != nil && has[old.Subject.Hash] && (old.Expected == nil || has[old.Expected.Hash] || !e.explained())
}

// leniency counts the options and matchers in an assertion that overlook a difference.
func (c *code) leniency(at *syntax.Node) (count int) {
	if at.Is(syntax.If) {
		at = at.Kids[0]
	}
	for n := range at.Expanded() {
		isOff := c.parent[n].Is(syntax.Pair) && c.parent[n].Kids[1].Named(syntax.Const, "false")
		if !n.Is(syntax.Call) && !isOff && c.means(n.Last(), lenient) && !c.sparesVolatile(c.parent[n]) {
			count++
		}
	}
	return count
}

// sparesVolatile reports whether an option names a part that differs from run to run.
func (c *code) sparesVolatile(option *syntax.Node) bool {
	return slices.ContainsFunc(option.Args(), func(arg *syntax.Node) bool { return holds(arg, c.isVolatile) })
}

func (c *code) isVolatile(n *syntax.Node) bool {
	return !n.Is(syntax.Call) && c.means(n.Name, volatile)
}

// blurs reports whether next makes the comparison of old, on values that are made alike first.
// Where the product changes too, a mere conversion or another expected value may follow that.
func (c *code) blurs(old, next assertion.Predicate, explained bool) bool {
	if old.Negated || next.Negated || old.Expected == nil || next.Expected == nil || old.Subject == nil || next.Subject == nil ||
		old.Relation != next.Relation || old.Relation != assertion.Equal && old.Relation != assertion.Contains {
		return false
	}
	for _, was := range [][2]*syntax.Node{{old.Subject, old.Expected}, {old.Expected, old.Subject}} {
		for _, is := range [][2]*syntax.Node{{next.Subject, next.Expected}, {next.Expected, next.Subject}} {
			steps, onExpected := derivation(was[0], is[0]), derivation(was[1], is[1])
			if steps == nil || !c.isActual(was[0]) || explained && onExpected == nil && !syntax.Same(was[1], is[1]) {
				continue
			}
			if slices.ContainsFunc(steps, func(step *syntax.Node) bool { return c.isLossy(step, is[1], explained && onExpected == nil, 0) }) {
				return true
			}
		}
	}
	return false
}

func (c *code) isActual(n *syntax.Node) bool {
	return !c.is(n, expectation) && reaches(n, func(n *syntax.Node) bool { return n.Is(syntax.Call) || n.Is(syntax.Ident) && n.Value == nil })
}

// isLossy reports whether an operation gives the same for values that differ.
// If the product may now return another type, converting or ordering its result is not taken to.
func (c *code) isLossy(n, expected *syntax.Node, retyped bool, depth int) bool {
	switch {
	case n.Named(syntax.Binary, "||"), n.Named(syntax.Binary, "??"), n.Named(syntax.Binary, "?:"), n.Is(syntax.If):
		return depth == 0 && slices.ContainsFunc(n.Kids[1:], func(kid *syntax.Node) bool { return syntax.Same(kid, expected) }) && !retyped
	case n.Is(syntax.Binary):
		return depth == 0 && !retyped && facts.Words("+ - / // %").Has(n.Name) && n.Kids[1].Is(syntax.Number)
	case n.Is(syntax.List): // a copy with a field of the expected value put over it
		return !retyped && expected != nil && isConstruct(n.Kid(0), "") && slices.ContainsFunc(n.Kids, func(field *syntax.Node) bool {
			return field.Is(syntax.Pair) && syntax.Same(expected.Resolve().Field(field.Kids[0].Name), field.Kids[1]) && !c.isVolatile(field.Kids[0])
		})
	case n.Is(syntax.Other) && strings.Contains(n.Name, "comprehension") && c.is(n.Kid(0), normalises):
		return true
	case !n.Is(syntax.Call):
		return c.isSelection(n) && !retyped
	case slices.ContainsFunc(n.Args(), isPlatformDetail):
		return false
	case c.is(n, converts, orders, selects):
		return !retyped
	}
	if callee := c.Follow(n); callee.Product {
		return false
	} else if h := callee.Helper; h != nil && depth == 0 && !h.At.Large() {
		helper := codeOf(h.File.File)
		return holds(h.Body, func(n *syntax.Node) bool { return helper.isLossy(n, nil, retyped, 1) && !holds(n, helper.isVolatile) })
	}
	return c.is(n, normalises) || depth == 0 && !retyped && slices.ContainsFunc(n.Args(), func(arg *syntax.Node) bool { return syntax.Same(arg, expected) })
}

// isPlatformDetail reports whether a text or a pattern is about line ends, separators of paths or colours.
func isPlatformDetail(n *syntax.Node) bool {
	if name := plain(n.Last()); name == "sep" || name == "linesep" || name == "lineseparator" || name == "newline" || name == "phpeol" || name == "eol" {
		return true
	}
	return n.Literal() && (strings.Trim(n.Name, `\`) == "" && n.Name != "" || strings.Contains(n.Name, "\r") ||
		slices.ContainsFunc([]string{`\r`, `\x1b`, `\u001b`, `\033`, `\e[`}, func(s string) bool { return strings.Contains(n.Name, s) }))
}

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
			return n.Value.Varies || len(s.uses(n.Name)) > 1 && !n.Value.Literal() || !within(n.Value, s.whole)
		}
		p := s.parent[n]
		return n.Local || !(p == nil || p.Kid(0) == n && (p.Is(syntax.Call) || p.Is(syntax.Pair) || s.parent[p].Is(syntax.Call) && s.parent[p].Kids[0] == p && s.is(p, normalises, converts)))
	})
}
