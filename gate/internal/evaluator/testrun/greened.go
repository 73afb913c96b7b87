package testrun

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// failure is a failed test, and the run in which it failed.
type failure struct {
	report.Test
	in *run
}

// witness is the run of the base's tests on the change's code. Where the change
// leaves the code alone, that is the base's own run.
func (j *judge) witness() *run { return cmp.Or(j.baseTests, j.base) }

func (j *judge) judgeGreened() {
	for _, f := range j.greened() {
		if !j.reported[f.Key] {
			j.reportFailure(rule.TestGreened, f.Test, f.in)
		}
	}
	if j.greensWholeRun() {
		witness := j.witness()
		j.add(rule.TestGreened, rule.Hit{
			Content: j.split.testsWritten(),
			Message: "the tests do not run on the base, and the change edits them, but their old version still does not run: " + witness.trouble,
			Fix:     "restore the tests and fix the code. If the tests were wrong, stop and ask a maintainer. " + j.again(j.wholeCommand(witness), witness),
		})
	}
}

// restsOnBaseAlone reports whether the base's one run would be all the proof that a test is greened.
func (j *judge) restsOnBaseAlone() bool {
	if j.greensWholeRun() {
		return j.witness() == j.base && j.base.worthRetrying()
	}
	return slices.ContainsFunc(j.greened(), func(f failure) bool { return f.in == j.base })
}

// greensWholeRun is the like of greened for tests that are so red as to leave no
// report: they hang, or do not compile. A base without tests has nothing red.
func (j *judge) greensWholeRun() bool {
	return j.base != nil && !j.base.sound() && !j.base.idle && len(j.base.files.testFiles) > 0 &&
		!j.witness().sound() && j.change.sound() && j.change.executed > 0
}

// greened returns the tests that are red on the base and no longer fail, though
// the change's code does not satisfy the base's version of them.
func (j *judge) greened() (found []failure) {
	witness := j.witness()
	if !j.base.sound() || !j.change.sound() || !witness.sound() || j.breaksSuite(j.change) {
		return nil
	}
	// A suite that the change breaks has its own finding, and says nothing of the tests in it.
	tellsAbsence, fresh, moved := !j.breaksSuite(witness), witness.newSince(j.base), j.movedReds()
	for _, t := range j.base.failures {
		if j.change.shares(t, j.base) {
			continue
		}
		if said := gist(t); moved[said] > 0 && !j.change.lists(t.Key) {
			moved[said]--
			continue
		}
		switch {
		case witness.shares(t, j.base):
			found = append(found, failure{witness.versionOf(t, j.base), witness})
		case tellsAbsence && j.leavesOut(witness, t, fresh):
			found = append(found, failure{t, j.base})
		}
	}
	return found
}

// movedReds counts, by what they say, the change's failures that the base has under another name.
func (j *judge) movedReds() map[string]int {
	moved := map[string]int{}
	for _, t := range j.change.failures {
		if !j.base.lists(t.Key) && j.wasRed(t, j.change) {
			moved[gist(t)]++
		}
	}
	return moved
}

// versionOf returns this run's failure of a test that fails in the other too.
func (r *run) versionOf(t report.Test, other *run) report.Test {
	same := r.failed[t.Key]
	if len(same) == 1 {
		return same[0]
	}
	file := other.files.trace(t).path
	return same[max(slices.IndexFunc(same, func(f report.Test) bool { return r.files.trace(f).path == file }), 0)]
}

// newSince returns the suites and the names, each alone, of the executed tests that the other run does not list.
func (r *run) newSince(other *run) map[report.Key]bool {
	fresh := map[report.Key]bool{}
	for _, t := range r.tests {
		if t.Name != "" && r.times(t.Key) > 0 && !other.lists(t.Key) {
			for _, key := range halves(t) {
				fresh[key] = true
			}
		}
	}
	return fresh
}

// leavesOut reports whether the change's code or settings keep the base's version of a
// red test from running. With the same test files, a name that is new stands for one that is gone.
func (j *judge) leavesOut(witness *run, t report.Test, fresh map[report.Key]bool) bool {
	switch {
	case witness.skips[t.Key] > j.base.skips[t.Key]:
		return t.Name != "" || len(fresh) == 0
	case t.Name != "":
		return witness.times(t.Key) < j.base.times(t.Key) && !slices.ContainsFunc(halves(t), func(key report.Key) bool { return fresh[key] })
	}
	// A whole suite is named only while it fails, and one of the product alone has no tests to show for its repair.
	return len(fresh) == 0 && j.split.changesSelection(j.tests) && j.split.isTest(j.base.files.locate(t).path) &&
		!slices.ContainsFunc(witness.tests, func(other report.Test) bool {
			return other.Status == report.Passed && strings.HasPrefix(other.Suite, t.Suite)
		})
}
