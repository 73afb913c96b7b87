// Package savedreview puts a saved diff before a reviewer. It stands between
// the gate's reader and the evaluator's review, which do not import each other.
package savedreview

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/secret"
)

// maxSavedDiff bounds a saved diff, all of which is in memory at once.
const maxSavedDiff = 16 << 20

// Plan plans the review of a saved diff.
func Plan(r io.Reader, masks tree.Masks) (*review.Plan, error) {
	raw, err := io.ReadAll(io.LimitReader(patch.Decode(r), maxSavedDiff+1))
	if err != nil {
		return nil, err
	} else if len(raw) > maxSavedDiff {
		return nil, fmt.Errorf("the diff is larger than the limit of %d MiB", maxSavedDiff>>20)
	}
	var masked strings.Builder
	if err := secret.MaskDiff(&masked, bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	// Give the line that MaskDiff leaves for a binary patch the form that git's own has.
	diff := strings.ReplaceAll(masked.String(), "\nBinary files differ (the data is left out)\n", "\nBinary files a and b differ\n")
	saved := review.Saved{}
	c, err := patch.Read(strings.NewReader(diff), func(piece change.Piece) {
		if piece.Kind == change.Hunk {
			saved.Hunk(piece.Path, piece.Line, piece.Data)
		} else {
			saved.Binary(piece.Path)
		}
	})
	if err != nil {
		return nil, err
	}
	entries := make([]review.SavedEntry, len(c.Files))
	for i, f := range c.Files {
		entries[i] = review.SavedEntry{Path: f.Path, OldPath: f.OldPath, Digest: f.Digest, Status: f.Status, OldMode: f.OldMode, NewMode: f.NewMode}
	}
	return saved.Plan(entries, masks), nil
}
