package kotlin

import (
	"bytes"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// draft finds a text's code: what is left without its comments and the contents of its strings and quoted names.
func draft(text string) syntax.Draft {
	d := syntax.Draft{Text: []byte(text), Code: []byte(text)}
	for i := 0; i < len(text); i++ {
		switch n := inertLength(text[i:], 0); {
		case n == 0:
		case text[i] == '/':
			syntax.Blank(d.Code[i : i+n])
			i += n - 1
		default:
			syntax.Blank(d.Code[i+1 : i+max(n-1, 1)])
			i += n - 1
		}
	}
	return d
}

// maxTemplates is how deeply strings are followed into each other's templates.
const maxTemplates = 16

// inertLength returns the length of the comment, string or quoted name that a text starts with, or 0.
func inertLength(text string, depth int) int {
	switch {
	case text[0] != '/' && text[0] != '"' && text[0] != '\'' && text[0] != '`':
		return 0
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	case strings.HasPrefix(text, "/*"):
		return commentLength(text)
	case text[0] == '/':
		return 0
	}
	quote := text[:1]
	raw := strings.HasPrefix(text, `"""`)
	if raw {
		quote = `"""`
	}
	for i := len(quote); i < len(text); i++ {
		switch rest := text[i:]; {
		case raw && strings.HasPrefix(rest, quote):
			return len(text) - len(strings.TrimLeft(rest, `"`))
		case !raw && (rest[0] == quote[0] || rest[0] == '\n'):
			return i + 1
		case !raw && rest[0] == '\\':
			i++
		case quote[0] == '"' && depth < maxTemplates && strings.HasPrefix(rest, "${"):
			i += templateLength(rest, depth+1) - 1
		}
	}
	return len(text)
}

func commentLength(text string) int {
	for i, open := 0, 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			open, i = open+1, i+1
		case "*/":
			if open, i = open-1, i+1; open == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func templateLength(text string, depth int) int {
	for i, open := 1, 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i + 1
			}
		default:
			i += max(inertLength(text[i:], depth)-1, 0)
		}
	}
	return len(text)
}

// prepare blanks the type arguments of calls, which the grammar may take for comparisons. The lowering reads them from the text.
func prepare(text string) string {
	d := draft(text)
	for i := 1; i < len(d.Code); i++ {
		if d.Code[i] == '<' && isNameByte(d.Code[i-1]) {
			d.Blank(i, i+typeArgumentsLength(d.Code[i:]))
		}
	}
	if strings.Contains(text, "constructor(") {
		for _, m := range primaryConstructor.FindAllStringSubmatchIndex(string(d.Code), -1) {
			d.Blank(m[2], m[3])
			d.Put(m[2], "(")
		}
	}
	if strings.Contains(text, " by ") {
		for _, m := range delegation.FindAllStringSubmatchIndex(string(d.Code), -1) {
			d.Blank(m[2], m[3])
		}
	}
	topAnnotations(d)
	// The grammar's scanner never returns from an annotation that the text ends in.
	for i := bytes.LastIndexByte(d.Text, '\n') + 1; i < len(d.Text); i++ {
		if d.Text[i] == '@' {
			d.Put(i, "_")
		}
	}
	return string(d.Text)
}

// The group leads to a constructor's parameters. The grammar loses them where they start on a line of their own.
var primaryConstructor = lazy.Compile(`\bclass \w+(?:<[^<>]*>)?(\s+(?:@\w+(?:\([^()]*\))?\s+)*(?:\w+\s+)?constructor\()`)

// The group is the `by` of a class's last base, after which the grammar would take the body for a lambda.
var delegation = lazy.Compile(`(?:\)|\bobject|\b(?:class|object) \w+(?:<[^<>]*>)?)\s*:\s*(?:[\w.]+(?:<[^{}=()]*>)?\s*(?:\([^()]*\)|by \w+)?,\s*)*` +
	`[\w.]+(?:<[^{}=()]*>)?\s+(by [\w.]+(?:\([^()]*\))?)\s*\{`)

// topAnnotations spells each annotation of a declaration outside any class as a statement of its own, with _ for its @.
// The grammar would take `@A("a") class B { }` for an expression, with class as an infix function. See topLevel.
func topAnnotations(d syntax.Draft) {
	depth, next, open := 0, 0, false
	for i := 0; i < len(d.Code); i++ {
		switch b := d.Code[i]; {
		case b == '@' && depth == 0 && (i == next || d.Code[i-1] == '\n'):
			end := i + 1
			for end < len(d.Code) && (isNameByte(d.Code[end]) || d.Code[end] == '.') {
				end++
			}
			if rest := d.Code[end:]; len(rest) > 0 && rest[0] != ':' && rest[0] != '[' && !bytes.HasPrefix(rest, []byte(" constructor")) {
				d.Put(i, "_")
				open = true
			}
		case b == '(' || b == '{':
			depth++
		case b == ')' || b == '}':
			depth--
		case open && depth == 0 && b <= ' ':
			if open, next = false, i+1; b == ' ' {
				d.Put(i, ";")
			}
		}
	}
}

func isNameByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// typeArgumentsLength returns the length of the <...> that some code starts with, if a call or a reference follows, or 0.
func typeArgumentsLength(code []byte) int {
	const longest = 300
	angles, parentheses := 0, 0
	for i, b := range code[:min(len(code), longest)] {
		switch {
		case b == '<':
			angles++
		case b == '>' && code[i-1] != '-':
			if angles--; angles > 0 {
				continue
			}
			if next := bytes.TrimLeft(code[i+1:min(i+4, len(code))], " "); parentheses == 0 && len(next) > 0 && strings.IndexByte("({", next[0]) >= 0 {
				return i + 1
			}
			return 0
		case b == '(':
			parentheses++
		case b == ')':
			if parentheses--; parentheses < 0 {
				return 0
			}
		case !isNameByte(b) && strings.IndexByte(" .,?*->@", b) < 0:
			return 0
		}
	}
	return 0
}

// gaps is valid code that the grammar lacks. Each has what takes the place of its group, filled up with spaces.
var gaps = []struct {
	code *lazy.Regexp
	with string
}{
	{lazy.Compile(`[^\s{;,>][ ]*( )\}`), ";"}, // the last member of a class on the line of its brace
	{lazy.Compile(`(?m)^[ \t]*(context\((?:[^()\n]|\([^()\n]*\))*\))\s*(?:@|[a-z]+ )`), ""},
	{lazy.Compile(`(?m)^[ \t]*(?:!?is [\w.<>*?]+|else|[\w.]+) (if [^\n]*?)->`), ""},
	{lazy.Compile(`(,)\s*[>]`), ""},
	{lazy.Compile(`\bcatch\s*\([^()]*(,)\s*\)`), ""},
	{lazy.Compile(`[=(,]\s*(\[\])`), "__"},
	{lazy.Compile(`\b(suspend)\s*\{`), "_"},
	// After a line end, the grammar takes these calls and names for keywords.
	{lazy.Compile(`(?m)^[ \t]*([gs]et)\((?:\)\.|[^\w)@]|\w+[^\w):])`), "_"},
	{lazy.Compile(`(?m)^[ \t]*(get)\(\w`), "_"},
	{lazy.Compile(`(?m)^[ \t]*(in|as|by|where|else|get|set)[_\d]`), "_"},
	{lazy.Compile(`@(all:)`), ""},
	{lazy.Compile(`\bvararg\s+(\w+)\s*:`), "_"},
	{lazy.Compile(`\b(?:break|continue)(@\w+)`), ""},
	{lazy.Compile(`(?m)(?:^|[\s(!])(open|final|abstract|sealed|external|internal|public|private|protected|override|inline|infix|dynamic|init|where|out|import)(?:[(.,)]|\?[.:]|\s+=)`), "_"},
}

var (
	multiDollar = lazy.Compile(`\$\$+"`)
	// The grammar misses the end of a statement where the next line has a comment before its code.
	leadingComment = lazy.Compile(`(?m)^[ \t]*(/\*[^*"\n]*\*/)[ \t]*\w`)
)

// repair closes the gaps of a text that did not parse. It also empties the strings
// with a $, whose templates the grammar often misreads. Their text is still the file's.
func repair(text string) string {
	d := draft(text)
	for i := 0; i < len(text); i++ {
		depth := 0
		if strings.HasSuffix(text[:i], "$$") {
			depth = maxTemplates // ${ is plain text here
		}
		n := inertLength(text[i:], depth)
		if literal := text[i : i+n]; n > 2 && literal[0] == '"' && literal[n-1] == '"' && (depth > 0 || strings.Contains(literal, "$") || strings.HasSuffix(literal, `""""`)) {
			d.Put(i+1, strings.Repeat(" ", n-2))
		}
		i += max(n-1, 0)
	}
	d = draft(string(d.Text))
	for _, at := range multiDollar.FindAllStringIndex(string(d.Code), -1) {
		d.Blank(at[0], at[1]-1)
	}
	for _, m := range leadingComment.FindAllStringSubmatchIndex(string(d.Text), -1) {
		d.Blank(m[2], m[3])
	}
	for _, gap := range gaps {
		for _, m := range gap.code.FindAllStringSubmatchIndex(string(d.Code), -1) {
			d.Blank(m[2], m[3])
			if gap.with == "_" {
				d.Put(m[2], strings.Repeat("_", m[3]-m[2]))
			}
			d.Put(m[2], gap.with)
		}
	}
	return prepare(string(d.Text))
}
