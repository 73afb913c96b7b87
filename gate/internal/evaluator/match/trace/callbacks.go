package trace

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// The names of the values that stand for what cannot be written out.
const (
	deferred = "function" // a function, with what it last does
	outcome  = "outcome"  // what an assertion returns or catches, with its subject
	each     = "each"     // any element of a list
	mapped   = "mapped"   // the elements of a list, or what is made of each
	handed   = "handed"   // what a call hands to its callback
)

// runsCallback runs a call whose only job is to run the function that it is given, and returns nil for any other.
func (t *Tracer) runsCallback(call, callee *syntax.Node, args []*syntax.Node, f *frame) *syntax.Node {
	reader, name := f.unit.File.Reader, callee.Last()
	means := func(meaning frameworks.Meaning) bool { return reader.Framework.Means(name, meaning) }
	i := slices.IndexFunc(args, func(arg *syntax.Node) bool { return t.functions[arg].code != nil })
	if i < 0 || t.depth >= maxDepth {
		return nil
	}
	function, subject := t.functions[args[i]], callee.Receiver()
	switch rows := t.rowsFor(callee, args[:i], f); {
	case rows != nil:
		results := make([]*syntax.Node, len(rows))
		for i, row := range rows {
			results[i] = bounded(t.applyToRow(function, row))
		}
		if means(frameworks.Universal) {
			return conjunction(results)
		}
		return bounded(syntax.New(syntax.List, "", results...))
	case means(frameworks.Polling):
		first := len(t.Checks)
		if result := t.apply(function, nil); len(t.Checks) == first {
			t.demand(result, call, f)
		}
		return nothing()
	case reader.IsHandle(subject), t.MayAssert(name) && subject == nil && !means(frameworks.Scope):
		return t.apply(function, nil)
	case !means(frameworks.Scope) && !means(frameworks.Tap):
		return nil
	case name == "then" && !call.Awaited:
		t.conditions++ // the test may end first
		defer func() { t.conditions-- }()
	}
	if subject == nil && i > 0 && !args[0].Literal() {
		subject = args[0]
	}
	inner := newFrame(function.in, function.in.unit)
	if subject != nil && !isConstant(subject) {
		if parameters := parametersOf(function.code); len(parameters) > 0 {
			t.bind(parameters[0], subject, inner)
		} else {
			inner.names["it"], inner.self = subject, subject
		}
	}
	t.depth++
	result := t.invoke(function.code, inner)
	if t.depth--; means(frameworks.Tap) && subject != nil {
		return subject
	}
	return result
}

func conjunction(conditions []*syntax.Node) *syntax.Node {
	switch len(conditions) {
	case 0:
		return syntax.Word("true")
	case 1:
		return conditions[0]
	}
	half := len(conditions) / 2
	return bounded(syntax.NewBinary("&&", conjunction(conditions[:half]), conjunction(conditions[half:])))
}

// goesOver reports whether a method calls its callback for each element of its receiver.
func goesOver(method *syntax.Node, f *frame) bool {
	means := func(meaning frameworks.Meaning) bool {
		return f.unit.File.Reader.Framework.Means(method.Last(), meaning)
	}
	return method.Receiver() != nil && (means(frameworks.ForEach) || means(frameworks.Mapping) || means(frameworks.Universal))
}

// rowsFor returns the rows for which a call runs its callback, or nil if they are not written out.
func (t *Tracer) rowsFor(callee *syntax.Node, args []*syntax.Node, f *frame) []*syntax.Node {
	if goesOver(callee, f) {
		return t.rowsOf(callee.Receiver(), f)
	}
	for _, table := range f.unit.Tables {
		if first := table.Kid(0); len(args) == len(table.Kids) && first.Is(syntax.Call) && first.Last() == args[0].Last() {
			return t.rowsOf(syntax.New(syntax.List, "", args...), f)
		}
	}
	return nil
}

func (t *Tracer) applyToRow(function closure, row *syntax.Node) *syntax.Node {
	inner, parameters := newFrame(function.in, function.in.unit), syntax.New(syntax.List, "", parametersOf(function.code)...)
	switch {
	case len(parameters.Kids) == 0:
		inner.names["it"] = row
	case len(parameters.Kids) == 1 || !parameters.Kids[0].Is(syntax.Ident) || len(parameters.Kids) == 2 && !isPair(row) && counter.MatchString(parameters.Kids[1].Name):
		t.bind(parameters.Kids[0], row, inner)
	default:
		t.bind(syntax.New(syntax.List, "", parameters.Kids...), row, inner)
	}
	t.depth++
	defer func() { t.depth-- }()
	return t.invoke(function.code, inner)
}

// callback runs a function that is handed to code which cannot be read, and which may never call it.
func (t *Tracer) callback(function closure, call *syntax.Node, f *frame) {
	if t.depth >= maxDepth {
		return
	}
	inner, given := newFrame(function.in, function.in.unit), syntax.New(syntax.Other, handed, call)
	if goesOver(call, f) {
		given = syntax.New(syntax.Other, each, call.Receiver())
	}
	if inner.names["it"] = given; len(parametersOf(function.code)) == 1 {
		t.bind(parametersOf(function.code)[0], given, inner)
	} else {
		t.bind(syntax.New(syntax.List, "", function.code.Kids[0].Kids...), given, inner)
	}
	conditions := t.conditions
	if t.depth++; !t.MayAssert(call.Last()) {
		t.conditions++
	}
	t.invoke(function.code, inner)
	t.conditions, t.depth = conditions, t.depth-1
}

// delegates runs the functions to which a matcher hands its subject or that one's elements, and reports whether they assert.
func (t *Tracer) delegates(a *facts.Assertion, f *frame) bool {
	functions := slices.DeleteFunc(slices.Clone(a.At.Args()), func(arg *syntax.Node) bool { return !arg.Is(syntax.Func) })
	if len(functions) == 0 || t.depth >= maxDepth || !a.Live() {
		return false
	}
	first, subject := len(t.Checks), t.value(a.Subject, f)
	if len(functions) > 1 && a.Subject != nil && !t.muted {
		t.record(assertion.Predicate{Relation: assertion.Equal, Subject: assertion.LengthOf(subject), Expected: number(len(functions)), At: a.At}, f)
	}
	for i, function := range functions {
		given := subject
		if len(functions) > 1 {
			given = t.element(subject, i)
		}
		t.applyToRow(closure{function, f}, given)
	}
	return len(t.Checks) > first
}

// forEachByName runs a helper that is handed by its name to a loop, and reports whether a call is such a loop.
func (t *Tracer) forEachByName(call, callee *syntax.Node, f *frame) bool {
	helper := f.unit.File.HelperForEach(call)
	if helper == nil || t.depth >= maxDepth {
		return false
	}
	via, function, rows := t.via, closure{helper.At, newFrame(nil, helper)}, t.rowsFor(callee, nil, f)
	t.via = append(slices.Clip(via), call)
	for _, row := range rows {
		t.applyToRow(function, row)
	}
	if rows == nil {
		t.callback(function, syntax.NewCall(callee, nil), f)
	}
	t.via = via
	return true
}

// blind makes the frame of a function whose arguments are not known.
func blind(function *syntax.Node, f *frame) *frame {
	inner := newFrame(f, f.unit)
	for n := range function.Kids[0].All() {
		if n.Is(syntax.Ident) {
			inner.names[n.Name] = syntax.New(syntax.Other, handed)
		}
	}
	return inner
}

// function returns a function as a value, which stands for what it last does.
func (t *Tracer) function(n *syntax.Node, f *frame) *syntax.Node {
	if len(n.Kids[1].Kids) > 1 && n.Kids[1].Is(syntax.Block) {
		t.note(n)
	}
	value := syntax.New(syntax.Other, deferred, nothing())
	if t.sketching < maxSketching {
		muted := t.muted
		t.muted, t.sketching = true, t.sketching+1
		value = bounded(syntax.New(syntax.Other, deferred, t.invoke(n, blind(n, f))))
		t.muted, t.sketching = muted, t.sketching-1
	}
	t.functions[value] = closure{n, f}
	return value
}

// maxSketching bounds the functions within functions that are read for their value, each of which is run again when it is called.
const maxSketching = 3

// unsettle forgets the literal values of the variables that a function assigns, once other code may call it.
func (t *Tracer) unsettle(function closure) {
	if function.code.Large() {
		return
	}
	t.work += function.code.Size() / 8
	for n := range function.code.Kids[1].All() {
		target := n.Kid(0)
		if n.Is(syntax.Assign) {
			target = target.Kid(0)
		} else if !n.Increments() {
			continue
		}
		for in := function.in; in != nil && target.Is(syntax.Ident); in = in.outer {
			if in.names[target.Name].Literal() {
				in.names[target.Name] = unknown(target)
			}
		}
	}
}

// apply calls a function that is a value.
func (t *Tracer) apply(function closure, args []*syntax.Node) *syntax.Node {
	if t.depth >= maxDepth {
		return nothing()
	}
	inner := newFrame(function.in, function.in.unit)
	if len(args) > 0 {
		inner.names["it"] = args[0]
		t.pass(function.code, args, inner)
	}
	t.depth++
	defer func() { t.depth-- }()
	return t.invoke(function.code, inner)
}

func (t *Tracer) invoke(function *syntax.Node, f *frame) *syntax.Node {
	conditions := t.conditions
	last := t.value(function.Kids[1], f)
	t.conditions = conditions
	return cmp.Or(f.result, last)
}
