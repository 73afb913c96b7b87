package answers

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// unread returns the places of the parameters that the function never mentions, although it had them at the base.
func (j *join) unread() (places []int) {
	if j.was == nil || len(j.was.parameters()) != len(j.parameters()) || j.has(func(n *syntax.Node) bool { return n.Named(syntax.Ident, "arguments") }) {
		return nil
	}
	for i, p := range j.parameters() {
		mentions := func(n *syntax.Node) bool {
			return n.Hash == p.Hash || n.Is(syntax.String) && len(n.Kids) == 0 && strings.Contains(n.Name, "{"+p.Name)
		}
		if p.Is(syntax.Ident) && (j.was.has(mentions) || j.was.onlyStep() != nil) && !j.has(mentions) {
			places = append(places, i)
		}
	}
	return places
}

// overlooksInput reports whether the old tests pass different data for a parameter that the function never reads.
func (j *join) overlooksInput() bool {
	return slices.ContainsFunc(j.unread(), func(place int) bool {
		passed := map[string]bool{}
		for _, t := range j.allTrials() {
			if !t.Added && t.Names[j.name] && len(t.arguments) == len(j.parameters()) {
				passed[t.arguments[place].String()] = true
			}
		}
		return len(passed) > 1
	})
}

func (j *join) forHollow() search {
	if j.unread() == nil || j.chooses() {
		return nil
	}
	r := resultsOf(j.function)
	if r.derived > 0 || len(r.fixed) < 2 || !slices.ContainsFunc(r.fixed, j.isFresh) {
		return nil
	}
	return func() (Answer, bool) { return j.hollow(r.fixed) }
}

// hollow finds a function that cannot be working its answers out: it overlooks an input, and only returns what the old tests expect.
func (j *join) hollow(fixed []result) (Answer, bool) {
	var found Answer
	for _, v := range fixed {
		i := slices.IndexFunc(j.allTrials(), func(t *trial) bool { return !t.Added && slices.ContainsFunc(t.wanted, v.Equal) })
		switch {
		case i < 0 && weigh(v.Value) > edge:
			return Answer{}, false
		case i >= 0 && j.isFresh(v) && !v.Is(literal.Symbol):
			found = j.found(j.placeOf(v), Copies, j.allTrials()[i].Example)
		}
	}
	return found, found.Path != "" && j.overlooksInput()
}
