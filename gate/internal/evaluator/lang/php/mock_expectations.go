package php

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// mockExpectation reads what a chain demands of a mock of PHPUnit's or Mockery's. A stub demands nothing.
func mockExpectation(r *assertion.Reader, links []*syntax.Node) []assertion.Predicate {
	start := 1 + slices.IndexFunc(links[1:], func(link *syntax.Node) bool {
		return link.Is(syntax.Call) && facts.Words("expects method shouldReceive shouldNotReceive shouldHaveReceived shouldNotHaveReceived").Has(link.Last())
	})
	if start == 0 {
		return nil
	}
	var m expected
	for _, link := range links[start:] {
		m.read(link)
	}
	if m.method == nil {
		return nil
	}
	subject := syntax.New(syntax.Member, m.method.Name, links[start].Receiver())
	var predicates []assertion.Predicate
	// PHPUnit fails on other arguments whatever the count, where Mockery only picks a stub by them.
	isPHPUnit := links[start].Last() == "method" || links[start].Arg(0).Is(syntax.Call)
	if m.arguments != nil && (m.times != nil || isPHPUnit) && !m.times.Named(syntax.Number, "0") {
		predicates = r.Called(subject, m.arguments, nil)[:1]
	}
	if m.times == nil {
		return predicates
	}
	count := assertion.Predicate{Relation: assertion.Equal, Variant: frameworks.Times, Subject: subject, Expected: m.times}
	if m.bound != "" {
		count.Relation, count.Variant = m.bound, frameworks.OrEqual
	}
	return append(predicates, count)
}

// expected is the call that a mock expects.
type expected struct {
	method, times *syntax.Node
	arguments     []*syntax.Node
	// bound is Above or Below where times is not exact.
	bound frameworks.Relation
}

func (m *expected) read(link *syntax.Node) {
	number := func(n string) *syntax.Node { return syntax.New(syntax.Number, n) }
	switch name, first := link.Last(), link.Arg(0); name {
	case "expects":
		if m.times = number("1"); first.Is(syntax.Call) {
			m.read(first) // $this->once()
		} else {
			m.method = first
		}
	case "method", "shouldReceive":
		m.method = first
	case "shouldHaveReceived":
		m.method, m.times, m.bound = first, number("1"), assertion.Above
	case "shouldNotReceive", "shouldNotHaveReceived":
		m.method, m.times = first, number("0")
	case "with", "withConsecutive", "withArgs", "withNoArgs":
		m.arguments = make([]*syntax.Node, len(link.Args()))
		for i, arg := range link.Args() {
			if m.arguments[i] = arg; arg.Arg(0) != nil && facts.Words("equalTo identicalTo").Has(arg.Last()) {
				m.arguments[i] = arg.Arg(0)
			}
		}
	case "any", "zeroOrMoreTimes":
		m.times = nil
	case "never":
		m.times = number("0")
	case "once":
		m.times = number("1")
	case "twice":
		m.times = number("2")
	case "times", "exactly":
		m.times = first
	case "atLeast", "atLeastOnce", "between":
		m.times, m.bound = cmp.Or(first, number("1")), assertion.Above
	case "atMost":
		m.times, m.bound = cmp.Or(first, number("1")), assertion.Below
	default:
		if m.method == nil && link.Receiver().Last() == "expects" { // Mockery's expects()->name(arguments)
			m.method, m.arguments = syntax.Word(name), link.Args()
		}
	}
}
