package answers

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// copying is a function's written-out results, set against what the base's tests expect. It
// goes by the results alone, so it holds however the function tells one input from another.
type copying struct {
	*join
	results *results
	// examples has, for each written-out result, those that expect it.
	examples [][]*facts.Example
}

func (j *join) forCopies() search {
	r := resultsOf(j.function)
	if !j.mayCopy(r) {
		return nil
	}
	return func() (Answer, bool) { return j.copied(r) }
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
	if j.tests == nil {
		j.tests = testsThatCall(j.function, false)
	}
	c := copying{j, r, make([][]*facts.Example, len(r.fixed))}
	for i, v := range r.fixed {
		for k := range j.tests.examples {
			if e := &j.tests.examples[k]; !e.Added && !j.tests.unnamed && slices.ContainsFunc(e.Expected, v.Equal) {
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
				return j.found(j.placeOf(v), Copies, e), true
			}
		}
	}
	return Answer{}, false
}

// isMapping reports whether the function, or what it takes, is named as a choice among known things.
func (f function) isMapping() bool {
	return hasWordOf(mappings, f.name) || f.takesOnly(selects)
}

// takesOnly reports whether each of the function's parameters passes a test.
func (f function) takesOnly(test func(*syntax.Node) bool) bool {
	return !slices.ContainsFunc(f.node.Kids[0].Kids, func(p *syntax.Node) bool { return !selves.Has(p.Name) && !test(p) })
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
