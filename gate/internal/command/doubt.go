package command

import (
	"slices"
	"strings"
)

// suspicion is how much a line looks like a rule's command, where no call of it certainly is.
type suspicion int

const (
	unsuspected suspicion = iota
	// possible keeps the line from being approved.
	possible
	// likely has a person asked.
	likely
)

// suspects looks for the pattern's words wherever a program that is not known
// here, or an expansion, could make a command of them.
func (p pattern) suspects(s *script, line text) suspicion {
	if p.literals == 0 {
		return unsuspected
	}
	// Loose words have no certain end.
	loose := p
	loose.operands = append(slices.Clip(p.operands), "*")
	if s.opaque && loose.standsIn(line) {
		return likely
	}
	found, hasWords := unsuspected, p.isScatteredIn(line)
	if s.feedsProgram && hasWords {
		found = possible
	}
	for _, c := range s.calls {
		switch {
		case p.matches(c): // A later rule has made an exception of it.
		case c.hiddenName && p.literals > 1 && p.fits(c.args), hasWords && p.literals > 1 && p.mightMatch(c):
			return likely
		// One word proves too little: "docker rm" does not run rm.
		case c.unknown && p.literals > 1 && p.standsAmong(c.args):
			return likely
		case c.implied && p.mightMatch(c), p.isMentionedBy(c):
			found = possible
		}
	}
	return found
}

// isMentionedBy reports the pattern's words, in any order, in what a call is given.
func (p pattern) isMentionedBy(c call) bool {
	if len(c.given) == 0 {
		return false
	}
	// Git's subcommand is known for certain, and "git stash push" is no push.
	sameProgram := wildcardMatch(p.name, c.name)
	if c.name == "git" && len(p.operands) > 0 && len(c.args) > 0 {
		sameProgram = sameProgram && wildcardMatch(p.operands[0], c.args[0].value)
	}
	if sameProgram {
		return p.isScatteredIn(append(text{append([]word{{value: c.name}}, c.args[:min(1, len(c.args))]...)}, c.given...))
	}
	return p.isScatteredIn(c.given)
}

// text is the words of anything that may hold commands, in any language: a list for each statement.
type text [][]word

func readText(s string) (t text) {
	for statement := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune("\n;|&", r) }) {
		var words []word
		for w := range strings.FieldsFuncSeq(statement, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`(){}[]<>,=!$:", r) }) {
			words = append(words, word{value: strings.TrimSuffix(strings.TrimSuffix(w, `\n`), `\`)})
		}
		t = append(t, words)
	}
	return t
}

func (p pattern) standsIn(t text) bool { return slices.ContainsFunc(t, p.standsAmong) }

// standsAmong reports the pattern's command starting at any of the words.
func (p pattern) standsAmong(words []word) bool {
	const reach = 64 // words after the name, which keeps the search linear
	for i, w := range words {
		if wildcardMatch(p.name, programName(w.value)) && p.fits(words[i+1:min(i+1+reach, len(words))]) {
			return true
		}
	}
	return false
}

// isScatteredIn reports whether each of the pattern's words is somewhere in the text.
func (p pattern) isScatteredIn(t text) bool {
	has := func(is func(word) bool) bool {
		return slices.ContainsFunc(t, func(words []word) bool { return slices.ContainsFunc(words, is) })
	}
	isName := func(s string) bool { return wildcardMatch(p.name, programName(s)) }
	// The name may be attached to a short option.
	if !has(func(w word) bool { return isName(w.value) || isOption(w.value) && isName(w.value[2:]) }) {
		return false
	}
	for _, operand := range p.operands {
		// With the dash, "terraform apply -destroy" is in doubt too.
		if !has(func(w word) bool { return wildcardMatch(operand, strings.TrimLeft(w.value, "-")) }) {
			return false
		}
	}
	return p.hasFlags(slices.Concat(t...))
}

// handlesText reports a program that runs nothing of what it is given.
func handlesText(name string, args []word) bool {
	switch name {
	case "echo", "printf", "cat", "head", "tail", "wc", "ls", "cut", "tr", "uniq", "tee", "diff", "jq", "grep", "egrep", "fgrep",
		"which", "type", "test", "[", "write-host", "write-output", "select-string":
		return true
	case "rg":
		return !slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.value, "--pre") })
	default:
		return false
	}
}

// withoutProse leaves out the messages and the search terms that git and gh take.
func withoutProse(name string, args []word) (rest []word) {
	if name != "git" && name != "gh" {
		return args
	}
	prose := []string{"-m", "-am", "-qm", "--message", "--grep", "-S", "-G", "--title", "--body", "--notes", "--search"}
	for i := 0; i < len(args); i++ {
		option, _, joined := strings.Cut(args[i].value, "=")
		if !slices.Contains(prose, option) {
			rest = append(rest, args[i])
		} else if !joined {
			i++
		}
	}
	return rest
}
