package source

import (
	"slices"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// An adapter says what each kind of node adds to an outline.
type adapter map[string]func(*outline, *sitter.Node)

var adapters = map[tree.Language]adapter{
	tree.Python:     python,
	tree.JavaScript: javaScript,
	tree.Java:       java,
	tree.Rust:       rust,
}

// readTree visits the nodes that are near an edit, in order.
func (o *outline) readTree(root *sitter.Node, a adapter) {
	cursor := root.Walk()
	defer cursor.Close()
	for {
		if n := cursor.Node(); n.IsNamed() && o.nearEdit(spanOf(n)) {
			if visit := a[n.Kind()]; visit != nil {
				visit(o, n)
			}
			if cursor.GotoFirstChild() {
				continue
			}
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return
			}
		}
	}
}

func comment(o *outline, n *sitter.Node) { o.comments.add(spanOf(n)) }
func literal(o *outline, n *sitter.Node) { o.literals.add(spanOf(n)) }

func spanOf(n *sitter.Node) span {
	if n == nil {
		return span{}
	}
	return span{int(n.StartByte()), int(n.EndByte())}
}

// field returns the text of a node's field, or "" if it has none.
func (o *outline) field(n *sitter.Node, name string) string {
	return o.text(spanOf(n.ChildByFieldName(name)))
}

// parts returns a node's named children, without comments.
func parts(n *sitter.Node) []sitter.Node {
	if n == nil {
		return nil
	}
	cursor := n.Walk()
	defer cursor.Close()
	return slices.DeleteFunc(n.NamedChildren(cursor), func(c sitter.Node) bool { return c.IsExtra() })
}

// handle records the handlers of a try statement. read returns a handler's
// block, and whether it catches errors that nobody foresaw.
func (o *outline) handle(try *sitter.Node, kind string, read func(*sitter.Node) (block *sitter.Node, broad bool)) {
	for _, handler := range parts(try) {
		if handler.Kind() != kind {
			continue
		}
		block, broad := read(&handler)
		fate := o.fateIn(block)
		if fate == dropped && !broad {
			fate = absorbed
		}
		o.sites = append(o.sites, errorSite{at: spanOf(&handler), guarded: spanOf(try.ChildByFieldName("body")), fate: fate})
	}
}

// fateIn says what a handler's block does with its error.
func (o *outline) fateIn(block *sitter.Node) fate {
	var statements []string
	for _, s := range parts(block) {
		statements = append(statements, o.text(spanOf(&s)))
	}
	return fateOf(statements)
}
