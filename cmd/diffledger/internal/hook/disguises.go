package hook

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate"
)

// disguises returns rules that make opencode ask about a refused command that
// is inside another or has options among its words. opencode matches text alone
// and allows what nothing matches, so it would approve `git bisect run rm -rf x`.
// None matches the command as its rule spells it, so they can come last, where they win.
func disguises(rules []gate.CommandRule) (asks []gate.CommandRule) {
	for _, r := range rules {
		words := strings.Fields(strings.TrimRight(r.Pattern, "* "))
		if r.Decision == gate.Allow || len(words) == 0 || words[0][0] == '*' {
			continue
		}
		patterns := hidingPlaces(words)
		for _, other := range respellings(words) {
			patterns = append(append(patterns, strings.Join(other, " ")+"*"), hidingPlaces(other)...)
		}
		for _, p := range patterns {
			asks = append(asks, gate.CommandRule{Pattern: p, Decision: gate.Ask})
		}
	}
	return asks
}

// hidingPlaces matches the words after other text, and with other arguments between them.
func hidingPlaces(words []string) (patterns []string) {
	if len(words) == 1 {
		// One short word needs a boundary: "terraform plan" holds "rm ".
		for _, before := range []string{" ", "'", `"`, "/", "=", "!"} {
			patterns = append(patterns, "*"+before+words[0]+" *")
		}
		return patterns
	}
	loosely := func(words []string) string { return strings.Join(words, " *") + "*" }
	patterns = []string{"?*" + loosely(words)}
	for i := 1; i < len(words); i++ {
		// Anything may come before an option, and only options before a subcommand.
		between := " -* "
		if words[i][0] == '-' {
			between = " * "
		}
		patterns = append(patterns, strings.Join(words[:i], " ")+between+loosely(words[i:]))
	}
	return patterns
}

// respellings gives the other ways to write a pair of one-letter options, such as -rf.
func respellings(words []string) (others [][]string) {
	i := slices.IndexFunc(words, func(w string) bool { return len(w) == len("-rf") && w[0] == '-' && !strings.ContainsAny(w[1:], "-*?") })
	if i < 0 {
		return nil
	}
	a, b := words[i][1:2], words[i][2:]
	for _, flags := range [][]string{{"-" + b + a}, {"-" + a, "-" + b}, {"-" + b, "-" + a}} {
		others = append(others, slices.Concat(words[:i], flags, words[i+1:]))
	}
	return others
}
