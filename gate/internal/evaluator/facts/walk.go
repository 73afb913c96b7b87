package facts

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Walker reads the test code of one file, in order. A language's hooks get it to add to what it finds.
type Walker struct {
	File *TestFile
	// Unit is the innermost unit that is open.
	Unit *Unit

	framework *frameworks.Framework
	testing   *Testing
	// functions is the file's named functions, and bases the classes that it extends.
	functions map[string]*syntax.Node
	bases     map[string]bool

	guard *Guard
	// nested marks code in a function inside the open unit.
	nested bool
	// failures counts the assertions, throws and skips met so far.
	failures int
}

func newWalker(f *TestFile) *Walker {
	w := &Walker{
		File: f, framework: f.Reader.Framework, testing: &f.Language.Testing,
		functions: map[string]*syntax.Node{}, bases: map[string]bool{},
	}
	for n := range f.Root().All() {
		if name, function := namedFunction(n); name != "" {
			// Of two overloads, a runner takes cases from the one without parameters.
			if w.functions[name] == nil || len(function.Kids[0].Kids) == 0 {
				w.functions[name] = function
			}
		} else if n.Is(syntax.Class) {
			for base := range n.Kids[0].All() {
				w.bases[base.Last()] = true
			}
		}
	}
	return w
}

// Function returns the file's function of that name, or nil.
func (w *Walker) Function(name string) *syntax.Node { return w.functions[name] }

// Extends reports whether a class of the file extends the one of that name.
func (w *Walker) Extends(name string) bool { return w.bases[name] }

func (w *Walker) extendsAny(names frameworks.Names) bool {
	for base := range w.bases {
		if names.Match(base) {
			return true
		}
	}
	return false
}

func namedFunction(n *syntax.Node) (name string, function *syntax.Node) {
	switch {
	case n.Is(syntax.Func):
		return n.Name, n
	case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Func) && n.Kids[0].Kid(0).Is(syntax.Ident):
		return n.Kids[0].Kids[0].Name, n.Kids[1]
	}
	return "", nil
}

// open reads a unit. A guard round the declaration of a test or a group is a skip.
func (w *Walker) open(u *Unit) {
	outer, guard, nested := w.Unit, w.guard, w.nested
	u.File, u.Parent = w.File, outer
	w.File.Units = append(w.File.Units, u)
	if outer != nil {
		outer.Children = append(outer.Children, u)
	}
	if g := guard; g != nil && u.Role != Helper && u.Role != Hook && (g.Kind != Exit || g.When == nil || outer.Role == Group) {
		u.Skips = append(u.Skips, Skip{At: g.At, When: g.When, Always: g.Fatal()})
	}
	w.Unit, w.guard, w.nested = u, nil, false
	w.readMarkers()
	w.walk(u.Body)
	for i := range u.Skips {
		if u.Skips[i].In == nil {
			u.Skips[i].In = u
		}
	}
	if u.Role == Hook {
		outer.Skips = append(outer.Skips, u.Skips...)
	}
	w.Unit, w.guard, w.nested = outer, guard, nested
}

func (w *Walker) walk(n *syntax.Node) {
	if u := w.declare(n); u != nil {
		w.open(u)
		return
	}
	if name, function := namedFunction(n); name != "" && w.Unit.Role == Group {
		w.open(&Unit{Role: Helper, Name: name, At: function, Body: function.Kids[1]})
		return
	}
	switch n.Kind {
	case syntax.Func:
		outer := w.nested
		w.nested = true
		w.other(n)
		w.nested = outer
	case syntax.Block:
		w.block(n)
	case syntax.If:
		w.branch(n)
	case syntax.Try:
		w.try(n)
	case syntax.With:
		w.with(n)
	case syntax.Loop:
		w.loop(n)
	case syntax.Call, syntax.Member, syntax.Assert:
		w.expression(n)
	default:
		w.other(n)
	}
}

func (w *Walker) other(n *syntax.Node) {
	switch {
	case n.Named(syntax.Other, syntax.Import) && len(w.Unit.Body.Kids) <= 2:
		w.Unit.Delegates = true // that the import works is the test
	case n.Is(syntax.Assign):
		w.Unit.Assigns = append(w.Unit.Assigns, n)
	case w.isSkipError(n):
		w.SkipHere(n, false)
		return
	case n.Named(syntax.Jump, "throw"):
		w.Assert(n, assertion.Predicate{Relation: assertion.Fails, Incidental: true})
		return
	case n.Is(syntax.String) || n.Literal():
		w.Unit.Values = append(w.Unit.Values, n)
	}
	guard := w.guard
	for _, kid := range n.Kids {
		w.walk(kid)
		w.guard = guard
	}
}

var checkerName = lazy.Compile(`^_*(?:check|verify|validate|compare|require)(?:$|[A-Z_])`)

func (w *Walker) expression(n *syntax.Node) {
	if n.Is(syntax.Call) && w.skipCall(n) {
		return
	}
	predicates := w.File.Reader.Read(n)
	delegates := slices.ContainsFunc(n.Args(), w.File.Reader.IsHandle)
	if name := n.Last(); predicates == nil && n.Is(syntax.Call) && checkerName.MatchString(name) &&
		(delegates && name[0] != 'r' || w.functions[name] != nil && n.Receiver() == nil || n.Receiver().Last() == "self") {
		predicates = []assertion.Predicate{{Variant: name, Expected: syntax.New(syntax.List, "", n.Args()...)}}
	}
	for _, c := range predicates {
		w.Assert(n, c)
	}
	if predicates != nil {
		w.callbacks(n)
		return
	}
	if n.Is(syntax.Call) {
		w.Unit.Calls = append(w.Unit.Calls, n)
		w.Unit.Delegates = w.Unit.Delegates || w.runsSubtestElsewhere(n)
	}
	failures, units := w.failures, len(w.File.Units)
	w.other(n)
	if n.Is(syntax.Call) && (w.failures > failures || len(w.File.Units) > units) && w.framework.Means(n.Last(), frameworks.ForEach) {
		w.Table(n.Receiver())
	}
}

// runsSubtestElsewhere reports whether a call starts a subtest whose body is not written in it.
func (w *Walker) runsSubtestElsewhere(n *syntax.Node) bool {
	d := w.declaration(n)
	return d != nil && d.Subtest && !n.Arg(1).Is(syntax.Func)
}

// callbacks reads the functions that an assertion is given, which may hold more.
func (w *Walker) callbacks(n *syntax.Node) {
	for _, kid := range n.Kids {
		if kid.Is(syntax.Func) {
			w.walk(kid)
		} else {
			w.callbacks(kid)
		}
	}
}

// Assert records that the open unit demands a predicate.
func (w *Walker) Assert(at *syntax.Node, c assertion.Predicate) {
	c.At = at
	w.failures++
	repeats := w.repeats(&c)
	if repeats && c.Subject.Is(syntax.Ident) && !c.Expected.Is(syntax.Call) {
		return // plain variables cannot have changed
	}
	w.Unit.Assertions = append(w.Unit.Assertions, &Assertion{Predicate: c, Unit: w.Unit, Guard: w.guard, Repeats: repeats})
	for _, operand := range c.Operands() {
		w.values(operand)
	}
}

// repeats reports whether a predicate comes right after itself.
func (w *Walker) repeats(c *assertion.Predicate) bool {
	if len(w.Unit.Assertions) == 0 {
		return false
	}
	last := w.Unit.Assertions[len(w.Unit.Assertions)-1]
	return last.At != c.At && last.Key() == c.Key() && strings.Trim(w.File.Source(&syntax.Node{Start: last.At.End, End: c.At.Start}), "; \t\n") == ""
}

func (w *Walker) values(n *syntax.Node) {
	if n.Is(syntax.String) || n.Literal() {
		w.Unit.Values = append(w.Unit.Values, n)
	}
	for _, kid := range n.Kids {
		if !kid.Is(syntax.Func) {
			w.values(kid)
		}
	}
}
