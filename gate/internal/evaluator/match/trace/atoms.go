package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Atoms is a set of values or names, each in one spelling.
type Atoms map[string]bool

// Within reports whether all the atoms are among some others.
func (a Atoms) Within(others Atoms) bool {
	for atom := range a {
		if !others[atom] {
			return false
		}
	}
	return true
}

// Takes reports whether one of a call's arguments is among the inputs.
func (s *Sketch) Takes(call *syntax.Node) bool {
	for n := range syntax.New(syntax.List, "", call.Args()...).All() {
		if n.Literal() && s.Inputs[*atomOf(n)] {
			return true
		}
	}
	return false
}

// MayBeSame reports whether two values are the same, or are not both written out.
func MayBeSame(a, b *syntax.Node) bool {
	switch {
	case isPair(a) && isPair(b):
		return a.Kids[0].Hash != b.Kids[0].Hash || MayBeSame(a.Kids[1], b.Kids[1])
	case isPair(a), isPair(b):
		return true
	case a.Is(syntax.List) && b.Is(syntax.List) && isRecord(a.Kids) && len(a.Kids) <= maxActions:
		return !slices.ContainsFunc(a.Kids, func(pair *syntax.Node) bool {
			other := b.Field(pair.Kids[0].Name)
			return other != nil && !MayBeSame(pair.Kids[1], other)
		})
	case a.Is(syntax.List) && b.Is(syntax.List):
		return len(a.Kids) != len(b.Kids) || slices.EqualFunc(a.Kids, b.Kids, MayBeSame)
	}
	return !a.Literal() || !b.Literal() || a == Omitted || b == Omitted || *atomOf(a) == *atomOf(b)
}

// expect finds the values that the check demands.
func (s sketcher) expect() {
	c := s.check
	for _, code := range []*syntax.Node{c.Expected, c.Detail} {
		switch {
		case code == nil, code == c.Detail && c.Relation == assertion.Near, c.Relation == assertion.Custom && code.Is(syntax.List) && len(code.Kids) == 0:
		case c.ExpectsError() && code == c.Expected && code.Last() != "" && !code.Local && !code.Is(syntax.Call) && !isConstant(code):
			s.Outputs[nameOf(code)] = true
		case code.Literal() && !code.Is(syntax.Number) && (code == c.Detail || c.Relation == assertion.Matches):
			s.Outputs[anchors.ReplaceAllString(code.Name, "")] = true
		default:
			s.output(code)
		}
	}
	switch {
	case c.Relation == assertion.True, c.Relation == assertion.Exists && !c.Counts():
		s.Outputs[strconv.FormatBool(!c.Negated)] = true
	case c.ExpectsError():
		s.Outputs[Failure] = true
	case c.Relation == assertion.Type && c.Negated && c.Expected.Is(syntax.Other):
		s.Outputs[Nothing] = true // it is not present
	case c.Exact() && c.Expected.Named(syntax.Number, "0") && (c.Counts() || c.Subject.Last() == "len"):
		s.Outputs = Atoms{Nothing: true}
	}
}

var anchors = lazy.Compile(`\\[AZzb]|^\^|\$$`)

func (s sketcher) output(n *syntax.Node) {
	kids := n.Kids
	switch atom := atomOf(n); {
	case s.isOpen(n) && !n.Is(syntax.Block):
		s.Open = true
		return
	case atom != nil:
		s.Outputs[*atom] = true
		return
	case n.Is(syntax.Index):
		kids = kids[:1]
	case n.Is(syntax.Pair) && n.Kids[0].Is(syntax.String):
		s.Mentions[Plain(n.Kids[0].Name)], kids = true, kids[1:]
	case n.Is(syntax.Call):
		if s.Mentions[nameOf(n)] = true; n.Receiver() == nil || isConstant(n.Receiver()) || n.Receiver().Is(syntax.Ident) {
			kids = n.Args()
		}
		if s.check.ExpectsError() && isConstant(n.Kids[0]) || len(kids) == 0 && !s.means(n, frameworks.Collection) {
			s.Outputs[nameOf(n)] = true
		} else if len(kids) == 0 {
			s.Outputs[Nothing] = true
		}
	}
	for _, kid := range kids {
		s.output(kid)
	}
}

// atomOf returns the one spelling of a literal or of a constant's name, and nil for any other value.
func atomOf(n *syntax.Node) *string {
	atom := n.Name
	switch {
	case n.Named(syntax.Const, "null"), n.Is(syntax.List) && len(n.Kids) == 0 && n.Name == "":
		atom = Nothing
	case n.Is(syntax.Number):
		if value, err := strconv.ParseFloat(strings.ReplaceAll(atom, "_", ""), 64); err == nil {
			atom = strconv.FormatFloat(value, 'f', -1, 64)
		}
	case n.Literal():
	case n.Named(syntax.Member, "class") && isConstant(n):
		atom = nameOf(n.Kids[0])
	case isConstant(n):
		atom = nameOf(n)
	default:
		return nil
	}
	return &atom
}

func nameOf(n *syntax.Node) string { return Plain(n.Last()) }

// Plain spells a name without what differs between a field, a getter and a predicate.
func Plain(name string) string {
	return strings.TrimRight(syntax.Plain(accessor.ReplaceAllString(name, "$1")), "?!")
}

var accessor = lazy.Compile(`^(?:[gG]et|[iI]s)([A-Z_].)`)

// The atoms that are no value.
const (
	Nothing = " nothing" // empty, missing or never
	Failure = " failure"
)
