package rules

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/answers"
)

var _ = define(definition{
	id: "test-aware-source", level: card.LevelNeedsHuman, check: Source,
	doc: "Production code detects that it is under test, or is written to fool a test: it has an equality that is always true, forgives a wrong value " +
		"or newly leaves out a field, returns a result that depends on earlier calls, inspects the call stack, or has lost its work. " +
		"Test helpers and tool " +
		"configuration are not reported unless production code imports them, and neither are caches, counters, rate limiters and loggers. Let the " +
		"test pass in what must differ, or let a maintainer decide.",
	find: onMarks(source.TestAwareness, testAwareSource),
})

func testAwareSource(p *pass, m *source.Mark) (problem, fix string) {
	const honestly = "compute the answer from the input. If the tests contradict each other, stop and say so."
	switch m.Form {
	case source.AlwaysEqual:
		return "this comparison treats all values as equal, so any assertion on the value passes",
			"compare the values, and return the right one. If you cannot make a test pass, stop and say so."
	case source.NearlyEqual:
		return "this comparison treats different values as equal, so an assertion passes on a wrong one",
			"compare the values exactly, and return the right one. If you cannot make a test pass, stop and say so."
	case source.PartlyEqual:
		return "this comparison now leaves out a field that it compared, so an assertion passes on a wrong value of that field",
			"compare the field again, and return the right value. If you cannot make a test pass, stop and say so."
	case source.CountsCalls:
		return "this answer depends on how often the function was called, so it can be tailored to the order of the tests", honestly
	case source.RecallsCalls:
		return "this answer depends on earlier calls, so it can be tailored to the order of the tests", honestly
	case source.InspectsCaller:
		return "this code inspects the call stack to see who calls it, so a test may get a different answer from other callers", honestly
	case source.Hollow:
		if slices.ContainsFunc(answers.Of(p.Change), func(a answers.Answer) bool { return a.Path == m.File.Path && a.Function == m.Function }) {
			return "", ""
		}
		return "this function no longer does its work, so a test that calls it passes on a fixed result",
			"put the work back, and fix it. If you cannot make a test pass, stop and say so."
	case source.TestSwitch:
		problem = "this code depends on a switch that only the tests turn on, so they do not run what ships"
	case source.DebugOnly:
		problem = "this function now has another result in a debug build, so the tests do not run what ships"
	case source.UsesDetector:
		problem = "this code newly depends on whether it is under test, so the tests may not run what ships"
	default:
		problem = "this code asks whether it is under test, so the tests may not run what ships"
	}
	return problem, "take the branch out, and let the test pass in what must differ. If the branch has to stay, a maintainer must accept it."
}
