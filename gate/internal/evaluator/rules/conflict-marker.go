package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "conflict-marker", level: card.LevelFail, check: Source,
	doc: "The markers of a merge conflict are left in a file. Test data and examples in new strings or Markdown code blocks do " +
		"not count. Finish the merge.",
	find: onMarks(source.Conflict, func(*pass, *source.Mark) (problem, fix string) {
		return "a merge conflict is unresolved", "finish the merge: keep the right lines and delete the markers."
	}),
})
