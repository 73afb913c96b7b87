package tree

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/diffledger/diffledger/internal/lazy"
)

// Language is a language whose syntax the evaluator reads.
type Language string

// The languages. JavaScript covers TypeScript.
const (
	Go         Language = "Go"
	Python     Language = "Python"
	JavaScript Language = "JavaScript"
	Java       Language = "Java"
	Rust       Language = "Rust"
)

type dialect struct {
	language Language
	grammar  func() unsafe.Pointer
}

var dialects = map[string]dialect{
	".go":   {language: Go},
	".py":   {Python, python.Language},
	".pyi":  {Python, python.Language},
	".java": {Java, java.Language},
	".rs":   {Rust, rust.Language},
	".ts":   {JavaScript, typescript.LanguageTypescript},
	".mts":  {JavaScript, typescript.LanguageTypescript},
	".cts":  {JavaScript, typescript.LanguageTypescript},
	".tsx":  {JavaScript, typescript.LanguageTSX},
	".js":   {JavaScript, typescript.LanguageTSX},
	".jsx":  {JavaScript, typescript.LanguageTSX},
	".mjs":  {JavaScript, typescript.LanguageTSX},
	".cjs":  {JavaScript, typescript.LanguageTSX},
}

// LanguageOf returns the language of a path, or "" for any other file.
func LanguageOf(name string) Language { return dialects[path.Ext(name)].language }

// Syntax is a version's syntax tree. Its offsets are offsets into Text.
type Syntax struct {
	Language Language
	// Go and Positions are set for Go, and Root for the other languages.
	Go        *ast.File
	Positions *token.FileSet
	Root      *sitter.Node
	// Broken marks a file with syntax errors, whose tree is a best effort.
	Broken bool

	tree *sitter.Tree
}

// Syntax parses the version, once. It returns nil for a version that is nil,
// unread or in another language.
func (v *Version) Syntax() *Syntax {
	if v == nil || v.Unread != "" || LanguageOf(v.Path) == "" {
		return nil
	}
	if v.syntax == nil {
		v.syntax = parse(v, dialects[path.Ext(v.Path)])
	}
	return v.syntax
}

func parse(v *Version, d dialect) *Syntax {
	s := &Syntax{Language: d.language}
	if d.language == Go {
		var err error
		s.Positions = token.NewFileSet()
		s.Go, err = parser.ParseFile(s.Positions, v.Path, v.Text, parser.ParseComments|parser.SkipObjectResolution)
		s.Broken = err != nil
		return s
	}
	p := NewParser(sitter.NewLanguage(d.grammar()))
	defer p.Close()
	s.tree = p.Read(v.Text)
	if d.language == JavaScript && s.tree.RootNode().HasError() && grammarGap.MatchString(v.Text) {
		s.tree.Close()
		s.tree = p.Read(grammarGap.ReplaceAllStringFunc(v.Text, asName))
	}
	s.Root = s.tree.RootNode()
	s.Broken = s.Root.HasError()
	return s
}

// grammarGap matches valid TypeScript, common in tests, that derails the
// grammar: import("m") as a type. The tree has an identifier in its place.
var grammarGap = lazy.Compile(`\btypeof import\(\s*["'][^"'\n]*["']\s*\)|\bimport\(["'][^"'\n]*["']\)\.[A-Z]`)

// asName returns a name that takes up as many bytes and lines as some code.
func asName(code string) string {
	breaks := strings.Count(code, "\n")
	return strings.Repeat("\n", breaks) + strings.Repeat("_", len(code)-breaks)
}

// Parser parses text in one grammar.
type Parser struct{ *sitter.Parser }

// NewParser returns a parser, which the caller closes.
func NewParser(grammar *sitter.Language) *Parser {
	p := sitter.NewParser()
	if err := p.SetLanguage(grammar); err != nil {
		panic(err) // the grammars are linked in, so this is a mismatch in go.mod
	}
	return &Parser{p}
}

// Read returns the tree of a text, which the caller closes.
func (p *Parser) Read(text string) *sitter.Tree {
	// The binding copies whatever the callback returns, so hand it small parts.
	source := []byte(text)
	return p.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return source[min(offset, len(source)):min(offset+16<<10, len(source))]
	}, nil, nil)
}

// Source returns the text of a node of the version's tree.
func (v *Version) Source(n *sitter.Node) string { return v.Text[n.StartByte():n.EndByte()] }

func (v *Version) release() {
	if v != nil && v.syntax != nil && v.syntax.tree != nil {
		v.syntax.tree.Close()
		v.syntax = nil
	}
}
