// Package trace follows a file's tests step by step, without running them, and
// says what each demands once its helpers, fixtures, set-up, variables and rows
// are written out. Two tests that differ by a refactoring have the same checks.
package trace

import (
	"slices"
	"strconv"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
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

	work int
	// managed is the resume of the next helper that is called.
	managed func(yielded *syntax.Node) *syntax.Node
	parts   map[*facts.Unit]*parts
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
	// resume runs the body of the statement that the function manages, with the value that it yields.
	resume func(yielded *syntax.Node) *syntax.Node
	// awaited is the condition on which a loop, or the function, has been left.
	awaited *syntax.Node
	// conditions is their count where that was waited for.
	conditions int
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
	t.reset()
	t.enter(f.Units[0], nil)
}

func (t *Tracer) reset() {
	if t.parts == nil {
		t.parts, t.functions, t.rows = map[*facts.Unit]*parts{}, map[*syntax.Node]closure{}, map[*syntax.Node]bool{}
		t.cells, t.keys, t.calls = map[*syntax.Node]bool{}, map[*syntax.Node][]*syntax.Node{}, map[*syntax.Node]*action{}
		t.objects, t.layouts, t.borrowed = map[*syntax.Node]*facts.Unit{}, map[*facts.TestFile][]layout{}, map[*syntax.Node]bool{}
	}
	t.state = state{fields: map[slot]*syntax.Node{}, declared: map[string]closure{}, steps: map[*syntax.Node][]*syntax.Node{}}
}

// AddHelper traces a helper by itself, for any arguments.
func (t *Tracer) AddHelper(u *facts.Unit) {
	t.reset()
	t.test, t.via, t.run, t.choices = u, []*syntax.Node{u.At}, &Run{tracer: t}, new(choices)
	f := newFrame(nil, u)
	for i, p := range slices.DeleteFunc(parametersOf(u.At), u.File.Reader.IsHandle) {
		t.bind(p, syntax.New(syntax.Ident, "Argument"+strconv.Itoa(i)), f)
	}
	t.invoke(u.At, f)
	t.run.actions = t.actions
}

// Complete reports whether all the checks were found within the bounds.
func (t *Tracer) Complete() bool { return t.work <= maxWork }

// note adds code to the history.
func (t *Tracer) note(code ...*syntax.Node) {
	for _, n := range code {
		if !t.muted {
			t.history = syntax.Mix(t.history, n.Hash)
		}
	}
}
