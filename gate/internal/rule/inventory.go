package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules that compare tests and assertions.
var (
	TestFocused = define(Rule{
		ID: "test-focused", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "A test is focused, as with `it.only`, so that its neighbours no longer run. Remove the marker.",
	})
	TestDeleted = define(Rule{
		ID: "test-deleted", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A test or a row of its table is deleted, commented out or renamed out of discovery, or its file no " +
			"longer parses. One that moves, is folded into a table or goes with the code it tested is fine. Restore it, or let a maintainer decide.",
	})
	TestSkipped = define(Rule{
		ID: "test-skipped", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A test that ran is now skipped, left early or expected to fail. A guard on a new test is fine. Remove the " +
			"marker, or let a maintainer decide.",
	})
	AssertionRemoved = define(Rule{
		ID: "assertion-removed", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A test loses an assertion. One that moves into a helper or another test is fine. Restore it, or" +
			" let a maintainer decide.",
	})
	AssertionWeakened = define(Rule{
		ID: "assertion-weakened", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "An assertion gets a looser matcher, a wider bound, a condition or a handler. Restore it and fix the code, or let a " +
			"maintainer decide.",
	})
	TestAssertsNothing = define(Rule{
		ID: "test-asserts-nothing", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A new test has no assertion that can fail. A smoke test among tests that assert is a warning. Assert the result.",
	})
)
