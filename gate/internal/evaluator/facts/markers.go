package facts

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func (f *TestFile) marker(matches func(*frameworks.Marker) bool) *frameworks.Marker {
	markers := f.Reader.Framework.Markers
	for i := range markers {
		if matches(&markers[i]) {
			return &markers[i]
		}
	}
	return nil
}

// AnnotationMarker returns what an annotation of that name does, or nil.
func (f *TestFile) AnnotationMarker(name string) *frameworks.Marker {
	return f.marker(func(m *frameworks.Marker) bool { return m.Annotation.Match(name) })
}

func (f *TestFile) optionMarker(name string) *frameworks.Marker {
	return f.marker(func(m *frameworks.Marker) bool { return m.Option.Match(name) })
}

// OnlyDeclares reports whether an annotation does no more than make a test of a function or list its cases.
func (f *TestFile) OnlyDeclares(annotation *syntax.Node) bool {
	listsCases := func(m *frameworks.Marker) bool {
		return m != nil && slices.Contains([]frameworks.Effect{frameworks.Table, frameworks.Tables, frameworks.Row, frameworks.Provider}, m.Effect)
	}
	declares := func(d frameworks.Declaration) bool { return d.Role == Test && d.Annotation.Match(annotation.Last()) }
	saysMore := func(arg *syntax.Node) bool {
		return !arg.Is(syntax.Pair) || !listsCases(f.optionMarker(arg.Kids[0].Name))
	}
	return listsCases(f.AnnotationMarker(annotation.Last())) ||
		slices.ContainsFunc(f.Reader.Framework.Declarations, declares) && !slices.ContainsFunc(annotation.Args(), saysMore)
}

func (w *Walker) annotationMarker(name string) *frameworks.Marker {
	return w.File.AnnotationMarker(name)
}

func (w *Walker) linkMarker(name string) *frameworks.Marker {
	return w.File.marker(func(m *frameworks.Marker) bool { return m.Link.Match(name) })
}

// readMarkers reads all that the open unit's declaration says of how it runs.
func (w *Walker) readMarkers() {
	u := w.Unit
	if u.Role == Helper {
		return
	}
	for _, mark := range u.At.Marks {
		w.Mark(mark)
	}
	for _, link := range u.links {
		w.apply(w.linkMarker(link.Last()), link, link)
		w.options(link, link.Args())
	}
	if u.At.Is(syntax.Call) {
		for _, arg := range u.At.Args() {
			w.options(arg, syntax.Elements(arg))
		}
	}
	if u.rows != nil {
		w.Table(syntax.New(syntax.List, "", u.rows...))
	}
}

// Mark reads a decorator, an annotation or an attribute of the open unit.
func (w *Walker) Mark(at *syntax.Node) {
	n := at.Resolve()
	if n.Is(syntax.Call) && n.Kids[0].Value != nil {
		n = n.Kids[0].Value
	}
	switch {
	case w.testing.Mark != nil && w.testing.Mark(w, at):
	case n.Is(syntax.List):
		for _, kid := range n.Kids {
			if !kid.Resolve().Is(syntax.List) {
				w.Mark(kid)
			}
		}
	default:
		m := w.annotationMarker(n.Last())
		if m == nil && n == at {
			w.options(at, n.Args())
		}
		w.apply(m, at, n)
	}
}

// apply gives the open unit the effect of a marker n, which is written as at.
func (w *Walker) apply(m *frameworks.Marker, at, n *syntax.Node) {
	u := w.Unit
	switch {
	case m == nil:
	case m.Skips():
		u.Skips = append(u.Skips, markerSkip(m, at, n))
	case m.Effect == frameworks.Focus:
		u.Focus = at
	case m.Effect == frameworks.Groups:
		u.Role = Group
	case m.Effect == frameworks.Override:
		u.Overrides = true
	case m.Effect == frameworks.Row:
		u.rows = append(u.rows, at)
	case m.Effect == frameworks.Table && n.Arg(m.Argument).Is(syntax.String):
		_, rows, _ := strings.Cut(strings.TrimSpace(strings.Trim(w.File.Source(n.Arg(m.Argument)), "`")), "\n") // after the columns' names
		w.Table(linesAsRows(rows))
	case m.Effect == frameworks.Table:
		w.Table(n.Arg(m.Argument))
	case m.Effect == frameworks.Tables:
		w.tables(n)
	case m.Effect == frameworks.Provider:
		w.providers(n)
	case m.Effect == frameworks.Throws:
		expected := assertion.Predicate{Relation: assertion.Throws, Expected: n.Arg(0)}
		if named := n.Arg(0); named.Is(syntax.Pair) || named.Is(syntax.Assign) {
			expected.Expected, expected.Detail = nil, named.Kids[1]
		}
		w.Assert(at, expected)
	}
}

// options reads the named arguments of what declares or annotates the open unit.
func (w *Walker) options(at *syntax.Node, args []*syntax.Node) {
	for _, arg := range args {
		if !arg.Is(syntax.Pair) {
			continue
		}
		m, value := w.File.optionMarker(arg.Kids[0].Name), arg.Kids[1]
		switch holds, _ := assertion.Truth(value); {
		case m == nil:
		case m.Skips():
			where := at
			if w.Unit.At.Is(syntax.Call) {
				where = w.Unit.head()
			}
			w.skipByValue(m, where, value)
		case m.Effect == frameworks.Focus && holds:
			w.Unit.Focus = at
		case m.Effect == frameworks.Throws:
			w.Assert(at, assertion.Predicate{Relation: assertion.Throws, Expected: value})
		case m.Effect == frameworks.Provider:
			w.providers(value)
		}
	}
}

// variable reads an assignment by which a file or a class steers the runner.
func (w *Walker) variable(n *syntax.Node) {
	name, value := n.Kids[0].Kid(0).Last(), n.Kids[1]
	switch m := w.File.marker(func(m *frameworks.Marker) bool { return m.Variable.Match(name) }); {
	case m == nil:
	case m.Skips():
		w.skipByValue(m, n, value)
	case m.Effect == frameworks.Markers:
		w.Mark(value)
	case m.Effect == frameworks.Exclude:
		for entry := range value.All() {
			if entry.Is(syntax.String) {
				w.Unit.Skips = append(w.Unit.Skips, Skip{At: entry, When: entry})
			}
		}
	}
}
