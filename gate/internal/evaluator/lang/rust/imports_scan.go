package rust

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// rustScope is a file's module, or an inline module in it.
type rustScope struct {
	// inline leads from the file's module to this one.
	inline []string
	// modules maps the modules that it declares to their #[path], or to "".
	modules map[string]string
	// bound maps the names that its `use` items bring in to their paths.
	bound map[string][]string
	globs [][]string
}

// rustPath is a leaf of a `use` tree, or a path in the code.
type rustPath struct {
	line  int
	scope *rustScope
	// parts starts with "" where the path starts with "::".
	parts []string
	// local is the name that a `use` binds, and "" for a path in the code.
	local             string
	isPublic, isMacro bool
}

// rustFile is what a source file says about modules.
type rustFile struct {
	top   *rustScope
	paths []rustPath
	// mounted are the #[path] attributes of its top-level modules.
	mounted []rustToken
}

type rustToken struct {
	text string
	line int
}

// rustScanner works on tokens and not on the syntax tree, because a macro's
// arguments are only tokens, and crates wrap whole items in macros.
type rustScanner struct {
	rustFile
	tokens []rustToken
	at     int
	// isPublic is that of the `use` being read.
	isPublic bool
}

// maxRustNesting bounds inline modules, the paths of `use` trees and the globs
// that a path is tried in, which keeps the work linear in the size of a file.
const maxRustNesting = 64

// quotingMacros take code that belongs elsewhere, or nowhere.
const quotingMacros facts.Words = "quote quote_spanned parse_quote parse_quote_spanned stringify"

func scanPaths(f *facts.File) *rustFile {
	s := &rustScanner{rustFile: rustFile{top: newRustScope(nil)}}
	facts.ReadConcrete(f, sharedGrammar(), s.tokenize)
	s.items(s.top)
	return &rustFile{s.top, s.paths, s.mounted}
}

func (s *rustScanner) tokenize(c facts.Concrete) {
	syntax.Walk(c.Root, func(n *sitter.Node) bool {
		switch n.Kind() {
		case "line_comment", "block_comment":
		case "macro_invocation":
			return !quotingMacros.Has(strings.TrimPrefix(strings.TrimPrefix(c.Field(n, "macro"), "quote::"), "syn::"))
		case "string_literal", "raw_string_literal":
			s.tokens = append(s.tokens, rustToken{`"` + strings.Trim(strings.TrimLeft(c.Source(n), "r#"), `"#`), c.Line(n)})
		default:
			if n.ChildCount() > 0 {
				return true
			}
			s.tokens = append(s.tokens, rustToken{strings.TrimPrefix(c.Source(n), "r#"), c.Line(n)})
		}
		return false
	})
}

func newRustScope(inline []string) *rustScope {
	return &rustScope{inline: inline, modules: map[string]string{}, bound: map[string][]string{}}
}

// peek returns the text of the token at this distance, or "".
func (s *rustScanner) peek(distance int) string {
	if i := s.at + distance; i >= 0 && i < len(s.tokens) {
		return s.tokens[i].text
	}
	return ""
}

func (s *rustScanner) take(text string) bool {
	found := s.peek(0) == text
	if found {
		s.at++
	}
	return found
}

func (s *rustScanner) line() int { return s.tokens[min(s.at, len(s.tokens)-1)].line }

func isRustName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return token == "$crate" || first == '_' || unicode.IsLetter(first)
}

// items reads up to the brace that closes an inline module, or to the end.
func (s *rustScanner) items(scope *rustScope) {
	var mount rustToken
	for depth := 0; s.at < len(s.tokens); {
		switch token := s.peek(0); {
		case s.take("{"):
			depth++
		case s.take("}"):
			if depth--; depth < 0 && scope != s.top {
				return
			}
		case token == "path" && s.peek(-1) == "[" && s.peek(1) == "=" && strings.HasPrefix(s.peek(2), `"`):
			mount = rustToken{s.peek(2)[1:], s.line()}
			s.at += 3
		case token == "mod" && isRustName(s.peek(1)):
			s.module(scope, mount)
			mount = rustToken{}
		case token == "in" && s.peek(-1) == "(": // pub(in path) only says who may look
			s.at++
			s.segments()
		case s.take("use"):
			s.isPublic = s.peek(-2) == "pub" || s.peek(-2) == ")"
			s.useTree(scope, nil, 0)
		case token == "extern" && s.peek(1) == "crate":
			s.at, s.isPublic = s.at+2, s.peek(-1) == "pub"
			s.useTree(scope, []string{""}, 0)
		case s.startsPath():
			line := s.line()
			if parts := s.segments(); len(parts) > 1 {
				s.paths = append(s.paths, rustPath{line: line, scope: scope, parts: parts, isMacro: s.peek(0) == "!"})
			}
		default:
			s.at++
		}
	}
}

// beforeRustPath are the keywords that can stand before a path's leading "::".
const beforeRustPath facts.Words = "as break const dyn else for if impl in let match mut return where while"

func (s *rustScanner) startsPath() bool {
	before := s.peek(-1)
	if s.peek(0) == "::" {
		return before != ">" && before != ">>" && (beforeRustPath.Has(before) || !isRustName(before) && !strings.HasPrefix(before, "$"))
	}
	return isRustName(s.peek(0)) && !beforeRustPath.Has(s.peek(0)) && s.peek(1) == "::" &&
		before != "::" && before != "." && (before != "$" || s.peek(0) == "crate")
}

// segments reads a::b::c, with the "::" after it if there is one.
func (s *rustScanner) segments() []string {
	var parts []string
	if s.take("::") {
		parts = append(parts, "")
	}
	for isRustName(s.peek(0)) {
		parts = append(parts, strings.TrimPrefix(s.peek(0), "$"))
		if s.at++; !s.take("::") {
			break
		}
	}
	return parts
}

func (s *rustScanner) module(scope *rustScope, mount rustToken) {
	name := s.peek(1)
	s.at += 2
	scope.modules[name] = mount.text
	switch {
	case len(scope.inline) < maxRustNesting && s.take("{"):
		s.items(newRustScope(append(slices.Clip(scope.inline), name)))
	case mount.text != "" && scope == s.top:
		s.mounted = append(s.mounted, mount)
	}
}

func (s *rustScanner) useTree(scope *rustScope, prefix []string, depth int) {
	line, own := s.line(), s.segments()
	parts, name := slices.Concat(prefix, own), facts.Wildcard
	switch {
	case len(parts) > maxRustNesting || depth > maxRustNesting:
		return
	case s.take("{"):
		for more := true; more; more = s.take(",") {
			s.useTree(scope, parts, depth+1)
		}
		s.take("}")
		return
	case len(parts) > 0 && s.take("*"):
		scope.globs = append(scope.globs, parts)
	case len(own) == 0:
		return
	default:
		if len(parts) > 1 && parts[len(parts)-1] == "self" {
			parts = parts[:len(parts)-1]
		}
		name = parts[len(parts)-1]
		if s.take("as") {
			name = s.peek(0)
			s.at++
		}
		scope.bound[name] = parts
	}
	s.paths = append(s.paths, rustPath{line: line, scope: scope, parts: parts, local: name, isPublic: s.isPublic})
}
