package source

import (
	"go/ast"
	"go/token"
	"regexp"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

var errorName = regexp.MustCompile(`^err\d*$|[a-z]Err$`)

// goReader is the adapter for Go.
type goReader struct {
	*outline
	positions *token.FileSet
	// returnsError says whether the last result of the function round the node is an error.
	returnsError bool
}

func (o *outline) readGo(s *tree.Syntax) {
	r := goReader{outline: o, positions: s.Positions}
	for _, group := range s.Go.Comments {
		for _, c := range group.List {
			o.comments.add(r.spanOf(c))
		}
	}
	for _, declaration := range s.Go.Decls {
		ast.Walk(r, declaration)
	}
}

func (r goReader) spanOf(n ast.Node) span {
	offset := func(p token.Pos) int { return r.positions.PositionFor(p, false).Offset }
	return span{offset(n.Pos()), max(offset(n.Pos()), offset(n.End()))}
}

// Visit implements ast.Visitor.
func (r goReader) Visit(node ast.Node) ast.Visitor {
	// Finding where an expression starts takes a walk down it, so only larger nodes are tested.
	if _, isExpression := node.(ast.Expr); node == nil || !isExpression && !r.nearEdit(r.spanOf(node)) {
		return nil
	}
	switch n := node.(type) {
	case *ast.BasicLit:
		r.literals.add(r.spanOf(n))
	case *ast.FuncDecl:
		results := n.Type.Results
		r.returnsError = results.NumFields() > 0 && name(results.List[len(results.List)-1].Type) == "error"
	case *ast.FuncLit:
		r.returnsError = false // a callback's nil means "go on", as in a walk
	case *ast.AssignStmt:
		r.assignment(n)
	case *ast.ExprStmt:
		r.call(n, n.X, absorbed)
	case *ast.IfStmt:
		r.errorCheck(n)
	}
	return r
}

func (r goReader) assignment(n *ast.AssignStmt) {
	if len(n.Rhs) != 1 {
		return
	}
	switch last := name(n.Lhs[len(n.Lhs)-1]); {
	case last == "_" && errorName.MatchString(name(n.Rhs[0])):
		r.sites = append(r.sites, errorSite{at: r.spanOf(n), guarded: r.spanOf(n), fate: dropped})
	case last == "_":
		r.call(n, n.Rhs[0], absorbed)
	case errorName.MatchString(last):
		r.call(n, n.Rhs[0], passedOn)
	}
}

func (r goReader) call(statement ast.Stmt, e ast.Expr, f fate) {
	if _, ok := e.(*ast.CallExpr); ok {
		r.sites = append(r.sites, errorSite{at: r.spanOf(statement), guarded: r.spanOf(e), fate: f})
	}
}

// errorCheck records an `if err != nil` that does nothing, or only reports success.
func (r goReader) errorCheck(n *ast.IfStmt) {
	test, ok := n.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || !errorName.MatchString(name(test.X)) || name(test.Y) != "nil" {
		return
	}
	silent := len(n.Body.List) == 0 && n.Else == nil
	if len(n.Body.List) == 1 && r.returnsError {
		exit, ok := n.Body.List[0].(*ast.ReturnStmt)
		silent = ok && len(exit.Results) > 0
		for i := 0; silent && i < len(exit.Results); i++ {
			silent = name(exit.Results[i]) == "nil"
		}
	}
	if silent {
		r.sites = append(r.sites, errorSite{at: r.spanOf(n), guarded: r.spanOf(n), fate: dropped})
	}
}

// name returns an identifier's name, or "" for any other expression.
func name(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
