package code

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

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
	cursor := v.Syntax().Root.Walk()
	defer cursor.Close()
	for more := true; more; {
		if n := cursor.Node(); n.HasError() {
			line, more = int(n.StartPosition().Row)+1, cursor.GotoFirstChild()
		} else {
			more = cursor.GotoNextSibling()
		}
	}
	return line
}
