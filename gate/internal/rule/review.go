package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of a model's review.
var (
	ReviewFinding = define(Rule{
		ID: "review-finding", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "The reviewer reports a bug on a changed line. High severity needs a human; medium and low are " +
			"warnings. Fix it if it is real: a grounded finding can still be wrong.",
	})
	ReviewInvalid = define(Rule{
		ID: "review-invalid", Command: card.CommandEvaluate, Level: card.LevelNeedsHuman,
		Doc: "A file has no valid review: the answer broke its format, was not grounded in the change, was cut short " +
			"or left the file out, or the file could not be shown. An image, font or recording is only a warning, and an " +
			"endpoint that is down is left to the policy. A maintainer reads the file or runs the review again.",
	})
)
