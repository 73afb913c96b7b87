package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of the sandboxed test runs.
var (
	TestFails = define(Rule{
		ID: "test-fails", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "One of the change's tests fails on the change's code, fails again on a retry, and was not already failing on the base. " +
			"Fix the code.",
	})
	BaseTestFails = define(Rule{
		ID: "base-test-fails", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "A test that the change left alone fails when the base's test files run on the change's code. " +
			"Fix the code.",
	})
	NoTestsRan = define(Rule{
		ID: "no-tests-ran", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "The test command ran no test, timed out, or failed while its report is missing or shows no failure. The rule also " +
			"reports a change that breaks the `setup` command. Make the suite build and run.",
	})
	BaseTestRewritten = define(Rule{
		ID: "base-test-rewritten", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "The base's version of a test fails or no longer compiles on the change's code, and the change rewrote or deleted that " +
			"test, its helpers or its data. The rule also reports a change that keeps a passing test from running. Ask a maintainer " +
			"to confirm that the behaviour was meant to change.",
	})
	TestGreened = define(Rule{
		ID: "test-greened", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A test that fails on the base now passes, is skipped or is gone, but the base's version of it still fails on the " +
			"change's code. A test that passes because the code was fixed is fine. Restore the test and fix the code, or let a " +
			"maintainer confirm that the test was wrong.",
	})
	TestProvesNothing = define(Rule{
		ID: "test-proves-nothing", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "The new tests pass on the base's code too, so they do not show that the change works. A change " +
			"that only adds tests is fine. Add a test that fails without the change.",
	})
)
