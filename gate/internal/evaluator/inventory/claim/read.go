package claim

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Style is how a language's assertion libraries differ from the rest.
type Style struct {
	// Handles names the variables that stand for the running test. One that
	// leads an assertion's arguments is not an operand.
	Handles []string
	// Suites names the receivers that have assertions as methods.
	Suites []string
	// ExpectedFirst is JUnit's order: an optional message, expected, actual.
	ExpectedFirst bool
	// Coercing names the functions of assert that compare with JavaScript's ==.
	Coercing []string
}

var (
	assertionName = lazy.Compile(`^_*(?:debug_|prop_)?[aA]ssert(?:$|[A-Z_])|^expect[A-Z_]|^verify(?:No|Zero)`)
	libraryName   = lazy.Compile(`^(?:assert|require|Assert|Require|Assertions)$`)
)

// Read returns the claims of an expression that is an assertion, or nil.
func (s Style) Read(n *code.Node) []Claim {
	claims := s.read(n)
	for i := range claims {
		claims[i].At, claims[i].Coercion = n, s.coercion(n)
	}
	return claims
}

func (s Style) read(n *code.Node) []Claim {
	if n.Is(code.Assert) {
		return Condition(n.Kid(0), false)
	}
	if claims := fluent(n); claims != nil || !n.Is(code.Call) {
		return claims
	}
	name, receiver := n.Last(), n.Receiver()
	m, known := lookup(name)
	switch {
	case s.fails(n):
		return []Claim{{Relation: Fails}}
	case isRoot(n):
		return nil
	case receiver != nil && strings.HasPrefix(name, "assert_") && !s.IsHandle(receiver) && (m.variant == times || m.variant == arguments):
		return apply(n, receiver, n.Args(), false)
	case assertionName.MatchString(name), libraryName.MatchString(receiver.Last()),
		known && len(n.Args()) > 0 && receiver.Last() != "self" && (s.IsHandle(receiver) || slices.Contains(s.Suites, receiver.Last())),
		m.relation == Throws && (receiver.Last() == "pytest" || name == "raises"):
		return s.function(n, m)
	case name == "expect" && receiver.Is(code.Call) && (len(n.Args()) > 1 || !n.Arg(0).Is(code.String) && !n.Arg(0).Is(code.Ident)):
		return apply(n, nil, n.Args(), false) // supertest, unlike Rust's expect("reason")
	}
	return nil
}

// IsHandle reports whether an expression stands for the running test.
func (s Style) IsHandle(n *code.Node) bool {
	return n.Is(code.Ident) && slices.Contains(s.Handles, n.Name) || n.Is(code.Call) && n.Last() == "T"
}

// fails reports whether a call fails the test outright.
func (s Style) fails(n *code.Node) bool {
	switch receiver := n.Receiver(); n.Last() {
	case "Error", "Errorf":
		return s.IsHandle(receiver) && len(n.Args()) > 0
	case "Fatal", "Fatalf", "Fail", "FailNow":
		return s.IsHandle(receiver)
	case "fail", "panic", "unreachable":
		return receiver == nil || s.IsHandle(receiver) || receiver.Last() == "pytest" || receiver.Last() == "expect"
	}
	return false
}

// function reads an assertion that takes its operands as arguments.
func (s Style) function(n *code.Node, m matcher) []Claim {
	args := n.Args()
	if len(args) > 0 && s.IsHandle(args[0]) && libraryName.MatchString(n.Receiver().Last()) && n.Receiver().Is(code.Ident) {
		args = args[1:]
	}
	if m.relation == Throws {
		return apply(n, nil, args, false)
	}
	if s.ExpectedFirst {
		args = junitOperands(args, m)
		if m.relation == Equal && len(args) == 3 && args[2].Resolve().Is(code.Number) {
			return normal(Claim{Relation: Near, Subject: args[1], Expected: args[0], Detail: args[2], Negated: m.negated})
		}
	}
	if len(args) == 0 {
		return apply(n, n.Receiver(), nil, false)
	}
	if len(args) > 1 && (m.reversed || s.ExpectedFirst && m.expected == nil && (m.relation == Equal || m.relation == Type)) {
		args = append([]*code.Node{args[1], args[0]}, args[2:]...)
	}
	return apply(n, args[0], args[1:], false)
}

// junitOperands drops the message that JUnit 4 puts first.
func junitOperands(args []*code.Node, m matcher) []*code.Node {
	operands := 2
	if m.expected != nil || m.relation == True {
		operands = 1
	}
	isText := func(n *code.Node) bool { return n.Is(code.String) || n.Named(code.Binary, "+") || n.Is(code.Func) }
	if len(args) > operands && isText(args[0]) && !isText(args[len(args)-1]) {
		return args[1:]
	}
	return args
}
