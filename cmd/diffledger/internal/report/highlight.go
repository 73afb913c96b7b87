package report

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/internal/lazy"
)

// The colours come from a few patterns, a line at a time, since a hunk may start
// anywhere in a file. A library of lexers would be set up at every start of a hook.

// token is a run of text with one class of the page's style, or with none.
type token struct{ Class, Text string }

const literals = `|"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*'\B|` + "`[^`]*`" + `|\b\d[\w.]*|[A-Za-z_]\w*`

var (
	slashComments = lazy.Compile(`//.*|/\*.*?(?:\*/|$)|^\s*\*(?:[ /].*|$)` + literals)
	hashComments  = lazy.Compile(`(?:^|\s)#.*` + literals)
)

var keywords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`False None True and as assert async await break case catch class const continue def default defer
		do elif else end enum except export extends false finally fn for from fun func function if impl import in interface
		lambda let match mut namespace new nil not null or override package private protected pub public raise range
		return self static struct switch this throw trait true try type unless use using val var void when while with yield`) {
		set[word] = true
	}
	return set
})

// lexerFor is nil for prose and for a kind of file that we do not know.
func lexerFor(name string) *lazy.Regexp {
	kind := strings.TrimPrefix(path.Ext(name), ".")
	if kind == "" {
		kind = path.Base(name)
	}
	switch {
	case slices.Contains(strings.Fields("c cc cjs cpp cs cts cxx dart go gradle h hpp java js json jsonc jsx kt kts mjs mts php rs scala swift ts tsx"), kind):
		return slashComments
	case slices.Contains(strings.Fields("Dockerfile Gemfile Makefile Rakefile bash cfg cmake ini py pyi rake rb sh tf toml yaml yml"), kind):
		return hashComments
	default:
		return nil
	}
}

// highlight cuts a line into tokens that spell it exactly.
func highlight(lexer *lazy.Regexp, line string) (tokens []token) {
	done := 0
	if lexer != nil {
		for _, at := range lexer.FindAllStringIndex(line, -1) {
			if class := classOf(line[at[0]:at[1]]); class != "" {
				tokens, done = append(tokens, token{"", line[done:at[0]]}, token{class, line[at[0]:at[1]]}), at[1]
			}
		}
	}
	return append(tokens, token{"", line[done:]})
}

func classOf(match string) string {
	switch first := match[:1]; {
	case strings.ContainsAny(first, "\"'`"):
		return "string"
	case strings.ContainsAny(first, "/*# "):
		return "comment"
	case strings.ContainsAny(first, "0123456789"):
		return "number"
	case keywords()[match]:
		return "keyword"
	default:
		return ""
	}
}
