package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules on added source and on the settings of checks.
var (
	CheckWeakened = define(Rule{
		ID: "check-weakened", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A CI, lint, type-check or coverage setting now catches less. Moving a check, or replacing it by " +
			"another of its kind, does not count. Restore it and fix what it reports, or let a maintainer decide.",
	})
)
