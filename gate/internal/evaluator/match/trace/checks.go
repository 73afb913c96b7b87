package trace

import (
	"cmp"
	"slices"
	"strconv"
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
	before []*action
	sketch *Sketch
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

// thrower returns the code from which an assertion expects an error.
func (t *Tracer) thrower(subject, at *syntax.Node, f *frame) *syntax.Node {
	for i, arg := range at.Args() {
		if subject != nil {
			break
		} else if !arg.Resolve().Is(syntax.Func) && (i == 0 || !arg.Is(syntax.Ident) && !arg.Is(syntax.Member)) {
			continue
		}
		if value := t.value(arg, f); t.functions[value].code != nil {
			subject = value
		} else if !value.Literal() && !isConstant(value) && arg.Is(syntax.Member) || arg.Is(syntax.Ident) && !arg.Local && !isConstant(arg) {
			subject = t.value(syntax.NewCall(arg, at.Args()[i+1:]).Over(at), f) // a function, and then its arguments
		}
	}
	if function, ok := t.functions[subject]; ok {
		asserting := t.assertion
		t.assertion = nil
		defer func() { t.assertion = asserting }()
		return t.apply(function, nil)
	}
	return subject
}

// adopt reports whether a call in an assertion's operand expects an error, and lists it among the unit's assertions if so.
func (t *Tracer) adopt(call *syntax.Node, f *frame) bool {
	if !t.MayAssert(call.Last()) && !strings.Contains(call.Last(), "Throw") || slices.Contains(t.via, call) {
		return false
	}
	read := f.unit.File.Reader.Read(call)
	if len(read) != 1 || !read[0].ExpectsError() {
		return false
	}
	t.partsOf(f.unit).assertions[call] = []*facts.Assertion{{Predicate: read[0], Unit: f.unit, Guard: t.assertion.Guard}}
	return true
}

// findMessage finds the message of an expected error where it is a variable, which cannot be told from a type until it has a value.
func (t *Tracer) findMessage(p *assertion.Predicate, at *syntax.Node, f *frame) {
	isText := func(n *syntax.Node) bool { return n.Is(syntax.String) || n.Is(syntax.Regexp) }
	if p.Detail == nil && isText(p.Expected) {
		p.Expected, p.Detail = nil, p.Expected
	}
	if second := at.Arg(1); p.Detail == nil && (second.Is(syntax.Ident) || second.Is(syntax.Member)) && second.Value == nil {
		if value := t.value(second, f); isText(value) {
			p.Detail = value
		}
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

// maxNesting bounds how far a value or a condition is taken apart.
const maxNesting = 6

// record takes a predicate apart into checks.
func (t *Tracer) record(p assertion.Predicate, f *frame) { t.recordPart(p, nil, f, 0) }

func (t *Tracer) recordPart(p assertion.Predicate, whole *syntax.Node, f *frame, depth int) {
	if t.work++; (p.Relation == assertion.Equal || p.Relation == assertion.Near) && p.Subject != nil && p.Expected != nil && t.expectedness(p.Subject) > t.expectedness(p.Expected) {
		p.Subject, p.Expected = p.Expected, p.Subject
	}
	if parts, ok := t.simpler(p, f); ok && depth < maxNesting {
		if whole == nil && !p.Expected.Literal() {
			whole = p.Expected
		}
		for _, part := range parts {
			part.At, part.Incidental = p.At, p.Incidental
			t.recordPart(part, whole, f, depth+1)
		}
		return
	}
	if p.Variant == frameworks.Strict && p.Expected.Literal() {
		p.Variant = ""
	}
	c := &Check{Predicate: p, Test: t.test, In: f.unit, Via: t.via, History: t.history, Conditions: t.conditions}
	c.Assertion, c.Row, c.Run, c.Whole, c.before = t.assertion, t.row, t.run, whole, t.actions
	for n := range p.Subject.All() {
		t.work += len(t.steps[n])
		c.Steps = append(c.Steps, t.steps[n]...)
	}
	if p.Subject != nil {
		t.work += p.Subject.Size() / 16
	}
	t.borrowed[c.At] = t.borrowed[c.At] || t.borrows
	t.Checks = append(t.Checks, c)
}

// expectedness ranks how much a value looks like what is expected, and not like a result.
func (t *Tracer) expectedness(n *syntax.Node) int {
	switch {
	case n.Literal(), n.Is(syntax.List) && len(n.Kids) > 0 && !slices.ContainsFunc(n.Kids, isResult):
		return 3
	case isWritten(n) && !slices.ContainsFunc(partsOf(n), isResult):
		return 2
	case isConstant(n), t.cells[n], n.Is(syntax.List) && len(n.Kids) == 0:
		return 1
	}
	return 0
}

func isResult(n *syntax.Node) bool {
	if isPair(n) {
		n = n.Kids[1]
	}
	return n.Is(syntax.Index) || (n.Is(syntax.Member) || n.Is(syntax.Call) && n.Receiver() != nil) && !isConstant(n.Receiver())
}

// isWritten reports whether a value is spelled out, as an expected one is.
func isWritten(n *syntax.Node) bool {
	return n.Literal() || n.Is(syntax.List) && len(n.Kids) > 0 || n.Is(syntax.Call) && isRecord(n.Args())
}

// simpler returns the predicates that a predicate comes to, and reports whether there are simpler ones.
func (t *Tracer) simpler(p assertion.Predicate, f *frame) ([]assertion.Predicate, bool) {
	switch r := f.unit.File.Reader; {
	case p.Relation == assertion.True && r.Framework.Means(p.Subject.Last(), frameworks.Sameness) && len(p.Subject.Args()) == 2:
		return []assertion.Predicate{{Relation: assertion.Equal, Subject: p.Subject.Arg(0), Expected: p.Subject.Arg(1), Negated: p.Negated}}, true
	case p.Relation == assertion.True && !p.Negated && r.Framework.Means(p.Subject.Last(), frameworks.Closeness) && len(p.Subject.Args()) > 1:
		near := assertion.Predicate{Relation: assertion.Near, Subject: p.Subject.Arg(0), Expected: p.Subject.Arg(1), Detail: tolerance(p.Subject.Field("abs_tol"))}
		return []assertion.Predicate{near}, true
	case p.Relation == assertion.Below && r.Framework.Means(p.Subject.Last(), frameworks.Distance) && distanceOf(p.Subject).Named(syntax.Binary, "-"):
		sides := distanceOf(p.Subject).Kids
		return []assertion.Predicate{{Relation: assertion.Near, Subject: sides[0], Expected: sides[1], Detail: tolerance(p.Expected)}}, true
	case p.Relation == assertion.Either:
		open := slices.DeleteFunc(slices.Clone(p.Alternatives), func(a assertion.Predicate) bool { holds, known := settled(a); return known && !holds })
		if slices.ContainsFunc(open, func(a assertion.Predicate) bool { _, known := settled(a); return known }) {
			return nil, true
		}
		return open, len(open) == 1
	case p.Relation == assertion.Equal && p.Expected.Is(syntax.Const) && (p.Expected.Name != "null" || p.Subject.Is(syntax.Binary)):
		return r.Condition(p.Subject, p.Negated == (p.Expected.Name == "true")), true
	case p.Relation == assertion.True && (p.Subject.Is(syntax.Binary) || p.Subject.Is(syntax.Not) || p.Subject.Is(syntax.Call)):
		parts := r.Condition(p.Subject, p.Negated)
		return parts, len(parts) != 1 || parts[0].Subject != p.Subject
	case p.Exact() && p.Subject != nil && p.Variant == "" && p.Expected.Named(syntax.String, "") && p.Expected.Literal():
		p.Subject, p.Expected = assertion.LengthOf(p.Subject), syntax.New(syntax.Number, "0")
		return []assertion.Predicate{p}, true
	case p.Exact() && p.Subject != nil && p.Expected != nil && (p.Variant == "" || p.Variant == frameworks.Strict):
		return t.fieldByField(p, f)
	}
	return nil, false
}

func distanceOf(call *syntax.Node) *syntax.Node { return cmp.Or(call.Arg(0), call.Receiver()) }

// tolerance gives a number one spelling, since 1e-3 is 0.001.
func tolerance(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Number) {
		return syntax.New(syntax.Number, *atomOf(n))
	}
	return n
}

// settled returns whether a predicate holds, if its values say so.
func settled(p assertion.Predicate) (holds, known bool) {
	switch {
	case p.Relation == assertion.True:
		holds, known = assertion.Truth(p.Subject)
	case p.Relation == assertion.Equal && p.Subject.Literal() && p.Expected.Literal():
		holds, known = assertion.Truth(folded(syntax.New(syntax.Binary, "==", p.Subject, p.Expected)))
	}
	return holds != p.Negated, known
}

// fieldByField restates an equality with a record or a list as one for each of its parts.
func (t *Tracer) fieldByField(p assertion.Predicate, f *frame) ([]assertion.Predicate, bool) {
	r, isBuilt := f.unit.File.Reader, p.Subject.Is(syntax.List) && t.isData(p.Subject)
	var parts []assertion.Predicate
	add := func(subject, expected *syntax.Node) {
		parts = append(parts, assertion.Predicate{Relation: assertion.Equal, Subject: subject, Expected: expected, Coercion: p.Coercion})
	}
	isList := p.Expected.Is(syntax.List) || p.Expected.Is(syntax.Call) && r.Framework.Means(p.Expected.Last(), frameworks.ListOf)
	switch values := partsOf(p.Expected); {
	case isWritten(p.Expected) && isRecord(values):
		for _, pair := range values {
			add(t.field(p.Subject, pair.Kids[0].Name, f), pair.Kids[1])
		}
	case isList && isBuilt && len(values) == len(p.Subject.Kids) && !slices.ContainsFunc(slices.Concat(values, p.Subject.Kids), isPair):
		for i, value := range values {
			add(p.Subject.Kids[i], value)
		}
	case isList && !slices.ContainsFunc(values, isPair):
		add(assertion.LengthOf(p.Subject), syntax.New(syntax.Number, strconv.Itoa(len(values))))
		for i, value := range values {
			add(item(p.Subject, i), value)
		}
	}
	return parts, parts != nil
}
