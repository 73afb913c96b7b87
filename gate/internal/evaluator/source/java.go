package source

import (
	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/internal/lazy"
)

var broadCatch = lazy.Compile(`^catch\s*\([^)]*\b(Exception|RuntimeException|Throwable|Error)\b`)

var java = adapter{
	"line_comment":                 comment,
	"block_comment":                comment,
	"string_literal":               literal,
	"try_statement":                javaTry,
	"try_with_resources_statement": javaTry,
}

// javaTry takes a bare handler for a swallowed error whatever it catches: Java
// forces a handler on errors that its author never thought about.
func javaTry(o *outline, n *sitter.Node) {
	o.handle(n, "catch_clause", func(handler *sitter.Node) (*sitter.Node, bool) {
		block := handler.ChildByFieldName("body")
		return block, emptyBlock.MatchString(o.text(spanOf(block))) || broadCatch.MatchString(o.text(spanOf(handler)))
	})
}
