package facts

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Part is the name of a table that stands for an unknown part of another.
const Part = "part"

// Table records the cases that the open unit runs over, if they are written out.
func (w *Walker) Table(n *syntax.Node) {
	n = n.Resolve()
	for range 3 {
		switch name := n.Last(); {
		case w.selected(n).Is(syntax.List):
			n = syntax.New(syntax.List, Part)
		case !n.Is(syntax.Call):
		case w.framework.Means(name, frameworks.ListOf):
			n = syntax.New(syntax.List, "", n.Args()...)
		case !w.framework.Means(name, frameworks.Iteration):
		case len(n.Args()) > 0:
			n = n.Arg(0).Resolve()
		default:
			n = n.Receiver().Resolve()
		}
	}
	if n.Is(syntax.List) {
		w.Unit.Tables = append(w.Unit.Tables, n)
	}
}

// selected returns the x of x[a:b] or x.slice(a, b), or nil.
func (w *Walker) selected(n *syntax.Node) *syntax.Node {
	switch {
	case n.Named(syntax.Other, syntax.Slice), n.Is(syntax.Index) && n.Kids[1].Is(syntax.Other):
		return n.Kid(0).Resolve()
	case n.Is(syntax.Call) && w.framework.Means(n.Last(), frameworks.Selection):
		return n.Receiver().Resolve()
	}
	return nil
}

// tables reads an annotation whose arguments each list cases, or have one on each line.
func (w *Walker) tables(annotation *syntax.Node) {
	for _, arg := range annotation.Args() {
		if arg.Is(syntax.Pair) {
			arg = arg.Kids[1]
		}
		if arg.Is(syntax.String) && strings.Contains(arg.Name, "\n") {
			arg = linesAsRows(arg.Name)
		}
		w.Table(arg)
	}
}

// providers reads the cases from the functions that an annotation names, by default the test's namesake.
func (w *Walker) providers(annotation *syntax.Node) {
	var names []string
	for n := range annotation.All() {
		if n.Is(syntax.String) {
			names = append(names, n.Name)
		}
	}
	if names == nil {
		names = []string{w.Unit.Name}
	}
	for _, name := range names {
		if body := w.Function(name).Kid(1); body != nil {
			w.Table(Leaves(body).Kid(0))
		}
	}
}

var namedAsCases = lazy.Compile(`(?i)(?:cases|scenarios|vectors)$`)

// sharedTable takes a list of cases in a file of helpers for a table, since the tests that run over it lie elsewhere.
func (w *Walker) sharedTable(n *syntax.Node) {
	if w.File.Kind == paths.TestSupport && namedAsCases.MatchString(n.Kids[0].Kid(0).Last()) {
		w.Table(n.Kids[1])
	}
}

func linesAsRows(text string) *syntax.Node {
	var rows []*syntax.Node
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && line[0] != '#' {
			rows = append(rows, syntax.New(syntax.String, line))
		}
	}
	return syntax.New(syntax.List, "", rows...)
}
