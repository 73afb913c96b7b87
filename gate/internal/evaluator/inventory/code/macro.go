package code

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	macroHead = lazy.Compile(`^(?:\w*::)*(\w+)\s*!?\s*([(\[{]?)`)
	// Other macros hold languages of their own, which stay tokens.
	holdsRust = lazy.Compile(`^(?:vec|matches|cfg|cfg_attr|should_panic)\b|assert|test|panic`)
)

// macroCost is how many levels of nesting a macro counts as, since all its
// text is parsed again.
const macroCost = maxDepth / 8

// macro parses the tokens of a Rust macro or attribute as a call's arguments
// or, between braces, as a block. It returns nil if they are neither.
func (l *sitterLowering) macro(text string, start int) *Node {
	head := macroHead.FindStringSubmatch(text)
	if head == nil || l.depth > maxDepth {
		return nil
	}
	if head[2] == "" || len(head[0]) == len(text) {
		return New(Ident, head[1]) // #[test], or #[ignore = "why"]
	}
	name, inner, offset := New(Ident, head[1]), text[len(head[0]):len(text)-1], start+len(head[0])
	if strings.HasPrefix(text, "case::") { // what follows is the title of one of rstest's rows
		name = New(Ident, "case")
	}
	if !holdsRust.MatchString(text) {
		return call(name, tokens(inner))
	}
	if strings.HasSuffix(head[0], "{") {
		return call(name, []*Node{l.parse("fn f(){", inner, "\n}", offset).Kid(0).Kid(1)})
	}
	args := l.parse("fn f(){f(", inner, "\n)}", offset).Kid(0).Kid(1).Kid(0).Args()
	switch {
	case len(args) == 0:
		return call(name, tokens(inner))
	case name.Name == "vec":
		return New(List, "", args...)
	}
	return call(name, args)
}

func (l *sitterLowering) parse(before, inner, after string, offset int) *Node {
	if l.macros == nil {
		l.macros = tree.NewParser(l.grammar)
	}
	nested := *l
	nested.text, nested.shift, nested.depth = before+inner+after, l.shift+offset-len(before), l.depth+macroCost
	parsed := l.macros.Read(nested.text)
	defer parsed.Close()
	return nested.root(parsed.RootNode())
}

var macroToken = lazy.Compile(`"(?:[^"\\]|\\(?s:.))*"|//.*|\w+|[^\s,]`)

func tokens(text string) []*Node {
	var out []*Node
	for _, token := range macroToken.FindAllString(text, -1) {
		switch first := token[0]; {
		case strings.HasPrefix(token, "//"):
		case first == '"':
			out = append(out, New(String, unquote(token)))
		case '0' <= first && first <= '9':
			out = append(out, New(Number, token))
		default:
			out = append(out, word(token))
		}
	}
	return out
}
