package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of the secret scan.
var (
	SecretPattern = define(Rule{
		ID: "secret-pattern", Command: card.CommandCheck, Level: card.LevelFail,
		Doc: "The change, one of its commits or a commit message adds a credential. Removing or moving one is" +
			" fine, and so is reading one from the environment. Take it out of every commit and have it " +
			"rotated.",
	})
	SecretSuspected = define(Rule{
		ID: "secret-suspected", Command: card.CommandCheck, Level: card.LevelWarn,
		Doc: "An added value looks like a credential but does not clearly match any provider's format. If it is real, take it out " +
			"and have it rotated. In strict mode it is reported as `secret-pattern`.",
	})
	NotScanned = define(Rule{
		ID: "not-scanned", Command: card.CommandCheck, Level: card.LevelWarn,
		Doc: "The secret scan could not read this content, so check it by other means. Content that exceeds a size limit, or is in " +
			"an archive that cannot be opened, needs a human.",
	})
)
