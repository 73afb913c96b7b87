package suite

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/internal/lazy"
)

// headOf returns the part of a file's text in which imports are looked for.
func headOf(text string) string { return text[:min(len(text), 8<<10)] }

type walker struct {
	style   claim.Style
	declare func(*walker, *code.Node) *Unit
	file    *File
	// functions is the file's named functions, and bases the classes that it extends.
	functions map[string]*code.Node
	bases     map[string]bool
	// skipAliases and imports are read on first use.
	skipAliases, imports map[string]bool

	unit  *Unit
	guard *Guard
	// failures counts the checks, throws and skips met so far.
	failures int
}

func newWalker(f *File, a *adapter, root *code.Node) *walker {
	w := &walker{style: a.style(f.Version), declare: a.declare, file: f, functions: map[string]*code.Node{}, bases: map[string]bool{}}
	for n := range root.All() {
		if name, function := namedFunction(n); name != "" {
			// Of two overloads, JUnit takes cases from the one without parameters.
			if w.functions[name] == nil || len(function.Kids[0].Kids) == 0 {
				w.functions[name] = function
			}
		} else if n.Is(code.Class) {
			for base := range n.Kids[0].All() {
				w.bases[base.Last()] = true
			}
		}
	}
	return w
}

func namedFunction(n *code.Node) (name string, function *code.Node) {
	switch {
	case n.Is(code.Func):
		return n.Name, n
	case n.Is(code.Assign) && n.Kids[1].Is(code.Func) && n.Kids[0].Kid(0).Is(code.Ident):
		return n.Kids[0].Kids[0].Name, n.Kids[1]
	}
	return "", nil
}

// open reads a unit. A guard round its declaration is a skip.
func (w *walker) open(u *Unit, marks []*code.Node) {
	outer, guard := w.unit, w.guard
	u.File, u.Parent = w.file, outer
	w.file.Units = append(w.file.Units, u)
	if outer != nil {
		outer.Children = append(outer.Children, u)
	}
	if g := guard; g != nil && u.Role != Helper && (g.Kind != Exit || g.When == nil || outer.Role == Group) {
		u.Skips = append(u.Skips, Skip{At: g.At, When: g.When, Always: g.Fatal()})
	}
	w.unit, w.guard = u, nil
	for _, mark := range marks {
		w.mark(mark)
	}
	w.walk(u.Body)
	if u.Role == Test || u.Role == Helper && !chore.MatchString(u.Name) {
		u.Delegates = u.Delegates || len(u.Checks) == 0 && w.endsInHarness(u)
	}
	for i := range u.Skips {
		if u.Skips[i].In == nil {
			u.Skips[i].In = u
		}
	}
	if u.Role == Hook {
		outer.Skips = append(outer.Skips, u.Skips...)
	}
	w.unit, w.guard = outer, guard
}

func (w *walker) walk(n *code.Node) {
	if u := w.declare(w, n); u != nil {
		w.open(u, u.At.Marks)
		return
	}
	if name, function := namedFunction(n); name != "" && w.unit.Role == Group {
		w.open(&Unit{Role: Helper, Name: name, At: function, Body: function.Kids[1]}, nil)
		return
	}
	switch n.Kind {
	case code.Block:
		w.block(n)
	case code.If:
		w.branch(n)
	case code.Try:
		w.try(n)
	case code.With:
		w.with(n)
	case code.Loop:
		w.loop(n)
	case code.Call, code.Member, code.Assert:
		w.expression(n)
	default:
		w.other(n)
	}
}

func (w *walker) other(n *code.Node) {
	switch {
	case n.Named(code.Other, "import") && len(w.unit.Body.Kids) <= 2:
		w.unit.Delegates = true // that the import works is the test
	case n.Is(code.Assign):
		w.unit.Assigns = append(w.unit.Assigns, n)
	case n.Named(code.Jump, "throw") && skipName.MatchString(n.Kid(0).Last()):
		w.skipHere(n, false)
		return
	case n.Named(code.Jump, "throw"):
		w.add(n, claim.Claim{Relation: claim.Fails, Incidental: true})
		return
	case n.Is(code.String) || n.Literal():
		w.unit.Values = append(w.unit.Values, n)
	}
	guard := w.guard
	for _, kid := range n.Kids {
		w.walk(kid)
		w.guard = guard
	}
}

var checkerName = lazy.Compile(`^_*(?:check|verify|validate|compare|require)(?:$|[A-Z_])`)

func (w *walker) expression(n *code.Node) {
	if n.Is(code.Call) && w.skipCall(n) {
		return
	}
	claims := w.style.Read(n)
	delegates := slices.ContainsFunc(n.Args(), w.style.IsHandle)
	if name := n.Last(); claims == nil && n.Is(code.Call) && checkerName.MatchString(name) &&
		(delegates && name[0] != 'r' || w.functions[name] != nil && n.Receiver() == nil || n.Receiver().Last() == "self") {
		claims = []claim.Claim{{Variant: name, Expected: code.New(code.List, "", n.Args()...)}}
	}
	for _, c := range claims {
		w.add(n, c)
	}
	if claims != nil {
		w.callbacks(n)
		return
	}
	if n.Is(code.Call) {
		w.unit.Calls = append(w.unit.Calls, n)
		w.unit.Delegates = w.unit.Delegates || delegates || n.Last() == "Run" && w.style.IsHandle(n.Receiver()) && !n.Arg(1).Is(code.Func)
	}
	failures, units := w.failures, len(w.file.Units)
	w.other(n)
	if n.Last() == "forEach" && n.Is(code.Call) && (w.failures > failures || len(w.file.Units) > units) {
		w.table(n.Receiver())
	}
}

// callbacks reads the functions that an assertion is given, which may hold more.
func (w *walker) callbacks(n *code.Node) {
	for _, kid := range n.Kids {
		if kid.Is(code.Func) {
			w.walk(kid)
		} else {
			w.callbacks(kid)
		}
	}
}

func (w *walker) add(at *code.Node, c claim.Claim) {
	c.At = at
	w.failures++
	repeats := w.repeats(&c)
	if repeats && c.Subject.Is(code.Ident) && !c.Expected.Is(code.Call) {
		return // plain variables cannot have changed
	}
	w.unit.Checks = append(w.unit.Checks, &Check{Claim: c, Unit: w.unit, Guard: w.guard, Repeats: repeats})
	for _, operand := range c.Operands() {
		w.values(operand)
	}
}

// repeats reports whether a claim comes right after itself.
func (w *walker) repeats(c *claim.Claim) bool {
	if len(w.unit.Checks) == 0 {
		return false
	}
	last := w.unit.Checks[len(w.unit.Checks)-1]
	return last.At != c.At && last.Key() == c.Key() && strings.Trim(w.file.Source(&code.Node{Start: last.At.End, End: c.At.Start}), "; \t\n") == ""
}

func (w *walker) values(n *code.Node) {
	if n.Is(code.String) || n.Literal() {
		w.unit.Values = append(w.unit.Values, n)
	}
	for _, kid := range n.Kids {
		if !kid.Is(code.Func) {
			w.values(kid)
		}
	}
}
