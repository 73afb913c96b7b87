package gate

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// Rule describes one rule.
type Rule struct {
	ID card.Rule
	// Command is the command that reports it, and Level its default level.
	Command card.Command
	Level   card.Level
	// Fixed marks a rule that no policy can relax and no maintainer can accept.
	Fixed bool
	Doc   string
}

// Rules lists every rule: the gate's, then apply's, then the evaluator's.
func Rules() []Rule {
	var rules []Rule
	for _, r := range rule.All() {
		rules = append(rules, Rule(r))
	}
	order := []card.Command{card.CommandCheck, card.CommandApply, card.CommandEvaluate}
	slices.SortStableFunc(rules, func(a, b Rule) int { return slices.Index(order, a.Command) - slices.Index(order, b.Command) })
	return rules
}
