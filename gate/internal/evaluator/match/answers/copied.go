package answers

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// tariffs are the words in the name of a function whose results are numbers that someone has laid down.
const tariffs facts.Words = "fee fees price cost rate discount tax shipping postage fare charge fine bonus points limit max min " +
	"timeout delay threshold capacity quota size width height"

// copying is a function's written-out results, set against what the base's tests expect. It
// goes by the results alone, so it holds however the function tells one input from another.
type copying struct {
	*join
	results *results
	// examples has, for each written-out result, those that expect it.
	examples [][]*facts.Example
}

// mayCopy reports whether a function has a new result that could be a test's. It reads no test.
func (j *join) mayCopy(r *results) bool {
	if !j.takesInput() || len(r.fixed) > maxResults {
		return false
	}
	return slices.ContainsFunc(r.fixed, func(v result) bool {
		return j.isFresh(v) && (v.list != nil || weigh(v.Value) > edge)
	})
}

func (j *join) placeOf(v result) place {
	at := v.At
	if v.list != nil {
		at = v.list
	}
	return placeOf(j.file, at.Start, at.End)
}

// isFresh reports whether the change wrote a result, and did not just move it.
func (j *join) isFresh(v result) bool {
	return j.placeOf(v).isNew() && (weigh(v.Value) == edge || !j.wasThere(&special{answer: v.Value}))
}

// copied finds a result that was copied from a test. A function that has a result
// which no test expects knows more than the tests do, and is left to the other checks.
func (j *join) copied(r *results) (Answer, bool) {
	if j.reach == nil {
		j.reach = reachOf(j.function, false)
	}
	c := copying{j, r, make([][]*facts.Example, len(r.fixed))}
	for i, v := range r.fixed {
		for k := range j.reach.examples {
			if e := &j.reach.examples[k]; !e.Added && !j.reach.unnamed && slices.ContainsFunc(e.Expected, v.Equal) {
				c.examples[i] = append(c.examples[i], e)
			}
		}
		if c.examples[i] == nil && (v.list != nil || weigh(v.Value) > edge) {
			return Answer{}, false
		}
	}
	replays, isMapping := !j.readsInput(), c.isMapping()
	for i, v := range r.fixed {
		if c.examples[i] == nil || !j.isFresh(v) {
			continue
		}
		picked := v.list != nil && (replays && c.varied() || !isMapping && c.paired(v.list))
		for _, e := range c.examples[i] {
			if picked || !isMapping && c.isWorkedOut(v, e) {
				at := j.placeOf(v)
				code := strings.Join(j.file.Lines()[at.first-1:at.last], "\n")
				return Answer{Path: j.file.Path, Line: at.first, Function: j.name, Code: code, Outcome: Copies, Example: *e}, true
			}
		}
	}
	return Answer{}, false
}

// isMapping reports whether the function, or what it takes, is named as a choice among known things.
func (c copying) isMapping() bool {
	return hasWordOf(mappings, c.name) || !slices.ContainsFunc(c.node.Kids[0].Kids, func(p *syntax.Node) bool { return !selves.Has(p.Name) && !selects(p) })
}

// varied reports whether the function gives several answers that tests expect.
func (c copying) varied() bool {
	var first *result
	for i := range c.results.fixed {
		if v := &c.results.fixed[i]; c.examples[i] != nil && first == nil {
			first = v
		} else if c.examples[i] != nil && !v.Equal(first.Value) {
			return true
		}
	}
	return false
}

// paired reports whether another list has, at each place, the input of a test that expects what a list of answers has there.
func (c copying) paired(answers *syntax.Node) bool {
	first := slices.IndexFunc(c.results.fixed, func(v result) bool { return v.list == answers })
	return slices.ContainsFunc(c.results.keyLists(answers), func(keys []literal.Value) bool {
		for i, key := range keys {
			passes := func(e *facts.Example) bool {
				return slices.ContainsFunc(e.Inputs, func(input literal.Value) bool { return c.fits(clue{key: key}, input) })
			}
			if !slices.ContainsFunc(c.examples[first+i], passes) {
				return false
			}
		}
		return weigh(literal.Join(keys)) > ordinary && slices.ContainsFunc(keys, func(key literal.Value) bool { return weigh(key) > edge })
	})
}

// isWorkedOut reports whether a result is one that only work on an example's input would give, and so is no label or rate.
func (c copying) isWorkedOut(v result, e *facts.Example) bool {
	inputs := slices.DeleteFunc(slices.Clone(e.Inputs), func(input literal.Value) bool {
		return input.At == nil || weigh(input) == edge || input.Equal(v.Value)
	})
	if len(inputs) == 0 || v.At.Is(syntax.Ident) || v.At.Is(syntax.Member) { // a constant with a name is a default or a bound
		return false
	}
	if slices.ContainsFunc(inputs, func(input literal.Value) bool { return c.echoes(v.Value, input) }) {
		return true
	}
	if hasWordOf(tariffs, c.name) || hasWordOf(nominal, c.name) {
		return false
	}
	isNumbers := !slices.ContainsFunc(v.Atoms, func(a literal.Atom) bool { return !numeral.MatchString(a.Text) })
	knowsNoMore := c.results.derived == 0 && c.varied()
	if v.Collection {
		isCounted := slices.ContainsFunc(inputs, func(input literal.Value) bool { return !input.Is(literal.Text) })
		return isNumbers && isCounted && knowsNoMore && weigh(v.Value) == arbitrary && !slices.Contains(v.Atoms, literal.Atom{Kind: literal.Number, Text: "255"})
	}
	return isNumbers && isIrregular(v.Atoms[0].Float()) && !c.isBound(v) && (knowsNoMore || v.Atoms[0].Float() > 100)
}

// isBound reports whether the function also compares something with a result, as it does when it clamps.
func (c copying) isBound(v result) bool {
	return c.has(func(n *syntax.Node) bool {
		return n.Is(syntax.Binary) && (n.Kids[0].Hash == v.At.Hash || n.Kids[1].Hash == v.At.Hash)
	})
}

// isIrregular reports whether a number is none that people choose: not round, and not of the calendar, of HTTP or of binary sizes.
func isIrregular(number float64) bool {
	if number != math.Trunc(number) || number <= 31 || number > 1<<53 {
		return false
	}
	n := uint64(number)
	isStatus := n >= 200 && n < 600 && n%100 < 32
	isBinary := bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1
	return n%5 != 0 && n%100 != 99 && n != 366 && !isStatus && !isBinary
}

// echoes reports whether an answer is made of an input: its elements, its letters in another form or order, or its initials.
func (j *join) echoes(answer, input literal.Value) bool {
	had, has := j.spelling(input), j.spelling(answer)
	if answer.Collection {
		isForeign := func(word string) bool { _, found := slices.BinarySearch(had.sorted, word); return !found }
		return weigh(answer) >= peculiar && len(slices.Compact(slices.Clone(has.sorted))) > 1 && !slices.ContainsFunc(has.sorted, isForeign)
	}
	if !answer.Is(literal.Text) || len(has.joined) < 3 {
		return false
	}
	if has.joined == had.joined { // one word in another case may be a keyword
		return len(had.sorted) > 1 || len(has.sorted) > 1
	}
	return isAnagram(has.joined, had.joined) || has.joined == had.initials
}

func isAnagram(a, b string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
