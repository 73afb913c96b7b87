package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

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

func (t *Tracer) try(n *syntax.Node, f *frame) {
	if t.expectsError(n, f) {
		return
	}
	caught := slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Is(syntax.Catch) })
	conditions := t.conditions
	var last *syntax.Node
	for i, kid := range n.Kids {
		switch {
		case caught && i == 0:
			before := len(t.actions)
			if last = t.perhaps(kid, f); len(t.actions) > before {
				last = t.actions[len(t.actions)-1].value
			}
		case kid.Is(syntax.Catch):
			kind := t.catch(kid, last, f)
			if t.perhaps(kid, f); facts.Leaves(kid.Kids[1]) != nil || n.Kid(i+1).Is(syntax.Block) {
				f.awaited, f.conditions = syntax.New(syntax.Other, outcome, last, kind), conditions
			}
		default:
			t.value(kid, f)
		}
	}
	if f.awaited.Named(syntax.Other, outcome) && t.conditions == conditions {
		f.awaited = nil // the handler goes on to what follows
	}
}

// catch gives a handler's variable the error of some code, and returns the type that it catches, or nil.
func (t *Tracer) catch(handler, code *syntax.Node, f *frame) (kind *syntax.Node) {
	for name := range handler.Kids[0].All() {
		if isConstant(name) {
			kind = cmp.Or(kind, t.value(name, f))
		} else if name.Is(syntax.Ident) {
			f.names[name.Name] = syntax.New(syntax.Other, outcome, code)
		}
	}
	return kind
}

// expectsError reads a try whose body ends in a failure as the demand for what its handler catches, and reports whether it is one.
func (t *Tracer) expectsError(n *syntax.Node, f *frame) bool {
	steps, handler := n.Kids[0].Kids, n.Kid(1)
	if len(steps) < 2 || !handler.Is(syntax.Catch) {
		return false
	}
	failure := steps[len(steps)-1]
	all := t.partsOf(f.unit).assertions[failure]
	if len(all) == 0 || all[0].Relation != assertion.Fails || !all[0].Live() {
		return false
	}
	p := assertion.Predicate{Relation: assertion.Throws, At: failure}
	before := len(t.actions)
	if p.Subject = t.value(syntax.New(syntax.Block, "", steps[:len(steps)-1]...), f); len(t.actions) > before {
		p.Subject = t.actions[len(t.actions)-1].value
	}
	p.Expected = t.catch(handler, p.Subject, f)
	if via, outer := t.via, t.assertion; !t.muted {
		t.via, t.assertion = append(slices.Clip(via), failure), all[0]
		t.record(p, f)
		t.via, t.assertion = via, outer
	}
	t.value(handler.Kids[1], f)
	return true
}
