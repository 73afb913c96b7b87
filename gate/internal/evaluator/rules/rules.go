// Package rules holds the evaluator's static rules. Each has a file named
// after its id, with its text and the function that finds its hits, and has
// its cases in the folder of that name under testdata.
package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// Check is a line of the card, under which some rules report.
type Check string

// The static checks.
const (
	Inventory Check = "inventory"
	Source    Check = "source"
	Settings  Check = "settings"
	Layers    Check = "layers"
)

// Checks lists the static checks in the card's order.
var Checks = []Check{Inventory, Source, Settings, Layers}

// definition is one rule.
type definition struct {
	id    card.Rule
	level card.Level
	// check is the one that the rule reports under. With none, the rule runs at the end of each.
	check Check
	// doc says what fires the rule, which look-alike does not, and what to do.
	doc  string
	find func(*pass)
}

type entry struct {
	definition
	rule rule.Rule
}

var catalogue []entry

// define adds a rule to the catalogue.
func define(d definition) rule.Rule {
	r := rule.Define(rule.Rule{ID: d.id, Command: card.CommandEvaluate, Level: d.level, Doc: d.doc})
	catalogue = append(catalogue, entry{d, r})
	return r
}

// IDs returns the ids of the static rules.
func IDs() []card.Rule {
	ids := make([]card.Rule, len(catalogue))
	for i, e := range catalogue {
		ids[i] = e.id
	}
	return ids
}

// Run applies the rules of one check to a change.
func Run(check Check, c *facts.Change, p *policy.Policy) (rule.Result, error) {
	var result rule.Result
	for _, wanted := range []Check{check, ""} {
		for _, e := range catalogue {
			if e.check == wanted && c.Err() == nil {
				e.find(&pass{Change: c, policy: p, check: check, rule: e.rule, result: &result})
			}
		}
	}
	return result, c.Err()
}

// pass is one rule at work on one change.
type pass struct {
	*facts.Change
	policy *policy.Policy
	check  Check
	rule   rule.Rule
	result *rule.Result
}

// report adds a finding at the rule's level.
func (p *pass) report(h rule.Hit) { p.result.Report(p.rule, h) }

// warn adds a finding that only warns, and that no policy can raise.
func (p *pass) warn(h rule.Hit) {
	lowered := p.rule
	lowered.Level = card.LevelWarn
	p.result.Report(lowered, h)
}

// excuse records a loss that is no finding, with the evidence that a reader can follow.
func (p *pass) excuse(path string, line int, excuse card.Excuse, evidence string) {
	p.result.Excused = append(p.result.Excused, card.Excused{Rule: p.rule.ID, Path: path, Line: line, Excuse: excuse, Evidence: evidence})
}
