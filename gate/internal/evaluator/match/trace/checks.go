package trace

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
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
}

// assert records the checks of an assertion. Of one that expects an error, body is the code that must raise it, where that stands apart.
func (t *Tracer) assert(n *syntax.Node, f *frame, body *syntax.Node) *syntax.Node {
	all, via := t.partsOf(f.unit).assertions[n], t.via
	if n.Is(syntax.Call) && all[0].Relation == assertion.Custom && all[0].Variant == n.Last() {
		if result := t.inline(n, f); result != nil {
			return result
		}
	}
	t.via = append(slices.Clip(via), n)
	defer func() { t.via = via }()
	if onlyGroups(n, f) {
		for _, function := range n.Args() {
			t.invoke(function, newFrame(f, f.unit))
		}
		return nothing()
	}
	var subject *syntax.Node
	for _, a := range all {
		p := t.predicate(a.Predicate, f)
		if p.Relation == assertion.Throws {
			p.Subject = t.thrower(cmp.Or(body, p.Subject), n, f)
		}
		if subject = cmp.Or(subject, p.Subject); a.Live() && !t.muted {
			marked := markedGuards(a.Guard)
			t.conditions += marked
			t.record(p, f, 0)
			t.conditions -= marked
		}
	}
	if n.Is(syntax.If) {
		t.value(n.Kid(2), f)
	}
	if n.Is(syntax.Jump) {
		f.leaving = n.Name
	}
	return syntax.New(syntax.Other, "outcome", subject)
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
		t.record(assertion.Predicate{Variant: call.Last(), Subject: call, At: at}, f, 0)
		t.via = via
	}
}

// thrower returns the code from which an assertion expects an error.
func (t *Tracer) thrower(subject, at *syntax.Node, f *frame) *syntax.Node {
	if args := at.Args(); subject == nil && len(args) > 0 {
		i := slices.IndexFunc(args, func(arg *syntax.Node) bool { return arg.Resolve().Is(syntax.Func) })
		if i >= 0 {
			subject = t.value(args[i], f)
		}
	}
	if subject.Named(syntax.Other, deferred) {
		return subject.Kids[0]
	}
	return subject
}

func (t *Tracer) predicate(p assertion.Predicate, f *frame) assertion.Predicate {
	for _, operand := range []**syntax.Node{&p.Subject, &p.Expected, &p.Detail} {
		if *operand != nil {
			*operand = t.value(*operand, f)
		}
	}
	if p.Relation == assertion.Near && p.Detail.Is(syntax.Number) {
		if tolerance, err := strconv.ParseFloat(p.Detail.Name, 64); err == nil {
			p.Detail = syntax.New(syntax.Number, strconv.FormatFloat(tolerance, 'g', -1, 64)) // 1e-3 is 0.001
		}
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
func (t *Tracer) record(p assertion.Predicate, f *frame, depth int) {
	if t.work++; p.Relation == assertion.Equal && isWritten(p.Subject) && !isWritten(p.Expected) && p.Expected != nil {
		p.Subject, p.Expected = p.Expected, p.Subject
	}
	if parts, ok := simpler(p, f.unit.File.Reader); ok && depth < maxNesting {
		for _, part := range parts {
			part.At, part.Incidental = p.At, p.Incidental
			t.record(part, f, depth+1)
		}
		return
	}
	if p.Variant == frameworks.Strict && p.Expected.Literal() {
		p.Variant = ""
	}
	c := &Check{Predicate: p, Test: t.test, In: f.unit, Via: t.via, History: t.history, Conditions: t.conditions}
	for n := range p.Subject.All() {
		t.work += len(t.steps[n])
		c.Steps = append(c.Steps, t.steps[n]...)
	}
	if p.Subject != nil {
		t.work += p.Subject.Size() / 16
	}
	t.Checks = append(t.Checks, c)
}

// isWritten reports whether a value is spelled out, as an expected one is.
func isWritten(n *syntax.Node) bool {
	return n.Literal() || n.Is(syntax.List) && len(n.Kids) > 0 || n.Is(syntax.Call) && isRecord(n.Args())
}

// simpler returns the predicates that a predicate comes to, and reports whether there are simpler ones.
func simpler(p assertion.Predicate, r *assertion.Reader) ([]assertion.Predicate, bool) {
	switch {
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
		return fieldByField(p, r)
	}
	return nil, false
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
func fieldByField(p assertion.Predicate, r *assertion.Reader) ([]assertion.Predicate, bool) {
	var parts []assertion.Predicate
	add := func(subject, expected *syntax.Node) {
		parts = append(parts, assertion.Predicate{Relation: assertion.Equal, Subject: subject, Expected: expected, Coercion: p.Coercion})
	}
	isList := p.Expected.Is(syntax.List) || p.Expected.Is(syntax.Call) && r.Framework.Means(p.Expected.Last(), frameworks.ListOf)
	switch values := partsOf(p.Expected); {
	case isWritten(p.Expected) && isRecord(values):
		for _, pair := range values {
			add(member(p.Subject, pair.Kids[0].Name), pair.Kids[1])
		}
	case isList && !slices.ContainsFunc(values, isPair):
		add(assertion.LengthOf(p.Subject), syntax.New(syntax.Number, strconv.Itoa(len(values))))
		for i, value := range values {
			add(item(p.Subject, i), value)
		}
	}
	return parts, parts != nil
}
