package review

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/secret"
	"github.com/diffledger/diffledger/internal/gittest"
)

// masked makes a change with the masks that the engine hands in.
func masked(t testing.TB, before, edits gittest.Files) *tree.Change {
	t.Helper()
	c := treetest.Change(t, before, edits)
	c.Masks = tree.Masks{Mask: secret.Mask, MaskFile: secret.MaskFile, MaskName: secret.MaskCertain}
	return c
}
