// Package origin makes the ids of findings, and remembers what each was made from.
package origin

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Origin goes with a finding until its card is sealed. None of it is ever printed.
type Origin struct {
	// Content is what the finding's id is a hash of.
	Content string
	// FormerIDs are those that earlier releases gave the same finding.
	FormerIDs []string
}

// ID is the id of a finding of a rule about some content of a file.
func ID[Rule ~string](rule Rule, path, content string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", rule, path, content))
	return hex.EncodeToString(sum[:10])
}
