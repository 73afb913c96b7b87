package suite

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	skipName = lazy.Compile(`^(?:Skip(?:Test|ped)|TestAbortedException|SkipException)$`)
	// plainSkip matches the markers that take no condition.
	plainSkip = lazy.Compile(`^(?:[sS]kip|Skipf|SkipNow|skipTest|xfail|expectedFailure|Disabled|[iI]gnore|todo|fixme|fails|failing)$`)
	// skipMarker also matches what projects call their own, which may be defined anywhere.
	skipMarker = lazy.Compile(`(?i:skip|xfail|disabled|quarantine|^ignore|^_?(?:requires?|needs|only)_|only$)|` +
		`^Enabled(?:On|If|For|In)|^Requires?[A-Z]|^runIf$`)
	skipHelper = lazy.Compile(`^_?(?:[sS]kip_?(?i:if|unless|on|when|without)|importorskip$|assume(?:True|False|That|NotNull|NoException)$)`)
)

// mark reads a decorator, an annotation or an attribute of the open unit.
func (w *walker) mark(at *code.Node) {
	n := at.Resolve()
	if n.Is(code.Call) && n.Kids[0].Value != nil {
		n = n.Kids[0].Value
	}
	switch name := n.Last(); {
	case w.importsSkipAs(name):
		w.unit.Skips = append(w.unit.Skips, Skip{At: at, When: n})
	case n.Is(code.List):
		for _, kid := range n.Kids {
			if !kid.Resolve().Is(code.List) {
				w.mark(kid)
			}
		}
	case name == "parametrize":
		w.table(n.Arg(1))
	case name == "expand" || name == "parameterized":
		w.table(n.Arg(0))
	case name == "cfg_attr" && strings.Contains(w.file.Source(n), "ignore"):
		w.unit.Skips = append(w.unit.Skips, Skip{At: at, When: n.Arg(0)})
	case n.Field("enabled").Named(code.Const, "false"):
		w.unit.Skips = append(w.unit.Skips, Skip{At: at, Always: true})
	case plainSkip.MatchString(name) || skipMarker.MatchString(name) || skipMarker.MatchString(at.Last()):
		w.unit.Skips = append(w.unit.Skips, markerSkip(at, n))
	}
}

var renamedSkip = lazy.Compile(`\b(?:skip\w*|xfail|expectedFailure) as (\w+)`)

// importsSkipAs reports whether the file imports a skip marker under the name.
func (w *walker) importsSkipAs(name string) bool {
	if w.skipAliases == nil {
		w.skipAliases = map[string]bool{}
		for _, m := range renamedSkip.FindAllStringSubmatch(headOf(w.file.Text), -1) {
			w.skipAliases[m[1]] = true
		}
	}
	return w.skipAliases[name]
}

// markerSkip tells skip("why") from skipif(condition, "why").
func markerSkip(at, marker *code.Node) Skip {
	name, when := marker.Last(), marker.Arg(0)
	if when.Is(code.Pair) || when.Is(code.Func) || plainSkip.MatchString(name) && (when.Is(code.String) || when.Named(code.Binary, "+")) {
		when = nil
	}
	if when == nil {
		return Skip{At: at, When: code.New(code.Ident, name), Always: plainSkip.MatchString(name)}
	}
	if when.Is(code.String) || when.Is(code.Number) || when.Is(code.List) {
		return Skip{At: at, When: when} // these name a condition, as in @EnabledIf("online")
	}
	holds, known := claim.Truth(when)
	inverted := name == "runIf" || name == "skipUnless" || name == "assumeTrue"
	return Skip{At: at, When: when, Always: known && holds != inverted}
}

// skipCall reads a call that skips the running test.
func (w *walker) skipCall(n *code.Node) bool {
	name, receiver := n.Last(), n.Receiver()
	runner := w.style.IsHandle(receiver)
	switch receiver.Last() {
	case "pytest", "this", "test", "ctx", "context", "Assumptions":
		runner = true
	case "": // imported by name, or taken from the test's context
		runner = receiver == nil && (name == "skip" || name == "xfail") && w.functions[name] == nil &&
			(n.Arg(0).Is(code.String) || n.Field("reason") != nil) && w.unit.Role == Test
	}
	switch {
	case runner && (plainSkip.MatchString(name) || name == "abort" && receiver.Last() == "Assumptions"):
		if s := markerSkip(n, n); !s.Always && receiver.Last() == "test" {
			w.unit.Skips = append(w.unit.Skips, s)
		} else {
			w.skipHere(n, false)
		}
	case skipHelper.MatchString(name) && w.functions[name] == nil && receiver.Last() != "mark" && receiver.Last() != "unittest":
		w.skipHere(n, !markerSkip(n, n).Always)
	default:
		return false
	}
	return true
}

func (w *walker) skipHere(at *code.Node, conditional bool) {
	s := Skip{At: at, When: at}
	if w.guard != nil && w.guard.When != nil {
		s.When = w.guard.When
	}
	// Only a statement of the body itself is sure to be reached: not one in a handler, a case or a loop.
	for i := 0; i < 50 && !conditional; i++ {
		s.Always = s.Always || w.unit.Body.Kid(i) == at
	}
	w.failures++
	w.unit.Skips = append(w.unit.Skips, s)
}

// table records the cases that the open unit runs over, if they are written out.
func (w *walker) table(n *code.Node) {
	n = n.Resolve()
	for range 3 {
		switch name := n.Last(); {
		case sliced(n).Is(code.List):
			n = code.New(code.List, Part)
		case !n.Is(code.Call):
		case name == "of" || name == "asList":
			n = code.New(code.List, "", n.Args()...)
		case name == "enumerate" || name == "entries" && len(n.Args()) == 1:
			n = n.Arg(0).Resolve()
		case name == "items" || name == "iter" || name == "into_iter" || name == "stream":
			n = n.Receiver().Resolve()
		}
	}
	if n.Is(code.List) {
		w.unit.Tables = append(w.unit.Tables, n)
	}
}

// Part is the name of a table that stands for an unknown part of another.
const Part = "part"

// sliced returns the x of x[a:b] or x.slice(a, b), or nil.
func sliced(n *code.Node) *code.Node {
	switch {
	case n.Named(code.Other, "SliceExpr"), n.Is(code.Index) && n.Kids[1].Is(code.Other):
		return n.Kids[0].Resolve()
	case n.Is(code.Call) && (n.Last() == "slice" || n.Last() == "filter"):
		return n.Receiver().Resolve()
	}
	return nil
}

// RowSkip returns what switches off one row of a table, or nil.
func RowSkip(row *code.Node) *code.Node {
	if row.Is(code.Pair) {
		row = row.Kids[1]
	}
	for n := range row.Field("marks").Expanded() {
		if skipMarker.MatchString(n.Last()) {
			return row
		}
	}
	if value := row.Field("skip", "Skip"); value.Named(code.Const, "true") || value.Is(code.String) && value.Name != "" {
		return row
	}
	return nil
}

func hasMark(n *code.Node, names *lazy.Regexp) *code.Node {
	for _, mark := range n.Marks {
		if names.MatchString(mark.Last()) {
			return mark
		}
	}
	return nil
}

// function makes the unit of a named function.
func function(role Role, n *code.Node) *Unit {
	return &Unit{Role: role, Name: n.Name, At: n, Body: n.Kids[1]}
}
