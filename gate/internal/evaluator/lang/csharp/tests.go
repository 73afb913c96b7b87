package csharp

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var testAttribute = lazy.Compile(`(?m)^[ \t]*\[(?:Fact|Theory|Test|TestCase|TestMethod)[\](,]`)

func holdsTests(f *facts.File) bool {
	return (strings.Contains(f.Text, "[Fact") || strings.Contains(f.Text, "[T")) && testAttribute.MatchString(f.Text)
}

// constructor declares a class's constructor as a hook, since xUnit calls it before each test.
func constructor(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if w.Unit.Role == facts.Group && n.Is(syntax.Func) && n.Name != "" && n.Name == w.Unit.Name {
		return facts.NewUnit(facts.Hook, n)
	}
	return nil
}

var endsConditional = lazy.Compile(`^\]\s*#\s*endif`)

// mark reads the attributes that the data cannot describe.
func mark(w *facts.Walker, attribute *syntax.Node) bool {
	u := w.Unit
	skip := func(when string) {
		u.Skips = append(u.Skips, facts.Skip{At: attribute, When: syntax.Word(when)})
	}
	switch name := attribute.Last(); name {
	case "Fact", "Theory", "Test", "TestMethod", "DataTestMethod":
		if isHidden(u, name) {
			skip("undiscovered")
		}
		if after := w.File.Text[attribute.End:]; endsConditional.MatchString(after[:min(len(after), 80)]) && !followsElse(w.File.Text[:attribute.Start]) {
			skip("built")
		}
	case "MemberData", "TestCaseSource", "DynamicData":
		provide(w, attribute)
		return attribute.Field("Skip") == nil
	}
	if attribute.Field("ExpectedResult") != nil && len(u.Assertions) == 0 {
		w.Assert(u.At, assertion.Predicate{Relation: assertion.Equal, Subject: u.LastStep(), Expected: syntax.Word("ExpectedResult")})
	}
	return false
}

func followsElse(before string) bool {
	return strings.HasSuffix(strings.TrimRight(before, "[ \t\n"), "#else")
}

// isHidden reports whether the runner passes a test over without a word: xUnit
// looks in public classes, and MSTest at the public methods of those marked for it.
func isHidden(test *facts.Unit, attribute string) bool {
	if test.Parent == nil {
		return false
	}
	class := test.Parent.At
	isMarked := slices.ContainsFunc(class.Marks, func(mark *syntax.Node) bool { return strings.HasSuffix(mark.Last(), "TestClass") })
	switch {
	case attribute == "Test" || !class.Is(syntax.Class) || class.Marked("partial", "abstract"):
		return false
	case strings.HasSuffix(attribute, "TestMethod"):
		return !isMarked || !test.At.Marked("public")
	}
	return !class.Marked("public")
}

// provide reads the cases from the method, property or field that an attribute names.
func provide(w *facts.Walker, attribute *syntax.Node) {
	d := providersOf(w.File.File)[nameIn(attribute)]
	switch {
	case d == nil:
	case d.Is(syntax.Assign):
		w.Table(d.Kids[1])
	default:
		var rows []*syntax.Node
		for _, n := range d.Kids[1].Kids {
			if n.Named(syntax.Other, yielded) {
				rows = append(rows, n.Kids...)
			} else if n.Is(syntax.Call) && n.Last() == "Add" {
				rows = append(rows, syntax.New(syntax.List, "", n.Args()...).Over(n))
			}
		}
		if rows != nil {
			w.Table(syntax.New(syntax.List, "", rows...))
		} else {
			w.Table(facts.Leaves(d.Kids[1]).Kid(0))
		}
	}
}

func nameIn(attribute *syntax.Node) string {
	for _, arg := range attribute.Args() {
		if arg.Is(syntax.String) {
			return arg.Name
		}
	}
	return ""
}

var providersOf = facts.Derive(func(f *facts.File) map[string]*syntax.Node {
	members := map[string]*syntax.Node{}
	for _, d := range f.Declarations() {
		if !d.Node.Is(syntax.Class) {
			members[d.Name] = d.Node
		}
	}
	return members
})
