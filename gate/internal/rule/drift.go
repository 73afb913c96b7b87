package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules that hold the gate's card to the change.
var (
	CardMissing = define(Rule{
		ID: "card-missing", Command: card.CommandEvaluate, Level: card.LevelFail, Fixed: true,
		Doc: "The evaluator found no readable card from the gate. Run the gate before it, in the same " +
			"workflow run.",
	})
	CardDrift = define(Rule{
		ID: "card-drift", Command: card.CommandEvaluate, Level: card.LevelFail, Fixed: true,
		Doc: "The gate and the evaluator did not see the same change: the gate's card names another head commit or other paths. Run " +
			"both again on the same commit.",
	})
)
