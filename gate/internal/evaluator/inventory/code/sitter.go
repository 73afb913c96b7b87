package code

import (
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// construct is a tree-sitter node whose children are already lowered.
type construct struct {
	kind, text string
	kids       []*Node
	// fields[i] is the grammar's name for kids[i], if it has one.
	fields []string
	// tokens are its keywords and operators.
	tokens []string
}

// field returns the first kid with one of the names, or nil.
func (c *construct) field(names ...string) *Node {
	for _, name := range names {
		for i, field := range c.fields {
			if field == name {
				return c.kids[i]
			}
		}
	}
	return nil
}

func (c *construct) kid(i int) *Node {
	if i < 0 || i >= len(c.kids) {
		return nil
	}
	return c.kids[i]
}

func (c *construct) last() *Node { return c.kid(len(c.kids) - 1) }

func (c *construct) operator() string { return strings.Join(c.tokens, " ") }

type sitterLowering struct {
	language tree.Language
	grammar  *sitter.Language
	symbols  map[uint16]symbol
	fields   map[uint16]string
	// text is what was parsed, and shift turns its offsets into the file's.
	text  string
	shift int
	depth int
	// macros parses the arguments of Rust's macros, from first use.
	macros *tree.Parser
}

const punctuation = "()[]{},;:."

type symbol struct {
	kind  string
	named bool
}

func lowerSitter(language tree.Language, parsed *sitter.Node, text string) *Node {
	l := &sitterLowering{
		language: language, grammar: parsed.Language(), text: text,
		symbols: map[uint16]symbol{}, fields: map[uint16]string{},
	}
	root := l.root(parsed)
	if l.macros != nil {
		l.macros.Close()
	}
	if !root.Is(Block) {
		return New(Block, "", root)
	}
	return root
}

func (l *sitterLowering) root(n *sitter.Node) *Node {
	cursor := n.Walk()
	defer cursor.Close()
	return l.lower(cursor, n, l.symbol(n).kind)
}

func (l *sitterLowering) symbol(n *sitter.Node) symbol {
	id := n.KindId()
	s, known := l.symbols[id]
	if !known {
		s = symbol{n.Kind(), n.IsNamed()}
		l.symbols[id] = s
	}
	return s
}

func (l *sitterLowering) field(cursor *sitter.TreeCursor) string {
	id := cursor.FieldId()
	name, known := l.fields[id]
	if !known {
		name = cursor.FieldName()
		l.fields[id] = name
	}
	return name
}

func (l *sitterLowering) lower(cursor *sitter.TreeCursor, n *sitter.Node, kind string) *Node {
	start, end := int(n.StartByte()), int(n.EndByte())
	c := construct{kind: kind, text: l.text[start:end]}
	out := leaf(&c)
	if out == nil && (kind == "macro_invocation" || kind == "attribute") && l.language == tree.Rust {
		out = l.macro(c.text, start)
	}
	if out == nil && l.depth > maxDepth {
		out = New(Other, c.text)
	}
	if out == nil {
		l.children(cursor, &c)
		out = shape(&c)
	}
	if out.End > 0 && (out.Is(Func) || out.Is(Class)) {
		return out // a wrapper, such as its decorators, does not move a declaration
	}
	return out.at(start+l.shift, end+l.shift)
}

func (l *sitterLowering) children(cursor *sitter.TreeCursor, c *construct) {
	if !cursor.GotoFirstChild() {
		return
	}
	l.depth++
	for more := true; more; more = cursor.GotoNextSibling() {
		child := cursor.Node()
		switch s := l.symbol(child); {
		case !s.named:
			if !strings.Contains(punctuation, s.kind) {
				c.tokens = append(c.tokens, s.kind)
			}
		case !strings.HasSuffix(s.kind, "comment") && s.kind != "line_continuation":
			c.fields = append(c.fields, l.field(cursor))
			c.kids = append(c.kids, l.lower(cursor, child, s.kind))
		}
	}
	l.depth--
	cursor.GotoParent()
}

// shape builds a node from a construct of any of the four grammars, which
// name most things alike and never give one name two meanings that matter.
func shape(c *construct) *Node {
	for _, shaper := range []func(*construct) *Node{operand, operation, statement, declaration} {
		if n := shaper(c); n != nil {
			return n
		}
	}
	if len(c.kids) == 0 {
		return New(Other, c.text)
	}
	return New(Other, strings.TrimSpace(c.kind+" "+c.operator()), c.kids...)
}
