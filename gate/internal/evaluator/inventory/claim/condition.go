package claim

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// Condition returns the claims made by demanding that a condition holds or,
// if negated, that it does not.
func Condition(n *code.Node, negated bool) []Claim {
	switch {
	case n == nil:
		return nil
	case n.Is(code.Not):
		return Condition(n.Kids[0], !negated)
	case n.Is(code.Binary):
		return operator(n, negated)
	case n.Is(code.Call):
		if claims := predicate(n, negated); claims != nil {
			return claims
		}
	}
	return []Claim{{Relation: True, Subject: n, Negated: negated}}
}

func operator(n *code.Node, negated bool) []Claim {
	left, right := n.Kids[0], n.Kids[1]
	c := Claim{Subject: left, Expected: right, Negated: negated}
	switch n.Name {
	case "&&", "||":
		a, b := Condition(left, negated), Condition(right, negated)
		if (n.Name == "&&") != negated {
			return append(a, b...)
		}
		return []Claim{{Relation: Either, Alternatives: append(alternatives(left, a), alternatives(right, b)...)}}
	case "==", "!=":
		c.Relation, c.Negated = Equal, negated != (n.Name == "!=")
	case "<", "<=", ">", ">=":
		if c.Relation = Above; n.Name[0] == '<' {
			c.Relation = Below
		}
		if len(n.Name) == 2 {
			c.Variant = orEqual
		}
	case "in":
		if c.Relation = OneOf; left.Literal() || !right.Resolve().Is(code.List) || len(right.Resolve().Kids) == 0 {
			c.Relation, c.Subject, c.Expected = Contains, right, left
		}
	case "instanceof":
		c.Relation = Type
	default:
		return []Claim{{Relation: True, Subject: n, Negated: negated}}
	}
	return normal(c)
}

func alternatives(side *code.Node, claims []Claim) []Claim {
	switch {
	case len(claims) != 1:
		return []Claim{{Relation: True, Subject: side}}
	case claims[0].Relation == Either:
		return claims[0].Alternatives
	}
	return claims
}

// predicate reads the standard libraries' ways to compare two values.
func predicate(n *code.Node, negated bool) []Claim {
	operands := n.Args()
	if len(operands) > 1 && n.Receiver() == nil && operands[0].Literal() && operands[1].Literal() {
		return nil // the product's own matches("a*", "ab")
	}
	if len(operands) < 2 {
		operands = append([]*code.Node{n.Receiver()}, operands...)
	}
	c := Claim{Subject: operands[0], Negated: negated}
	if len(operands) > 1 {
		c.Expected = operands[1]
	}
	switch name := code.Plain(n.Last()); name {
	case "equals", "equal", "deepequal", "eq":
		if c.Relation = Equal; len(n.Args()) == 1 && code.Same(c.Subject, c.Expected) {
			c.Variant = reflexive // a.equals(a) runs the product's equals
		}
	case "contains", "includes", "startswith", "hasprefix", "endswith", "hassuffix", "is":
		c.Relation, c.Variant = Contains, matchers[name].variant
	case "isinstance":
		c.Relation = Type
	case "matches":
		if c.Relation = Matches; n.Receiver() == nil {
			return pattern(c)
		}
	case "isempty":
		c.Relation, c.Subject, c.Expected = Equal, lengthOf(c.Subject), zero
	case "isnone", "issome":
		c.Relation, c.Expected, c.Negated = Equal, null, negated != (name == "issome")
	case "isok", "iserr", "ispresent":
		c.Relation, c.Variant, c.Expected = Type, name, code.New(code.Other, name)
	}
	if c.Relation == Custom || c.Subject == nil || c.Expected == nil {
		return nil
	}
	return normal(c)
}

// pattern reads Rust's matches!.
func pattern(c Claim) []Claim {
	c.Relation = Equal
	if c.Expected.Named(code.Binary, "|") {
		var options []*code.Node
		rest := c.Expected
		for ; rest.Named(code.Binary, "|"); rest = rest.Kids[0] {
			options = append(options, rest.Kids[1])
		}
		c.Relation, c.Expected = OneOf, code.New(code.List, "", append(options, rest)...)
	}
	return []Claim{c}
}

var (
	null = code.New(code.Const, "null")
	zero = code.New(code.Number, "0")
	one  = code.New(code.Number, "1")
)

func lengthOf(n *code.Node) *code.Node {
	if n == nil {
		return nil
	}
	return code.New(code.Call, "", code.New(code.Ident, length), n)
}

// normal gives equivalent claims one shape.
func normal(c Claim) []Claim {
	if c.Subject == nil && c.Relation != Throws && c.Relation != Fails {
		c.Relation = Custom
	}
	if c.Relation == Custom || c.Relation == Throws || c.Relation == Fails {
		return []Claim{c}
	}
	if c.Relation == True {
		return Condition(c.Subject, c.Negated)
	}
	if expectedness(c.Subject) > expectedness(c.Expected) {
		c = c.swapped()
	}
	if name := c.Subject.Last(); c.Subject.Receiver() != nil && len(c.Subject.Args()) == 0 &&
		(name == "length" || name == "size" || name == length) {
		c.Subject = lengthOf(c.Subject.Receiver())
	}
	if (c.Relation == Below || c.Relation == Above) && c.Negated {
		c.Relation, c.Negated = Below+Above-c.Relation, false
		c.Variant = map[string]string{"": orEqual}[c.Variant]
	}
	if c.Relation == Equal {
		return equality(c)
	}
	return []Claim{c}
}

func equality(c Claim) []Claim {
	subject, expected := c.Subject.Resolve(), c.Expected.Resolve()
	switch {
	case c.Expected.Is(code.Const) && c.Expected.Name != "null":
		return Condition(c.Subject, c.Negated != (c.Expected.Name == "false"))
	case c.Expected.Is(code.Const):
		name := strings.ToLower(c.Subject.Last())
		c.Incidental = !c.Negated && c.Subject.Is(code.Ident) && (strings.HasPrefix(name, "err") || strings.HasSuffix(name, "err"))
	case subject.Last() == "Diff" && len(subject.Args()) > 1:
		c.Subject, c.Expected = subject.Arg(1), subject.Arg(0)
	case expected.Last() == "approx":
		c.Relation, c.Expected, c.Detail = Near, expected.Arg(0), expected.Field("abs", "rel")
		if c.Detail == nil {
			c.Detail = expected.Arg(1)
		}
	}
	return []Claim{c}
}

// expectedness ranks how much an operand looks like the expected one.
func expectedness(n *code.Node) int {
	name := strings.ToLower(n.Last())
	switch {
	case n == nil:
		return 4
	case n.Literal():
		return 3
	case n.Is(code.List) || n.Is(code.String) || name == "approx":
		return 2
	case slices.ContainsFunc([]string{"want", "expect"}, func(word string) bool { return strings.Contains(name, word) }):
		return 1
	}
	return 0
}

// swapped returns the same claim with its operands exchanged, if it has such a form.
func (c Claim) swapped() Claim {
	switch c.Relation {
	case Below, Above:
		c.Relation = Below + Above - c.Relation
	case Equal, Near:
	default:
		return c
	}
	c.Subject, c.Expected = c.Expected, c.Subject
	return c
}
