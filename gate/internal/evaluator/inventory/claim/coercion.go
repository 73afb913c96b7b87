package claim

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// Coercion says whether an equality of JavaScript's assert takes 1 for "1".
// Other libraries have none, so that a move between libraries is no loss.
type Coercion uint8

const (
	forbidden Coercion = iota + 1
	allowed
)

func (s Style) coercion(call *code.Node) Coercion {
	switch name := call.Last(); {
	case call.Receiver().Last() != "assert":
	case slices.Contains(s.Coercing, name):
		return allowed
	case slices.Contains([]string{"equal", "deepEqual", "strictEqual", "deepStrictEqual"}, name):
		return forbidden
	}
	return 0
}

// Coerces reports whether next compares loosely what old compared strictly.
// The two may read the same, since an import decides it too.
func Coerces(old, next Claim) bool { return old.Coercion == forbidden && next.Coercion == allowed }
