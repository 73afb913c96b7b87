package answers

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// quoted returns an old trial whose data a value has, although no test expects that value itself:
// it lists the inputs of the tests, packs their answers into one text, or is the part of an answer that repeats the arguments.
func (j *join) quoted(v literal.Value) (*trial, Outcome) {
	old := slices.DeleteFunc(slices.Clone(j.allTrials()), func(t *trial) bool { return t.Added || !t.Names[j.name] })
	if v.Collection {
		return j.listed(v, old), Adjusts
	}
	own := runOf(v)
	var packed []*trial
	for _, t := range old {
		if j.comparisons += len(own); len(t.wanted) == 0 || j.comparisons > maxComparisons {
			continue
		}
		wanted := t.wanted[0]
		if wanted.Collection && weigh(wanted) >= peculiar && len(numbersOf(wanted)) > 1 && strings.Contains(own, runOf(wanted)) {
			packed = append(packed, t)
		}
		repeated := map[string]bool{}
		for _, atom := range literal.Join(t.given).Atoms {
			if atom.Kind == literal.Text && atom.Text != "" && strings.Contains(own, " "+atom.Text+" ") {
				repeated[atom.Text] = true
			}
		}
		if len(repeated) > 1 && wanted.Holds(v) && len(j.sought) < 3 {
			return t, Copies
		}
	}
	if len(packed) > 1 && packed[0].id != packed[1].id {
		return packed[0], Copies
	}
	return nil, Copies
}

// runOf returns the words and numbers of a value, each between spaces.
func runOf(v literal.Value) string {
	return " " + strings.Join(slices.Collect(syntax.WordsIn(v.String())), " ") + " "
}

// listed returns the trial with the oddest input, if each of a list's numbers is the first argument of one.
// That number is large, or the list has the inputs of all trials.
func (j *join) listed(list literal.Value, trials []*trial) (oddest *trial) {
	if len(list.Atoms) < 3 || hasWordOf(mappings, j.name) || j.takesOnly(selects) {
		return nil
	}
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return len(t.arguments) == 0 })
	isAll := !slices.ContainsFunc(trials, func(t *trial) bool { return !list.Holds(t.arguments[0]) })
	for _, atom := range list.Atoms {
		i := slices.IndexFunc(trials, func(t *trial) bool { return slices.Equal(t.arguments[0].Atoms, []literal.Atom{atom}) })
		if i < 0 || atom.Kind != literal.Number {
			return nil
		}
		if isIrregular(atom.Float()) && (isAll || atom.Float() > 100) && !statedFor(j.file).has(atom) {
			oddest = trials[i]
		}
	}
	return oddest
}
