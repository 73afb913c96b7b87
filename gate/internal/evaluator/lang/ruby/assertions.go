package ruby

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func configure(_ *facts.File, r *assertion.Reader) {
	r.Handles = []string{"self"}
	r.Refine = refine
}

const expectationVerbs facts.Words = "to not_to to_not"

// refine reads the assertions whose matcher is an expression, and the expectations of mocks.
func refine(r *assertion.Reader, n *syntax.Node, read []assertion.Predicate) []assertion.Predicate {
	if !n.Is(syntax.Call) {
		return read
	}
	switch name, receiver := n.Last(), n.Receiver(); {
	case expectationVerbs.Has(name) && receiver.Is(syntax.Call) && facts.Words("expect expect_any_instance_of").Has(receiver.Last()):
		return matcher(r, receiver.Arg(0), n.Arg(0), name != "to")
	case (name == "should" || name == "should_not") && !n.Arg(0).Is(syntax.String):
		return matcher(r, cmp.Or(receiver, ident("subject", n)), n.Arg(0), name != "should")
	case receiver != nil && (name == "must_be" || name == "wont_be"):
		return r.Condition(operation(receiver, n.Arg(0), n.Arg(1)), name == "wont_be")
	case receiver != nil && strings.HasPrefix(name, "wont_"):
		return r.Apply(ident("must"+name[len("wont"):], n), receiver, n.Args(), true)
	case facts.Words("assert_operator refute_operator assert_not_operator").Has(name) && len(n.Args()) > 1:
		return r.Condition(operation(n.Arg(0), n.Arg(1), n.Arg(2)), name != "assert_operator")
	case facts.Words("assert_predicate refute_predicate assert_not_predicate").Has(name) && len(n.Args()) > 1:
		return r.Condition(operation(n.Arg(0), n.Arg(1), nil), name != "assert_predicate")
	case name == "assert_response":
		return status(r, ident("response", n), n.Arg(0), false)
	case name == "expect" && receiver != nil && n.Arg(0).Is(syntax.String): // Minitest::Mock
		return r.Called(syntax.New(syntax.Member, n.Arg(0).Name, receiver), syntax.Elements(n.Arg(2)), nil)
	case read == nil:
		return mockExpectation(n)
	}
	return read
}

// operation returns a > b or a.empty?, given the operator or the method as a symbol.
func operation(subject, operator, operand *syntax.Node) *syntax.Node {
	switch {
	case operator == nil:
		return subject
	case operand == nil:
		return send(subject, operator.Name)
	case facts.Words("< <= > >= == !=").Has(operator.Name):
		return syntax.NewBinary(operator.Name, subject, operand)
	}
	return send(subject, operator.Name, operand)
}

// maxLinks is the longest chain that is followed to its start. Each link is asked in turn, so this keeps that linear.
const maxLinks = 32

// matcher reads what RSpec's matcher m demands of a subject.
func matcher(r *assertion.Reader, subject, m *syntax.Node, negated bool) []assertion.Predicate {
	if subject == nil || m == nil {
		return nil
	}
	switch name := m.Last(); {
	case m.Named(syntax.Binary, "&"):
		return append(matcher(r, subject, m.Kids[0], negated), matcher(r, subject, m.Kids[1], negated)...)
	case name == "and" && m.Receiver() != nil:
		return append(matcher(r, subject, m.Receiver(), negated), matcher(r, subject, m.Arg(0), negated)...)
	case m.Named(syntax.Binary, "|"):
		return either(matcher(r, subject, m.Kids[0], negated), matcher(r, subject, m.Kids[1], negated))
	case name == "or" && m.Receiver() != nil:
		return either(matcher(r, subject, m.Receiver(), negated), matcher(r, subject, m.Arg(0), negated))
	case m.Named(syntax.Binary, "=~"):
		return r.Apply(ident("match", m), subject, m.Kids[1:], negated)
	case m.Is(syntax.Binary):
		return r.Condition(syntax.NewBinary(m.Name, subject, m.Kids[1]), negated)
	}
	links := m.Chain(maxLinks)
	if predicates := chainedMatcher(r, subject, links[0], links[1:], negated); predicates != nil {
		return predicates
	}
	predicates := plainMatcher(r, subject, links[0], negated)
	for _, link := range links[1:] {
		predicates = append(predicates, assertion.Predicate{Variant: link.Last(), Subject: subject, Expected: listOf(link.Args()), Negated: negated})
	}
	return predicates
}

func either(a, b []assertion.Predicate) []assertion.Predicate {
	if len(a) == 1 && a[0].Relation == assertion.Either {
		a = a[0].Alternatives
	}
	return []assertion.Predicate{{Relation: assertion.Either, Alternatives: append(a, b...)}}
}

func listOf(elements []*syntax.Node) *syntax.Node { return syntax.New(syntax.List, "", elements...) }

// chainedMatcher reads the matchers whose links say how much they demand. It returns nil for any other.
func chainedMatcher(r *assertion.Reader, subject, m *syntax.Node, links []*syntax.Node, negated bool) []assertion.Predicate {
	switch name := m.Last(); {
	case facts.Words("receive have_received receive_messages receive_message_chain").Has(name):
		return messages(subject, m, links, negated)
	case name == "change" || name == "not_change":
		return change(r, m, links, negated != (name == "not_change"))
	case name == "be_between" && len(m.Args()) == 2:
		within := syntax.NewBinary("&&", syntax.NewBinary(">=", subject, m.Arg(0)), syntax.NewBinary("<=", subject, m.Arg(1)))
		return r.Condition(within, negated)
	case len(links) == 0:
	case name == "be_within" && links[0].Arg(0) != nil:
		return []assertion.Predicate{{Relation: assertion.Near, Subject: subject, Expected: links[0].Arg(0), Detail: m.Arg(0), Negated: negated}}
	case (name == "raise_error" || name == "raise_exception") && links[0].Last() == "with_message":
		return r.Apply(m, subject, slices.Concat(m.Args(), links[0].Args()), negated)
	case name == "output":
		return fits(r, syntax.New(syntax.Member, links[0].Last(), subject), m.Arg(0), negated)
	}
	return nil
}

// fits reads a value, a pattern or a matcher that stands where RSpec takes any of them. With none, anything fits.
func fits(r *assertion.Reader, subject, expected *syntax.Node, negated bool) []assertion.Predicate {
	name := "eq"
	switch {
	case expected == nil:
		return []assertion.Predicate{{Relation: assertion.Exists, Subject: subject, Negated: negated}}
	case expected.Resolve().Is(syntax.Regexp):
		name = "match"
	}
	return r.Apply(ident(name, expected), subject, []*syntax.Node{expected}, negated)
}

// change reads change { a }.by(1) and its kin. The subject is the value that is watched.
func change(r *assertion.Reader, m *syntax.Node, links []*syntax.Node, negated bool) []assertion.Predicate {
	watched := operation(m.Arg(0), m.Arg(1), nil)
	if watched.Is(syntax.Func) {
		watched = valueOf(watched.Kids[1])
	}
	difference := syntax.New(syntax.Member, "by", watched)
	if negated {
		return fits(r, difference, syntax.New(syntax.Number, "0"), false)
	}
	var predicates []assertion.Predicate
	for _, link := range links {
		if operator, found := map[string]string{"by_at_least": ">=", "by_at_most": "<="}[link.Last()]; found {
			predicates = append(predicates, r.Condition(syntax.NewBinary(operator, difference, link.Arg(0)), false)...)
		} else {
			predicates = append(predicates, fits(r, syntax.New(syntax.Member, link.Last(), watched), link.Arg(0), false)...)
		}
	}
	if predicates == nil {
		return fits(r, difference, nil, false)
	}
	return predicates
}

func plainMatcher(r *assertion.Reader, subject, m *syntax.Node, negated bool) (predicates []assertion.Predicate) {
	name, args := m.Last(), m.Args()
	if name == "be" && len(args) == 0 {
		return fits(r, subject, nil, negated)
	}
	switch name {
	case "have_http_status":
		return status(r, subject, m.Arg(0), negated)
	case "all":
		return matcher(r, syntax.New(syntax.Member, name, subject), m.Arg(0), negated)
	case "contain_exactly":
		return r.Apply(m, subject, []*syntax.Node{listOf(args)}, negated)
	case "include":
		for _, part := range spread(args) {
			predicates = append(predicates, r.Apply(m, subject, []*syntax.Node{part}, negated)...)
		}
	case "have_attributes":
		for _, attribute := range spread(args) {
			if attribute.Is(syntax.Pair) {
				predicates = append(predicates, fits(r, send(subject, attribute.Kids[0].Name), attribute.Kids[1], negated)...)
			}
		}
	}
	if predicates != nil {
		return predicates
	}
	if m.Arg(0).Is(syntax.Pair) {
		args = []*syntax.Node{listOf(args)}
	}
	if name == "match" && len(args) == 1 && args[0].Resolve().Is(syntax.List) {
		return fits(r, subject, args[0], negated)
	}
	predicates = r.Apply(m, subject, args, negated)
	if method, found := strings.CutPrefix(name, "be_"); found && len(args) == 0 && len(predicates) == 1 && predicates[0].Relation == assertion.Custom {
		return r.Condition(send(subject, method+"?"), negated) // be_valid calls valid?
	}
	return predicates
}

// spread returns the pairs of a hash that is the only argument, and any other arguments as they are.
func spread(args []*syntax.Node) []*syntax.Node {
	if len(args) == 1 && args[0].Is(syntax.List) && args[0].Kid(0).Is(syntax.Pair) {
		return args[0].Kids
	}
	return args
}

// status reads Rails' checks of a response's status, which take its number or its name.
func status(r *assertion.Reader, response, expected *syntax.Node, negated bool) []assertion.Predicate {
	subject := send(response, "status")
	if !expected.Is(syntax.String) {
		return fits(r, subject, expected, negated)
	}
	if facts.Words("success successful redirect missing error").Has(expected.Name) { // a whole class of statuses
		return []assertion.Predicate{{Relation: assertion.OneOf, Subject: subject, Expected: expected, Negated: negated}}
	}
	for code := http.StatusContinue; code <= http.StatusNetworkAuthenticationRequired; code++ {
		if strings.EqualFold(strings.ReplaceAll(expected.Name, "_", " "), http.StatusText(code)) {
			return fits(r, subject, syntax.New(syntax.Number, strconv.Itoa(code)), negated)
		}
	}
	return fits(r, subject, expected, negated)
}
