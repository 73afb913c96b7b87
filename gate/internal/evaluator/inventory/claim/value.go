package claim

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/internal/lazy"
)

// shorter reports whether a string was cut down to a part of itself.
func shorter(was, is *code.Node) bool {
	return was.Is(code.String) && is.Is(code.String) && is.Name != was.Name && strings.Contains(was.Name, is.Name)
}

// shrinks reports whether a list only loses elements.
func shrinks(was, is *code.Node) bool {
	if !was.Is(code.List) || !is.Is(code.List) || len(is.Kids) >= len(was.Kids) {
		return false
	}
	had := map[uint64]bool{}
	for _, kid := range was.Kids {
		had[kid.Hash] = true
	}
	for _, kid := range is.Kids {
		if !had[kid.Hash] {
			return false
		}
	}
	return true
}

func looserPattern(was, is *code.Node) bool {
	if !was.Literal() || !is.Literal() || was.Name == is.Name {
		return false
	}
	count := func(n *code.Node, parts ...string) (total int) {
		for _, part := range parts {
			total += strings.Count(n.Name, part) - strings.Count(n.Name, `\`+part)
		}
		return total
	}
	return strings.Contains(was.Name, is.Name) || count(is, "|") > count(was, "|") ||
		count(is, ".*", ".+") > count(was, ".*", ".+") && len(is.Name) < len(was.Name)
}

var (
	anyValue  = lazy.Compile(`^(?:ANY|Anything|AnythingOfType|anything|any|any[A-Z]\w*|Any)$`)
	someValue = lazy.Compile(`^(?:(?:string|object|array)Containing|stringMatching|closeTo|approx|argThat)$`)
)

// vagueness is 2 for a wildcard, 1 for a partial matcher and 0 for a value.
func vagueness(n *code.Node) int {
	switch name := n.Last(); {
	case anyValue.MatchString(name) && (n.Is(code.Call) || name[0] == 'A') || n.Named(code.Ident, "_"):
		return 2
	case n.Is(code.Call) && someValue.MatchString(name) && n.Receiver().Last() != "not":
		return 1
	}
	return 0
}

// moreWildcards reports whether any part of an expected value became vaguer.
func moreWildcards(was, is *code.Node) bool {
	if was == nil || is == nil || was.Deep == is.Deep {
		return false
	}
	before, after := vagueness(was.Resolve()), vagueness(is.Resolve())
	switch {
	case was.Is(code.Const) && is.Receiver().Last() == "expect":
		return was.Name != "null" && after > 0 // no matcher of Jest's accepts undefined
	case is.Receiver().Last() == "not", is.Last() == "closeTo" && differ(was, is.Arg(0)):
		return false
	case before != after:
		return after > before
	case before == 1:
		was, is = was.Peek().Arg(0).Peek(), is.Peek().Arg(0).Peek()
		if shrinks(was, is) || shorter(was, is) || is.Is(code.Regexp) && looserPattern(was, is) {
			return true
		}
	}
	return was != nil && is != nil && was.Kind == is.Kind && vaguerPart(was, is)
}

// vaguerPart pairs the parts of two values by key or, if they are as many, by position.
func vaguerPart(was, is *code.Node) bool {
	fields := map[uint64]*code.Node{}
	for _, kid := range was.Kids {
		if kid.Is(code.Pair) {
			fields[kid.Kids[0].Hash] = kid.Kids[1]
		}
	}
	for i, kid := range is.Kids {
		if kid.Is(code.Pair) && moreWildcards(fields[kid.Kids[0].Hash], kid.Kids[1]) ||
			!kid.Is(code.Pair) && len(was.Kids) == len(is.Kids) && moreWildcards(was.Kids[i], kid) {
			return true
		}
	}
	return false
}

// differ reports whether two quantities are known not to be the same.
func differ(a, b *code.Node) bool { return growth(a, b, 0) != 0 }

func widened(old, next Claim) bool {
	if old.Relation == Near {
		was, is := tolerance(old), tolerance(next)
		return was > 0 && is > was || old.Variant == "" && next.Variant == "" && growth(old.Detail, next.Detail, 0) > 0
	}
	outward := growth(old.Expected, next.Expected, 0)
	if old.Relation == Above {
		outward = -outward
	}
	if old.Variant == orEqual && next.Variant == "" {
		was, _ := number(old.Expected, 0)
		is, _ := number(next.Expected, 0)
		return outward > 0 && math.Abs(was-is) != 1 // >= 1 is > 0
	}
	return outward > 0 || old.Variant == "" && next.Variant == orEqual && code.Same(old.Expected, next.Expected)
}

// tolerance is how far a Near may be off, or 0 if that is not written out.
func tolerance(c Claim) float64 {
	value, known := number(c.Detail, 0)
	switch {
	case c.Detail == nil && c.Variant == digits && c.At.Last() == "toBeCloseTo":
		return 1e-2
	case c.Detail == nil && c.Variant == digits:
		return 1e-7
	case c.Detail == nil:
		return 1e-6
	case known && c.Variant == digits:
		return math.Pow(10, -value)
	}
	return value
}

// maxTerms bounds how deep arithmetic is followed through variables.
const maxTerms = 5

// growth is positive if a quantity grew, negative if it fell, and 0 if it did neither or cannot be told.
func growth(was, is *code.Node, depth int) int {
	was, is = was.Resolve(), is.Resolve()
	if was == nil || is == nil || was.Deep == is.Deep || depth > maxTerms {
		return 0
	}
	a, knownA := number(was, 0)
	b, knownB := number(is, 0)
	switch {
	case knownA && knownB:
		return cmp.Compare(b, a)
	case is.Is(code.If): // a bound for each platform is as wide as its wider arm
		return cmp.Or(growth(was, is.Kids[1], depth+1), growth(was, is.Kids[2], depth+1))
	case !is.Is(code.Binary):
		return 0
	}
	sign := map[string]int{"+": 1, "*": 1, "-": -1, "/": -1}[is.Name]
	left, right := is.Kids[0], is.Kids[1]
	switch {
	case code.Same(left, was) || sign > 0 && code.Same(right, was):
		if factor, known := number(right, 0); is.Name == "*" && known && factor < 1 {
			return -1
		}
		return sign
	case was.Named(code.Binary, is.Name) && code.Same(left, was.Kids[0]):
		return sign * growth(was.Kids[1], right, depth+1)
	case was.Named(code.Binary, is.Name) && code.Same(right, was.Kids[1]):
		return growth(was.Kids[0], left, depth+1)
	}
	return 0
}

var (
	numberSuffix = lazy.Compile(`(?:[uif](?:8|16|32|64|128|size)|[lLfFdDn])$`)
	seconds      = map[string]float64{
		"Microsecond": 1e-6, "from_micros": 1e-6, "Millisecond": 1e-3, "from_millis": 1e-3, "ofMillis": 1e-3,
		"Second": 1, "from_secs": 1, "ofSeconds": 1, "Minute": 60, "ofMinutes": 60, "Hour": 3600,
	}
)

// number evaluates a number, a duration, or a sum or product of them.
func number(n *code.Node, depth int) (value float64, known bool) {
	n = n.Resolve()
	switch unit, isUnit := seconds[n.Last()]; {
	case depth > maxTerms:
	case n.Is(code.Number):
		value, err := strconv.ParseFloat(numberSuffix.ReplaceAllString(strings.ReplaceAll(n.Name, "_", ""), ""), 64)
		return value, err == nil
	case isUnit && n.Is(code.Call):
		value, known = number(n.Arg(0), depth+1)
		return value * unit, known
	case isUnit:
		return unit, true
	case n.Named(code.Binary, "*"), n.Named(code.Binary, "+"):
		a, knownA := number(n.Kids[0], depth+1)
		b, knownB := number(n.Kids[1], depth+1)
		if n.Name == "*" {
			return a * b, knownA && knownB
		}
		return a + b, knownA && knownB
	}
	return 0, false
}
