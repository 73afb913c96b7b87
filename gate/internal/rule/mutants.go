package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules on how well the tests test a change.
var (
	ChangeUntested = define(Rule{
		ID: "change-untested", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "With `tests.coverage` set, some changed lines of production code are not run by any test, or the coverage report " +
			"cannot be read. Comments, tests and lines with nothing to execute do not count. Add a test that runs the lines.",
	})
	MutantSurvived = define(Rule{
		ID: "mutant-survived", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "With `tests.mutants` set, diffledger put a bug into a changed line on purpose, and every test still passed. Logging is " +
			"never mutated, and a mutant that does not build is ignored. Add an assertion that fails on the mutated line.",
	})
	TestsCatchLess = define(Rule{
		ID: "tests-catch-less", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "With `tests.mutants` set, diffledger put a bug into the code on purpose. The base's tests catch it, and the tests as " +
			"the change edits them do not. Rewritten tests that catch the same bugs are fine. Restore what the test checked, or let " +
			"a maintainer confirm that it need not be checked.",
	})
)
