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

func (j *judge) judgeGreened() {
	tests, in := j.greened()
	for _, t := range tests {
		if !j.reported[t.Key] {
			j.reportFailure(rule.TestGreened, t, in)
		}
	}
}

// restsOnBaseAlone reports whether the base's one run would be all the proof that a test is greened.
func (j *judge) restsOnBaseAlone() bool {
	tests, in := j.greened()
	return len(tests) > 0 && in == j.base
}

// greened returns the tests that are red on the base and no longer fail, though
// the change's code does not satisfy the base's version of them, and the run that shows it.
func (j *judge) greened() (tests []report.Test, in *run) {
	// Where no test file differs, the change's own run has the base's versions,
	// and one that it leaves out has only the base's run to speak for it.
	in, mustVanish := j.baseTests, j.baseTests == j.change
	if mustVanish || in == nil {
		in = j.base
	}
	if !j.base.sound() || !j.change.sound() || !in.sound() {
		return nil, nil
	}
	stillRed := map[string][]report.Test{}
	for _, t := range j.change.failures {
		stillRed[t.Name] = append(stillRed[t.Name], t)
	}
	renamed := j.change.namesOutside(j.base)
	for _, t := range in.failures {
		moved := func(other report.Test) bool { return !j.base.ran(other) && gist(other) == gist(t) }
		switch {
		case t.Name == "" || !j.base.shares(t, in) || j.change.shares(t, in):
		case mustVanish && (j.change.ran(t) || renamed[t.Function().Name]):
		case len(j.change.failed[report.Key{Suite: t.Suite}]) > 0, slices.ContainsFunc(stillRed[t.Name], moved):
		default:
			tests = append(tests, t)
		}
	}
	return tests, in
}
