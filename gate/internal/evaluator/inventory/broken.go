package inventory

import (
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// grammarGap matches valid TypeScript that the grammar cannot parse. It recovers within the statement.
var grammarGap = regexp.MustCompile(`<\s*typeof import\(|\bimport\(["'][^"']*["']\)\.\w+[<\[]|export type \*`)

// breaks reports a file with tests that parsed and no longer does. Its
// inventory would be a guess, so nothing else is said about it.
func (cmp *comparison) breaks(f *tree.File, before *suite.File) bool {
	if before == nil || !slices.ContainsFunc(before.Units, func(u *suite.Unit) bool { return u.Role == suite.Test || len(u.Checks) > 0 }) {
		return false
	}
	line := firstError(f.New)
	if line == 0 || firstError(f.Old) != 0 {
		return false
	}
	cmp.result.Report(rule.TestDeleted, rule.Hit{
		Path: f.Path, Line: line, Content: f.New.Text,
		Message: fmt.Sprintf("this test file no longer parses as %s, so its tests may not run and cannot be compared", f.New.Syntax().Language),
		Fix:     "repair the syntax near this line. If it is valid, stop and ask a maintainer.",
	})
	return true
}

// firstError returns the line of a version's first syntax error, or 0.
func firstError(v *tree.Version) int {
	syntax := v.Syntax()
	switch {
	case !syntax.Broken:
		return 0
	case syntax.Language != tree.Go:
		return errorIn(v, syntax.Root)
	}
	var list scanner.ErrorList
	if _, err := parser.ParseFile(token.NewFileSet(), "", v.Text, parser.SkipObjectResolution); errors.As(err, &list) {
		return max(list[0].Pos.Line, 1)
	}
	return 1
}

func errorIn(v *tree.Version, n *sitter.Node) int {
	cursor := n.Walk()
	defer cursor.Close()
	innermost := true
	for _, child := range n.Children(cursor) {
		if !child.HasError() {
			continue
		}
		innermost = false
		if line := errorIn(v, &child); line != 0 {
			return line
		}
	}
	lines := v.Lines()
	row := min(int(n.StartPosition().Row), len(lines)-1)
	if !innermost && !n.IsError() || row < 0 || slices.ContainsFunc(lines[max(row-2, 0):row+1], grammarGap.MatchString) {
		return 0
	}
	return row + 1
}
