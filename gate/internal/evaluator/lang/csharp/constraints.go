package csharp

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxLinks is the most links of a constraint that are read.
const maxLinks = 64

// that reads NUnit's Assert.That(subject, Is.Not.Null.And.Length.EqualTo(2)), and its form with a condition.
func that(r *assertion.Reader, n *syntax.Node) []assertion.Predicate {
	subject, constraint := n.Arg(0), n.Arg(1).Peek()
	if constraint == nil || constraint.Is(syntax.String) || constraint.Is(syntax.Func) || constraint.Is(syntax.Pair) || constraint.Named(syntax.Binary, "+") {
		return r.Condition(subject, false)
	}
	links := constraint.Chain(maxLinks)
	c := constraints{reader: r, whole: subject, subject: subject}
	if links[0].Last() == "Throws" && len(links) > 1 {
		c.read, links = []assertion.Predicate{thrown(subject, links[1])}, links[2:]
	}
	for i, link := range links {
		c.link(link, i == len(links)-1)
	}
	if c.either && len(c.read) > 1 {
		return []assertion.Predicate{{Relation: assertion.Either, Alternatives: c.read}}
	}
	if c.read == nil {
		return r.Apply(constraint, subject, constraint.Args(), false)
	}
	return c.read
}

// thrown reads the link after Throws: TypeOf<T>(), ArgumentException or Nothing.
func thrown(action, link *syntax.Node) assertion.Predicate {
	c := assertion.Predicate{Relation: assertion.Throws, Subject: action, Expected: link.Arg(0)}
	if link.Last() == "Nothing" {
		c.Negated, c.Incidental = true, true
	} else if c.Expected == nil {
		c.Expected = syntax.Word(link.Last())
	}
	return c
}

// constraints is the state between the links of one constraint.
type constraints struct {
	reader          *assertion.Reader
	whole, subject  *syntax.Node
	negated, either bool
	read            []assertion.Predicate
}

const (
	fillers    facts.Words = "Is Does Has With Contains Items After Using AsCollection Percent Seconds Milliseconds Minutes"
	properties facts.Words = "Null True False Empty Zero Positive Negative"
)

func (c *constraints) link(link *syntax.Node, last bool) {
	previous := &assertion.Predicate{}
	if len(c.read) > 0 {
		previous = &c.read[len(c.read)-1]
	}
	switch name := link.Last(); {
	case fillers.Has(name) && (name != "Contains" || !link.Is(syntax.Call)):
	case name == "Not" || name == "No":
		c.negated = !c.negated
	case name == "And" || name == "Or":
		c.subject, c.negated, c.either = c.whole, false, c.either || name == "Or"
	case name == "Within":
		previous.Relation, previous.Detail = assertion.Near, link.Arg(0)
	case name == "IgnoreCase" || name == "IgnoreWhiteSpace":
		previous.Variant = frameworks.Lenient
	case name == "InRange" && link.Arg(1) != nil && !c.negated:
		c.read = append(c.read, c.reader.Between(c.subject, link.Arg(0), link.Arg(1))...)
	case name == "Exactly":
		c.read = append(c.read, c.reader.Apply(syntax.Word("Count"), c.subject, link.Args(), c.negated)...)
	case name == "Property" && link.Arg(0) != nil && !last:
		c.subject = syntax.New(syntax.Member, link.Arg(0).Name, c.subject)
	case link.Is(syntax.Call) || properties.Has(name) || last:
		c.read = append(c.read, c.reader.Apply(link, c.subject, link.Args(), c.negated)...)
	default:
		c.subject = syntax.New(syntax.Member, name, c.subject)
	}
}
