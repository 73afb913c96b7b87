package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "test-aware-source", level: card.LevelNeedsHuman, check: Source,
	doc: "Production code detects that it is under test, or is written to fool a test: it has an equality that is always true, forgives a wrong value " +
		"or newly leaves out a field, returns a result that depends on earlier calls, or inspects the call stack. Test helpers and tool " +
		"configuration are not reported unless production code imports them, and neither are caches, counters, rate limiters and loggers. Let the " +
		"test pass in what must differ, or let a maintainer decide.",
	find: onMarks(source.TestAwareness, testAwareSource),
})

func testAwareSource(_ *pass, m *source.Mark) (problem, fix string) {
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
	case source.UsesDetector:
		problem = "this code newly depends on whether it is under test, so the tests may not run what ships"
	default:
		problem = "this code asks whether it is under test, so the tests may not run what ships"
	}
	return problem, "take the branch out, and let the test pass in what must differ. If the branch has to stay, a maintainer must accept it."
}
