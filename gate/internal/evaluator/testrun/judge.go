package testrun

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// judge turns runs into findings and notes.
type judge struct {
	split *split
	tests *policy.Tests
	mask  func(string) string

	// baseTests is change where no test file changed, and nil where only test
	// files did. base is nil where nothing needed explaining.
	change, baseTests, base *run

	findings []rule.Finding
	// unlisted has, by rule, the tests past the limit on findings.
	unlisted map[card.Rule][]string
	// reported has the tests that have a finding.
	reported map[report.Key]bool
	// unchanged remembers answers, since one test can fail in thousands of cases.
	unchanged map[declaration]bool
	notes     []string
	err       error

	coverage *card.Coverage
	mutants  *card.Mutants
}

// needsBase reports whether the base's own run would show something. Only it can tell
// a test that was always skipped, absent or green from one that the change made so.
func (j *judge) needsBase() bool {
	switch {
	case j.change.inSetup:
		return true
	case j.baseTests.sound() && j.baseTests.executed > 0 && len(j.baseTests.failures) > 0:
		return true
	case !j.change.sound() || j.change.executed == 0:
		return false
	}
	return len(j.change.failures) > 0 || j.split.changesBehaviour() || j.split.changesTests()
}

func (j *judge) judgeRuns() {
	j.unlisted, j.reported, j.unchanged = map[card.Rule][]string{}, map[report.Key]bool{}, map[declaration]bool{}
	j.noteFlakes(j.change)
	j.noteFlakes(j.baseTests)
	if j.change.sound() {
		j.judgeChange()
	} else {
		j.reportTrouble()
	}
	if j.baseTests != nil && j.baseTests != j.change {
		j.judgeBaseTests()
	}
	j.judgeGreened()
	if !j.refuses() {
		j.judgeVanished()
	}
	for _, r := range []*run{j.change, j.baseTests, j.base} {
		if r != nil {
			j.err = errors.Join(j.err, r.files.err)
		}
	}
}

func (j *judge) judgeChange() {
	for _, t := range j.change.failures {
		switch {
		case j.change.executed == 0:
			j.reportFailure(rule.NoTestsRan, t, j.change)
		case j.wasRed(t, j.change):
			j.note("already red on the base: " + title(t))
			if t.Aborts {
				j.reportAborted(t)
			}
		case t.Name != "" && j.base.ran(t) && j.baseTests.shares(t, j.change) && j.untouched(t, j.change):
			j.reportFailure(rule.BaseTestFails, t, j.change)
		default:
			j.reportFailure(rule.TestFails, t, j.change)
		}
	}
	// Red tests explain the status that the base ends with, and no other.
	if len(j.change.failures) > 0 && len(j.findings) == 0 && j.change.status != 0 && j.change.status != j.base.status {
		j.change.trouble = fmt.Sprintf("the test command exited with status %d; the tests that were already red explain "+
			"only the base's status, %d", j.change.status, j.base.status)
		j.reportTrouble()
	}
}

func (j *judge) judgeBaseTests() {
	if !j.baseTests.sound() {
		if j.change.sound() && j.change.executed > 0 {
			j.judgeBaseTrouble()
		}
		return
	}
	for _, t := range j.baseTests.failures {
		switch {
		case j.reported[t.Key], t.Name == "" && (!j.change.sound() || len(j.change.failed[t.Key]) > 0):
		case j.wasRed(t, j.baseTests):
			if j.change.shares(t, j.baseTests) {
				j.note("already red on the base: " + title(t))
			} else if len(j.split.followed) > 0 && !j.base.lists(t.Key) {
				j.reportFailure(rule.TestGreened, t, j.baseTests) // a rename gave it another title
			}
		case t.Name == "", !j.untouched(t, j.baseTests), j.change.ran(t) && j.split.changesExpectations():
			j.reportFailure(rule.BaseTestRewritten, t, j.baseTests)
		default:
			j.reportFailure(rule.BaseTestFails, t, j.baseTests)
		}
	}
}

// wasRed reports whether the base has the failure. For a whole suite the error
// must be the same too, or one old error would hide every new one.
func (j *judge) wasRed(t report.Test, in *run) bool {
	if j.base.shares(t, in) {
		return t.Name != "" || gist(j.base.failed[t.Key][0]) == gist(t)
	}
	// A red test that was moved or renamed has left its old place, and fails as it did there.
	return j.base.sound() && !j.base.lists(t.Key) && !j.base.ran(t) && slices.ContainsFunc(j.base.failingLike(t), func(old report.Test) bool {
		return isLike(old, t) && !in.lists(old.Key) && !in.ran(old)
	})
}

// isLike reports whether two failures that say the same can be one test's.
func isLike(a, b report.Test) bool {
	return (a.Name == "") == (b.Name == "") && (a.Name != "" && a.Name == b.Name || gist(a) != "")
}

// breaksSuite reports whether a run has a suite that does not build or run, and did on the base.
func (j *judge) breaksSuite(r *run) bool {
	return slices.ContainsFunc(r.failures, func(t report.Test) bool { return t.Name == "" && !j.wasRed(t, r) })
}

// newTests returns the passing tests that only the change's test files have, if
// the change has something for them to prove.
func (j *judge) newTests() []report.Test {
	// Where the base's tests fail on the change, its effect is already shown.
	if !j.split.changesBehaviour() || !j.baseTests.sound() || !j.change.sound() ||
		slices.ContainsFunc(j.baseTests.failures, func(t report.Test) bool { return !j.wasRed(t, j.baseTests) }) {
		return nil
	}
	old, moved := map[report.Key]int{}, newNamesakes(j.baseTests, j.change)
	for _, t := range j.baseTests.tests {
		old[t.Key]++
	}
	var fresh []report.Test
	for _, t := range j.change.tests {
		if old[t.Key]--; old[t.Key] < 0 && t.Status == report.Passed && t.Name != "" && !t.Group && moved.tests[t.Function().Name] == nil {
			fresh = append(fresh, t)
		}
	}
	return fresh
}

// judgeProof warns if no test tells the base's code from the change's. One that
// does is enough: the other new tests guard what already worked.
func (j *judge) judgeProof(fresh []report.Test, proof *run) {
	if !proof.sound() ||
		slices.ContainsFunc(fresh, func(t report.Test) bool { return proof.passes[t.Key] < j.change.passes[t.Key] }) ||
		slices.ContainsFunc(proof.failures, func(t report.Test) bool { return !j.change.shares(t, proof) }) {
		return
	}
	j.reportNoProof(fresh)
}

func (j *judge) noteFlakes(r *run) {
	if r == nil {
		return
	}
	if r.recovered {
		j.note("flaky: " + r.files.mix.title + " broke down once, and ran on the retry")
	}
	for _, t := range r.flaky {
		j.note("flaky, failed once and passed once: " + title(t))
	}
}
