package code

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// grammarGap matches valid TypeScript, common in tests, that derails the
// grammar: import("m") as a type.
var grammarGap = regexp.MustCompile(`\btypeof import\(\s*["'][^"'\n]*["']\s*\)|\bimport\(["'][^"'\n]*["']\)\.[A-Z]`)

// withTree calls use with a version's tree and the text it was parsed from,
// in which each gap is a name of the same length.
func withTree(v *tree.Version, use func(root *sitter.Node, text string)) {
	syntax := v.Syntax()
	if !syntax.Broken || syntax.Language != tree.JavaScript || !grammarGap.MatchString(v.Text) {
		use(syntax.Root, v.Text)
		return
	}
	text := grammarGap.ReplaceAllStringFunc(v.Text, func(gap string) string {
		breaks := strings.Count(gap, "\n")
		return strings.Repeat("\n", breaks) + strings.Repeat("_", len(gap)-breaks)
	})
	p := newParser(syntax.Root.Language())
	defer p.Close()
	parsed := parse(p, text)
	defer parsed.Close()
	use(parsed.RootNode(), text)
}

func newParser(grammar *sitter.Language) *sitter.Parser {
	p := sitter.NewParser()
	if err := p.SetLanguage(grammar); err != nil {
		panic(err) // the grammar has just parsed this file
	}
	return p
}

func parse(p *sitter.Parser, text string) *sitter.Tree {
	// The binding copies whatever the callback returns, so hand it small parts.
	source := []byte(text)
	return p.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return source[min(offset, len(source)):min(offset+16<<10, len(source))]
	}, nil, nil)
}

// FirstError returns the line of the first syntax error of a version that has a syntax tree, or 0.
func FirstError(v *tree.Version) (line int) {
	switch syntax := v.Syntax(); {
	case !syntax.Broken:
		return 0
	case syntax.Language == tree.Go:
		var list scanner.ErrorList
		if _, err := parser.ParseFile(token.NewFileSet(), "", v.Text, parser.SkipObjectResolution); errors.As(err, &list) {
			line = list[0].Pos.Line
		}
		return max(line, 1)
	}
	withTree(v, func(root *sitter.Node, _ string) {
		cursor := root.Walk()
		defer cursor.Close()
		for more := true; more; {
			if n := cursor.Node(); n.HasError() {
				line, more = int(n.StartPosition().Row)+1, cursor.GotoFirstChild()
			} else {
				more = cursor.GotoNextSibling()
			}
		}
	})
	return line
}
