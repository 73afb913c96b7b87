package kotlin

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/java"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func configure(_ *facts.File, r *assertion.Reader) { r.Refine = refine }

const (
	// groups only hold other assertions.
	groups    facts.Words = "assertAll assertSoftly"
	verifiers facts.Words = "verify coVerify verifyAll coVerifyAll verifyOrder coVerifyOrder verifySequence coVerifySequence"
)

func refine(r *assertion.Reader, n *syntax.Node, read []assertion.Predicate) []assertion.Predicate {
	if !n.Is(syntax.Call) {
		return read
	}
	if calls := java.BDDVerification(r, n); calls != nil {
		return calls
	}
	name, code := n.Last(), n.Kids[len(n.Kids)-1]
	switch matcher := n.Arg(0); {
	case groups.Has(name):
		return nil
	case verifiers.Has(name) && n.Receiver() == nil && code.Is(syntax.Func):
		return verification(r, n, code.Kids[1])
	case facts.Words("should shouldNot shouldHave shouldNotHave").Has(name) && n.Receiver() != nil && matcher != nil && !matcher.Is(syntax.Func):
		read = r.Apply(matcher, n.Receiver(), matcher.Args(), strings.Contains(name, "Not"))
	case name == "forAll" && n.Receiver() == nil && result(code).Is(syntax.Binary): // a property
		return r.Condition(result(code), false)
	case read == nil:
		return nil
	case (name == "assertTrue" || name == "assertFalse") && code.Is(syntax.Func) && (len(n.Args()) == 1 || matcher.Is(syntax.String)):
		return r.Condition(result(code), name == "assertFalse")
	case strings.HasPrefix(name, "assert"):
		if plain := assertion.Positional(n, "expected", "actual", "absoluteTolerance"); plain != nil {
			return r.Read(plain)
		}
	}
	var all []assertion.Predicate
	for _, c := range read {
		switch expected := c.Expected; {
		case c.Relation == assertion.Throws && c.Subject == nil && code.Is(syntax.Func):
			if c.Subject = code; !strings.HasSuffix(name, "Message") {
				c.Detail = nil // a string here explains a failure
			}
		case c.Relation == assertion.Equal && expected.Last() == "plusOrMinus":
			c.Relation, c.Expected, c.Detail = assertion.Near, expected.Receiver(), expected.Arg(0)
		case c.Relation == assertion.Custom && !c.Negated && facts.Words("shouldBeBetween isBetween between").Has(c.Variant) && expected.Kid(1) != nil:
			all = append(all, r.Between(c.Subject, expected.Kids[0], expected.Kids[1])...)
			continue
		case !c.Negated && (c.Relation == assertion.OneOf && expected.Named(syntax.Binary, "..") || c.Variant == "shouldBeInRange" && expected.Kid(0).Named(syntax.Binary, "..")):
			if expected.Is(syntax.List) {
				expected = expected.Kids[0]
			}
			all = append(all, r.Between(c.Subject, expected.Kids[0], expected.Kids[1])...)
			continue
		}
		all = append(all, c)
	}
	return r.WithInner(all)
}

// result returns the last statement of a lambda, or nil.
func result(lambda *syntax.Node) *syntax.Node {
	if !lambda.Is(syntax.Func) {
		return nil
	}
	return lambda.Kids[1].Kid(len(lambda.Kids[1].Kids) - 1)
}

// verification reads MockK's verify(exactly = 2) { mock.save(1) }, which demands each call in its block.
func verification(r *assertion.Reader, n, calls *syntax.Node) []assertion.Predicate {
	mode := syntax.Word("atLeastOnce")
	for _, bound := range []string{"atMost", "atLeast", "exactly"} {
		if count := n.Field(bound); count != nil {
			mode = syntax.NewCall(syntax.Word(bound), []*syntax.Node{count})
		}
	}
	if strings.HasSuffix(n.Last(), "Sequence") {
		mode = nil
	}
	var all []assertion.Predicate
	for _, call := range calls.Kids {
		switch {
		case call.Last() == "wasNot":
			all = append(all, r.Called(call.Receiver(), nil, syntax.Word("never"))...)
		case call.Is(syntax.Call) && n.Field("inverse").Named(syntax.Const, "true"):
			all = append(all, r.Called(call.Kids[0], nil, syntax.Word("never"))...)
		case call.Is(syntax.Call):
			all = append(all, r.Called(call.Kids[0], call.Args(), mode)...)
		default:
			all = append(all, r.Called(call, nil, mode)...)
		}
	}
	return all
}
