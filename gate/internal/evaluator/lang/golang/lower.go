package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"reflect"
	"strconv"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// lowering turns the standard library's tree into the shared one.
type lowering struct {
	parser *syntax.Parser
	tree   *syntax.Tree
	// base is the position of the text's start, and size the text's length.
	base, size int
	depth      int
	err        error
}

func parse(p *syntax.Parser, text string) (*syntax.Tree, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	g := &lowering{parser: p, tree: &syntax.Tree{}, base: int(file.FileStart), size: len(text)}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		g.tree.Errors.Add(syntax.Span{Start: list[0].Pos.Offset, End: len(text)})
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			g.tree.Comments.Add(g.span(comment))
		}
	}
	var declarations []*syntax.Node
	for _, n := range lowerEach(g, file.Decls) {
		if n.Is(syntax.Block) {
			declarations = append(declarations, n.Kids...)
		} else {
			declarations = append(declarations, n)
		}
	}
	g.tree.Root = syntax.New(syntax.Block, "", declarations...)
	return g.tree, g.err
}

func lowerEach[T ast.Node](g *lowering, nodes []T) []*syntax.Node {
	out := make([]*syntax.Node, len(nodes))
	for i, n := range nodes {
		out[i] = g.lower(n)
	}
	return out
}

func (g *lowering) lower(n ast.Node) *syntax.Node {
	if n == nil || reflect.ValueOf(n).IsNil() {
		return syntax.New(syntax.Block, "")
	}
	if g.err == nil {
		g.err = g.parser.Spend(g.depth)
	}
	if g.err != nil {
		return syntax.New(syntax.Block, "")
	}
	g.depth++
	out := g.expression(n)
	g.depth--
	return g.place(out, n)
}

func (g *lowering) place(out *syntax.Node, n ast.Node) *syntax.Node {
	at := g.span(n)
	return out.At(at.Start, at.End)
}

func (g *lowering) span(n ast.Node) syntax.Span {
	start := min(max(int(n.Pos())-g.base, 0), g.size)
	return syntax.Span{Start: start, End: min(max(int(n.End())-g.base, start), g.size)}
}

func (g *lowering) expression(n ast.Node) *syntax.Node {
	switch n := n.(type) {
	case *ast.Ident:
		return syntax.Word(n.Name)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil {
			g.tree.Literals.Add(g.span(n))
			return syntax.New(syntax.String, text)
		}
		return syntax.New(syntax.Number, n.Value)
	case *ast.ParenExpr:
		return g.lower(n.X)
	case *ast.StarExpr:
		return g.lower(n.X)
	case *ast.SelectorExpr:
		return syntax.New(syntax.Member, n.Sel.Name, g.lower(n.X))
	case *ast.IndexExpr:
		return syntax.New(syntax.Index, "", g.lower(n.X), g.lower(n.Index))
	case *ast.SliceExpr:
		return syntax.New(syntax.Other, syntax.Slice, g.lower(n.X), g.lower(n.Low), g.lower(n.High))
	case *ast.CallExpr:
		return syntax.NewCall(g.lower(n.Fun), lowerEach(g, n.Args))
	case *ast.BinaryExpr:
		return syntax.New(syntax.Binary, n.Op.String(), g.lower(n.X), g.lower(n.Y))
	case *ast.UnaryExpr:
		return syntax.NewUnary(n.Op.String(), g.lower(n.X))
	case *ast.CompositeLit:
		list := syntax.New(syntax.List, "", lowerEach(g, n.Elts)...)
		list.Marks = []*syntax.Node{g.lower(n.Type)}
		return list
	case *ast.KeyValueExpr:
		return syntax.New(syntax.Pair, "", g.lower(n.Key), g.lower(n.Value))
	case *ast.FuncLit:
		return syntax.New(syntax.Func, "", g.names(n.Type.Params), g.lower(n.Body))
	}
	return g.statement(n)
}

func (g *lowering) statement(n ast.Node) *syntax.Node {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return g.lower(n.X)
	case *ast.BlockStmt:
		return syntax.New(syntax.Block, "", lowerEach(g, n.List)...)
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
			return g.assign(lowerEach(g, n.Lhs), n.Rhs)
		}
		return syntax.NewUpdate(n.Tok.String(), g.lower(n.Lhs[0]), syntax.New(syntax.List, "", lowerEach(g, n.Rhs)...))
	case *ast.IfStmt:
		first := g.lower(n.Init) // before the rest, since strings are noted in order
		branch := g.place(syntax.New(syntax.If, "", g.lower(n.Cond), g.lower(n.Body), g.lower(n.Else)), n)
		if n.Init == nil {
			return branch
		}
		return syntax.New(syntax.Block, "", first, branch)
	case *ast.RangeStmt:
		return syntax.New(syntax.Loop, "", g.lower(n.X), syntax.New(syntax.List, "", g.lower(n.Key), g.lower(n.Value)), g.lower(n.Body))
	case *ast.ForStmt:
		return syntax.New(syntax.Block, "", g.lower(n.Init), syntax.New(syntax.Loop, "", g.lower(n.Cond), nil, g.lower(n.Body)), g.lower(n.Post))
	case *ast.ReturnStmt:
		return syntax.New(syntax.Jump, "return", lowerEach(g, n.Results)...)
	case *ast.BranchStmt:
		return syntax.New(syntax.Jump, n.Tok.String())
	}
	return g.declaration(n)
}

func (g *lowering) declaration(n ast.Node) *syntax.Node {
	switch n := n.(type) {
	case *ast.FuncDecl:
		f := syntax.New(syntax.Func, n.Name.Name, g.names(n.Type.Params), g.lower(n.Body))
		if n.Recv != nil && len(n.Recv.List) > 0 {
			// A method's one mark pairs its receiver's name with its type.
			f.Marks = []*syntax.Node{syntax.New(syntax.Pair, "", g.names(n.Recv).Kid(0), g.lower(n.Recv.List[0].Type))}
		}
		return f
	case *ast.GenDecl:
		return syntax.New(syntax.Block, "", lowerEach(g, n.Specs)...)
	case *ast.ValueSpec:
		return g.assign(lowerEach(g, n.Names), n.Values)
	case *ast.ImportSpec:
		g.tree.Literals.Add(g.span(n.Path))
		return syntax.New(syntax.Other, syntax.Import)
	case *ast.TypeSpec:
		return syntax.New(syntax.Class, n.Name.Name, nil, syntax.New(syntax.Block, "", g.lower(n.Type)))
	case *ast.Field:
		return g.assign(lowerEach(g, n.Names), nil)
	}
	var kids []*syntax.Node
	ast.Inspect(n, func(kid ast.Node) bool {
		if _, comment := kid.(*ast.CommentGroup); kid != n && kid != nil && !comment {
			kids = append(kids, g.lower(kid))
		}
		return kid == n
	})
	return syntax.New(syntax.Other, reflect.TypeOf(n).Elem().Name(), kids...)
}

func (g *lowering) assign(targets []*syntax.Node, values []ast.Expr) *syntax.Node {
	var value *syntax.Node
	if len(values) == 1 {
		value = g.lower(values[0])
	} else if len(values) > 1 {
		value = syntax.New(syntax.List, "", lowerEach(g, values)...)
	}
	return syntax.New(syntax.Assign, "", syntax.New(syntax.List, "", targets...), value)
}

func (g *lowering) names(fields *ast.FieldList) *syntax.Node {
	var names []*syntax.Node
	for i := 0; fields != nil && i < len(fields.List); i++ {
		names = append(names, lowerEach(g, fields.List[i].Names)...)
	}
	return syntax.New(syntax.List, "", names...)
}
