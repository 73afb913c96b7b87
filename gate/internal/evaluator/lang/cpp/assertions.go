package cpp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// approxEpsilon is about the tolerance that Catch2 and doctest give an Approx.
const approxEpsilon = 1.2e-5

func configure(_ *facts.File, r *assertion.Reader) { r.Refine = refine }

// refine reads the assertions whose arguments the data cannot describe.
func refine(r *assertion.Reader, n *syntax.Node, read []assertion.Predicate) []assertion.Predicate {
	if expected, isOne := expectation(r, n); isOne {
		return expected
	}
	_, kind, _ := strings.Cut(strings.TrimPrefix(unprefixed(n.Last()), "BOOST_"), "_")
	switch {
	case len(read) == 0:
		return nil
	case kind == "THAT" && len(n.Args()) == 2:
		read = matcher(r, n.Arg(0), n.Arg(1), false, 0)
	case read[0].Relation == assertion.Throws && isMacroName(n.Last()) && len(n.Args()) > 0:
		return throws(r, n, kind, read[0])
	}
	for i := range read {
		switch c := &read[i]; {
		case c.Relation == assertion.Near && c.Detail == nil:
			c.Tolerance = approxEpsilon
		case c.Relation == assertion.Equal && c.Expected.Last() == "npos" && c.Subject.Last() == "find" && len(c.Subject.Args()) == 1:
			c.Relation, c.Negated, c.Subject, c.Expected = assertion.Contains, !c.Negated, c.Subject.Receiver(), c.Subject.Arg(0)
		}
	}
	return read
}

// throws reads a macro whose first argument is the code that fails. The type and the
// message are a predicate each, since the frameworks check them with one macro or two.
func throws(r *assertion.Reader, n *syntax.Node, kind string, read assertion.Predicate) []assertion.Predicate {
	bare := assertion.Predicate{Relation: assertion.Throws, Subject: n.Arg(0), Negated: read.Negated, Incidental: read.Negated}
	if code := bare.Subject; code.Is(syntax.Block) && len(code.Kids) == 1 {
		bare.Subject = code.Kids[0]
	}
	if code := bare.Subject; code.Is(syntax.Assign) && code.Kids[0].Kid(0).Is(syntax.Ident) { // kept only to quiet a compiler
		bare.Subject = code.Kids[1]
	}
	var thrown, message *syntax.Node
	switch {
	case read.Negated:
	case strings.Contains(kind, "DEATH"), kind == "THROWS_WITH", kind == "THROWS_WITH_MESSAGE":
		message = n.Arg(1)
	case strings.HasPrefix(kind, "THROWS_WITH_AS"):
		message, thrown = n.Arg(1), n.Arg(2)
	case kind == "EXIT", kind == "THROWS_MATCHES":
		thrown, message = n.Arg(1), n.Arg(2)
	case kind != "THROWS_MESSAGE":
		thrown = n.Arg(1)
	}
	if message.Is(syntax.Call) && len(message.Args()) == 1 && r.Framework.Matcher(syntax.Plain(message.Last())) != nil {
		message = message.Arg(0)
	}
	ofType, withMessage := bare, bare
	ofType.Expected, withMessage.Detail = thrown, message
	switch {
	case message == nil:
		return []assertion.Predicate{ofType}
	case thrown == nil:
		return []assertion.Predicate{withMessage}
	}
	return []assertion.Predicate{ofType, withMessage}
}

func callOf(name string, args ...*syntax.Node) *syntax.Node {
	return syntax.NewCall(syntax.New(syntax.Ident, name), args)
}

// maxMatchers is how deeply matchers are read inside one another.
const maxMatchers = 8

// matcher returns what a matcher of GoogleMock or Catch2 demands of a subject.
func matcher(r *assertion.Reader, subject, m *syntax.Node, negated bool, depth int) []assertion.Predicate {
	name, args := m.Last(), m.Args()
	if m.Is(syntax.Binary) || m.Is(syntax.Not) {
		name, args = m.Name, m.Kids
	}
	inner := func(subject, m *syntax.Node) []assertion.Predicate { return matcher(r, subject, m, negated, depth+1) }
	switch list := syntax.New(syntax.List, "", args...); {
	case depth > maxMatchers:
	case m.Named(syntax.Ident, "_"), (name == "A" || name == "An") && len(args) == 0:
		return r.Condition(syntax.Word("true"), negated)
	case (m.Is(syntax.Not) || name == "Not") && len(args) == 1:
		return matcher(r, subject, args[0], !negated, depth+1)
	case (name == "AllOf" || name == "&&" || name == "AnyOf" || name == "||") && len(args) > 0:
		var parts []assertion.Predicate
		for _, arg := range args {
			parts = append(parts, inner(subject, arg)...)
		}
		if (name == "AllOf" || name == "&&") != negated {
			return parts
		}
		return []assertion.Predicate{{Relation: assertion.Either, Alternatives: parts}}
	case (name == "Pointee" || name == "Optional") && len(args) == 1:
		return inner(subject, args[0])
	case name == "SizeIs" && len(args) == 1:
		return inner(callOf("len", subject), args[0])
	case (name == "Field" || name == "Property") && len(args) > 1:
		return inner(syntax.New(syntax.Member, args[len(args)-2].Last(), subject), args[len(args)-1])
	case name == "ElementsAre" || name == "UnorderedElementsAre":
		return r.Apply(callOf(name+"Array"), subject, []*syntax.Node{list}, negated)
	case !m.Is(syntax.Call):
		return r.Apply(callOf("Eq"), subject, []*syntax.Node{m}, negated)
	}
	return r.Apply(m, subject, args, negated)
}

// maxClauses is the longest chain that is searched for EXPECT_CALL.
const maxClauses = 64

// expectation reads EXPECT_CALL with its clauses. One that any number of calls satisfies only stubs, and demands nothing.
func expectation(r *assertion.Reader, n *syntax.Node) (predicates []assertion.Predicate, isOne bool) {
	var times *syntax.Node
	once, repeatedly := 0, false
	for clauses := 0; n.Is(syntax.Call) && n.Receiver() != nil && clauses < maxClauses; n, clauses = n.Receiver(), clauses+1 {
		switch n.Last() {
		case "Times":
			times = n.Arg(0)
		case "WillOnce":
			once++
		case "WillRepeatedly":
			repeatedly = true
		}
	}
	if n.Last() != "EXPECT_CALL" || len(n.Args()) != 2 {
		return nil, false
	}
	switch {
	case times == nil && repeatedly:
		times = callOf("AtLeast", syntax.New(syntax.Number, strconv.Itoa(once)))
	case times == nil:
		times = callOf("Times", syntax.New(syntax.Number, strconv.Itoa(max(once, 1))))
	case times.Last() == "Between":
		times = callOf("AtLeast", times.Arg(0))
	case times.Last() == "Exactly":
		times = callOf("Times", times.Arg(0))
	case !slices.Contains([]string{"AtLeast", "AtMost", "AnyNumber"}, times.Last()):
		times = callOf("Times", times)
	}
	if times.Last() == "AnyNumber" || times.Last() == "AtLeast" && times.Arg(0).Named(syntax.Number, "0") {
		return []assertion.Predicate{}, true
	}
	method := n.Arg(1)
	predicates = r.Called(syntax.New(syntax.Member, method.Last(), n.Arg(0)), method.Args(), times)
	return slices.DeleteFunc(predicates, func(c assertion.Predicate) bool {
		return c.Variant == frameworks.Arguments && !method.Is(syntax.Call) // without parentheses, any arguments will do
	}), true
}
