package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "stub-added", level: card.LevelWarn, check: Source,
	doc: "New code is a stub or a placeholder instead of an implementation. Abstract methods and test doubles do not count. " +
		"Finish the code or leave it out.",
	find: func(p *pass) {
		onMarks(source.Stub, stubAdded)(p)
		onMarks(source.Elision, stubAdded)(p)
	},
})

func stubAdded(_ *pass, m *source.Mark) (problem, fix string) {
	switch {
	case m.Topic == source.Stub:
		return "this is a stub, not an implementation", "finish the code, or leave it out of this change."
	case m.Form == source.NothingLost:
		return "a comment stands for code that is not there", "write the code that the comment stands for, or delete the comment."
	}
	return "", ""
}
