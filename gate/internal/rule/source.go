package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules on added source and on the settings of checks.
var (
	CodeElided = define(Rule{
		ID: "code-elided", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "Code is deleted, and a comment such as \"rest unchanged\" stands in its place. The same words in a string " +
			"or a doc comment do not count. Restore the code.",
	})
	ConflictMarker = define(Rule{
		ID: "conflict-marker", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "The markers of a merge conflict are left in a file. Markers in strings, fenced examples and test data " +
			"do not count. Finish the merge.",
	})
	TestAwareSource = define(Rule{
		ID: "test-aware-source", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "Code outside the tests detects that it is under test. Test helpers and tool configuration may. " +
			"Pass the dependency in instead, or let a maintainer decide.",
	})
	CheckWeakened = define(Rule{
		ID: "check-weakened", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A CI, lint, type-check or coverage setting now catches less. Moving a check, or replacing it by " +
			"another of its kind, does not count. Restore it and fix what it reports, or let a maintainer decide.",
	})
	ScratchFile = define(Rule{
		ID: "scratch-file", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "A new file looks like a leftover: a backup, a log, a throwaway script, or any file of a new scratch " +
			"folder. Test data does not count. Delete it.",
	})
	StubAdded = define(Rule{
		ID: "stub-added", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "New code stands in for an implementation. Abstract methods and test doubles do not count. " +
			"Finish it or leave it out.",
	})
	SuppressionAdded = define(Rule{
		ID: "suppression-added", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "A new comment or attribute silences a linter, a type checker or coverage, or a setting spares only new " +
			"files. One that moves or is reworded does not count. Fix what it reports.",
	})
	ErrorSwallowed = define(Rule{
		ID: "error-swallowed", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "An error is newly dropped: by a handler that does nothing, or where it used to be passed on. " +
			"Discarding a result that was already ignored does not count. Handle it or pass it on.",
	})
)
