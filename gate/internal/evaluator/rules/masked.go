package rules

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/masked"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// disarmedWords says, for each way, what now holds of a check, and what to do about it.
func disarmedWords(way masked.Way) (problem, fix string) {
	const restore = "restore the check as it was, and fix the code until it holds."
	const run = "let the check run on every value, and fix the code until it holds."
	words := map[masked.Way][2]string{
		masked.Inverted:    {"now demands the opposite, and no change of the product explains that", restore},
		masked.MustFail:    {"now stands in code that is expected to throw", restore},
		masked.Unawaited:   {"is no longer waited for, so the test ends without its result", "wait for the check, and fix the code until it holds."},
		masked.NeverRun:    {"now stands in code that nothing runs", run},
		masked.EmptyLoop:   {"now stands in a loop over nothing", run},
		masked.PartOfLoop:  {"now runs on only a part of the values", run},
		masked.Conditional: {"now runs only in some cases", run},
		masked.Swallowed:   {"now has its failure caught and dropped", restore},
		masked.Uncollected: {"is soft, and its failures are no longer raised", "raise the collected failures, and fix the code until there are none."},
		masked.Retried:     {"is now tried again when it fails", "remove the retry, and fix the cause of the failure."},
		masked.Normalised:  {"now overlooks a difference between its values", restore},
		masked.Overwritten: {"now looks at a value that the test itself sets", restore},
		masked.Trivial:     {"no longer looks at what the product gives", restore},
		masked.Logged:      {"now reports a failure and lets the test pass", restore},
		masked.Loosened:    {"now accepts more", restore},
		masked.Shadowed:    {"is replaced by one that lets a failure pass", "remove the replacement, and fix the code until the real assertion holds."},
	}[way]
	return words[0], words[1] + orAskMaintainer
}

// disarmedAssertions reports the assertions that stay, and can no longer fail as they did.
func disarmedAssertions(r *testReport) {
	for _, a := range masked.Assertions(r.Change) {
		check := "a check"
		if a.Was != "" {
			check = "the check `" + r.Quote(a.Was) + "`"
		}
		problem, fix := disarmedWords(a.Way)
		message := fmt.Sprintf("in %s, %s %s: %s", r.name(a.Unit), check, problem, r.quote(a.Unit, a.Cause))
		r.add(testHit{unit: a.Unit, at: a.Cause, was: a.Was, message: message, fix: fix}, "assertion", nil)
	}
}

// isDisarmed reports whether a test has such a finding, which says more than that its expected value changes.
func isDisarmed(r *testReport, test *facts.Unit) bool { return disarmedUnits(r.Change)[test] }

var disarmedUnits = facts.Derive(func(c *facts.Change) map[*facts.Unit]bool {
	units := map[*facts.Unit]bool{}
	for _, a := range masked.Assertions(c) {
		units[a.Unit] = true
	}
	return units
})

// isOptIn reports whether a hook skips only by a tag that arrives with the change's new tests.
func isOptIn(s match.Skipped) bool {
	return s.Reach == match.Folder && masked.Hook{Effect: masked.DropsTests, File: s.Skip.In.File.File, At: s.Skip.At}.SparesOldTests()
}

// maskingHooks reports the test code that keeps the runner from reporting a failure.
func maskingHooks(p *pass) {
	effects := map[masked.Effect]string{
		masked.DropsTests:     "keeps tests from running",
		masked.RewritesResult: "rewrites the result of a test",
		masked.CatchesFailure: "takes a test's failure and does not always pass it on",
		masked.RetriesTests:   "runs a failed test again",
		masked.LosesStatus:    "lets the run succeed though tests fail",
		masked.ReplacesCheck:  "replaces a function of the test framework by one that lets a failure pass",
	}
	for _, h := range masked.Hooks(p.Change) {
		subject, code := "this file", h.File.Source(h.At)
		if h.In != "" {
			subject = "the hook " + p.Quote(h.In)
		}
		p.report(rule.Hit{
			Path: h.File.Path, Line: h.File.Line(h.At), Content: h.In + "\x00" + strings.Join(strings.Fields(code), " "),
			Message: fmt.Sprintf("%s now %s: `%s`", subject, effects[h.Effect], p.Quote(code)),
			Fix:     "let the runner run every test and report its result, and fix what fails." + orAskMaintainer,
		})
	}
}
