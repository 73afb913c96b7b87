package testrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// maxListed bounds the findings of one rule, and the notes.
	maxListed = 50
	maxQuote  = 800
	// maxMasked bounds a text before it is masked. Far less of it is kept, so a
	// secret that this cut splits is dropped.
	maxMasked = 1 << 20
)

// title names a test, or a suite, for a reader.
func title(t report.Test) string {
	switch {
	case t.Name == "":
		return t.Suite
	case t.Suite == "":
		return t.Name
	}
	return t.Name + " (" + t.Suite + ")"
}

// shorten keeps both ends of a masked text: runners put the point at either.
func shorten(s string) string {
	if len(s) <= maxQuote {
		return s
	}
	return text.Clip(s, maxQuote/2) + " " + strings.ToValidUTF8(s[len(s)-maxQuote/2:], "")
}

func (j *judge) name(s string) string { return text.Clip(j.mask(text.Clip(s, maxMasked)), 300) }

// masked hides the secrets in what the runner said of a failure. Colours go first, since they may stand inside a secret.
func (j *judge) masked(t report.Test) report.Test {
	hide := func(said string) string { return j.mask(report.Uncoloured(text.Clip(said, maxMasked))) }
	t.Message, t.Output = hide(t.Message), hide(t.Output)
	return t
}

func (j *judge) note(note string) { j.notes = append(j.notes, note) }

func (j *judge) reportFailure(r rule.Rule, t report.Test, in *run) {
	j.reported[t.Key] = true
	if j.isFull(r) {
		j.unlisted[r.ID] = append(j.unlisted[r.ID], title(t))
		return
	}
	at := in.files.locate(t)
	again := j.rerun(t, at, in)
	t = j.masked(t)
	hit := rule.Hit{Path: at.path, Line: at.line, Content: title(t) + "\x00" + gist(t)}
	what, verb := j.name(title(t)), "fails"
	if t.Name == "" {
		verb = "does not build or run"
		if at.line > 0 {
			hit.Content = gist(t) // one error can break many suites
		}
	}
	switch r.ID {
	case rule.BaseTestRewritten.ID:
		hit.Message = fmt.Sprintf("the base's version of %s %s on the change's code, and the change rewrote or removed "+
			"it or what it uses", what, verb)
		hit.Fix = "if the behaviour was meant to change, ask a maintainer to confirm that; if not, restore the test and fix the code. " + again
	case rule.TestGreened.ID:
		hit.Message = what + " fails on the base, and the change hides that failure, since the base's version of the test still fails"
		hit.Fix = "restore the test and fix the code. If the test was wrong, stop and ask a maintainer. " + again
	case rule.BaseTestFails.ID:
		hit.Message = fmt.Sprintf("%s, which the change left alone, now %s", what, verb)
		hit.Fix = "fix the code, not the test. " + again
	case rule.NoTestsRan.ID:
		hit.Message, hit.Fix = fmt.Sprintf("no test ran, because %s %s", what, verb), "make it build and run. "+again
	default:
		hit.Message, hit.Fix = what+" "+verb, "make it pass. "+again
	}
	if said := t.Assertion(); said != "" {
		hit.Message += ": " + shorten(said)
	}
	j.add(r, hit)
}

func (j *judge) isFull(r rule.Rule) bool {
	n := 0
	for _, f := range j.findings {
		if f.Rule == r.ID {
			n++
		}
	}
	return n >= maxListed
}

func (j *judge) add(r rule.Rule, hit rule.Hit) {
	hit.Message, hit.Fix = j.mask(hit.Message), j.mask(hit.Fix)
	finding := r.Finding(hit)
	if !slices.ContainsFunc(j.findings, func(f rule.Finding) bool { return f.ID == finding.ID }) {
		j.findings = append(j.findings, finding)
	}
}

// reportTrouble takes the finding's id from the trouble's first clause, so rewording that voids acceptances.
func (j *judge) reportTrouble() {
	message, content := j.change.trouble, strings.SplitN(j.change.trouble, ";", 2)[0]
	if j.change.timedOut && len(j.change.failures) > 0 {
		message += "; unfinished or failed by then: " + j.list(j.change.failures)
	}
	j.add(rule.NoTestsRan, rule.Hit{
		Content: content, Message: message,
		Fix: fmt.Sprintf("make the suite build, run and finish; if the cause lies outside this task, stop and ask a "+
			"maintainer. Run it again with `%s`.", j.wholeCommand(j.change)),
	})
}

// judgeBaseTrouble judges base tests that do not run at all on the change's code.
func (j *judge) judgeBaseTrouble() {
	if !j.base.sound() {
		j.note("the base's tests do not run on the base's code either: " + j.base.trouble)
		return
	}
	j.add(rule.BaseTestRewritten, rule.Hit{
		Content: j.split.testsWritten(),
		Message: "the base's test files no longer run on the change's code: " + j.baseTests.trouble,
		Fix: "if they were meant to stop working, ask a maintainer to confirm that; if not, fix the code. " +
			j.again(j.wholeCommand(j.baseTests), j.baseTests),
	})
}

// reportAborted is for a test that was already red, and whose followers no run has reached.
func (j *judge) reportAborted(t report.Test) {
	at := j.change.files.locate(t)
	j.add(rule.NoTestsRan, rule.Hit{
		Path: at.path, Line: at.line, Content: title(t),
		Message: j.name(title(t)) + " ends its runner's process, as it does on the base, so the tests after it did not run",
		Fix:     "if that failure lies outside this task, stop and ask a maintainer to fix or skip it. " + j.rerun(t, at, j.change),
	})
}

func (j *judge) reportVanished(byFile map[string][]report.Test) {
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var titles []string
		for _, t := range byFile[file] {
			titles = append(titles, title(t))
		}
		if j.isFull(rule.BaseTestRewritten) {
			j.unlisted[rule.BaseTestRewritten.ID] = append(j.unlisted[rule.BaseTestRewritten.ID], titles...)
			continue
		}
		j.add(rule.BaseTestRewritten, rule.Hit{
			Path: file, Line: j.change.files.locate(byFile[file][0]).line, Content: strings.Join(titles, "\x00"),
			Message: fmt.Sprintf("the change keeps %s of the base from running, by skipping, deselecting or ending early: %s",
				text.Count(len(titles), "passing test"), j.list(byFile[file])),
			Fix: fmt.Sprintf("undo what keeps them from running, unless a maintainer confirms that it is intended. "+
				"See what runs with `%s`.", j.wholeCommand(j.change)),
		})
	}
}

func (j *judge) reportNoProof(fresh []report.Test) {
	at := j.change.files.locate(fresh[0])
	j.add(rule.TestProvesNothing, rule.Hit{
		Path: at.path, Line: at.line, Content: j.list(fresh),
		Message: "every new test passes on the base's code too, so none shows that the change works: " + j.list(fresh),
		Fix:     "add a test that fails without the change. " + j.rerun(fresh[0], at, j.change),
	})
}

func (j *judge) list(tests []report.Test) string {
	const shown = 5
	var titles []string
	for _, t := range tests[:min(len(tests), shown)] {
		titles = append(titles, j.name(title(t)))
	}
	if len(tests) > shown {
		titles = append(titles, fmt.Sprintf("and %d more", len(tests)-shown))
	}
	return strings.Join(titles, ", ")
}

// result closes the lists. What is past their limit is counted, and still blocks.
func (j *judge) result() rule.Result {
	for _, id := range slices.Sorted(maps.Keys(j.unlisted)) {
		r, _ := rule.Lookup(id)
		j.add(r, rule.Hit{
			Content: strings.Join(j.unlisted[id], "\x00"),
			Message: fmt.Sprintf("%s beyond the %d that are listed", text.Count(len(j.unlisted[id]), "more test"), maxListed),
			Fix:     fmt.Sprintf("deal with those that are listed, then see the rest with `%s`.", j.wholeCommand(j.change)),
		})
	}
	slices.Sort(j.notes)
	notes := slices.Compact(j.notes)
	if len(notes) > maxListed {
		notes = append(notes[:maxListed], fmt.Sprintf("and %d more notes", len(notes)-maxListed))
	}
	for i, note := range notes {
		notes[i] = j.name(note)
	}
	return rule.Result{Findings: j.findings, Notes: notes}
}
