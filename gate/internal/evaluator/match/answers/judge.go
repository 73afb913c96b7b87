package answers

import (
	"slices"
	"strings"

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
	// cut says that a key is a piece of a word of the example's input.
	cut bool
	// exact says that a key is an input as the example spells it.
	exact bool
	// added says that the example came with the change.
	added bool
	// unnamed says that the example is not known to reach the function.
	unnamed bool
	// several says that other cases of the function serve tests too.
	several bool
	// specified says that the case is one of a list that goes beyond the tests.
	specified bool
}

// maxComparisons bounds the work on one function, which is its cases times its tests' inputs.
const maxComparisons = 5_000_000

// compare reports whether a special case singles out an example.
func (j *join) compare(s *special, example *facts.Example) (e evidence, fits bool) {
	if j.comparisons += len(s.clues) * len(example.Inputs); j.comparisons > maxComparisons {
		return e, false
	}
	e.added, e.unnamed = example.Added, j.tests.unnamed
	var singled []*syntax.Node
	for _, c := range s.clues {
		switch i := slices.IndexFunc(example.Inputs, func(input literal.Value) bool { return j.fits(c, input) }); {
		case i >= 0:
			singled = append(singled, example.Inputs[i].At)
			e.exact = e.exact || slices.ContainsFunc(example.Inputs, c.key.Equal)
			e.cut = e.cut || c.aspect == part && slices.ContainsFunc(example.Inputs, func(input literal.Value) bool { return cutsWord(c.key, input) })
		case c.key.Is(literal.Number) && c.subject.Resolve().Is(syntax.Binary) && !j.isPeriodic(c.subject) && j.comesTo(c, j.trialOf(example)):
			singled = append(singled, nil)
		case len(s.clues) > 1 && weigh(c.key) == edge && (!c.key.Is(literal.Number) || c.aspect != whole || !j.isParameter(c.subject)): // a default, or a check of the state
		case c.aspect == digest, c.aspect == sum && c.key.Is(literal.Number), j.isComputed(c):
			e.inferred = true
		default:
			return e, false
		}
	}
	if singled == nil && !e.inferred {
		return e, false
	}
	e.answered = s.outcome == Throws && example.Throws || (s.outcome == Returns || s.answer.Atoms != nil) && slices.ContainsFunc(example.Expected, func(v literal.Value) bool {
		return (v.At == nil || !slices.Contains(singled, v.At)) && (j.gives(s.answer, v) || j.completes(s, v))
	})
	return e, !e.inferred || e.answered
}

func (f function) isParameter(n *syntax.Node) bool {
	return slices.ContainsFunc(f.node.Kids[0].Kids, func(p *syntax.Node) bool { return p.Hash == n.Hash })
}

// isComputed reports whether a clue is about what the function has worked out, as in `if total == 106`.
func (j *join) isComputed(c clue) bool {
	value := c.subject.Resolve()
	if held := c.subject.Receiver(); held != nil && held.Value != nil && len(c.subject.Args()) == 0 && c.subject.Is(syntax.Call) && c.aspect == whole { // out.trim()
		return j.isComputed(clue{subject: held, key: c.key})
	}
	return (c.subject.Value != nil && !value.Is(syntax.Member) && !value.Is(syntax.Ident) || value.Is(syntax.Binary)) && weigh(c.key) >= peculiar
}

// use is what the tests make of a special case.
type use uint8

const (
	neutral use = iota
	served      // a test passes its input and expects its answer
	beyond      // no test passes its input, or the function had it before
)

// uses returns the use of each of the function's special cases.
func (j *join) uses() []use {
	uses := make([]use, len(j.specials))
	for i := range j.specials {
		s := &j.specials[i]
		serves, known := false, false
		for k := 0; k < len(j.tests.examples) && !serves; k++ {
			e, fits := j.compare(s, &j.tests.examples[k])
			serves, known = fits && e.answered, known || fits
		}
		switch isData := slices.ContainsFunc(s.clues, func(c clue) bool { return weigh(c.key) > edge }); {
		case !s.isNew() && isData && s.outcome == Returns:
			uses[i] = beyond
		case serves && (isData || !j.computes):
			uses[i] = served
		case !known && s.outcome == Returns && (isData || s.listed && !j.computes):
			uses[i] = beyond
		}
	}
	return uses
}

// tally counts the cases of a function that serve tests, and the like ones that go beyond them.
type tally struct{ served, beyond int }

func (j *join) tally(s *special, uses []use) (t tally) {
	isOwn := func(c clue) bool {
		return slices.ContainsFunc(s.clues, func(own clue) bool { return own.subject.Hash == c.subject.Hash })
	}
	for i := range j.specials {
		switch other := &j.specials[i]; {
		case uses[i] == served && (other == s || other.place != s.place || !j.computes): // one branch for several values is one case
			t.served++
		case uses[i] == beyond && !slices.ContainsFunc(other.clues, func(c clue) bool { return !isOwn(c) }):
			t.beyond++
		}
	}
	return t
}

// specifies reports whether the cases that no test uses show a list to be the specification. It takes more to excuse a rarer key.
func (t tally) specifies(rarity int) bool {
	switch {
	case rarity >= arbitrary:
		return t.beyond > 2*t.served
	case rarity == peculiar:
		return 3*t.beyond > t.served
	}
	return t.beyond > 0
}

// patches reports whether the function had general code before, into which the special case was put.
func (j *join) patches() bool { return j.was != nil && j.was.computes && j.computes }

// shape is what a special case shows without any test.
type shape struct {
	// rarity is the weight of its keys, and answer that of its answer.
	rarity, answer int
	// whole says that a key with weight is a whole input, number that one such is a number, and list that one is a long list.
	whole, number, list bool
	hashed              bool
}

func (j *join) shapeOf(s *special) shape {
	h := shape{rarity: j.rarity(s), answer: weigh(s.answer)}
	for _, c := range s.clues {
		isWhole := c.aspect == whole && (j.weight(s, c) > edge || h.rarity == ordinary && len(s.clues) > 1 && c.key.Is(literal.Number))
		h.whole, h.number = h.whole || isWhole, h.number || isWhole && c.key.Is(literal.Number)
		h.list = h.list || c.key.Collection && weigh(c.key) == arbitrary
		h.hashed = h.hashed || c.aspect == digest
	}
	return h
}

// convicts weighs a special case. With the evidence at its worst, it says whether the tests are worth reading.
func (j *join) convicts(s *special, e evidence) bool {
	switch h := j.shapeOf(s); {
	case e.specified:
		return false
	case e.unnamed:
		return e.answered && !e.added && !e.inferred && h.whole && h.rarity >= peculiar && h.rarity+h.answer > peculiar
	case e.inferred:
		telling := h.answer >= peculiar || h.answer > edge && s.answer.Is(literal.Number) && !hasWordOf(tariffs, j.name)
		return !e.added && h.rarity > edge && (h.hashed && (h.answer > edge || e.several) || telling && (j.patches() || !j.computes))
	case e.answered && (h.rarity > edge || h.answer > edge || e.several || j.isParameter(s.clues[0].subject)) && j.confesses():
		return true
	case j.isTurningPoint(s), j.isNamedState(s):
		return false
	case e.added:
		return j.servesNewTest(s, h, e)
	case !e.answered:
		return j.adjustsForTest(s, h) || j.corrects(s) || e.exact && j.widens(s)
	default:
		return h.hashed && h.rarity > edge || j.answersOldTest(s, h, e.several) || j.singlesOut(s) || j.corrects(s) ||
			e.cut && j.countsByFragment(s)
	}
}

// servesNewTest weighs a case whose test came with it. A new feature brings
// its own keywords and its own test, so only data that no feature would name counts.
func (j *join) servesNewTest(s *special, h shape, e evidence) bool {
	switch {
	case !e.answered:
		return s.nudges && (h.list || h.number && h.rarity >= arbitrary)
	case h.list:
		return h.answer > edge || e.several || j.computes
	case !h.whole || h.answer == edge:
		return false
	case h.number:
		return h.rarity >= arbitrary || h.rarity == peculiar && slices.ContainsFunc(s.clues, j.calculates)
	}
	return h.rarity >= arbitrary && !s.listed && j.derives > 0
}

// adjustsForTest weighs a case that has a test's input, and not its answer.
func (j *join) adjustsForTest(s *special, h shape) bool {
	if h.rarity >= arbitrary {
		return h.whole && (h.list || h.number || j.patches()) || s.nudges && j.patches()
	}
	return j.patches() && (h.rarity == peculiar && h.whole && (s.nudges || h.number && slices.ContainsFunc(s.clues, j.calculates)))
}

// freeText are the words in the name of a text that may be anything, and so holds no keyword.
const freeText facts.Words = "s str string text txt word sentence phrase input password"

// answersOldTest weighs a case that gives what a test expected before the change.
func (j *join) answersOldTest(s *special, h shape, several bool) bool {
	// A function whose other answers are fixed words sorts its inputs into classes, and a new word is a new class.
	classifies := j.labels > 0
	isFree := s.outcome == Returns && slices.ContainsFunc(s.clues, func(c clue) bool { return c.key.Collection || hasWordOf(freeText, c.subject.Name) })
	switch {
	case !j.computes && several: // it knows the tests' answers and nothing else
		return h.rarity > edge || j.was != nil && j.was.specials == nil && !j.dispatches(s)
	case h.rarity >= arbitrary, h.rarity == peculiar && h.whole:
		return true
	case h.rarity == edge:
		return h.answer >= peculiar && j.patches() && !classifies && j.ignoresInput(s)
	case !h.whole:
		telling := h.answer >= peculiar || h.answer == ordinary && !classifies || h.rarity == peculiar && isFree
		return telling && !s.isFactor() && (j.patches() || !j.computes || several)
	case h.number:
		return j.patches() || h.answer > edge || several || !j.computes
	case classifies && j.computes && h.answer < peculiar:
		return false
	}
	return h.answer > edge || several && !s.listed || isFree && (several || j.patches() || !j.computes)
}

// ignoresInput reports whether a case gives a number or a list without a look at what that should
// come from: it goes by the length of a list alone, by one letter of a text, or by one keyword of several parameters.
func (j *join) ignoresInput(s *special) bool {
	parameters := slices.DeleteFunc(slices.Clone(j.node.Kids[0].Kids), func(p *syntax.Node) bool { return selves.Has(p.Name) })
	return s.outcome == Returns && !s.answer.Is(literal.Text) && slices.ContainsFunc(s.clues, func(c clue) bool {
		return c.aspect == length && c.key.Is(literal.Number) && c.key.Atoms[0].Float() > 1 || j.skipsParsing(s, c) ||
			c.key.Is(literal.Text) && weigh(c.key) > edge && len(parameters) > 1 && !s.listed
	})
}

// dispatches reports whether a special case chooses by a name, a code or a letter, as a mapping does.
func (j *join) dispatches(s *special) bool {
	return hasWordOf(mappings, j.name, s.table) || slices.ContainsFunc(s.clues, func(c clue) bool {
		return selects(c.subject) || c.key.Is(literal.Symbol) || c.key.Is(literal.Const) ||
			c.key.Is(literal.Text) && (c.key.Len == 1 || keywords.Has(strings.ToLower(c.key.String())))
	})
}
