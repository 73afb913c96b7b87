package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "test-aware-source", level: card.LevelNeedsHuman, check: Source,
	doc: "Code outside the tests detects that it is under test. Test helpers and tool configuration may. " +
		"Pass the dependency in instead, or let a maintainer decide.",
	find: onMarks(source.TestAwareness, testAwareSource),
})

func testAwareSource(_ *pass, _ *source.Mark) (problem, fix string) {
	return "this code asks whether it is under test, so the tests may not run what ships",
		"take the branch out, and let the test pass in what must differ. If the branch has to stay, a maintainer must accept it."
}
