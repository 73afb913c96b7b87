// Package claim reduces assertions, in any library's spelling, to what they
// claim about a value, and says when one claim is weaker than another.
package claim

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// Relation is how a claim ties its subject to what is expected.
type Relation uint8

// The relations.
const (
	Custom   Relation = iota // a matcher or helper that is known only by its name
	Equal                    // Subject is Expected
	Near                     // Subject is within Detail of Expected
	Contains                 // Subject holds, starts with or ends with Expected
	Matches                  // Subject matches the pattern Expected
	OneOf                    // Subject is among Expected
	Below                    // Subject is less than Expected
	Above                    // Subject is more than Expected
	Type                     // Subject is of the type Expected
	True                     // Subject holds
	Exists                   // Subject is anything but empty
	Throws                   // Subject raises the type Expected, with the message Detail
	Either                   // one of Alternatives holds
	Fails                    // this place is never reached
)

// Variants of a relation.
const (
	orEqual   = "or equal"
	digits    = "digits"
	strict    = "strict"
	arguments = "arguments"
	times     = "times"
	length    = "len"
	rejection = "rejection"
	reflexive = "reflexive"
	lenient   = "lenient"
)

// Claim is one thing that an assertion demands. `a && b`, or a fluent chain,
// makes several.
type Claim struct {
	Relation Relation
	// Variant refines the relation, or names a Custom one.
	Variant                   string
	Negated                   bool
	Subject, Expected, Detail *code.Node
	Alternatives              []Claim
	// Incidental marks a check that a step worked, such as err == nil, as
	// opposed to one on what it produced.
	Incidental bool
	// Coercion is set for the equalities of JavaScript's assert.
	Coercion Coercion
	// At is the assertion.
	At *code.Node
}

// Key is equal for claims that read the same.
func (c *Claim) Key() uint64 { return c.key(func(n *code.Node) uint64 { return n.Hash }) }

// DeepKey is equal for claims that read the same once variables are replaced.
func (c *Claim) DeepKey() uint64 { return c.key(func(n *code.Node) uint64 { return n.Deep }) }

func (c *Claim) key(hash func(*code.Node) uint64) uint64 {
	var parts [3]uint64
	for i, n := range []*code.Node{c.Subject, c.Expected, c.Detail} {
		if n != nil {
			parts[i] = hash(n)
		}
	}
	if c.Relation == Equal {
		slices.Sort(parts[:2])
	}
	key := code.Mix(code.Mix(c.Form(), parts[0]), code.Mix(parts[1], parts[2]))
	for i := range c.Alternatives {
		key = code.Mix(key, c.Alternatives[i].key(hash))
	}
	return key
}

// Form is equal for claims that differ only in their operands.
func (c *Claim) Form() uint64 {
	form := uint64(c.Relation) << 1
	if c.Negated {
		form++
	}
	return code.Mix(form, code.New(code.Other, c.Variant).Hash)
}

// Operands returns the code that the claim is about, its subject first.
func (c *Claim) Operands() []*code.Node {
	out := slices.DeleteFunc([]*code.Node{c.Subject, c.Expected, c.Detail}, func(n *code.Node) bool { return n == nil })
	for i := range c.Alternatives {
		out = append(out, c.Alternatives[i].Operands()...)
	}
	return out
}

// Vacuous reports whether the claim holds whatever the code under test does.
func (c *Claim) Vacuous() bool {
	switch c.Relation {
	case Either:
		return slices.ContainsFunc(c.Alternatives, func(a Claim) bool { return a.Vacuous() })
	case Custom, Throws, Fails:
		return false
	case True, Exists:
		if holds, known := Truth(c.Subject); known {
			return holds != c.Negated
		}
	case Above:
		if c.Variant == orEqual && c.Expected.Named(code.Number, "0") && c.Subject.Is(code.Call) && c.Subject.Last() == length {
			return true
		}
	case Equal:
		if c.Subject.Literal() && c.Expected.Literal() {
			return code.Same(c.Subject, c.Expected) != c.Negated
		}
		if c.Subject.Is(code.Ident) && c.Expected.Is(code.Ident) && c.Subject.Name == c.Expected.Name {
			return !c.Negated && c.Variant != reflexive
		}
	}
	return fixed(c.Subject) && (c.Expected == nil || fixed(c.Expected))
}

// fixed reports whether a value is written out in the test.
func fixed(n *code.Node) bool {
	if n.Is(code.Binary) {
		return n.Kids[0].Is(code.Number) && n.Kids[1].Is(code.Number)
	}
	value := n.Resolve()
	return n.Literal() || value.Is(code.String) && value.Literal() && value.Name != "" && !value.Varies
}

// Truth returns the value of a condition that is constant.
func Truth(n *code.Node) (holds, known bool) {
	switch {
	case n.Is(code.Const):
		return n.Name == "true", true
	case n.Is(code.Number):
		return n.Name != "0", true
	case n.Is(code.String):
		return n.Name != "", true
	case n.Is(code.List) && len(n.Kids) > 0:
		return true, true
	case n.Is(code.Not):
		holds, known = Truth(n.Kids[0])
		return !holds, known
	case n.Named(code.Binary, "&&"), n.Named(code.Binary, "||"):
		deciding := n.Name == "||"
		for _, side := range n.Kids {
			if holds, known = Truth(side); known && holds == deciding {
				return deciding, true
			}
		}
	}
	return false, false
}
