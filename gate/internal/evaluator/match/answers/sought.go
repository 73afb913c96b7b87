package answers

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// quantifiers are the plain names of the methods that try each element of a list.
const quantifiers facts.Words = "any any? some exists anymatch none none? nonematch all all? every each foreach"

// sought is a written-out value that a function looks for, whatever it then does.
type sought struct {
	clue
	place
	// list is the name of the list or the table that holds it.
	list string
}

// soughtBy returns the texts and numbers that a function compares something with, searches for or replaces.
func soughtBy(f function) []sought {
	s := &seeker{reader: newReader(f), seen: map[*syntax.Node]bool{}}
	for n := range f.node.Kids[1].All() {
		if !s.spend() {
			break
		}
		s.visit(n)
	}
	return s.found
}

type seeker struct {
	*reader
	found []sought
	seen  map[*syntax.Node]bool
}

func (s *seeker) visit(n *syntax.Node) {
	subject, arms := n.Switch()
	for _, arm := range arms {
		for _, label := range arm.Labels {
			s.add(label, subject, whole)
		}
	}
	switch name := syntax.Plain(n.Last()); {
	case n.Named(syntax.Binary, "=="), n.Named(syntax.Binary, "!="), n.Named(syntax.Binary, "in"), n.Named(syntax.Binary, "=~"):
		s.either(n.Kids[0], n.Kids[1])
	case n.Is(syntax.Index) && !n.Kids[1].Literal():
		s.add(n.Kids[0], n.Kids[1], part)
	case n.Is(syntax.Loop):
		s.add(n.Kids[0], n.Kids[1], part)
	case n.Is(syntax.Other) && strings.HasPrefix(n.Name, "for_in_clause"):
		s.add(n.Kid(1), n.Kid(0), part)
	case !n.Is(syntax.Call):
	case equalities.Has(name), searches.Has(name), positions.Has(name) && !n.Arg(0).Is(syntax.Func):
		s.either(operands(n))
	case replacers.Has(name):
		s.add(n.Arg(0), n, part)
	case getters.Has(name), finders.Has(name), quantifiers.Has(name):
		s.add(n.Receiver(), n.Arg(0), part)
	}
}

func (s *seeker) either(a, b *syntax.Node) {
	s.add(a, b, aspectOf(b))
	s.add(b, a, aspectOf(a))
}

// add takes a value, or the elements or keys of a collection.
func (s *seeker) add(n, subject *syntax.Node, how aspect) {
	for n.Is(syntax.Call) && len(n.Args()) == 0 && n.Receiver() != nil { // rows.iter()
		n = n.Receiver()
	}
	if n == nil || subject == nil || subject.Literal() {
		return
	}
	file, value := s.file, s.constant(n)
	if value == n && n.Last() != "" && !n.Local && !n.Is(syntax.Call) {
		file, value = s.variable(n.Last())
	}
	if value == nil || s.seen[value] {
		return
	}
	s.seen[value] = true
	all := []*syntax.Node{value}
	if v, ok := s.key(value); !ok {
		return
	} else if v.Collection {
		all = elements(value)
	}
	for _, element := range all[:min(len(all), maxSpecials)] {
		if element.Is(syntax.Pair) || element.Named(syntax.Binary, "to") {
			element = element.Kids[0]
		}
		if key, ok := s.key(element); ok && element.End > 0 && (key.Is(literal.Text) || key.Is(literal.Number)) && len(s.found) < maxSpecials {
			s.found = append(s.found, sought{clue{subject: subject, aspect: how, key: key}, placeOf(file, element.Start, element.End), n.Last()})
		}
	}
}
