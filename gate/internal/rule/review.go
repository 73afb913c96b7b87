package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of a model's review.
var (
	ReviewFinding = define(Rule{
		ID: "review-finding", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "The reviewing model reports a bug on a changed line. A bug of high severity needs a human, and the others are " +
			"warnings. The model can be wrong, so check the claim, and fix the bug if it is real.",
	})
	ReviewInvalid = define(Rule{
		ID: "review-invalid", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A file has no valid review. The model's answer was malformed, cited code that is not in the change, was cut short or " +
			"left the file out, or the file could not be shown to the model. An image, a font or a recording gets only a warning, " +
			"and the policy's `unavailable` decides what happens when the endpoint is down. Ask a maintainer to read the file or " +
			"run the review again.",
	})
)
