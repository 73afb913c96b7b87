package tree

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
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
	p := sitter.NewParser()
	defer p.Close()
	if err := p.SetLanguage(sitter.NewLanguage(d.grammar())); err != nil {
		panic(err) // the grammars are linked in, so this is a mismatch in go.mod
	}
	// The binding copies whatever the callback returns, so hand it small parts.
	source := []byte(v.Text)
	s.tree = p.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return source[min(offset, len(source)):min(offset+16<<10, len(source))]
	}, nil, nil)
	s.Root = s.tree.RootNode()
	s.Broken = s.Root.HasError()
	return s
}

// Source returns the text of a node of the version's tree.
func (v *Version) Source(n *sitter.Node) string { return v.Text[n.StartByte():n.EndByte()] }

func (v *Version) release() {
	if v != nil && v.syntax != nil && v.syntax.tree != nil {
		v.syntax.tree.Close()
		v.syntax = nil
	}
}
