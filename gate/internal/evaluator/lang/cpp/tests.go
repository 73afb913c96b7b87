package cpp

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	testMacroText = lazy.Compile(`(?m)^[ \t]*(?:CATCH_|DOCTEST_)?(?:TEST(?:_[FP])?|TYPED_TEST|TEST_CASE\w*|TEMPLATE_TEST_CASE|SCENARIO|BOOST_\w+_TEST_CASE) ?\(`)
	// idleMacro matches the frameworks' macros that cannot fail a test.
	idleMacro = lazy.Compile(`^(?:WARN\w*|SUCCEED|INFO|CAPTURE|MESSAGE|SCOPED_TRACE|ON_CALL|EXPECT_CALL|GENERATE\w*|\w*LOG\w*|\w*UNUSED\w*)$`)
)

func holdsTests(f *facts.File) bool {
	return (strings.Contains(f.Text, "TEST") || strings.Contains(f.Text, "SCENARIO")) && testMacroText.MatchString(f.Text)
}

// isTestCode reports whether a node is a test beside the product's code, as doctest has them.
func isTestCode(n *syntax.Node) bool {
	return n.Arg(0).Is(syntax.String) && n.Arg(1).Is(syntax.Func) && testMacroText.MatchString(n.Last()+"(")
}

// declare notes the values of a generator, and finds the tests of a program that has no framework.
func declare(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if n.Is(syntax.Call) && strings.HasPrefix(unprefixed(n.Last()), "GENERATE") {
		for _, table := range tablesOf(callOf("Values", n.Args()...), 0) {
			w.Table(table)
		}
	}
	if w.Unit.Parent == nil && n.Is(syntax.Func) && plainTests(w.File.File)[n] {
		return facts.NewUnit(facts.Test, n)
	}
	return nil
}

// plainTests returns the tests of a file that runs them itself: each function
// named as one that the file goes on to use, and a main that asserts.
var plainTests = facts.Derive(func(f *facts.File) map[*syntax.Node]bool {
	if f.Kind != paths.Test || holdsTests(f) {
		return nil
	}
	used, tests := map[string]bool{}, map[*syntax.Node]bool{}
	var functions []*syntax.Node
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		if n.Is(syntax.Func) {
			functions = append(functions, n)
		}
		used[n.Name] = used[n.Name] || n.Is(syntax.Ident)
		for i, kid := range n.Kids {
			if i > 0 || !n.Is(syntax.Assign) { // a prototype is no use
				visit(kid)
			}
		}
	}
	visit(f.Root())
	if !slices.ContainsFunc(functions, func(n *syntax.Node) bool { return n.Name == "main" }) {
		return nil
	}
	for _, n := range functions {
		takesNothing := !slices.ContainsFunc(n.Kids[0].Kids, func(p *syntax.Node) bool { return p.Is(syntax.Ident) })
		name := strings.ToLower(n.Name)
		tests[n] = takesNothing && used[n.Name] && (strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test"))
		if n.Name == "main" {
			for m := range n.All() {
				tests[n] = tests[n] || m.Is(syntax.Assert)
			}
		}
	}
	return tests
})

// tablesOf returns the lists of values or types that a generator writes out.
func tablesOf(generator *syntax.Node, depth int) (tables []*syntax.Node) {
	n := generator.Resolve()
	switch name := n.Last(); {
	case depth > maxMatchers:
	case n.Is(syntax.List):
		return []*syntax.Node{n}
	case name == "Values" && len(n.Args()) == 1 && (n.Arg(0).Last() == "table" || n.Arg(0).Last() == "values" || n.Arg(0).Last() == "from_range"):
		return tablesOf(n.Arg(0).Arg(0), depth+1)
	case name == "Values", name == "Types":
		return []*syntax.Node{syntax.New(syntax.List, "", n.Args()...).At(n.Start, n.End)}
	case name == "ValuesIn", name == "Combine", name == "ConvertGenerator":
		for _, arg := range n.Args() {
			tables = append(tables, tablesOf(arg, depth+1)...)
		}
	}
	return tables
}

// finish adds what one part of a file says about the tests in another.
func finish(f *facts.TestFile) {
	classes, instances := map[string]*facts.Unit{}, map[string][]*syntax.Node{}
	for _, u := range f.Units {
		if u.At.Is(syntax.Class) {
			classes[u.Name] = u
		}
		for _, call := range u.Calls {
			switch name := call.Last(); {
			case strings.HasPrefix(name, "INSTANTIATE_"):
				instances[call.Arg(1).Last()] = append(instances[call.Arg(1).Last()], call)
			case name == "TYPED_TEST_SUITE" || name == "TYPED_TEST_CASE":
				instances[call.Arg(0).Last()] = append(instances[call.Arg(0).Last()], call)
			}
		}
	}
	suites, plain := map[string]*suite{}, map[string]bool{}
	for function, isTest := range plainTests(f.File) {
		plain[function.Name] = plain[function.Name] || isTest
	}
	for _, u := range f.Units {
		if u.Name == "main" { // the tests that it runs answer for themselves
			u.Calls = slices.DeleteFunc(u.Calls, func(call *syntax.Node) bool { return plain[call.Last()] })
		}
		if name := suiteOf(u); name != "" {
			if suites[name] == nil {
				suites[name] = newSuite(classes, name, instances[name])
			}
			suites[name].govern(u)
		}
		if u.Role == facts.Test {
			u.Delegates = u.Delegates || slices.ContainsFunc(u.Calls, isOwnMacro)
		}
	}
	if !f.Kind.IsTestCode() && holdsTests(f.File) {
		dropProduct(f)
	}
	skipDisarmed(f)
}

// isOwnMacro reports whether a call is of a macro of the project's, which may well assert.
func isOwnMacro(call *syntax.Node) bool {
	return call.Receiver() == nil && isMacroName(call.Last()) && !idleMacro.MatchString(unprefixed(call.Last()))
}

func suiteOf(u *facts.Unit) string {
	for _, mark := range u.At.Marks {
		if mark.Named(syntax.Other, suiteMark) {
			return mark.Kid(0).Last()
		}
	}
	return ""
}

// maxShared bounds the skips and the tables that the tests of a suite share.
const maxShared = 32

// suite is what a fixture and its instantiations give to each of its tests.
type suite struct {
	skips        []facts.Skip
	tables       []*syntax.Node
	instantiated bool
}

func newSuite(classes map[string]*facts.Unit, name string, instances []*syntax.Node) *suite {
	s := &suite{instantiated: len(instances) > 0}
	for class, depth := classes[name], 0; class != nil && depth < maxShared; depth++ {
		s.skips = append(s.skips, class.Skips...)
		class = classes[class.At.Kids[0].Kid(0).Last()]
	}
	for _, call := range instances {
		values := call.Arg(2)
		if !strings.HasPrefix(call.Last(), "INSTANTIATE_") {
			values = call.Arg(1)
		} else if prefix := call.Arg(0); strings.HasPrefix(prefix.Last(), disabledMark) {
			s.skips = append(s.skips, facts.Skip{At: prefix, When: prefix, Always: len(instances) == 1})
		}
		s.tables = append(s.tables, tablesOf(values, 0)...)
	}
	s.skips, s.tables = s.skips[:min(len(s.skips), maxShared)], s.tables[:min(len(s.tables), maxShared)]
	return s
}

func (s *suite) govern(u *facts.Unit) {
	u.Tables = append(u.Tables, s.tables...)
	for _, skip := range s.skips {
		if skip.In == nil {
			skip.In = u
		}
		u.Skips = append(u.Skips, skip)
	}
	if macro := u.At.Kid(0); strings.HasSuffix(macro.Last(), "TEST_P") && !s.instantiated {
		// It runs only if another file instantiates it.
		u.Skips = append(u.Skips, facts.Skip{At: macro, When: syntax.New(syntax.Ident, "INSTANTIATE"), In: u})
	}
}

// dropProduct forgets the assertions of the product's own code, in a file that has tests too.
func dropProduct(f *facts.TestFile) {
	called := map[string]bool{}
	for _, u := range f.Units {
		if u.Role == facts.Test {
			for _, call := range u.Calls {
				called[call.Last()] = true
			}
		}
	}
	for _, u := range f.Units {
		if u.Role != facts.Test {
			u.Assertions = slices.DeleteFunc(u.Assertions, func(a *facts.Assertion) bool {
				return !called[u.Name] || a.At.Is(syntax.Assert) || a.Relation == assertion.Fails || !isMacroName(a.At.Last())
			})
		}
	}
}

// hides reports whether a file with tests gets a name that no build compiles. Any other name does as well as the old one.
func hides(before, after *facts.File) bool {
	return after.Language != before.Language || isHeader(after.Path) && !isHeader(before.Path)
}
