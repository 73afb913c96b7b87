package source

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var errorName = lazy.Compile(`^err\d*$|[a-z]Err$`)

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
	case *ast.BlockStmt:
		r.errorChecks(n.List)
	case *ast.CaseClause:
		r.errorChecks(n.Body)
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
	if call, ok := e.(*ast.CallExpr); ok {
		if f == absorbed && name(call.Fun) == "recover" {
			f = dropped
		}
		r.sites = append(r.sites, errorSite{at: r.spanOf(statement), guarded: r.spanOf(e), fate: f})
	}
}

// errorChecks records each `if err != nil` of a block, by the statement that sets the error.
func (r goReader) errorChecks(block []ast.Stmt) {
	for i, statement := range block {
		check, ok := statement.(*ast.IfStmt)
		if !ok || !testsError(check.Cond) || !r.nearEdit(r.spanOf(check)) {
			continue
		}
		guarded := r.spanOf(block[max(i-1, 0)])
		if check.Init != nil {
			guarded = r.spanOf(check.Init)
		}
		r.sites = append(r.sites, errorSite{at: r.spanOf(check), guarded: guarded, fate: r.fateOf(check)})
	}
}

func testsError(condition ast.Expr) bool {
	test, ok := condition.(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && errorName.MatchString(name(test.X)) && name(test.Y) == "nil"
}

func (r goReader) fateOf(check *ast.IfStmt) fate {
	body := check.Body.List
	switch {
	case check.Else != nil:
		return handled
	case len(body) == 0:
		return dropped
	}
	exit, ok := body[len(body)-1].(*ast.ReturnStmt)
	if !ok {
		return r.fateIn(body)
	}
	notNil := func(e ast.Expr) bool { return name(e) != "nil" }
	switch {
	case !r.returnsError || len(exit.Results) == 0:
		return handled
	case notNil(exit.Results[len(exit.Results)-1]):
		return passedOn
	case len(body) == 1 && !slices.ContainsFunc(exit.Results, notNil):
		return dropped
	}
	return max(r.fateIn(body[:len(body)-1]), logged)
}

// fateIn says what statements that do not return do with an error.
func (r goReader) fateIn(block []ast.Stmt) fate {
	var statements []string
	for _, s := range block {
		statements = append(statements, r.text(r.spanOf(s)))
	}
	return min(fateOf(statements), absorbed)
}

// name returns an identifier's name, or "" for any other expression.
func name(e ast.Expr) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}
