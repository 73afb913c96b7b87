package ruby

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// mockExpectation reads Mocha's a.expects(:b), and RSpec's older a.should_receive(:b), with their links.
func mockExpectation(n *syntax.Node) []assertion.Predicate {
	links := n.Chain(maxLinks)
	for i, link := range links {
		if name := link.Last(); i > 0 && (name == "expects" || name == "should_receive" || name == "should_not_receive") {
			return messages(link.Receiver(), link, links[i+1:], name == "should_not_receive")
		}
	}
	return nil
}

// messages reads the demand that an object gets the messages which a call names, as its links refine it.
func messages(object, call *syntax.Node, links []*syntax.Node, never bool) []assertion.Predicate {
	count := assertion.Predicate{Relation: assertion.Equal, Variant: frameworks.Times, Expected: syntax.New(syntax.Number, "1")}
	var arguments *syntax.Node
	for _, link := range links {
		name := strings.TrimSuffix(link.Last(), "_once")
		switch {
		case name == "with" && link.Arg(0).Last() != "any_args":
			arguments = listOf(link.Args())
			continue
		case name == "at_least":
			count.Relation, count.Variant = assertion.Above, frameworks.OrEqual
		case name == "at_most":
			count.Relation, count.Variant = assertion.Below, frameworks.OrEqual
		}
		if facts.Words("exactly times at_least at_most").Has(name) && link.Arg(0) != nil {
			count.Expected, name = link.Arg(0), link.Arg(0).Name
		}
		if times := slices.Index([]string{"never", "once", "twice", "thrice"}, name); times >= 0 {
			count.Expected = syntax.New(syntax.Number, "0123"[times:times+1])
		}
	}
	if never {
		count.Expected, arguments = syntax.New(syntax.Number, "0"), nil
	}
	var predicates []assertion.Predicate
	for i, message := range spread(call.Args()) {
		if message.Is(syntax.Pair) {
			message = message.Kids[0]
		} else if i > 0 {
			break
		}
		count.Subject = syntax.New(syntax.Member, message.Name, object)
		if arguments != nil {
			predicates = append(predicates, assertion.Predicate{Relation: assertion.Equal, Variant: frameworks.Arguments, Subject: count.Subject, Expected: arguments})
		}
		predicates = append(predicates, count)
	}
	return predicates
}
