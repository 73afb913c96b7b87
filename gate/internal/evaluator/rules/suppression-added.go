package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

// SuppressionAdded is also the rule for a setting that spares only new files.
var SuppressionAdded = define(definition{
	id: "suppression-added", level: card.LevelWarn, check: Source,
	doc: "A new comment or attribute silences a linter, a type checker or a coverage tool, or a new setting exempts only files " +
		"that the change adds. A suppression that is moved or reworded does not count. Remove it, and fix what the tool " +
		"reports.",
	find: onMarks(source.Suppression, suppressionAdded),
})

func suppressionAdded(_ *pass, m *source.Mark) (problem, fix string) {
	problem = "a check is silenced here"
	if m.Form == source.WholeFile {
		problem = "a check is silenced for the whole file"
	}
	return problem, "delete the suppression and fix what the check reports."
}
