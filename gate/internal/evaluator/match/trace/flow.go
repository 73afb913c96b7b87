package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// value runs code, and returns what it comes to with every name that has a known value replaced. It is never nil.
func (t *Tracer) value(n *syntax.Node, f *frame) *syntax.Node {
	if t.work++; n == nil || !t.Complete() {
		return nothing()
	}
	p := t.partsOf(f.unit)
	if child := p.child(n); child != nil || p.declarations[n] {
		if child != nil && !t.muted && (child.Role == facts.Test || child.Role == facts.Group) {
			t.enter(child, f)
		}
		return nothing()
	}
	if p.assertions[n] != nil && !slices.Contains(t.via, n) {
		return t.assert(n, f, nil)
	}
	switch n.Kind {
	case syntax.Block:
		return t.block(n, f)
	case syntax.If:
		return t.branch(n, f)
	case syntax.Loop:
		t.loop(n, f)
	case syntax.Try:
		t.try(n, f)
	case syntax.With:
		return t.with(n, f)
	case syntax.Assign:
		t.assign(n, f)
	case syntax.Jump:
		result := t.all(syntax.List, "", n.Kids, f)
		if len(result.Kids) == 1 {
			result = result.Kids[0]
		}
		if f.leaving = n.Name; n.Name != "return" {
			return result
		}
		f.result = result
	case syntax.Class:
		return n
	default:
		return t.expression(n, f)
	}
	return nothing()
}

func (t *Tracer) block(n *syntax.Node, f *frame) *syntax.Node {
	last := nothing()
	for _, statement := range n.Kids {
		if f.leaving != "" {
			break
		}
		checks, run := len(t.Checks), t.value
		if len(statement.Marks) > 0 && (statement.Is(syntax.Call) || statement.Is(syntax.Block)) && f.unit.Role != facts.Group && t.partsOf(f.unit).child(statement) == nil {
			run = t.perhaps // an attribute may leave it out of the build
		}
		switch last = run(statement, f); {
		case statement.Is(syntax.Func) && statement.Name != "" && last.Named(syntax.Other, deferred):
			f.names[statement.Name] = last
		case statement.Is(syntax.Call) && last.Is(syntax.Call) && len(t.Checks) == checks:
			t.step(last, append([]*syntax.Node{last.Receiver()}, last.Args()...)...)
			if t.MayAssert(last.Last()) {
				t.unread(statement, last, f)
			}
		}
	}
	return last
}

// step records that something is done to some values.
func (t *Tracer) step(what *syntax.Node, to ...*syntax.Node) {
	const most = 64
	for _, n := range to {
		for ; n != nil && !t.muted && !n.Literal(); n = wholeOf(n) {
			if len(t.steps[n]) < most {
				t.steps[n] = append(slices.Clip(t.steps[n]), what)
			}
		}
	}
}

func wholeOf(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Index) {
		return n.Kids[0]
	}
	return n.Receiver()
}

// branch takes the arm that a row or an argument selects, and otherwise both.
func (t *Tracer) branch(n *syntax.Node, f *frame) *syntax.Node {
	when := t.value(n.Kids[0], f)
	if holds, known := assertion.Truth(when); known && holds {
		return t.value(n.Kid(1), f)
	} else if known {
		return t.value(n.Kid(2), f)
	}
	return bounded(syntax.New(syntax.If, "", when, t.perhaps(n.Kid(1), f), t.perhaps(n.Kid(2), f)))
}

// perhaps runs code that may not run. If that jumps, the code after it may not run either.
func (t *Tracer) perhaps(n *syntax.Node, f *frame) *syntax.Node {
	t.conditions++
	result := t.value(n, f)
	if f.leaving == "" || f.leaving == "throw" {
		t.conditions--
	}
	f.leaving = ""
	return result
}

func (t *Tracer) loop(n *syntax.Node, f *frame) {
	over, pattern := t.value(n.Kids[0], f), n.Kids[1]
	rows := t.rowsOf(over, f)
	if rows == nil {
		t.bind(pattern, syntax.New(syntax.Other, "each", over), f)
		t.perhaps(n.Kids[2], f)
		return
	}
	counts := pattern.Is(syntax.List) && len(pattern.Kids) == 2 && slices.Contains([]string{"_", "i"}, pattern.Kids[0].Name)
	for _, row := range rows {
		if counts && !row.Is(syntax.Pair) {
			t.bind(pattern.Kids[1], row, f)
		} else {
			t.bind(pattern, row, f)
		}
		t.value(n.Kids[2], f)
		leaving := f.leaving
		if leaving == "continue" || leaving == "break" {
			f.leaving = ""
		}
		if leaving != "" && leaving != "continue" {
			return
		}
	}
}

func (t *Tracer) try(n *syntax.Node, f *frame) {
	caught := slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Is(syntax.Catch) })
	for i, kid := range n.Kids {
		if caught && i == 0 || kid.Is(syntax.Catch) {
			t.perhaps(kid, f)
		} else {
			t.value(kid, f)
		}
	}
}

// with takes the body for the subject of a manager that expects an error.
func (t *Tracer) with(n *syntax.Node, f *frame) *syntax.Node {
	body, run := n.Kids[len(n.Kids)-1], t.value
	for _, manager := range n.Kids[:len(n.Kids)-1] {
		call := manager
		if manager.Is(syntax.Assign) {
			call = manager.Kids[1]
		}
		if t.partsOf(f.unit).assertions[call] != nil {
			raised := t.assert(call, f, t.value(body, f))
			if call != manager {
				t.bind(manager.Kids[0].Kid(0), raised, f)
			}
			return raised
		}
		if t.value(manager, f); strings.Contains(call.Last(), "suppress") {
			run = t.perhaps
		}
	}
	return run(body, f)
}

func (t *Tracer) assign(n *syntax.Node, f *frame) {
	targets, value := n.Kids[0], t.value(n.Kids[1], f)
	if len(targets.Kids) == 1 {
		targets = targets.Kids[0]
	}
	if n.Kids[1].Is(syntax.Block) && len(n.Kids[1].Kids) == 0 {
		value = unknown(targets)
	}
	t.bind(targets, value, f)
}

// bind gives the names of a pattern their parts of a value.
func (t *Tracer) bind(pattern, value *syntax.Node, f *frame) {
	switch {
	case pattern == nil:
	case pattern.Is(syntax.Ident) && f.inHook, pattern.Is(syntax.Member) && isSelf(pattern.Kids[0]):
		if !t.muted {
			t.fields[pattern.Name] = value
		}
	case pattern.Is(syntax.Ident):
		f.names[pattern.Name] = value
	case pattern.Is(syntax.Member), pattern.Is(syntax.Index):
		whole := t.value(pattern.Kids[0], f)
		change := bounded(syntax.New(syntax.Assign, pattern.Name, t.all(syntax.List, "", pattern.Kids[1:], f), value))
		t.note(whole, change)
		t.step(change, whole)
	case strings.HasPrefix(pattern.Name, "object"):
		for _, kid := range pattern.Kids {
			t.bindField(kid, value, f)
		}
	default:
		for i, kid := range pattern.Kids {
			t.bind(kid, t.element(value, i), f)
		}
	}
}

// bindField binds one name of a pattern that takes a record apart: a name, a name with its default, or a key with a pattern.
func (t *Tracer) bindField(pattern, record *syntax.Node, f *frame) {
	key := cmp.Or(pattern.Kid(0), pattern)
	value := t.field(record, key.Name)
	switch {
	case len(pattern.Kids) < 2:
		t.bind(key, value, f)
	case !strings.HasSuffix(pattern.Name, "="):
		t.bind(pattern.Kids[1], value, f)
	case value.Named(syntax.Const, "null"):
		t.bind(key, t.value(pattern.Kids[1], f), f)
	default:
		t.bind(key, value, f)
	}
}
