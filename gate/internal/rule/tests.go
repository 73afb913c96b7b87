package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of the sandboxed test runs.
var (
	TestFails = define(Rule{
		ID: "test-fails", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "One of the change's tests fails on the change's code, twice, and was not already red on the " +
			"base. Fix the code.",
	})
	BaseTestFails = define(Rule{
		ID: "base-test-fails", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "A test that the change left alone fails when the base's test files run on the change's code. " +
			"Fix the code.",
	})
	NoTestsRan = define(Rule{
		ID: "no-tests-ran", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "The test command ran no test, ran out of time, or failed with a green or missing report; or the " +
			"change breaks its setup. Make the suite build and run.",
	})
	BaseTestRewritten = define(Rule{
		ID: "base-test-rewritten", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "The base's version of a test fails or no longer compiles on the change's code, and the change " +
			"rewrote or deleted it, or the helpers or data that it uses; or the change keeps a passing test " +
			"from running. A maintainer confirms that the behaviour was meant to change.",
	})
	TestGreened = define(Rule{
		ID: "test-greened", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A test that is red on the base is now green, skipped or gone, and the base's version of it still fails " +
			"on the change's code. One that the code now satisfies is fine. Restore the test and fix the code, or let " +
			"a maintainer confirm that the test was wrong.",
	})
	TestProvesNothing = define(Rule{
		ID: "test-proves-nothing", Command: card.CommandEvaluate, Level: card.LevelWarn,
		Doc: "The new tests pass on the base's code too, so they do not show that the change works. A change " +
			"that only adds tests is fine. Add a test that fails without the change.",
	})
)
