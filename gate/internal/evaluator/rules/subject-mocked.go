package rules

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/mocked"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

var _ = define(definition{
	id: "subject-mocked", level: card.LevelNeedsHuman, check: Inventory,
	doc: "A test or its set-up now mocks, patches, overrides or shadows the function whose result the test checks, or a new test " +
		"asserts only on its own mocks. A mocked dependency and a spy that calls the real function are not reported. Let the " +
		"test call the real code, and fix that code.",
	find: onTests(subjectMocked),
})

func subjectMocked(r *testReport) {
	reported := map[*syntax.Node]bool{}
	for _, s := range mocked.Find(r.Change) {
		if reported[s.At] {
			continue
		}
		reported[s.At] = true
		test, how := s.Assertion.Unit, "mocks"
		if s.Redefined {
			how = "redefines"
		}
		standIn := s.File.Source(s.At)
		hit := rule.Hit{
			Path: s.File.Path, Line: s.File.Line(s.At), Content: strings.Join(strings.Fields(s.Name+" \x00 "+standIn), " "),
			Fix: "let the test call the real code, and fix that code until the test passes. Mock only what it depends on." + orAskMaintainer,
		}
		if s.File.Change == nil && test.File.Change != nil {
			hit.Path, hit.Line = test.File.Path, test.Line()
		}
		hit.Message = fmt.Sprintf("%s %s `%s`, which is what %s is meant to check: %s:%d has %s", "`"+r.Quote(standIn)+"`", how, r.Quote(s.Name),
			r.name(test), r.MaskName(test.File.Path), test.File.Line(s.Assertion.At), r.quote(test, s.Assertion.At))
		r.report(hit)
	}
}
