package rule

import "github.com/diffledger/diffledger/gate/card"

// The rule of the layer check.
var (
	LayerViolation = define(Rule{
		ID: "layer-violation", Command: card.CommandEvaluate, Level: card.LevelFail,
		Doc: "The change adds an import that the policy's `layers` forbid, or moves a file into a layer where" +
			" one of its imports is forbidden. A layer may import those listed before it and those that its `also` names." +
			" Older imports, files in no layer and text in strings or comments are silent. Turn the dependency round:" +
			" declare an interface in the earlier layer, and let the later one implement it or pass it in.",
	})
)
