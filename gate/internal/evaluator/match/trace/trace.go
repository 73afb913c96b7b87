// Package trace follows a file's tests step by step, without running them, and
// says what each demands once its helpers, fixtures, set-up, variables and rows
// are written out. Two tests that differ by a refactoring have the same checks.
package trace

import (
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Bounds on a Tracer's work. They count steps and not time, so that the same input gives the same answer.
const (
	maxWork  = 400_000
	maxDepth = 8
)

// Tracer collects the checks of some files.
type Tracer struct {
	// ByDeclaration makes a function of the product read the same however it is imported, at the cost of a look-up for each call.
	ByDeclaration bool
	// IsHelper reports whether a method of a value may be test code, and MayAssert whether a function that cannot be read asserts.
	IsHelper  func(from *facts.Unit, name string) bool
	MayAssert func(name string) bool
	// Renamed gives the name that a function or a type of the product goes by from now on. It may be nil.
	Renamed func(from *facts.Unit, name string) string
	Checks  []*Check

	work  int
	parts map[*facts.Unit]*parts
	// functions holds the code behind each value that is a function, and rows the values that are cases of a table.
	functions map[*syntax.Node]closure
	rows      map[*syntax.Node]bool
	state
}

// state is what one run of a test has come to. Each test starts from a copy of its group's.
type state struct {
	test  *facts.Unit
	hooks []hook
	// fields holds what set-up assigns, and declared the variables of the groups, which are worked out on first use.
	fields   map[string]*syntax.Node
	declared map[string]closure
	// steps holds what has been done to each value, and history is the hash of all that has been done.
	steps   map[*syntax.Node][]*syntax.Node
	history uint64
	// via is the units and the calls of helpers that are open.
	via []*syntax.Node
	// conditions counts what may keep the code from running, or from failing the test.
	conditions, depth int
	// muted marks code that is read for its value, and has not been called.
	muted bool
}

// frame is one call of a function.
type frame struct {
	outer *frame
	unit  *facts.Unit
	names map[string]*syntax.Node
	// leaving is the jump that is under way, and result what was returned.
	leaving string
	result  *syntax.Node
	// inHook marks set-up, whose variables the tests see.
	inHook bool
}

func newFrame(outer *frame, u *facts.Unit) *frame {
	return &frame{outer: outer, unit: u, names: map[string]*syntax.Node{}}
}

// closure is code with the frame that it was written in.
type closure struct {
	code *syntax.Node
	in   *frame
}

// hook is code that runs before each test of a group or, if it is last, after it.
type hook struct {
	closure
	last bool
}

// parts finds a unit's assertions and children by their code.
type parts struct {
	assertions map[*syntax.Node][]*facts.Assertion
	children   map[*syntax.Node]*facts.Unit
	// declarations are those of a group's own variables and hooks.
	declarations map[*syntax.Node]bool
}

func (t *Tracer) partsOf(u *facts.Unit) *parts {
	if p := t.parts[u]; p != nil {
		return p
	}
	p := &parts{map[*syntax.Node][]*facts.Assertion{}, map[*syntax.Node]*facts.Unit{}, map[*syntax.Node]bool{}}
	for _, a := range u.Assertions {
		p.assertions[a.At] = append(p.assertions[a.At], a)
	}
	for _, child := range u.Children {
		p.children[anchor(child.At)] = child
	}
	t.parts[u] = p
	return p
}

// child returns the unit that some code declares, or nil.
func (p *parts) child(n *syntax.Node) *facts.Unit { return p.children[anchor(n)] }

// anchor is what a declaration is known by. A language may give a unit a longer copy of the call that declares it, which has the same callee.
func anchor(declaration *syntax.Node) *syntax.Node {
	if declaration.Is(syntax.Call) {
		return declaration.Kids[0]
	}
	return declaration
}

// Add traces a file's tests.
func (t *Tracer) Add(f *facts.TestFile) {
	if t.parts == nil {
		t.parts, t.functions, t.rows = map[*facts.Unit]*parts{}, map[*syntax.Node]closure{}, map[*syntax.Node]bool{}
	}
	t.state = state{fields: map[string]*syntax.Node{}, declared: map[string]closure{}, steps: map[*syntax.Node][]*syntax.Node{}}
	t.enter(f.Units[0], nil)
}

// Complete reports whether all the checks were found within the bounds.
func (t *Tracer) Complete() bool { return t.work <= maxWork }

// enter runs a test or a group, once for each of the cases that it is declared with.
func (t *Tracer) enter(u *facts.Unit, outer *frame) {
	before := t.state
	t.eachCase(u, newFrame(outer, u), declaredTables(u), func(f *frame) {
		t.work += (len(before.fields) + len(before.steps)) / 8
		t.test, t.via = u, append(slices.Clip(before.via), u.At)
		t.fields, t.steps = maps.Clone(before.fields), maps.Clone(before.steps)
		if u.Role == facts.Group {
			t.group(u, f)
		} else {
			t.runTest(u, f)
		}
		t.state = before
	})
}

func (t *Tracer) group(u *facts.Unit, f *frame) {
	t.work += len(t.declared) / 8
	t.declared = maps.Clone(t.declared)
	for _, child := range u.Children {
		if child.Role == facts.Hook {
			last := slices.ContainsFunc(child.At.Marks, func(n *syntax.Node) bool { return tearDown.MatchString(n.Last()) })
			t.hooks = append(slices.Clip(t.hooks), hook{closure{child.Body, newFrame(f, child)}, last || tearDown.MatchString(child.Name)})
		}
	}
	t.note(u.At.Marks...)
	if u.At.Is(syntax.Class) {
		t.note(u.At.Kids[0])
	}
	for _, arg := range u.At.Args() {
		if !arg.Is(syntax.Func) && !arg.Is(syntax.String) {
			t.note(arg)
		}
	}
	t.declare(u.Body, f)
	t.value(u.Body, f)
}

// declare reads a group's variables and hooks. Code that cannot be seen may use any variable, so they are a part of the history.
func (t *Tracer) declare(block *syntax.Node, f *frame) {
	for _, n := range block.Kids {
		switch {
		case n.Is(syntax.Block):
			t.declare(n, f)
		case n.Arg(0).Is(syntax.Func) && hookName.MatchString(n.Last()) && t.partsOf(f.unit).child(n) == nil:
			t.partsOf(f.unit).declarations[n] = true
			t.hooks = append(slices.Clip(t.hooks), hook{closure{n.Arg(0).Kids[1], f}, tearDown.MatchString(n.Last())})
		case n.Is(syntax.Assign) && len(n.Kids[0].Kids) == 1 && n.Kids[0].Kids[0].Is(syntax.Ident):
			t.partsOf(f.unit).declarations[n] = true
			if name := n.Kids[0].Kids[0].Name; !n.Kids[1].Is(syntax.Func) {
				t.declared[name] = closure{n.Kids[1], f}
				delete(t.fields, name)
			}
			if f.unit.Parent != nil {
				t.note(n)
			}
		}
	}
}

var (
	hookName = lazy.Compile(`^(?i:before|after|set_?up$|tear_?down$)`)
	tearDown = lazy.Compile(`(?i)after|tear_?down|dispose|clean_?up`)
)

func (t *Tracer) runTest(u *facts.Unit, f *frame) {
	hooks := t.hooks
	t.hooks = nil
	runHooks := func(last bool) {
		for _, h := range hooks {
			if conditions, inner := t.conditions, newFrame(h.in, h.in.unit); h.last == last {
				inner.inHook = true
				t.value(h.code, inner)
				t.conditions = conditions
			}
		}
	}
	runHooks(false)
	t.note(setUpMarks(u, f)...)
	t.fixtures(u, f)
	last := t.value(ownSteps(u), f)
	for _, mark := range u.At.Marks {
		if all := t.partsOf(u).assertions[mark]; len(all) > 0 && all[0].ExpectsError() && f.unit == u {
			t.assert(mark, f, last) // an annotation expects the error of the test's last step
		}
	}
	runHooks(true)
}

// setUpMarks returns the annotations that bear on what a test does. Those that declare it and list its cases
// do not, unless a case cannot be read or acts through a parameter that the test never mentions.
func setUpMarks(u *facts.Unit, row *frame) []*syntax.Node {
	if len(u.At.Marks) == 0 || !u.At.Is(syntax.Func) || u.Body.Large() || len(row.names) == 0 && len(parametersOf(u.At)) > 0 {
		return u.At.Marks
	}
	unused := maps.Clone(row.names)
	for n := range u.Body.All() {
		delete(unused, n.Name)
	}
	if len(unused) > 0 {
		return u.At.Marks
	}
	return slices.DeleteFunc(slices.Clone(u.At.Marks), u.File.OnlyDeclares)
}

// ownSteps returns a test's body without the set-up that its language puts before it, which the groups have run.
func ownSteps(u *facts.Unit) *syntax.Node {
	isSetUp := func(n *syntax.Node) bool { return n.End > 0 && !n.Within(u.At) }
	if !u.Body.Is(syntax.Block) || u.Body.End == 0 || !u.Body.Within(u.At) || !slices.ContainsFunc(u.Body.Kids, isSetUp) {
		return u.Body
	}
	return syntax.New(syntax.Block, "", slices.DeleteFunc(slices.Clone(u.Body.Kids), isSetUp)...)
}

// fixtures gives a value to each parameter that asks for one. A fixture runs once for a test.
func (t *Tracer) fixtures(u *facts.Unit, f *frame) {
	for _, p := range u.Fixtures() {
		key := "fixture " + p.Name
		if !p.Is(syntax.Ident) || isSelf(p) || f.names[p.Name] != nil {
			continue
		}
		if t.fields[key] == nil {
			t.fields[key] = unknown(p)
			if helper := u.File.Follow(p).Helper; helper != nil && t.depth < maxDepth {
				inner := newFrame(nil, helper)
				t.depth++
				t.fixtures(helper, inner)
				t.fields[key] = t.invoke(helper.At, inner)
				t.depth--
			} else {
				t.note(p)
			}
		}
		f.names[p.Name] = t.fields[key]
	}
}

// note adds code to the history.
func (t *Tracer) note(code ...*syntax.Node) {
	for _, n := range code {
		if !t.muted {
			t.history = syntax.Mix(t.history, n.Hash)
		}
	}
}
