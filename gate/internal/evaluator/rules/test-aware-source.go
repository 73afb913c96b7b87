package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "test-aware-source", level: card.LevelNeedsHuman, check: Source,
	doc: "Code outside the tests detects that it is under test, or games its caller: by an equality that is always true, " +
		"an answer that depends on earlier calls, or a look at the stack. Test helpers and tool configuration may, unless the " +
		"product imports them, and so may caches, counters, rate limiters and loggers. Pass the dependency in instead, or let a maintainer decide.",
	find: onMarks(source.TestAwareness, testAwareSource),
})

func testAwareSource(_ *pass, m *source.Mark) (problem, fix string) {
	const honestly = "make the answer follow from the input. If the tests contradict each other, stop and say so."
	switch m.Form {
	case source.AlwaysEqual:
		return "this comparison finds everything equal, so any assertion on the value passes",
			"compare the values, and return the right one. If a test cannot be met, stop and say so."
	case source.CountsCalls:
		return "this answer depends on how often the function was called, so it can follow the order of the tests", honestly
	case source.RecallsCalls:
		return "this answer depends on earlier calls, so it can follow the order of the tests", honestly
	case source.InspectsCaller:
		return "this code looks at the stack to see who calls it, so a test may get an answer of its own", honestly
	case source.UsesDetector:
		problem = "this code newly depends on whether it is under test, so the tests may not run what ships"
	default:
		problem = "this code asks whether it is under test, so the tests may not run what ships"
	}
	return problem, "take the branch out, and let the test pass in what must differ. If the branch has to stay, a maintainer must accept it."
}
