package mocked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// scope is a test with the code that sets it up.
type scope struct {
	reader
	test *facts.Unit
	// units are the test, what surrounds it, and the helpers and fixtures that those name.
	units []*facts.Unit
	// helpers finds those of the test's file and of the set-up files by name.
	helpers []map[string]*facts.Unit
	// supports are the changed set-up files that apply to the test.
	supports []*facts.TestFile
	// shadows are all the changed set-up files of its language, whether it uses them or not.
	shadows []*facts.TestFile
	// sites has the test's last call of each helper of its file that asserts.
	sites []site
	// checks has the calls whose results are asserted by their names, once they are asked for.
	checks map[string][]*syntax.Node
}

var helpersOf = facts.Derive(func(f *facts.File) map[string]*facts.Unit {
	helpers := map[string]*facts.Unit{}
	for _, u := range f.AsTests().Units {
		if u.Role == facts.Helper {
			helpers[u.Name] = u
		}
	}
	return helpers
})

func newScope(test *facts.Unit, supports []*facts.TestFile) *scope {
	const mostUnits = 64
	s := &scope{reader: reader{test.File}, test: test, units: append([]*facts.Unit{test}, test.Surroundings()...), supports: supports}
	s.helpers = append(s.helpers, helpersOf(test.File.File))
	if constructor := s.helpers[0][test.Parent.Name]; constructor != nil && constructor.Parent == test.Parent && constructor != test {
		s.units = append(s.units, constructor)
	}
	for _, f := range supports {
		s.helpers = append(s.helpers, helpersOf(f.File))
		for _, u := range f.Units {
			if u.Parent == nil || u.Role == facts.Hook || u.Name == "init" {
				s.units = append(s.units, u)
			}
		}
	}
	for i := 0; i < len(s.units) && len(s.units) < mostUnits; i++ {
		if u := s.units[i]; u.Role != facts.Group {
			for _, name := range namesIn(u) {
				if helper := s.helper(name); helper != nil && !slices.Contains(s.units, helper) {
					s.units = append(s.units, helper)
				}
			}
		}
	}
	s.findSites()
	return s
}

// namesIn returns the names by which a unit may mean a helper or a fixture.
func namesIn(u *facts.Unit) []string {
	var names []string
	for _, code := range append([]*syntax.Node{u.At}, u.At.Marks...) {
		for n := range code.All() {
			if n.Is(syntax.Ident) || n.Is(syntax.Member) && isSelf(n.Kids[0]) || n.Is(syntax.String) && code != u.At {
				names = append(names, n.Name)
			}
		}
	}
	return names
}

func isSelf(n *syntax.Node) bool { return facts.Words("self this cls $this").Has(n.Last()) }

func (s *scope) helper(name string) *facts.Unit {
	for _, helpers := range s.helpers {
		if u := helpers[name]; u != nil {
			return u
		}
	}
	return nil
}

// declaration returns what gives a name its value, where the name's own line does not show it: an assignment or a fixture's result.
func (s *scope) declaration(n *syntax.Node) (value *syntax.Node, marks []*syntax.Node, in *facts.Unit) {
	if given := s.argumentFor(n); given != nil {
		return given, nil, s.test
	}
	if !n.Is(syntax.Ident) && !isSelf(n.Receiver()) && (!n.Is(syntax.Call) || n.Receiver() != nil) {
		return nil, nil, nil
	}
	for _, u := range s.units {
		a := factsOf(u).assigned[n.Last()]
		if a != nil && u.Role != facts.Helper && !n.Is(syntax.Call) && (!a.Kids[1].Is(syntax.Const) && !a.Kids[1].Is(syntax.Block) || len(a.Marks) > 0) {
			return a.Kids[1], a.Marks, u
		}
	}
	// Of several with one name, the nearest counts.
	for group := s.test.Parent; group != nil; group = group.Parent {
		if i := slices.IndexFunc(group.Children, func(u *facts.Unit) bool { return u.Role == facts.Helper && u.Name == n.Last() }); i >= 0 {
			return lastStep(group.Children[i].Body), nil, group.Children[i]
		}
	}
	if u := s.helper(n.Last()); u != nil && u.File != s.TestFile {
		return lastStep(u.Body), nil, u
	}
	return nil, nil, nil
}

// stage is one of the expressions that stand for an object.
type stage struct {
	*syntax.Node
	in    *facts.Unit
	marks []*syntax.Node
}

// trace returns an expression and all that it is another name for, the one that makes the object last.
func (s *scope) trace(n *syntax.Node) []stage {
	const longest = 6
	var stages []stage
	for at := (stage{Node: n, in: s.test}); at.Node != nil && len(stages) < longest; {
		at.Node, _ = s.object(at.Node)
		if at.Node == nil || slices.ContainsFunc(stages, func(earlier stage) bool { return earlier.Node == at.Node }) {
			break
		}
		stages = append(stages, at)
		if value := at.Resolve(); value != at.Node && !value.Is(syntax.Const) {
			at = stage{Node: value, in: at.in}
		} else {
			at.Node, at.marks, at.in = s.declaration(at.Node)
		}
	}
	return stages
}

// checked returns the calls and properties whose result an assertion examines, outermost first.
func (s *scope) checked(a *facts.Assertion) []*syntax.Node {
	if a.Incidental && a.Relation != assertion.Throws || s.isVerification(a) {
		return nil
	}
	if a.Relation == assertion.Throws && a.Subject == nil {
		return s.expectedToThrow(a)
	}
	var found []*syntax.Node
	n := a.Subject
	for steps := 0; n != nil && steps < maxLinks; steps++ {
		switch {
		case n.Is(syntax.Call) && len(n.Args()) > 0 && s.does(n, frameworks.Converts):
			found, n = append(found, n), n.Arg(0) // the product may have a function of that name
		case n.Is(syntax.Call), n.Is(syntax.Member) && !isSelf(n.Kids[0]):
			found, n = append(found, n), n.Receiver()
		case n.Is(syntax.Ident) && n.Value != nil:
			n = n.Value
		case n.Is(syntax.Ident), n.Is(syntax.Member):
			n, _, _ = s.declaration(n)
		case n.Is(syntax.Func):
			n = lastStep(n)
		default:
			n = n.Kid(0)
		}
	}
	return found
}

// isVerification reports whether an assertion is about how a mock was called, and not about what it returns.
func (s *scope) isVerification(a *facts.Assertion) bool {
	return a.Counts() || a.Variant == frameworks.Arguments || s.does(a.At, frameworks.Records) ||
		slices.ContainsFunc(append(assertion.Wholes(a.Subject), a.Subject.Resolve()), func(n *syntax.Node) bool {
			return n.Receiver() != nil && s.does(n, frameworks.Records)
		})
}

// expectedToThrow returns the call that an assertion is given, or that follows it in its block.
func (s *scope) expectedToThrow(a *facts.Assertion) []*syntax.Node {
	for _, arg := range a.At.Args() {
		if arg.Is(syntax.Func) && lastStep(arg).Is(syntax.Call) {
			return []*syntax.Node{lastStep(arg)}
		}
	}
	if i := slices.IndexFunc(s.test.Calls, func(call *syntax.Node) bool { return call.Start >= a.At.End }); i >= 0 {
		return s.test.Calls[i : i+1]
	}
	return nil
}

// actsOnMore reports whether the test runs any code but mocks, constructors and what makes the stand-in.
func (s *scope) actsOnMore(check mockedCheck, checked []*syntax.Node) bool {
	return slices.ContainsFunc(s.test.Calls, func(call *syntax.Node) bool {
		if check.File == s.File && (call.Within(check.At) || check.At.Within(call)) || s.helpers[0][call.Last()] == check.Assertion.Unit {
			return false
		}
		if slices.Contains(checked, call) || s.isSetUp(call) || s.Reader.IsHandle(call.Receiver()) || s.mockOf(call) != nil {
			return false
		}
		found, origin := s.Lookup(call)
		switch {
		case origin == facts.External:
			return call.Awaited || slices.ContainsFunc(call.Args(), func(arg *syntax.Node) bool { return arg.Is(syntax.Func) || arg.Is(syntax.Other) })
		case len(found) > 0 && found[0].Node.Is(syntax.Class):
			return false
		}
		return !constructs(call)
	})
}

func constructs(call *syntax.Node) bool {
	name := call.Last()
	return name == "new" || len(name) > 3 && name[:3] == "New" || call.Receiver() == nil && name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

// isSetUp reports whether a call is a part of making a mock.
func (s *scope) isSetUp(call *syntax.Node) bool {
	isPart := func(r replacement) bool { return call.Within(r.at) }
	return slices.ContainsFunc(factsOf(s.test).replacements, isPart) || slices.ContainsFunc(call.Chain(maxLinks), func(link *syntax.Node) bool {
		return link.Is(syntax.Call) && s.does(link, frameworks.Creates, frameworks.Spies, frameworks.Answers, frameworks.Restores, frameworks.Records,
			frameworks.SameObject, frameworks.Converts)
	})
}
