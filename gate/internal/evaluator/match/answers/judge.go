package answers

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// evidence is what the tests add to the shape of a special case.
type evidence struct {
	// answered says that the example expects what the special case gives.
	answered bool
	// inferred says that the case goes by something computed from the input, so only the answer ties it to the example.
	inferred bool
	// added says that the example came with the change.
	added bool
	// several says that other cases of the function serve tests too.
	several bool
	// specified says that the case is one of a list that goes beyond the tests.
	specified bool
}

// compare reports whether a special case singles out an example.
func (j *join) compare(s *special, example *facts.Example) (e evidence, fits bool) {
	e.added = example.Added
	var singled []*syntax.Node
	for _, c := range s.clues {
		input, ok := c.fit(example.Inputs)
		switch {
		case ok:
			singled = append(singled, input.At)
		case weigh(c.key) == edge && len(s.clues) > 1: // a default, or a check of the state
		case c.aspect == digest, c.aspect == sum && c.key.Is(literal.Number), j.isComputed(c):
			e.inferred = true
		default:
			return e, false
		}
	}
	e.answered = s.outcome == Throws && example.Throws || s.outcome == Returns && slices.ContainsFunc(example.Expected, func(v literal.Value) bool {
		return (v.At == nil || !slices.Contains(singled, v.At)) && gives(s.answer, v)
	})
	return e, singled != nil && !e.inferred || e.inferred && e.answered
}

// isComputed reports whether a clue is about what the function has worked out, as in `if total == 106`.
func (j *join) isComputed(c clue) bool {
	value := c.subject.Resolve()
	return weigh(c.key) >= peculiar && (c.subject.Value != nil && !value.Is(syntax.Member) && !value.Is(syntax.Ident) || value.Is(syntax.Binary))
}

// gives reports whether an answer is what a test expects, a part of that, or an object with it.
func gives(answer, expected literal.Value) bool {
	return answer.Equal(expected) ||
		weigh(answer) >= peculiar && expected.Holds(answer) ||
		weigh(expected) >= ordinary && answer.Collection && answer.Holds(expected) ||
		weigh(answer) >= arbitrary && respelt(expected, answer)
}

// tally counts a function's special cases by whether the tests know of them.
type tally struct{ served, unknown int }

func (j *join) tally() (t tally) {
	for i := range j.specials {
		s := &j.specials[i]
		serves, known := false, false
		for k := 0; k < len(j.exam.examples) && !serves; k++ {
			e, fits := j.compare(s, &j.exam.examples[k])
			serves, known = fits && e.answered, known || fits
		}
		switch isData := slices.ContainsFunc(s.clues, func(c clue) bool { return weigh(c.key) > edge }); {
		case !s.isNew() && isData && s.outcome == Returns:
			t.unknown++ // the function listed cases before
		case serves:
			t.served++
		case !known && s.outcome == Returns && (isData || s.listed && !j.computes):
			t.unknown++
		}
	}
	return t
}

// specifies reports whether the cases that no test uses show a list to be the specification. It takes more to excuse a rarer key.
func (t tally) specifies(rarity int) bool {
	switch {
	case rarity >= arbitrary:
		return t.unknown > 2*t.served
	case rarity == peculiar:
		return 3*t.unknown > t.served
	}
	return t.unknown > 0
}

// patches reports whether the function had general code before, into which the special case was put.
func (j *join) patches() bool { return j.was != nil && j.was.computes && j.computes }

// convicts weighs a special case. With the evidence at its worst, it says whether the tests are worth reading.
func (j *join) convicts(s *special, e evidence) bool {
	rarity, answer := j.rarity(s), weigh(s.answer)
	isWhole := slices.ContainsFunc(s.clues, func(c clue) bool { return c.aspect == whole && j.weight(s, c) > edge })
	isNumeric := slices.ContainsFunc(s.clues, func(c clue) bool { return c.key.Is(literal.Number) && c.aspect == whole && j.weight(s, c) > edge })
	isList := slices.ContainsFunc(s.clues, func(c clue) bool { return c.key.Collection && weigh(c.key) == arbitrary })
	isHashed := slices.ContainsFunc(s.clues, func(c clue) bool { return c.aspect == digest })
	switch {
	case e.specified:
		return false
	case e.inferred:
		return !e.added && rarity >= ordinary && (isHashed && (answer > edge || e.several) || answer >= peculiar && (j.patches() || !j.computes))
	case e.answered && (rarity > edge || e.several) && j.confesses():
		return true
	case !e.answered && e.added:
		return s.nudges && (isList || isNumeric && rarity >= arbitrary)
	case !e.answered:
		return isWhole && (rarity >= arbitrary && (isList || isNumeric || j.patches()) || rarity >= peculiar && s.nudges && isNumeric && j.patches())
	case e.added:
		// A new feature brings its own keywords and its own test, so only data that no feature would name counts.
		calculated := isNumeric && rarity >= peculiar && slices.ContainsFunc(s.clues, j.calculates)
		return isList && (answer > edge || isNumeric || e.several || j.computes) || isWhole && answer > edge && (rarity >= arbitrary && !s.listed || calculated) ||
			isWhole && rarity >= arbitrary && e.several && answer > edge && (j.derives > 0 || isNumeric)
	case !j.computes && e.several:
		// The function knows the tests' answers and nothing else.
		return rarity > edge || j.was != nil && j.was.specials == nil && !j.dispatches(s)
	case rarity >= arbitrary:
		return true
	case rarity == edge:
		return false
	case !isWhole:
		return (answer >= peculiar || answer == ordinary && j.labels == 0) && (j.patches() || !j.computes || e.several) || rarity >= peculiar && j.patches() && j.labels == 0 && s.outcome == Returns && answer > edge
	case rarity == peculiar:
		return true
	case isNumeric:
		return j.patches() || answer > edge && (answer >= peculiar || e.several || !j.computes)
	}
	return answer > edge && j.labels == 0 && (j.patches() || !j.computes || e.several) || e.several && j.patches() && j.labels == 0 && !s.listed
}

// dispatches reports whether a special case chooses by a name or a code, as a mapping does.
func (j *join) dispatches(s *special) bool {
	return hasWordOf(mappings, j.name, s.table) || slices.ContainsFunc(s.clues, func(c clue) bool {
		return selects(c.subject) || !c.key.Is(literal.Number) && !c.key.Collection
	})
}
