package command

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// pattern is a rule, taken apart so that it can be found in a command whose
// options stand in another place or are spelled another way.
type pattern struct {
	policy.Command
	// name is the program's, and is empty if the pattern has no word.
	name string
	// operands keep their order, and "*" among them is any number of words. flags have no order.
	operands, flags []string
	// literals counts the words that are more than a wildcard.
	literals int
}

func readPattern(rule policy.Command) pattern {
	p := pattern{Command: rule}
	words := strings.Fields(rule.Pattern)
	for i, w := range words {
		switch {
		case i == 0:
			p.name = programName(w)
		case isOption(w):
			p.flags = append(p.flags, w)
		default:
			p.operands = append(p.operands, w)
		}
		if strings.Trim(w, "*?") != "" {
			p.literals++
		}
	}
	// A pattern for one folder's programs must not stand for every program.
	if len(words) > 0 && strings.Contains(words[0], "/") && strings.ContainsAny(p.name, "*?") {
		p.name = words[0]
	}
	if strings.HasSuffix(rule.Pattern, "*") {
		p.operands = append(p.operands, "*")
	}
	return p
}

// matchesText follows opencode: a pattern matches the whole command, * is any
// text, ? is one character, and a final " *" also matches the bare command.
func (p pattern) matchesText(command string) bool {
	bare, open := strings.CutSuffix(p.Pattern, " *")
	return wildcardMatch(p.Pattern, command) || open && wildcardMatch(bare, command)
}

// matches reports whether a call is the pattern's command, in any spelling.
func (p pattern) matches(c call) bool {
	return slices.ContainsFunc(c.written, p.matchesText) || slices.ContainsFunc(c.plain, p.matchesText) ||
		wildcardMatch(p.name, c.name) && p.fits(c.args)
}

// fits reports whether the program's arguments are those of the pattern.
func (p pattern) fits(args []word) bool {
	whole, _ := p.follow(args)
	return whole && p.hasFlags(args)
}

// mightMatch reports whether a call's expansions could make it the pattern's command.
func (p pattern) mightMatch(c call) bool {
	if !c.open {
		return false
	}
	fixed, _, _ := strings.Cut(strings.ReplaceAll(p.Pattern, "?", "*"), "*")
	if strings.HasPrefix(fixed, c.known) || strings.HasPrefix(c.known, fixed) {
		return true
	}
	_, open := p.follow(c.args)
	return open && wildcardMatch(p.name, c.name)
}

// follow looks for the pattern's operands in order, past options and past any
// word that may be an option's value. whole says that all were found, and open
// that an expansion stands where one could be.
func (p pattern) follow(args []word) (whole, open bool) {
	end := len(p.operands)
	// at[i] says that the words so far can account for the first i operands.
	at, next := make([]bool, end+1), make([]bool, end+1)
	reach := func(states []bool, i int) {
		for states[i] = true; i < end && p.operands[i] == "*"; i++ {
			states[i+1] = true
		}
	}
	reach(at, 0)
	mayBeValue := false
	for _, w := range args {
		if !slices.Contains(at, true) {
			break
		}
		clear(next)
		option := isOption(w.value)
		open = open || w.open
		for i, operand := range p.operands {
			if at[i] && (operand == "*" || option || mayBeValue) {
				reach(next, i)
			}
			if at[i] && !option && wildcardMatch(operand, w.value) {
				reach(next, i+1)
			}
		}
		next[end] = next[end] || at[end] && option && len(p.flags) > 0
		at, next = next, at
		mayBeValue = option && !strings.Contains(w.value, "=")
	}
	return at[end], open
}

func isOption(s string) bool {
	// The plus is rustup's way to choose a toolchain.
	return len(s) > 1 && (s[0] == '-' || s[0] == '+')
}

// hasFlags takes -rf, -fr, -r -f and -rfv for the same.
func (p pattern) hasFlags(args []word) bool {
	var given strings.Builder
	for _, w := range args {
		given.WriteString(p.letters(w.value, 6))
	}
	for _, flag := range p.flags {
		letters := p.letters(flag, 3)
		spelled := func(w word) bool {
			name, _, _ := strings.Cut(w.value, "=")
			return wildcardMatch(flag, w.value) || flag == name || len(flag) > 4 && strings.EqualFold(flag, name)
		}
		if (letters == "" || strings.Trim(letters, given.String()) != "") && !slices.ContainsFunc(args, spelled) {
			return false
		}
	}
	return true
}

// letters returns the short options that a word stands for. More than most is a
// long option with one dash, as find and terraform have them.
func (p pattern) letters(option string, most int) string {
	switch {
	case option == "--force" && (p.name == "rm" || p.name == "git"):
		return "f"
	case p.name == "rm" && option == "--recursive":
		return "r"
	case p.name == "rm":
		option = strings.ReplaceAll(option, "R", "r")
	}
	letters, ok := strings.CutPrefix(option, "-")
	if !ok || len(letters) > most || strings.ContainsAny(letters, "-=*?") {
		return ""
	}
	return letters
}

// programName leaves out a program's folder, its case, Windows' extension, and the version that a package runner takes.
func programName(s string) string {
	s = strings.ToLower(s[strings.LastIndexAny(s, `/\`)+1:])
	if i := strings.IndexAny(s, "@="); i > 0 {
		s = s[:i]
	}
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		s = strings.TrimSuffix(s, extension)
	}
	return s
}

// wildcardMatch matches all of s, where * is any text and ? is one character.
func wildcardMatch(pattern, s string) bool {
	var afterStar, retry string
	for starred := false; s != ""; {
		_, size := utf8.DecodeRuneInString(s)
		switch {
		case pattern == "*":
			return true
		case strings.HasPrefix(pattern, "*"):
			pattern = pattern[1:]
			starred, afterStar, retry = true, pattern, s
		case strings.HasPrefix(pattern, "?"):
			pattern, s = pattern[1:], s[size:]
		case strings.HasPrefix(pattern, s[:size]):
			pattern, s = pattern[size:], s[size:]
		case starred:
			_, size = utf8.DecodeRuneInString(retry)
			retry = retry[size:]
			pattern, s = afterStar, retry
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}
