package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// rowsOf returns the elements of a value, or nil if they are not written out.
func (t *Tracer) rowsOf(table *syntax.Node, f *frame) []*syntax.Node {
	file := f.unit.File
	switch means := file.Reader.Framework.Means; {
	case !table.Is(syntax.Call):
	case means(table.Last(), frameworks.ListOf):
		table = syntax.New(syntax.List, "", table.Args()...)
	case means(table.Last(), frameworks.Iteration) && len(table.Args()) > 0:
		return t.rowsOf(table.Arg(0), f)
	case means(table.Last(), frameworks.Iteration):
		return t.rowsOf(table.Receiver(), f)
	}
	if !table.Is(syntax.List) || len(table.Kids) == 0 || t.steps[table] != nil {
		return nil
	}
	rows := slices.DeleteFunc(slices.Clone(table.Kids), file.SkipsRow)
	for _, row := range rows {
		if t.work++; isPair(row) {
			row = row.Kids[1]
		}
		t.rows[row] = row.Is(syntax.List) || row.Is(syntax.Call)
	}
	return rows
}

// functionOf returns the function that is a unit's code, or nil.
func functionOf(u *facts.Unit) *syntax.Node {
	for n := range u.At.All() {
		if n.Is(syntax.Func) && n.Kids[1] == u.Body {
			return n
		}
	}
	return nil
}

// declaredTables returns the tables whose rows the runner hands to a unit.
func declaredTables(u *facts.Unit) []*syntax.Node {
	if len(u.Tables) == 0 || !u.At.Is(syntax.Call) && len(u.At.Marks) == 0 {
		return nil
	}
	if function := functionOf(u); function == nil || len(slices.DeleteFunc(parametersOf(function), u.File.Reader.IsHandle)) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(u.Tables), func(table *syntax.Node) bool {
		first := table.Kid(0)
		return first == nil || u.Body.Start <= first.Start && first.Start < u.Body.End
	})
}

// eachCase calls run with a frame for each row, or for each combination of rows where tables name their parameters.
func (t *Tracer) eachCase(u *facts.Unit, f *frame, tables []*syntax.Node, run func(*frame)) {
	if len(tables) == 0 {
		run(f)
		return
	}
	names, rest := namedParameters(u, tables[0]), tables[1:]
	isNamed := names != nil
	if !isNamed {
		names, rest = parametersOf(functionOf(u)), nil
	}
	for _, row := range tables[0].Kids {
		if u.File.SkipsRow(row) || !t.Complete() {
			continue
		}
		inner := newFrame(f.outer, u)
		maps.Copy(inner.names, f.names)
		for i, cell := range t.cellsOf(row, len(names), isNamed, f) {
			if t.rows[cell] = cell.Is(syntax.List); i < len(names) {
				t.bind(names[i], cell, inner)
			}
		}
		t.eachCase(u, inner, rest, run)
	}
}

// namedParameters returns the parameters that a table's annotation lists before it, or nil.
func namedParameters(u *facts.Unit, table *syntax.Node) []*syntax.Node {
	var names []*syntax.Node
	for _, mark := range u.At.Marks {
		if mark.Arg(1).Resolve() != table {
			continue
		}
		for n := range mark.Arg(0).All() {
			for name := range strings.FieldsFuncSeq(n.Name, func(r rune) bool { return r == ',' || r == ' ' }) {
				names = append(names, syntax.New(syntax.Ident, name))
			}
		}
	}
	return names
}

// cellsOf returns a row's value for each parameter.
func (t *Tracer) cellsOf(row *syntax.Node, parameters int, isNamed bool, f *frame) []*syntax.Node {
	if isPair(row) {
		row = row.Kids[1] // it has a title
	}
	wraps := row.Is(syntax.Call) && (parameters > 1 || slices.Contains(f.unit.At.Marks, row) || slices.Contains([]string{"param", "arguments", "of"}, row.Last()))
	switch {
	case wraps:
		return t.all(syntax.List, "", row.Args(), f).Kids
	case row.Is(syntax.List) && !isRecord(row.Kids) && (parameters > 1 || !isNamed && !slices.ContainsFunc(row.Kids, isPair)):
		return t.all(syntax.List, "", row.Kids, f).Kids
	case row.Is(syntax.String) && parameters > 1:
		var cells []*syntax.Node
		for cell := range strings.SplitSeq(strings.ReplaceAll(row.Name, "|", ","), ",") {
			cells = append(cells, literal(cell))
		}
		return cells
	}
	return []*syntax.Node{t.value(row, f)}
}
