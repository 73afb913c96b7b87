// Package trace follows a file's tests step by step, without running them, and
// says what each demands once its helpers, fixtures, set-up, variables and rows
// are written out. Two tests that differ by a refactoring have the same checks.
package trace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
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
	// IsHelper reports whether test code declares a name, and MayAssert whether a function that cannot be read asserts.
	IsHelper  func(from *facts.Unit, name string) bool
	MayAssert func(name string) bool
	// Renamed gives the name that a function or a type of the product goes by from now on. It may be nil.
	Renamed func(from *facts.Unit, name string) string
	// Shared finds the shared set-up that has a title. It may be nil.
	Shared func(title string) *facts.Unit
	Checks []*Check

	work  int
	parts map[*facts.Unit]*parts
	// functions holds the code behind each value that is a function, and rows the values that are cases of a table.
	functions map[*syntax.Node]closure
	rows      map[*syntax.Node]bool
	// cells marks the values that a row or an argument spells out, and keys the names that a record's elements are short for.
	cells map[*syntax.Node]bool
	keys  map[*syntax.Node][]*syntax.Node
	// calls finds the action that made a value.
	calls map[*syntax.Node]*action
	// objects holds the class of each value that test code constructs, and layouts the fields of the classes of each file.
	objects map[*syntax.Node]*facts.Unit
	layouts map[*facts.TestFile][]layout
	// borrowed marks the assertions of the tests that another group runs as its own.
	borrowed map[*syntax.Node]bool
	state
}

// state is what one run of a test has come to. Each test starts from a copy of its group's.
type state struct {
	test  *facts.Unit
	run   *Run
	hooks []hook
	// methods holds those of the test's class and its bases, and borrows marks a group that has tests from elsewhere.
	methods map[string]*facts.Unit
	borrows bool
	// includes marks a test that stands for the shared ones which it names.
	includes bool
	// row is the innermost row that is being run, and choices picks those that the test asks for as it goes.
	row     *syntax.Node
	choices *choices
	actions []*action
	// assertion is the one whose operands are being read.
	assertion *facts.Assertion
	// fields holds what set-up assigns, and declared the variables of the groups, which are worked out on first use.
	fields   map[slot]*syntax.Node
	declared map[string]closure
	// steps holds what has been done to each value, and history is the hash of all that has been done.
	steps   map[*syntax.Node][]*syntax.Node
	history uint64
	// via is the units and the calls of helpers that are open.
	via []*syntax.Node
	// conditions counts what may keep the code from running, or from failing the test.
	conditions, depth int
	// sketching counts the functions that are being read for their value.
	sketching int
	// muted marks code that is read for its value, and has not been called.
	muted bool
}

// slot is a field of an object or, if of is nil, of the test.
type slot struct {
	of   *syntax.Node
	name string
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
	// defines is the variable whose value the code gives.
	defines string
	// self is the value that the function is a method of, unless that is the test, and block the function that it may yield to.
	self, block *syntax.Node
	// awaited is the condition on which a loop, or the function, has been left.
	awaited *syntax.Node
}

func newFrame(outer *frame, u *facts.Unit) *frame {
	f := &frame{outer: outer, unit: u, names: map[string]*syntax.Node{}}
	if outer != nil {
		f.self, f.block = outer.self, outer.block
	}
	return f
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
		at := a.At
		for i := 0; a.ExpectsError() && a.Subject == nil && u.Body.Is(syntax.Block) && i < min(len(u.Body.Kids), maxActions); i++ { // it may be made of several statements
			if n := u.Body.Kids[i]; anchor(n) == anchor(a.At) {
				at = n
			} else if n.End > 0 && n.Within(a.At) && !a.At.Within(n) {
				p.declarations[n] = true
			}
		}
		p.assertions[at] = append(p.assertions[at], a)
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
		t.cells, t.keys, t.calls = map[*syntax.Node]bool{}, map[*syntax.Node][]*syntax.Node{}, map[*syntax.Node]*action{}
		t.objects, t.layouts, t.borrowed = map[*syntax.Node]*facts.Unit{}, map[*facts.TestFile][]layout{}, map[*syntax.Node]bool{}
	}
	t.state = state{fields: map[slot]*syntax.Node{}, declared: map[string]closure{}, steps: map[*syntax.Node][]*syntax.Node{}}
	t.enter(f.Units[0], nil)
}

// Complete reports whether all the checks were found within the bounds.
func (t *Tracer) Complete() bool { return t.work <= maxWork }

// enter runs a test or a group, once for each of the cases that it is declared with.
func (t *Tracer) enter(u *facts.Unit, outer *frame) {
	before := t.state
	t.eachCase(u, newFrame(outer, u), declaredTables(u), func(f *frame) {
		row := t.row
		for picks := new(choices); picks != nil && t.Complete(); picks = picks.next() {
			t.work += (len(before.fields) + len(before.steps)) / 8
			t.test, t.via, t.row, t.choices = u, append(slices.Clip(before.via), u.At), row, picks
			t.fields, t.steps, t.actions = maps.Clone(before.fields), maps.Clone(before.steps), slices.Clip(before.actions)
			t.includes = u.File.Reader.Framework.Means(u.At.Last(), frameworks.Inclusion)
			t.borrows = t.borrows || t.includes
			t.run = &Run{tracer: t, Borrowed: t.borrows}
			if inner := f.clone(); u.Role == facts.Group {
				t.group(u, inner)
			} else {
				t.runTest(u, inner)
			}
			t.run.actions = t.actions
			t.state = before
		}
	})
}

func (f *frame) clone() *frame {
	copied := *f
	copied.names = maps.Clone(f.names)
	return &copied
}

// group runs a group's own tests, and those that it inherits.
func (t *Tracer) group(u *facts.Unit, f *frame) {
	t.work += (len(t.declared) + len(t.methods)) / 8
	t.declared, t.methods = maps.Clone(t.declared), maps.Clone(t.methods)
	bases := basesOf(u.At, u.File, 0)
	for _, base := range bases {
		t.open(base, newFrame(nil, base))
	}
	t.open(u, f)
	t.value(u.Body, f)
	t.inherit(u, bases)
}

// open takes in a group's hooks, methods and variables.
func (t *Tracer) open(u *facts.Unit, f *frame) {
	if t.methods == nil {
		t.methods = map[string]*facts.Unit{}
	}
	for _, child := range u.Children {
		if t.work++; child.Role == facts.Helper && u.Parent != nil {
			t.methods[child.Name] = child
		}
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
				t.redeclare(name, closure{n.Kids[1], f})
			}
			if f.unit.Parent != nil {
				t.note(n)
			}
		}
	}
}

// outerPrefix names the value that a variable has in the group round its own.
const outerPrefix = "outer "

func (t *Tracer) redeclare(name string, c closure) {
	if outer, ok := t.declared[name]; ok {
		t.declared[outerPrefix+name] = outer
	}
	t.declared[name] = c
	delete(t.fields, slot{name: name})
}

var (
	hookName = lazy.Compile(`^(?i:before|after|set_?up$|tear_?down$)`)
	tearDown = lazy.Compile(`(?i)after|tear_?down|dispose|clean_?up`)
)

func (t *Tracer) runTest(u *facts.Unit, f *frame) {
	if block := u.At.Kid(len(u.At.Kids) - 1); t.includes && block.Is(syntax.Func) {
		t.declared = maps.Clone(t.declared)
		t.declare(block.Kids[1], f)
	}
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
	t.selectAttribute(u.At, f)
	last := t.value(ownSteps(u), f)
	t.returns(cmp.Or(f.result, last), f)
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
		key := slot{name: "fixture " + p.Name}
		if !p.Is(syntax.Ident) || isSelf(p) || f.names[p.Name] != nil {
			continue
		}
		if t.fields[key] == nil {
			t.fields[key] = unknown(p)
			if helper := u.File.Follow(p).Helper; helper != nil && t.depth < maxDepth {
				inner := newFrame(nil, helper)
				t.depth++
				t.parameterise(helper, inner)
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
