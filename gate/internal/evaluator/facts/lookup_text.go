package facts

import (
	"iter"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func isNameByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// WordOffsets yields each place where a text has a word that is no part of a longer one.
func WordOffsets(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(word)
			if (start == 0 || !isNameByte(text[start-1])) && (from == len(text) || !isNameByte(text[from])) && !yield(start) {
				return
			}
		}
	}
}

func wordOffset(text, word string) int {
	for offset := range WordOffsets(text, word) {
		return offset
	}
	return -1
}

func hasWord(text, word string) bool { return wordOffset(text, word) >= 0 }

const qualifiedName = `[\pL_]\w*(?:(?:\.|::|\\)[\pL_]\w*)*`

var (
	anyQualifiedName = lazy.Compile(qualifiedName)
	typeArguments    = lazy.Compile(`<[^<>]*>|\[[^\[\]]*\]`)
	typeAfterColon   = lazy.Compile(`^[?!]?[ \t]*(?::|->)[ \t]*(?:&(?:'\w+ )?|mut |dyn |impl |["'?])*(` + qualifiedName + `)`)
	typeBeforeName   = lazy.Compile(`(` + qualifiedName + `)(?:<[^;(){}]*>)?[?*& \t]+\$?$`)
)

// TypeAfterColon is Importing.TypeOf for `name: Type` and `f() -> Type`.
func TypeAfterColon(_, after string) string {
	return firstGroup(typeAfterColon.FindStringSubmatch(after))
}

// TypeBeforeName is Importing.TypeOf for `Type name`.
func TypeBeforeName(before, _ string) string {
	return firstGroup(typeBeforeName.FindStringSubmatch(before))
}

func firstGroup(match []string) string {
	if match == nil {
		return ""
	}
	return match[1]
}

// maxHeader bounds the text that is searched for what a declaration states.
const maxHeader = 2000

// header returns the text round the name of a variable, a function or a class, up to its body.
func header(f *File, n *syntax.Node) (before, after string) {
	start, end := min(n.Start, len(f.Text)), min(n.Start+maxHeader, len(f.Text))
	if body := n.Kid(1); body != nil && body.Start > start {
		end = min(end, body.Start)
	} else if body != nil {
		end = min(end, max(n.End, start))
	}
	at := wordOffset(f.Text[start:end], n.Name)
	if at < 0 {
		return "", ""
	}
	at += start
	return f.Text[max(at-120, 0):at], f.Text[at+len(n.Name) : end]
}

// statedType returns the type written for a variable or for a function's result, or "".
func statedType(f *File, n *syntax.Node) string {
	typeOf := f.Language.Importing.TypeOf
	if typeOf == nil || n == nil {
		return ""
	}
	before, after := header(f, n)
	if n.Is(syntax.Func) {
		after = afterParameters(after)
	}
	return typeOf(before, after)
}

func afterParameters(signature string) string {
	depth := 0
	for i := range len(signature) {
		switch signature[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return signature[i+1:]
			}
		}
	}
	return ""
}

// baseNames returns the names in a class's header, of which some are keywords, and its mixins.
func baseNames(f *File, class *syntax.Node) []string {
	var names []string
	if class.Kid(1).Start > class.Start {
		_, after := header(f, class)
		for range 3 { // type arguments nest
			after = typeArguments.ReplaceAllString(after, " ")
		}
		names = anyQualifiedName.FindAllString(after, 16)
	}
	if mixins := f.Language.Importing.Mixins; mixins != nil {
		names = append(names, mixins(f, class)...)
	}
	return names
}

// nameParts splits a qualified name.
func nameParts(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' || r == '\\' })
}

// spelling returns a.b.c for a chain of names, with its first node, and "" for any other code.
func spelling(n *syntax.Node) (name string, first *syntax.Node) {
	const longest = 32
	for range longest {
		if !n.Is(syntax.Member) {
			break
		}
		name, n = "."+n.Name+name, n.Kids[0]
	}
	if !isName(n) {
		return "", nil
	}
	return n.Name + name, n
}

// isName also holds for a keyword that stands for a name, such as super.
func isName(n *syntax.Node) bool { return n.Is(syntax.Ident) || n.Is(syntax.Other) && len(n.Kids) == 0 }

// namesIn yields each word of a text.
func namesIn(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) })
}
