package cpp

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

type tokenKind uint8

const (
	symbol tokenKind = iota
	word
	literal
	// group is a pair of brackets with what stands between them. Its text is the opening one.
	group
)

// token is a preprocessing token.
type token struct {
	text       string
	start, end int
	kind       tokenKind
	// first marks the first token of a line.
	first bool
	kids  []token
	// arm is the innermost arm of a conditional that the token stands in.
	arm *arm
}

func (t token) is(text string) bool { return t.text == text }

// at returns a token, or none where the index is out of range.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

// scanner splits a text into logical lines of tokens, and notes its comments and strings.
type scanner struct {
	text               string
	offset             int
	comments, literals syntax.Spans
	// unclosed is the quotes that the current line does not close, which spares searching it again.
	unclosed string
}

// line appends the tokens of the next line that has any. It appends none at the end of the text.
func (s *scanner) line(tokens []token) []token {
	before := len(tokens)
	for s.offset < len(s.text) && len(tokens) <= maxTokens {
		start, rest := s.offset, s.text[s.offset:]
		switch {
		case rest[0] == '\n':
			if s.offset, s.unclosed = start+1, ""; len(tokens) > before {
				return tokens
			}
		case rest[0] <= ' ':
			s.offset++
		case rest[0] == '\\' && strings.HasPrefix(strings.TrimLeft(rest[1:], " \t\r"), "\n"):
			s.offset += strings.IndexByte(rest, '\n') + 1
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
			s.offset += commentLength(rest)
			s.comments.Add(syntax.Span{Start: start, End: s.offset})
		default:
			kind, length := s.token(rest)
			s.offset += length
			tokens = append(tokens, token{text: rest[:length], start: start, end: s.offset, kind: kind, first: len(tokens) == before})
		}
	}
	return tokens
}

// commentLength knows that a backslash continues a line comment, and so can swallow the statement below it.
func commentLength(text string) int {
	if text[1] == '*' {
		return lengthThrough(text, 2, "*/")
	}
	length := 0
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \t\r\n")
		if !strings.HasSuffix(content, `\`) {
			return length + len(content)
		}
		length += len(line)
	}
	return length
}

// lengthThrough returns the length of a text up to the end of a delimiter, or all of it if there is none.
func lengthThrough(text string, from int, delimiter string) int {
	if i := strings.Index(text[from:], delimiter); i >= 0 {
		return from + i + len(delimiter)
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func (s *scanner) token(text string) (kind tokenKind, length int) {
	if isDigit(text[0]) || text[0] == '.' && len(text) > 1 && isDigit(text[1]) {
		return literal, numberLength(text)
	}
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	if quoted := s.quotedLength(text, length); quoted > 0 {
		s.literals.Add(syntax.Span{Start: s.offset, End: s.offset + quoted})
		return literal, quoted
	}
	if length > 0 {
		return word, length
	}
	switch pair := text[:min(len(text), 2)]; pair {
	case "::", "->", "==", "!=", "<=", ">=", "&&", "||", "<<", "##":
		return symbol, len(pair)
	}
	return symbol, 1
}

func numberLength(text string) int {
	for i := 1; i < len(text); i++ {
		c := text[i]
		sign := (c == '+' || c == '-') && strings.IndexByte("eEpP", text[i-1]) >= 0
		separator := c == '\'' && i+1 < len(text) && isWordByte(text[i+1])
		if !isWordByte(c) && c != '.' && !sign && !separator {
			return i
		}
	}
	return len(text)
}

// quotedLength returns the length of a string or a character with a prefix of some length, or 0.
func (s *scanner) quotedLength(text string, prefix int) int {
	const longestDelimiter = 16
	if prefix == len(text) || text[prefix] != '"' && text[prefix] != '\'' {
		return 0
	}
	quote := text[prefix : prefix+1]
	encoding, raw := strings.CutSuffix(text[:prefix], "R")
	if encoding != "" && encoding != "L" && encoding != "u" && encoding != "U" && encoding != "u8" || strings.Contains(s.unclosed, quote) {
		return 0
	}
	if open := strings.IndexByte(text[:min(len(text), prefix+2+longestDelimiter)], '('); raw && open >= 0 {
		return lengthThrough(text, open, ")"+text[prefix+1:open]+quote)
	}
	for i := prefix + 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case quote[0]:
			return i + 1
		case '\\':
			i++
		}
	}
	s.unclosed += quote
	return 0
}

// isMacro reports whether a token is spelled as macros are by custom.
func isMacro(t token) bool { return t.kind == word && isMacroName(t.text) }

func isMacroName(name string) bool {
	return len(name) > 2 && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func isOpening(t token) bool { return t.is("(") || t.is("[") || t.is("{") }

func isClosing(t token) bool { return t.is(")") || t.is("]") || t.is("}") }

// closerOf returns the bracket that closes another.
func closerOf(opening string) string {
	switch opening {
	case "(":
		return ")"
	case "[":
		return "]"
	}
	return "}"
}

// nest makes a group of each pair of brackets. It closes one that is left open, drops
// one that closes nothing, and returns the first such as unpaired.
func nest(flat []token) (tokens []token, unpaired *token, err error) {
	var open []int
	braces := 0
	shut := func(end int) {
		i := open[len(open)-1]
		if tokens[i].is("{") {
			braces--
		}
		tokens[i].kind, tokens[i].end, tokens[i].kids = group, end, append([]token(nil), tokens[i+1:]...)
		tokens, open = tokens[:i+1], open[:len(open)-1]
	}
	note := func(t token) {
		if unpaired == nil {
			unpaired = &t
		}
	}
	for _, t := range flat {
		if !isClosing(t) {
			if tokens = append(tokens, t); isOpening(t) {
				open = append(open, len(tokens)-1)
			}
			if t.is("{") {
				braces++
			}
			if len(open) > syntax.MaxDepth {
				return nil, nil, syntax.ErrTooDeep
			}
			continue
		}
		for t.is("}") && braces > 0 && !tokens[open[len(open)-1]].is("{") {
			note(tokens[open[len(open)-1]])
			shut(t.start)
		}
		if len(open) > 0 && t.is(closerOf(tokens[open[len(open)-1]].text)) {
			shut(t.end)
		} else {
			note(t)
		}
	}
	for len(open) > 0 {
		note(tokens[open[len(open)-1]])
		shut(flat[len(flat)-1].end)
	}
	return tokens, unpaired, nil
}

// splitAtCommas returns the parts of a list. A comma between the angle brackets of a template parts nothing.
func splitAtCommas(tokens []token) (parts [][]token) {
	var commas, angles []int
	for i, t := range tokens {
		switch {
		case t.is(","):
			commas = append(commas, i)
		case t.is("<") && at(tokens, i-1).kind == word:
			angles = append(angles, len(commas))
		case t.is(">") && len(angles) > 0:
			commas, angles = commas[:angles[len(angles)-1]], angles[:len(angles)-1]
		}
	}
	start := 0
	for _, comma := range commas {
		parts, start = append(parts, tokens[start:comma]), comma+1
	}
	if start < len(tokens) {
		parts = append(parts, tokens[start:])
	}
	return parts
}

// spell returns the text of some tokens, with no space between them.
func spell(tokens []token) string {
	var text strings.Builder
	var write func([]token)
	write = func(tokens []token) {
		for _, t := range tokens {
			if text.WriteString(t.text); t.kind == group {
				write(t.kids)
				text.WriteString(closerOf(t.text))
			}
		}
	}
	write(tokens)
	return text.String()
}
