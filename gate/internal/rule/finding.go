package rule

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
)

// Finding is a card's finding with what its id was made from, which is never printed.
type Finding struct {
	card.Finding
	// Content is what the id is a hash of.
	Content string `json:"-"`
	// FormerIDs are those that earlier releases gave the same finding.
	FormerIDs []string `json:"-"`
}

// FindingID is the id of a finding of a rule about some content of a file.
func FindingID(rule card.Rule, path, content string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", rule, path, content))
	return hex.EncodeToString(sum[:10])
}

// Finding reports a hit at the rule's default level. What needs a human is
// the maintainer's to settle, and the rest is the author's.
func (r Rule) Finding(h Hit) Finding {
	f := Finding{Content: h.Content, Finding: card.Finding{
		ID: FindingID(r.ID, h.Path, h.Content), Rule: r.ID, Level: r.Level,
		Path: h.Path, Line: h.Line, Message: h.Message, Fix: h.Fix, Fixer: card.Author,
	}}
	if r.Level == card.LevelNeedsHuman {
		f.Fixer = card.Maintainer
	}
	for _, content := range h.Former {
		f.FormerIDs = append(f.FormerIDs, FindingID(r.ID, h.Path, content))
	}
	return f
}

// Names lists the ids by which a maintainer may have named a finding: its own, and then its former ones.
func (f Finding) Names() []string { return append([]string{f.ID}, f.FormerIDs...) }

// String leaves the content out, since it is not masked.
func (f Finding) String() string { return fmt.Sprintf("%+v", f.Finding) }
