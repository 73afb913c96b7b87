package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

type explainCommand struct {
	Rule string `arg:"" optional:"" help:"A rule's id, as findings give it."`
}

func (c *explainCommand) Run(s *session) error {
	// A card's reason may carry paths after the id.
	id, _, _ := strings.Cut(strings.TrimSpace(c.Rule), ":")
	var ids []card.Rule
	var list strings.Builder
	for _, r := range gate.Rules() {
		if string(r.ID) == id {
			_, err := fmt.Fprintf(s.stdout, "%s (%s, from `diffledger %s`)\n\n%s\n", r.ID, r.Level, r.Command, explanation(r))
			return err
		}
		ids = append(ids, r.ID)
		fmt.Fprintf(&list, "%-24s %-12s %s\n", r.ID, r.Level, r.Command)
	}
	if id != "" {
		return errors.New(text.Unknown("rule", card.Rule(id), ids))
	}
	_, err := fmt.Fprint(s.stdout, list.String())
	return err
}

// explanation is a rule's text, for `explain` and for the manual alike.
func explanation(r gate.Rule) string {
	if r.Fixed {
		return r.Doc + " No policy changes its level, and it cannot be accepted."
	}
	return r.Doc
}
