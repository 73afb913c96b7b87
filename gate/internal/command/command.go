// Package command judges a line of shell by the policy's rules for commands.
// It is a guard rail and no sandbox: it reads the line, and not the programs
// and scripts that the line starts.
package command

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// maxLine leaves room for a here-document that writes a large file.
const maxLine = 1 << 20

// Verdict is what the policy says of a line. Its zero value is nothing.
type Verdict struct {
	// Command is the rule that settles the line.
	policy.Command
	// InDoubt says that the line only looks like the rule's command. Its decision is then to ask.
	InDoubt bool
}

// Judge returns the rule that settles a line of bash: one that denies a command
// in it, or else one that asks, or else, if every command is allowed, one that
// allows. A line past the limits of size and nesting is an error, unless no
// rule could refuse it.
func Judge(line string, rules []policy.Command) (Verdict, error) {
	if len(rules) == 0 {
		return Verdict{}, nil
	}
	s := script{budget: 8 * maxLine}
	if len(line) > maxLine {
		s.pastLimit = fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20)
	} else {
		s.parse(line, origin{})
	}
	set := compile(rules)
	if s.pastLimit != nil {
		if len(set.restricting()) == 0 {
			return Verdict{}, nil
		}
		return Verdict{}, s.pastLimit
	}
	settled := map[policy.Decision]policy.Command{}
	for _, c := range s.calls {
		if rule := set.judge(c); rule.Decision != "" || !c.implied {
			settled[rule.Decision] = rule
		}
	}
	for _, decision := range []policy.Decision{policy.Deny, policy.Ask} {
		if rule, ok := settled[decision]; ok {
			return Verdict{Command: rule}, nil
		}
	}
	_, unmatched := settled[""]
	approved := !unmatched && !s.opaque && !s.sideEffects
	text := readText(line)
	for _, p := range set.restricting() {
		switch p.suspects(&s, text) {
		case likely:
			return Verdict{policy.Command{Pattern: p.Pattern, Decision: policy.Ask}, true}, nil
		case possible:
			approved = false
		}
	}
	if !approved {
		return Verdict{}, nil
	}
	return Verdict{Command: settled[policy.Allow]}, nil
}

// JudgePowerShell is Judge for PowerShell. Read as bash, it shows its plain
// commands, but not that there are no others, so it is never approved.
func JudgePowerShell(line string, rules []policy.Command) (Verdict, error) {
	v, err := Judge(asBash(line), rules)
	if v.Decision == policy.Allow {
		v = Verdict{}
	}
	return v, err
}

type ruleSet []pattern

func compile(rules []policy.Command) ruleSet {
	set := make(ruleSet, len(rules))
	for i, rule := range rules {
		set[i] = readPattern(rule)
	}
	return set
}

func (set ruleSet) restricting() ruleSet {
	return slices.DeleteFunc(slices.Clone(set), func(p pattern) bool { return p.Decision == policy.Allow })
}

// judge returns the last rule that matches. Only the command as it was written
// can be allowed; any of its plainer forms can be denied.
func (set ruleSet) judge(c call) policy.Command {
	doubt := false
	for _, p := range slices.Backward(set) {
		switch {
		case p.Decision == policy.Allow && slices.ContainsFunc(c.written, p.matchesText):
			if doubt {
				return policy.Command{}
			}
			return p.Command
		case p.Decision == policy.Allow, c.implied && p.literals == 0:
		case p.matches(c):
			return p.Command
		default:
			doubt = doubt || p.mightMatch(c)
		}
	}
	return policy.Command{}
}
