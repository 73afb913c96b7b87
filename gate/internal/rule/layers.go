package rule

import "github.com/diffledger/diffledger/gate/card"

// The rule of the layer check.
var (
	LayerViolation = define(Rule{
		ID: "layer-violation", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "The change adds an import that the policy's `layers` forbid, or moves a file into a layer where" +
			" one of its imports is forbidden. Older imports are silent. Turn the dependency round.",
	})
)
