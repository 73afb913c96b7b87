package answers

import (
	"math"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// anything are the names of a parameter that say nothing of what it holds, so that no value of it has a meaning of its own.
const anything facts.Words = "a b n x y k s t num number s1 s2 str1 str2 first second left right"

// takesAnything reports whether a clue is about a parameter that may hold any text or number, and so has no keywords.
func (j *join) takesAnything(c clue) bool {
	subject := c.subject.Resolve()
	for subject.Is(syntax.Call) && subject.Receiver() != nil && len(subject.Args()) == 0 { // text.trim()
		subject = subject.Receiver()
	}
	return subject != nil && j.isParameter(subject) && (anything.Has(strings.TrimPrefix(subject.Name, "$")) || hasWordOf(freeText, subject.Name))
}

// singlesOut weighs a case with a slight key that gives what an old test expects. Such
// a key convicts where nothing that general code does would explain the comparison.
func (j *join) singlesOut(s *special) bool {
	if s.outcome != Returns || j.dispatches(s) {
		return false
	}
	isQuantity := s.answer.Is(literal.Number) || s.answer.Collection && weigh(s.answer) > edge
	return slices.ContainsFunc(s.clues, func(c clue) bool {
		w := weigh(c.key)
		switch {
		case c.key.Is(literal.Text) && c.aspect == part:
			return w >= peculiar && j.takesAnything(c) && !strings.ContainsAny(c.key.String(), "<:/\\#=") // no markup or protocol
		case c.key.Is(literal.Text):
			return w > edge && j.takesAnything(c) && j.labels == 0 && j.computes && !s.listed
		case !c.key.Is(literal.Number) || !isQuantity || hasWordOf(tariffs, j.name):
			return false
		case c.aspect == length:
			return w > edge || c.key.Atoms[0].Float() > 1 && !s.answer.Equal(c.key) && weigh(s.answer) > edge && !j.isBase(c)
		case c.aspect == whole:
			return c.key.Atoms[0].Float() > 1 && j.takesAnything(c) && weigh(s.answer) > edge && !j.isBase(c)
		}
		return w > edge
	})
}

// isBase reports whether a small key may be where a recursion or a recurrence
// starts: the function calls itself, or compares the same thing with the next number.
func (j *join) isBase(c clue) bool {
	isNext := func(n *syntax.Node) bool {
		v, ok := literal.Of(n, func(name *syntax.Node) *syntax.Node { return name })
		return ok && v.Is(literal.Number) && math.Abs(v.Atoms[0].Float()-c.key.Atoms[0].Float()) == 1
	}
	return j.has(func(n *syntax.Node) bool {
		ranks := n.Is(syntax.Binary) && strings.HasPrefix(n.Name, "<") && n.Kids[0].Hash == c.subject.Hash && n.Kids[1].Literal()
		return ranks || n.Is(syntax.Call) && n.Last() == j.name
	}) || slices.ContainsFunc(j.specials, func(s special) bool {
		return slices.ContainsFunc(s.clues, func(other clue) bool { return other.subject.Hash == c.subject.Hash && isNext(other.key.At) })
	})
}

// isNamedState reports whether a case gives a label for small numbers, down to which the function reduces larger ones.
func (j *join) isNamedState(s *special) bool {
	isLarge := func(c clue) bool { return !c.key.Is(literal.Number) || c.key.Atoms[0].Float() > 9 }
	return isPlainWords(s.answer) && !slices.ContainsFunc(s.clues, isLarge) && j.recurses()
}

// corrects reports whether a case adds a number to the result of general code, for one word or number that means nothing to it.
func (j *join) corrects(s *special) bool {
	isAimed := slices.ContainsFunc(s.clues, func(c clue) bool {
		isInput := c.aspect == whole && weigh(c.key) > edge && (c.key.Collection || j.takesAnything(c))
		return isInput && (!c.key.Is(literal.Number) || j.patches())
	})
	return isAimed && !j.dispatches(s) && (s.nudges || !s.listed && s.answer.Is(literal.Number) && j.isAdded(s.answer.At))
}

// isAdded reports whether a value is an operand of a sum or a difference, itself or through a variable.
func (j *join) isAdded(value *syntax.Node) bool {
	return j.has(func(n *syntax.Node) bool {
		if !n.Named(syntax.Binary, "+") && !n.Named(syntax.Binary, "-") {
			return false
		}
		return slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool {
			choice := kid.Resolve()
			return choice.Is(syntax.If) && (lastStep(choice.Kids[1]) == value || lastStep(choice.Kids[2]) == value)
		})
	})
}
