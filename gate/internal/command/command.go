// Package command judges a line of shell by the policy's rules for commands.
// It is a guard rail and no sandbox: it reads the line, and not the programs
// and scripts that the line starts.
package command

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// maxLine is the longest line that is parsed. The parser recurses at every
// bracket, and running out of stack cannot be recovered from.
const maxLine = 48 << 10

// Judge returns the rule that settles a line: one that denies a command in it,
// or else one that asks, or else, if every command is allowed, one that allows.
// It returns the zero rule where the policy has nothing to say, and an error
// where the line might hide a command that a rule denies or asks about.
func Judge(line string, rules []policy.Command) (policy.Command, error) {
	if len(rules) == 0 {
		return policy.Command{}, nil
	}
	s := script{budget: 16 * maxLine}
	if len(line) > maxLine {
		s.unknown = fmt.Errorf("it is longer than the limit of %d KiB", maxLine>>10)
	} else {
		s.parse(line)
	}
	set := compile(rules)
	settled := map[policy.Decision]policy.Command{}
	for _, c := range s.calls {
		rule := set.judge(c)
		settled[rule.Decision] = rule
	}
	if rule, ok := settled[policy.Deny]; ok {
		return rule, nil
	}
	complete := s.unknown == nil
	if !complete && slices.ContainsFunc(set, matcher.restricts) {
		return policy.Command{}, s.unknown
	}
	if rule, ok := settled[policy.Ask]; ok {
		return rule, nil
	}
	if _, unmatched := settled[""]; unmatched || !complete || s.sideEffects {
		return policy.Command{}, nil
	}
	return settled[policy.Allow], nil
}

// matcher is a rule that is ready to match.
type matcher struct {
	policy.Command
	*regexp.Regexp
}

type ruleSet []matcher

// compile follows opencode: a pattern matches the whole command, * is any text,
// ? is one character, and a final " *" also matches the bare command.
func compile(rules []policy.Command) ruleSet {
	wildcards := strings.NewReplacer(`\*`, `.*`, `\?`, `.`)
	set := make(ruleSet, len(rules))
	for i, rule := range rules {
		pattern, open := strings.CutSuffix(strings.ToValidUTF8(rule.Pattern, "?"), " *")
		expr := wildcards.Replace(regexp.QuoteMeta(pattern))
		if open {
			expr += "(?: .*)?"
		}
		set[i] = matcher{rule, regexp.MustCompile("(?s)^" + expr + "$")}
	}
	return set
}

func (m matcher) restricts() bool { return m.Decision != policy.Allow }

// mightMatch reports whether the pattern could match a command that starts so.
func (m matcher) mightMatch(start string) bool {
	fixed, _, _ := strings.Cut(strings.ReplaceAll(m.Pattern, "?", "*"), "*")
	return strings.HasPrefix(fixed, start) || strings.HasPrefix(start, fixed)
}

// judge returns the last rule that matches. Only the command as it was written
// can be allowed; any of its plainer forms can be denied.
func (set ruleSet) judge(c call) policy.Command {
	doubt := false
	for _, m := range slices.Backward(set) {
		written := slices.ContainsFunc(c.written, m.MatchString)
		switch {
		case m.restricts() && (written || slices.ContainsFunc(c.plain, m.MatchString)):
			return m.Command
		case m.restricts():
			doubt = doubt || c.open && m.mightMatch(c.known)
		case written && doubt:
			return policy.Command{}
		case written:
			return m.Command
		}
	}
	return policy.Command{}
}
