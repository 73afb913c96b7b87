package code

import (
	"go/ast"
	"go/token"
	"reflect"
	"strconv"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

type goLowering struct {
	base, depth int
}

func lowerGo(s *tree.Syntax) *Node {
	g := goLowering{base: int(s.Go.FileStart)}
	var declarations []*Node
	for _, n := range lowerEach(&g, s.Go.Decls) {
		if n.Is(Block) {
			declarations = append(declarations, n.Kids...)
		} else {
			declarations = append(declarations, n)
		}
	}
	return New(Block, "", declarations...)
}

func lowerEach[T ast.Node](g *goLowering, nodes []T) []*Node {
	out := make([]*Node, len(nodes))
	for i, n := range nodes {
		out[i] = g.lower(n)
	}
	return out
}

func (g *goLowering) lower(n ast.Node) *Node {
	if n == nil || reflect.ValueOf(n).IsNil() || g.depth > maxDepth {
		return New(Block, "")
	}
	g.depth++
	out := g.expression(n)
	g.depth--
	return g.place(out, n)
}

func (g *goLowering) place(out *Node, n ast.Node) *Node {
	start := max(int(n.Pos())-g.base, 0)
	return out.at(start, max(int(n.End())-g.base, start))
}

func (g *goLowering) expression(n ast.Node) *Node {
	switch n := n.(type) {
	case *ast.Ident:
		return word(n.Name)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil {
			return New(String, text)
		}
		return New(Number, n.Value)
	case *ast.ParenExpr:
		return g.lower(n.X)
	case *ast.StarExpr:
		return g.lower(n.X)
	case *ast.SelectorExpr:
		return New(Member, n.Sel.Name, g.lower(n.X))
	case *ast.IndexExpr:
		return New(Index, "", g.lower(n.X), g.lower(n.Index))
	case *ast.CallExpr:
		return call(g.lower(n.Fun), lowerEach(g, n.Args))
	case *ast.BinaryExpr:
		return New(Binary, n.Op.String(), g.lower(n.X), g.lower(n.Y))
	case *ast.UnaryExpr:
		return unary(n.Op.String(), g.lower(n.X))
	case *ast.CompositeLit:
		list := New(List, "", lowerEach(g, n.Elts)...)
		list.Marks = []*Node{g.lower(n.Type)}
		return list
	case *ast.KeyValueExpr:
		return New(Pair, "", g.lower(n.Key), g.lower(n.Value))
	case *ast.FuncLit:
		return New(Func, "", g.names(n.Type.Params), g.lower(n.Body))
	}
	return g.statement(n)
}

func (g *goLowering) statement(n ast.Node) *Node {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return g.lower(n.X)
	case *ast.BlockStmt:
		return New(Block, "", lowerEach(g, n.List)...)
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
			return g.assign(lowerEach(g, n.Lhs), n.Rhs)
		}
		return update(n.Tok.String(), g.lower(n.Lhs[0]), New(List, "", lowerEach(g, n.Rhs)...))
	case *ast.IfStmt:
		branch := g.place(New(If, "", g.lower(n.Cond), g.lower(n.Body), g.lower(n.Else)), n)
		if n.Init == nil {
			return branch
		}
		return New(Block, "", g.lower(n.Init), branch)
	case *ast.RangeStmt:
		return New(Loop, "", g.lower(n.X), New(List, "", g.lower(n.Key), g.lower(n.Value)), g.lower(n.Body))
	case *ast.ForStmt:
		return New(Block, "", g.lower(n.Init), New(Loop, "", g.lower(n.Cond), nil, g.lower(n.Body)), g.lower(n.Post))
	case *ast.ReturnStmt:
		return New(Jump, "return", lowerEach(g, n.Results)...)
	case *ast.BranchStmt:
		return New(Jump, n.Tok.String())
	}
	return g.declaration(n)
}

func (g *goLowering) declaration(n ast.Node) *Node {
	switch n := n.(type) {
	case *ast.FuncDecl:
		f := New(Func, n.Name.Name, g.names(n.Type.Params), g.lower(n.Body))
		if n.Recv != nil && len(n.Recv.List) > 0 {
			// A method's one mark pairs its receiver's name with its type.
			f.Marks = []*Node{New(Pair, "", g.names(n.Recv).Kid(0), g.lower(n.Recv.List[0].Type))}
		}
		return f
	case *ast.GenDecl:
		return New(Block, "", lowerEach(g, n.Specs)...)
	case *ast.ValueSpec:
		return g.assign(lowerEach(g, n.Names), n.Values)
	case *ast.TypeSpec:
		return New(Class, n.Name.Name, nil, New(Block, "", g.lower(n.Type)))
	case *ast.Field:
		return g.assign(lowerEach(g, n.Names), nil)
	}
	var kids []*Node
	ast.Inspect(n, func(kid ast.Node) bool {
		if _, comment := kid.(*ast.CommentGroup); kid != n && kid != nil && !comment {
			kids = append(kids, g.lower(kid))
		}
		return kid == n
	})
	return New(Other, reflect.TypeOf(n).Elem().Name(), kids...)
}

func (g *goLowering) assign(targets []*Node, values []ast.Expr) *Node {
	var value *Node
	if len(values) == 1 {
		value = g.lower(values[0])
	} else if len(values) > 1 {
		value = New(List, "", lowerEach(g, values)...)
	}
	return New(Assign, "", New(List, "", targets...), value)
}

func (g *goLowering) names(fields *ast.FieldList) *Node {
	var names []*Node
	for i := 0; fields != nil && i < len(fields.List); i++ {
		names = append(names, lowerEach(g, fields.List[i].Names)...)
	}
	return New(List, "", names...)
}
