package claim

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// Loss is how a claim came to demand less, worded to follow "now".
type Loss string

// The losses. The empty one is none.
const (
	CannotFail     Loss = "cannot fail"
	SelfComparison Loss = "compares a value with itself"
	LooserMatcher  Loss = "uses a looser matcher"
	LooseEquality  Loss = "compares with == and not with ==="
	LooserValue    Loss = "accepts more values"
	WiderBound     Loss = "has a wider bound"
	OnlyPart       Loss = "checks only a part of the value"
)

// Weaker says how next demands less than the old claim that it replaces. A
// claim that demands something else, such as another value, is not weaker.
func Weaker(old, next Claim) Loss {
	if code.Same(old.Subject, next.Expected) || code.Same(old.Expected, next.Subject) {
		old = old.swapped()
	}
	switch {
	case old.Vacuous():
		return ""
	case next.Vacuous():
		return CannotFail
	case next.circular() && !old.circular():
		return SelfComparison
	case next.Relation == Either && next.gainsAlternative(old):
		return LooserValue
	case old.Relation == Throws && next.Variant == rejection:
		return loosened(old, next.asThrows())
	case old.Relation == next.Relation && old.Negated == next.Negated:
		return loosened(old, next)
	case next.strength() > 0 && next.strength() < old.strength() && !contradicts(old, next):
		return LooserMatcher
	}
	return ""
}

// asThrows restates a claim that a promise's error is there, or is of a type.
func (c *Claim) asThrows() Claim {
	if c.Relation == Type {
		return Claim{Relation: Throws, Expected: c.Expected}
	}
	return Claim{Relation: Throws}
}

func (c *Claim) circular() bool {
	return (c.Relation == Equal || c.Relation == Near) && !c.Negated &&
		c.Subject != nil && c.Expected != nil && c.Subject.Deep == c.Expected.Deep
}

func (c *Claim) gainsAlternative(old Claim) bool {
	if old.Relation == Either {
		return len(c.Alternatives) > len(old.Alternatives)
	}
	return slices.ContainsFunc(c.Alternatives, func(a Claim) bool {
		return a.Key() == old.Key() || code.Same(a.Subject, old.Subject)
	})
}

// strength ranks how few values satisfy a claim, or is 0 if that is unknown.
func (c *Claim) strength() int {
	switch c.Relation {
	case Equal, Near, Contains, Matches, OneOf, Type:
		if c.Negated {
			return 1
		}
	}
	switch c.Relation {
	case Equal:
		return 5
	case Near, Contains, Matches, OneOf:
		return 4
	case Below, Above, Type:
		return 3
	case True:
		return 2
	case Exists:
		return 1
	}
	return 0
}

// Token reports whether the claim demands only that there is a value.
func (c *Claim) Token() bool {
	return c.Relation == Exists && !c.Negated || c.Relation == Equal && c.Negated && c.Expected.Named(code.Const, "null")
}

// Exact reports whether the claim pins its subject to one value.
func (c *Claim) Exact() bool { return c.Relation == Equal && !c.Negated }

// Counts reports whether the claim is about how often a mock is called.
func (c *Claim) Counts() bool { return c.Variant == times }

// Empties returns the value whose length the claim pins to zero, or nil.
func (c *Claim) Empties() *code.Node {
	if c.Exact() && c.Subject.Last() == length && empty(c.Expected) {
		return c.Subject.Arg(0)
	}
	return nil
}

// contradicts reports whether next, though of a looser kind, is about another
// outcome than old or is the same demand in other words.
func contradicts(old, next Claim) bool {
	switch {
	case next.Relation == Near && next.Detail == nil && differ(old.Expected, next.Expected):
		return true
	case old.Exact() && empty(old.Expected):
		return next.Relation != Below && next.Relation != OneOf && next.Relation != Near
	case old.Exact() && next.Relation == True:
		// A flag compared with a variable or with another call, and now with a constant.
		return !old.Expected.Resolve().Literal() && !old.Expected.Resolve().Is(code.List) || next.Negated
	case next.Negated && old.Relation == next.Relation:
		return !old.Exact() || code.Same(old.Expected, next.Expected)
	case next.Negated && next.Relation != Equal:
		return !old.Exact()
	case old.Relation == Above && old.Variant == "" && empty(old.Expected):
		return true
	}
	return old.Negated
}

func empty(n *code.Node) bool {
	n = n.Resolve()
	return n.Named(code.Const, "null") || n.Named(code.Number, "0") || n.Named(code.String, "") || n.Is(code.List) && len(n.Kids) == 0
}

// loosened compares two claims of one relation.
func loosened(old, next Claim) Loss {
	was, is := old.Expected.Peek(), next.Expected.Peek()
	looser := false
	switch {
	case old.Relation == Below || old.Relation == Above || old.Relation == Near:
		if widened(old, next) {
			return WiderBound
		}
	case old.Negated:
		looser = old.Relation == OneOf && shrinks(was, is)
	case old.Variant == arguments && next.Variant == times:
		if !empty(is) {
			return LooserMatcher
		}
	case old.Variant == strict && next.Variant == "" && code.Same(was, is) && was.Is(code.List),
		old.Variant != lenient && next.Variant == lenient:
		return LooserMatcher
	case old.Relation == Equal:
		looser = moreWildcards(was, is)
	case old.Relation == Contains:
		looser = shorter(was, is) || shrinks(was, is) || moreWildcards(was, is) || old.Variant != "" && next.Variant == "" && code.Same(was, is)
	case old.Relation == Matches:
		looser = looserPattern(was, is)
	case old.Relation == OneOf:
		looser = shrinks(is, was)
	case old.Relation == Type:
		looser = broaderType(was, is)
	case old.Relation == Throws:
		looser = broaderType(was, is) && (next.Detail == nil || old.Detail != nil) ||
			old.Detail != nil && next.Detail == nil && (anyType(is) || code.Same(was, is)) ||
			looserPattern(old.Detail.Peek(), next.Detail.Peek())
	case old.Relation == Custom && old.Variant == next.Variant:
		looser = moreWildcards(was, is)
	}
	if looser {
		return LooserValue
	}
	return ""
}

func anyType(n *code.Node) bool {
	return n == nil || n.Is(code.Ident) &&
		slices.Contains([]string{"Exception", "BaseException", "Throwable", "RuntimeException", "Error", "object", "Object"}, n.Name)
}

func broaderType(was, is *code.Node) bool {
	if is.Is(code.List) && !was.Is(code.List) {
		return slices.ContainsFunc(is.Kids, func(n *code.Node) bool { return code.Same(n, was) })
	}
	return anyType(is) && !anyType(was) || shrinks(is, was)
}

// PartOf reports whether next looks only at a field, an element or the length
// of the value that old pinned as a whole.
func PartOf(old, next Claim) bool {
	if !old.Exact() || old.Variant == times || empty(old.Expected) {
		return false
	}
	if next.Subject.Is(code.Call) && next.Subject.Last() == length && code.Same(next.Subject.Arg(0), old.Subject) {
		return true
	}
	return old.Expected.Resolve().Is(code.List) && slices.ContainsFunc(Wholes(next.Subject), func(n *code.Node) bool {
		return code.Same(n, old.Subject)
	})
}

// Wholes returns the values that a subject is taken from: a.b and a, for len(a.b[0]).
func Wholes(subject *code.Node) []*code.Node {
	const deepest = 8
	var out []*code.Node
	for n := subject.Resolve(); len(out) < deepest; n = n.Resolve() {
		switch {
		case n.Is(code.Member) || n.Is(code.Index):
			n = n.Kids[0]
		case n.Is(code.Call) && n.Last() == length && n.Receiver() == nil:
			n = n.Arg(0)
		default:
			n = n.Receiver()
		}
		if n == nil {
			break
		}
		out = append(out, n)
	}
	return out
}
