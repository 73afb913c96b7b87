package rules

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

var _ = define(definition{
	id: "test-skipped", level: card.LevelNeedsHuman, check: Inventory,
	doc: "A test that used to run is now skipped, returns early or is marked as an expected failure. A conditional skip on a new " +
		"test is not reported. Remove the skip, or let a maintainer decide.",
	find: onTests(testSkipped),
})

const removeSkip = "remove the skip, and make the test pass." + orAskMaintainer

func testSkipped(r *testReport) {
	for _, s := range r.Skipped {
		if isOptIn(s) {
			continue
		}
		cause, how := "the file's name", "skipped in some runs"
		if s.Skip.At.End > 0 {
			cause = r.quote(s.Skip.In, s.Skip.At)
		}
		if s.Skip.Always {
			how = "skipped or expected to fail"
		}
		message := fmt.Sprintf("%s %s, by %s", whatIsSkipped(r, s), how, cause)
		if s.Skip.In != s.Unit && s.Unit.Role == facts.Test {
			message += ", which may affect other tests too"
		}
		r.add(testHit{
			unit: s.Skip.In, at: s.Skip.At, message: message, fix: removeSkip,
		}, "skipped test", s.Excuse)
	}
	for _, s := range r.SkipLines {
		code := strings.TrimSpace(s.File.Lines()[s.Line-1])
		r.report(rule.Hit{
			Path: s.File.Path, Line: s.Line, Content: code, Fix: removeSkip,
			Message: "a test in " + s.File.Language.Name + " is now switched off by `" + r.Quote(code) + "`",
		})
	}
	for _, g := range r.Guarded {
		if u := g.New.Unit; g.Guard.Kind == facts.Exit {
			r.add(testHit{
				unit: u, at: g.Guard.At, fix: letAssertionRun,
				message: fmt.Sprintf("%s now exits at %s before it reaches %s", r.name(u), r.quote(u, g.Guard.At), r.quote(u, g.New.At)),
			}, "assertion", g.Excuse)
		}
	}
}

func whatIsSkipped(r *testReport, s match.Skipped) string {
	switch name := r.name(s.Unit); s.Reach {
	case match.OneRow:
		return "a case of " + name + " ran before, and is now"
	case match.InheritedTest:
		return name + " overrides an inherited test, which is now"
	case match.HelperUsers:
		return "every test that uses " + name + " is now"
	case match.Folder:
		return "tests of this folder are now"
	default:
		return name + " ran before, and is now"
	}
}
