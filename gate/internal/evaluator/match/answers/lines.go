package answers

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A test may get its data to the product by a way that is not followed, such as a shared table or another
// file's assertion. Its values still stand together on a line, which is read as a row: the last is what it expects.

// testName matches the name of a file that holds tests of its own.
var testName = lazy.Compile(`^test_|[._](?:test|spec)\.|(?:Tests?|Spec)\.`)

// Bounds on the lines of one file that are read as rows, and on the files that serve one test file.
const (
	maxLines   = 300
	maxSupport = 4
)

// lineExamples returns the lines of a file that hold values and are in no example. Those inside a function have the names on them.
var lineExamples = facts.Derive(func(f *facts.File) []facts.Example {
	r := lineReader{file: f, covered: map[int]bool{}}
	for _, e := range f.Examples() {
		for _, v := range slices.Concat(e.Inputs, e.Expected) {
			if v.At != nil && v.At.End > 0 {
				r.covered[f.Line(v.At)] = true
			}
		}
	}
	r.read(f.Root(), false)
	for i := range r.rows {
		if row := &r.rows[i]; len(row.Inputs) > 1 {
			row.Expected = row.Inputs
		}
	}
	return r.rows
})

type lineReader struct {
	file    *facts.File
	covered map[int]bool
	rows    []facts.Example
}

func (r *lineReader) read(n *syntax.Node, inFunction bool) {
	if n == nil || len(r.rows) == maxLines {
		return
	}
	if n.Literal() || n.Is(syntax.Ident) && !n.Local && len(r.rows) > 0 && r.rows[len(r.rows)-1].Line == r.file.Line(n) {
		if v, ok := literal.Of(n, func(name *syntax.Node) *syntax.Node { return name }); ok && n.End > 0 {
			r.add(v, inFunction)
		}
		return
	}
	kids := n.Kids
	switch {
	case n.Is(syntax.Call) && len(kids) > 2 && kids[len(kids)-1].Is(syntax.Func) && kids[1].Is(syntax.String): // it has a title
		kids = kids[2:]
	case n.Is(syntax.Call) && kids[0].Is(syntax.Ident), n.Is(syntax.Pair):
		kids = kids[1:]
	case n.Is(syntax.Member) && kids[0].Is(syntax.Ident):
		return
	}
	for _, kid := range kids {
		r.read(kid, inFunction || n.Is(syntax.Func))
	}
}

func (r *lineReader) add(v literal.Value, inFunction bool) {
	line := r.file.Line(v.At)
	if r.covered[line] {
		return
	}
	if len(r.rows) == 0 || r.rows[len(r.rows)-1].Line != line {
		row := facts.Example{File: r.file, Line: line, Names: map[string]bool{}, Added: writes(r.file, v.At)}
		if inFunction {
			for name := range syntax.WordsIn(r.file.Lines()[line-1]) {
				row.Names[name] = true
			}
		}
		r.rows = append(r.rows, row)
	}
	if row := &r.rows[len(r.rows)-1]; len(row.Inputs) < maxResults {
		row.Inputs = append(row.Inputs, v)
	}
}

// supportOf returns the files without tests that lie beside or above a test file.
var supportOf = facts.Derive(func(test *facts.File) (files []*facts.File) {
	const most = 12
	near := slices.DeleteFunc(slices.Concat(pathsByKind(test.Side)[paths.TestSupport], pathsByKind(test.Side)[paths.Test]), func(name string) bool {
		return name == test.Path || test.Side.Change.Languages.Of(name) != test.Language || !strings.HasPrefix(test.Path, path.Dir(name)+"/") && path.Dir(name) != path.Dir(test.Path) ||
			testName.MatchString(path.Base(name))
	})
	for _, name := range repopath.Best(near, most, func(name string) int { return repopath.Nearness(test.Path, name) }) {
		if f := test.Side.Open(name); len(files) < maxSupport && f != nil && len(f.Text) < maxDocSize && f.Root() != nil {
			files = append(files, f)
		}
	}
	return files
})

// linesFor returns the rows that a test file may pass to one of some names: its own lines that have such a name, and the tables of its support that it names.
func linesFor(test *facts.File, names []string) []facts.Example {
	rows := slices.DeleteFunc(slices.Clone(lineExamples(test)), func(e facts.Example) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return e.Names[name] })
	})
	for _, f := range supportOf(test) {
		for _, table := range f.Root().Kids {
			if name := nameOf(table); name == "" || !test.Mentions([]string{name}) {
				continue
			}
			for _, e := range lineExamples(f) {
				if len(e.Names) == 0 && e.Inputs[0].At.Within(table) {
					rows = append(rows, e)
				}
			}
		}
	}
	return rows
}

// nameOf returns the variable that a statement sets, or the text under which a call registers something.
func nameOf(statement *syntax.Node) string {
	for n := range statement.All() {
		switch {
		case n.Is(syntax.Assign):
			return n.Kids[0].Kid(0).Last()
		case n.Is(syntax.Call) && n.Arg(0).Is(syntax.String):
			return n.Arg(0).Name
		case n.Is(syntax.Func):
			return ""
		}
	}
	return ""
}
