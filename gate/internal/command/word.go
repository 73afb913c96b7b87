package command

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/diffledger/diffledger/internal/lazy"
)

// word is one word of a command.
type word struct {
	typed string
	// value has no quotes. An expansion stands in it as it was typed.
	value string
	// open says that the word holds an expansion or a wildcard, and openName
	// that one comes after its last slash.
	open, openName bool
}

func values(words []word) string {
	all := make([]string, 0, len(words))
	for _, w := range words {
		if w != (word{open: true}) { // which stands for arguments that the line does not show
			all = append(all, w.value)
		}
	}
	return strings.Join(all, " ")
}

func sourceOf(source string, n syntax.Node) string {
	end := min(int(n.End().Offset()), len(source))
	return source[min(int(n.Pos().Offset()), end):end]
}

var (
	bareEscape   = lazy.Compile(`(?s)\\(.)`)
	quotedEscape = lazy.Compile("\\\\([$`\"\\\\])")
	wildcard     = lazy.Compile(`[*?]|\[.*\]|\{.*(,|\.\.).*\}`)
)

func readWord(source string, w *syntax.Word) word {
	out := word{typed: sourceOf(source, w)}
	var value strings.Builder
	add := func(text string, open bool) {
		value.WriteString(text)
		out.open = out.open || open
		out.openName = open || out.openName && !strings.Contains(text, "/")
	}
	var read func(parts []syntax.WordPart, quoted bool)
	read = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch p := part.(type) {
			case *syntax.Lit:
				if quoted {
					add(quotedEscape.ReplaceAllString(p.Value, "$1"), false)
				} else {
					add(bareEscape.ReplaceAllString(p.Value, "$1"), wildcard.MatchString(p.Value))
				}
			case *syntax.SglQuoted:
				text, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{p}})
				add(text, err != nil)
			case *syntax.DblQuoted:
				read(p.Parts, true)
			default:
				add(sourceOf(source, p), true)
			}
		}
	}
	if lit := w.Lit(); lit != "" && !strings.ContainsAny(lit, `\*?[{`) {
		return word{typed: out.typed, value: lit}
	}
	read(w.Parts, false)
	out.value = value.String()
	return out
}

func hereDocument(source string, body *syntax.Word) string {
	var b strings.Builder
	for _, part := range body.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(lit.Value)
		} else {
			b.WriteString(sourceOf(source, part))
		}
	}
	return b.String()
}
