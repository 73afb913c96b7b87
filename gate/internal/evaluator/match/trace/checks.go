package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Check is the smallest thing that a test demands: of one field or element, for one row.
type Check struct {
	// Predicate has values in the place of names.
	assertion.Predicate
	// Test is the test that demands it, and In the unit in which At stands.
	Test, In *facts.Unit
	// Via is the units, the calls of helpers and the assertion through which the test gets there.
	Via []*syntax.Node
	// Steps is what the test has done to the values in the subject.
	Steps []*syntax.Node
	// History is equal for checks before which their tests have done all the same.
	History uint64
	// Conditions counts what may keep it from running, or from failing the test.
	Conditions int
	// Assertion is the one that makes it, and is nil for the call of a function that cannot be read or for a wait.
	Assertion *facts.Assertion
	// Row is the code of the row that it is made for, or nil.
	Row *syntax.Node
	Run *Run
	// Whole is the value written out of which Expected is a part, or nil.
	Whole *syntax.Node

	// before is what the run has done up to it.
	before       []*action
	sketch, done *Sketch
}

// assert records the checks of an assertion. Of one that expects an error, body is the code that must raise it, where that stands apart.
func (t *Tracer) assert(n *syntax.Node, f *frame, body *syntax.Node) *syntax.Node {
	all, via := t.partsOf(f.unit).assertions[n], t.via
	if n.Is(syntax.Call) && all[0].Relation == assertion.Custom && all[0].Variant == n.Last() {
		if result := t.inline(n, f); result != nil {
			return result
		}
	}
	outer := t.assertion
	if t.via = append(slices.Clip(via), n); all[0].At != n {
		t.via = append(t.via, all[0].At)
	}
	defer func() { t.via, t.assertion = via, outer }()
	if onlyGroups(n, f) {
		for _, function := range n.Args() {
			t.invoke(function, newFrame(f, f.unit))
		}
		return nothing()
	}
	t.provoke(all, f)
	var subject *syntax.Node
	for _, a := range all {
		t.assertion = a
		if a.Relation == assertion.Fails && t.givesUp(f) || a.Relation == assertion.Custom && t.delegates(a, f) {
			continue
		}
		p := t.predicate(a.Predicate, f)
		if listsElements.MatchString(n.Last()) && a.Expected != nil && a.Expected == n.Arg(0) && (len(n.Args()) > 1 || p.Expected.Literal()) {
			p.Expected = t.all(syntax.List, "", n.Args(), f)
		}
		if len(n.Args()) == 2 && !p.Negated && p.Subject != nil && f.unit.File.Reader.Framework.Means(n.Last(), frameworks.Property) {
			p = t.ofProperty(p, n, f)
		}
		if p.Relation == assertion.Throws {
			p.Subject = t.thrower(cmp.Or(body, p.Subject), n, f)
			if p.Subject == nil && p.Expected.Is(syntax.Call) && !isConstant(p.Expected.Kids[0]) {
				p.Subject, p.Expected = p.Expected, nil // a promise
			}
			t.findMessage(&p, n, f)
		}
		p.Incidental = p.Incidental || p.Relation == assertion.Fails && t.conditions > 0
		if subject = cmp.Or(subject, p.Subject); a.Live() && !t.muted {
			marked := markedGuards(a.Guard)
			t.conditions += marked
			t.record(p, f)
			t.conditions -= marked
		}
	}
	if t.assertion = outer; n.Is(syntax.If) {
		t.value(n.Kid(2), f)
	}
	if n.Is(syntax.Jump) {
		f.leaving = n.Name
	}
	return syntax.New(syntax.Other, outcome, subject)
}

// listsElements matches the matchers whose arguments are all the elements of a list.
var listsElements = lazy.Compile(`(?i)contains?_?exactly(?:_?in_?any_?order)?$`)

// ofProperty restates a matcher that is given a field's path and its value as an equality.
func (t *Tracer) ofProperty(p assertion.Predicate, matcher *syntax.Node, f *frame) assertion.Predicate {
	path := t.value(matcher.Arg(0), f)
	if !path.Is(syntax.String) {
		return p
	}
	for name := range strings.SplitSeq(path.Name, ".") {
		p.Subject = t.field(p.Subject, name, f)
	}
	p.Relation, p.Variant, p.Expected = assertion.Equal, "", t.value(matcher.Arg(1), f)
	return p
}

// provoke runs the function that a chain starts with, where the chain is about that one's effect on something else.
func (t *Tracer) provoke(all []*facts.Assertion, f *frame) {
	code := all[0].At.Chain(maxDepth)[0].Arg(0)
	isOperand := func(a *facts.Assertion) bool {
		return a.Relation == assertion.Throws || a.Relation == assertion.Custom || slices.Contains(slices.Collect(a.Subject.All()), code)
	}
	if code.Is(syntax.Func) && all[0].At.Receiver() != nil && !slices.ContainsFunc(all, isOperand) {
		t.apply(closure{code, f}, nil)
	}
}

// onlyGroups reports whether an assertion does nothing but run each of some functions.
func onlyGroups(n *syntax.Node, f *frame) bool {
	takesValue := func(arg *syntax.Node) bool { return !arg.Is(syntax.Func) || len(parametersOf(arg)) > 0 }
	return f.unit.File.Reader.Framework.Means(n.Last(), frameworks.Grouping) && len(n.Args()) > 0 && !slices.ContainsFunc(n.Args(), takesValue)
}

// markedGuards counts the guards that are no statement, such as an attribute for conditional compilation.
func markedGuards(g *facts.Guard) (count int) {
	for i := 0; g != nil && i < maxDepth; g, i = g.Outer, i+1 {
		if g.Kind == facts.Branch && g.OneSided() && !g.At.Is(syntax.If) {
			count++
		}
	}
	return count
}

// unread records the call of a function that is named like an assertion and cannot be read.
func (t *Tracer) unread(at, call *syntax.Node, f *frame) {
	if via := t.via; !t.muted {
		t.via = append(slices.Clip(via), at)
		t.record(assertion.Predicate{Variant: call.Last(), Subject: call, At: at}, f)
		t.via = via
	}
}

func (t *Tracer) predicate(p assertion.Predicate, f *frame) assertion.Predicate {
	for _, operand := range []**syntax.Node{&p.Subject, &p.Expected, &p.Detail} {
		if *operand != nil {
			*operand = t.value(*operand, f)
		}
	}
	if p.Relation == assertion.Near {
		p.Detail = tolerance(p.Detail)
	}
	p.Alternatives = slices.Clone(p.Alternatives)
	for i, alternative := range p.Alternatives {
		p.Alternatives[i] = t.predicate(alternative, f)
	}
	return p
}
