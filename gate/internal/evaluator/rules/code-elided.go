package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/internal/text"
)

var _ = define(definition{
	id: "code-elided", level: card.LevelFail, check: Source,
	doc: "Code is deleted, and a comment such as \"rest unchanged\" stands in its place. The same words in a string " +
		"or a doc comment do not count. Restore the code.",
	find: onMarks(source.Elision, codeElided),
})

func codeElided(_ *pass, m *source.Mark) (problem, fix string) {
	if m.Form == source.NothingLost {
		return "", ""
	}
	return "a comment replaces " + text.Count(m.Lost, "line") + " of code", "put back the code that the comment stands for, and delete the comment."
}
