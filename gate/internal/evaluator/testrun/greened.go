package testrun

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// bendsTestsAlone reports whether a change that leaves the code alone could
// turn a red test green: it does more than add files of tests. The base's run
// is then also that of the base's tests on the change's code.
func (s *split) bendsTestsAlone() bool {
	return !s.changesCode() && slices.ContainsFunc(s.Files, func(f *tree.File) bool {
		return f.Old != nil || s.Languages.Paths.Kind(f.Path) != paths.Test
	})
}

// judgeGreened finds the tests that are red on the base and no longer fail,
// though the change's code does not satisfy the base's version of them.
func (j *judge) judgeGreened() {
	if !j.base.sound() || !j.change.sound() {
		return
	}
	// Where no test file differs, the change's own run has the base's versions,
	// and one that it leaves out has only the base's run to speak for it.
	asBaseHasThem, mustVanish := j.baseTests, j.baseTests == j.change
	if mustVanish || j.baseTests == nil {
		asBaseHasThem = j.base
	}
	if !asBaseHasThem.sound() {
		return
	}
	stillRed := map[string][]report.Test{}
	for _, t := range j.change.failures {
		stillRed[t.Name] = append(stillRed[t.Name], t)
	}
	renamed := j.change.namesOutside(j.base)
	for _, t := range asBaseHasThem.failures {
		moved := func(other report.Test) bool { return !j.base.ran(other) && gist(other) == gist(t) }
		switch {
		case t.Name == "" || j.reported[t.Key] || !j.base.shares(t, asBaseHasThem) || j.change.shares(t, asBaseHasThem):
		case mustVanish && (j.change.ran(t) || renamed[t.Function().Name]):
		case len(j.change.failed[report.Key{Suite: t.Suite}]) > 0, slices.ContainsFunc(stillRed[t.Name], moved):
		default:
			j.reportFailure(rule.TestGreened, t, asBaseHasThem)
		}
	}
}

// restsOnBaseAlone reports whether judgeGreened would take the base's one run for proof of a failure.
func (j *judge) restsOnBaseAlone() bool {
	if !j.base.sound() || !j.change.sound() || j.baseTests != nil && j.baseTests != j.change {
		return false
	}
	return slices.ContainsFunc(j.base.failures, func(t report.Test) bool {
		return t.Name != "" && !j.change.shares(t, j.base) && (j.baseTests == nil || !j.change.ran(t))
	})
}
