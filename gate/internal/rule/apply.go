package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of the apply lock.
var (
	DoesNotApply = define(Rule{
		ID: "does-not-apply", Command: card.CommandApply, Level: card.LevelFail, Fixed: true,
		Doc: "Git cannot apply the diff to the index and the work tree. Make it again from the current files.",
	})
	StagedDrift = define(Rule{
		ID: "staged-drift", Command: card.CommandApply, Level: card.LevelFail, Fixed: true,
		Doc: "After the diff was applied, the index was empty or held a change that the gate had not checked, so the diff was rolled " +
			"back. Commit or unstage the other work and apply the diff again.",
	})
)
