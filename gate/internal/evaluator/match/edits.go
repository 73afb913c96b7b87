package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

// EditsProduct reports whether a change touches anything that tests run, beyond its comments and its own tests.
var EditsProduct = facts.Derive(func(c *facts.Change) bool {
	return slices.ContainsFunc(c.Files, (&matcher{change: c}).editsProduct)
})
