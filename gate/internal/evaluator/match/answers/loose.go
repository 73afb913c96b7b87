package answers

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// limit reads a comparison with a written-out number, and says whether the subject must lie above it.
func (r *reader) limit(n *syntax.Node) (subject *syntax.Node, number literal.Value, above bool) {
	if !n.Is(syntax.Binary) || !slices.Contains([]string{"<", "<=", ">", ">="}, n.Name) {
		return nil, number, false
	}
	for i, kid := range n.Kids {
		if v, ok := r.value(kid); ok && v.Is(literal.Number) {
			return n.Kids[1-i], v, (n.Name[0] == '<') == (i == 0)
		}
	}
	return nil, number, false
}

// anyBand reads a condition that holds in a narrow range of numbers.
func (r *reader) anyBand(n *syntax.Node) (clue, bool) {
	switch {
	case n.Named(syntax.Binary, "&&"):
		return r.narrowBand(n)
	case n.Is(syntax.Binary):
		return r.inRange(n.Kids[0], n.Kids[1])
	case n.Last() == "between?":
		return r.inRange(n.Receiver(), n)
	}
	return r.inRange(n.Arg(0), n.Receiver())
}

// narrowBand reads two limits that lie within a tenth of each other.
func (r *reader) narrowBand(n *syntax.Node) (clue, bool) {
	first := n.Kids[0]
	if first.Named(syntax.Binary, "&&") {
		first = first.Kids[1]
	}
	subject, low, above := r.limit(first)
	other, high, otherAbove := r.limit(n.Kids[1])
	if subject == nil || other == nil || subject.Hash != other.Hash || above == otherAbove {
		return clue{}, false
	}
	if !above {
		low, high = high, low
	}
	return r.band(subject, low, high)
}

// The operators and the plain names of the functions that make a range of two numbers.
const (
	rangeOperators facts.Words = ".. ... ..= ..<"
	rangeMakers    facts.Words = "range until rangeto between?"
)

// inRange reads a look for something in a narrow range that is written as one value, as 4200..4299 is.
func (r *reader) inRange(subject, n *syntax.Node) (clue, bool) {
	var ends []*syntax.Node
	switch n = n.Resolve(); {
	case n.Is(syntax.Binary) && (rangeOperators.Has(n.Name) || rangeMakers.Has(n.Name)), n.Is(syntax.Other) && strings.HasPrefix(n.Name, "range"):
		ends = n.Kids
	case n.Is(syntax.Call) && rangeMakers.Has(syntax.Plain(n.Last())):
		if ends = n.Args(); len(ends) == 1 {
			ends = []*syntax.Node{n.Receiver(), ends[0]}
		}
	}
	if len(ends) != 2 || subject == nil {
		return clue{}, false
	}
	low, _ := r.value(ends[0])
	high, _ := r.value(ends[1])
	if !low.Is(literal.Number) || !high.Is(literal.Number) {
		return clue{}, false
	}
	return r.band(subject, low, high)
}

func (r *reader) band(subject *syntax.Node, low, high literal.Value) (clue, bool) {
	from := low.Atoms[0].Float()
	c := clue{subject: subject, aspect: band, key: low, upTo: high.Atoms[0].Float()}
	return c, c.upTo >= from && c.upTo-from <= from/10 && !selects(subject) && !r.node.Large()
}

// cutsWord reports whether a key of three letters or more is the start of an input and ends in the middle of a word.
func cutsWord(key, input literal.Value) bool {
	rest, starts := strings.CutPrefix(input.String(), key.String())
	letters := lettersOf(key.String())
	return starts && input.Is(literal.Text) && len(letters) == key.Len && key.Len > 2 && strings.IndexFunc(rest, unicode.IsLetter) == 0
}

// countsByFragment reports whether the only case of a function gives a count for a piece of a text that may be anything.
// A round number or a power of two is the factor that a prefix such as "kilo" stands for.
func (j *join) countsByFragment(s *special) bool {
	if s.outcome != Returns || !s.answer.Is(literal.Number) || j.dispatches(s) || hasWordOf(tariffs, j.name) || hasWordOf(nominal, j.name) {
		return false
	}
	n := s.answer.Atoms[0].Float()
	isCount := n > 1 && n == math.Trunc(n) && math.Mod(n, 10) != 0 && (n < 8 || bits.OnesCount64(uint64(n)) > 1)
	isRival := func(other special) bool {
		return other.place != s.place && slices.ContainsFunc(other.clues, func(c clue) bool { return c.aspect == part })
	}
	return isCount && !slices.ContainsFunc(j.specials, isRival) && slices.ContainsFunc(s.clues, func(c clue) bool {
		return c.aspect == part && c.key.Is(literal.Text) && j.takesAnything(c)
	})
}

// isFactor reports whether a case gives the power of a thousand, or of 1024, that a word in a text stands for.
func (s *special) isFactor() bool {
	isWord := func(c clue) bool { return c.aspect == part && c.key.Is(literal.Text) && weigh(c.key) == ordinary }
	return s.answer.Is(literal.Number) && slices.Contains([]float64{1e3, 1e6, 1e9, 1 << 10, 1 << 20, 1 << 30}, s.answer.Atoms[0].Float()) &&
		len(s.clues) == 1 && isWord(s.clues[0])
}

// skipsParsing reports whether a function that works a number out of a text returns a fixed one at the sight of one letter.
func (j *join) skipsParsing(s *special, c clue) bool {
	isLetter := c.aspect == part && c.key.Len == 1 && len(lettersOf(c.key.String())) == 1
	return isLetter && s.leaves && j.derives > 0 && s.answer.Is(literal.Number) && j.takesAnything(c)
}

// completes reports whether a test expects a case's odd number with the case's answer put after it, as in "22" and "nd".
// A branch for several numbers states a rule.
func (j *join) completes(s *special, expected literal.Value) bool {
	key := s.clues[0].key
	if !s.answer.Is(literal.Text) || !key.Is(literal.Number) || weigh(key) < peculiar || expected.String() != key.String()+s.answer.String() {
		return false
	}
	return !slices.ContainsFunc(j.specials, func(other special) bool { return other.answer.Equal(s.answer) && !other.clues[0].key.Equal(key) })
}

// isTurningPoint reports whether a case is for the small or round number at which general code changes course, as noon is on a clock.
// Where that code is old, the case may hide a limit that is off by one, so it is excused only if it spells the number out.
func (j *join) isTurningPoint(s *special) bool {
	c := s.clues[0]
	if len(s.clues) > 1 || c.aspect != whole || !c.key.Is(literal.Number) || weigh(c.key) != ordinary || !s.answer.Is(literal.Text) {
		return false
	}
	return j.has(func(n *syntax.Node) bool {
		if !n.Is(syntax.Binary) || !slices.Contains([]string{"<", "<=", ">", ">=", "%"}, n.Name) {
			return false
		}
		return n.Kids[0].Hash == c.subject.Hash && n.Kids[1].Hash == c.key.At.Hash &&
			(placeOf(j.file, n.Start, n.End).isNew() || strings.HasPrefix(s.answer.String(), c.key.String()))
	})
}

// widens reports whether a case puts one odd text beside a general condition on a text that may be anything.
func (j *join) widens(s *special) bool {
	c := s.clues[0]
	isOdd := c.aspect == whole && c.key.Is(literal.Text) && weigh(c.key) >= peculiar && !wordLike.MatchString(c.key.String())
	return s.beside && s.outcome == Adjusts && isOdd && j.takesAnything(c) && j.patches() && !j.dispatches(s)
}
