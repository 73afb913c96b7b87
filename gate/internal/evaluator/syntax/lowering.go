package syntax

import (
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// lowering turns one tree-sitter tree into the shared one.
type lowering struct {
	parser  *Parser
	grammar *Grammar
	tree    *Tree
	// symbols and fields spare a call into C for each name.
	symbols map[uint16]symbol
	fields  map[uint16]string
	// text is what was parsed, and shift turns its offsets into the file's.
	text         string
	shift, depth int
	err          error
	// heredocs are the openings that still wait for their text.
	heredocs []*Node
}

type symbol struct {
	kind                    string
	named, comment, literal bool
}

func newLowering(p *Parser, g *Grammar, text string) *lowering {
	return &lowering{parser: p, grammar: g, tree: &Tree{}, text: text, symbols: map[uint16]symbol{}, fields: map[uint16]string{}}
}

func (l *lowering) root(n *sitter.Node) *Node {
	cursor := n.Walk()
	defer cursor.Close()
	return l.lower(cursor, n, l.symbol(n))
}

func (l *lowering) symbol(n *sitter.Node) symbol {
	id := n.KindId()
	s, known := l.symbols[id]
	if !known {
		s = symbol{kind: n.Kind(), named: n.IsNamed()}
		s.comment = s.named && strings.HasSuffix(s.kind, "comment")
		s.literal = s.named && slices.Contains(l.grammar.Literals, s.kind)
		l.symbols[id] = s
	}
	return s
}

func (l *lowering) field(cursor *sitter.TreeCursor) string {
	id := cursor.FieldId()
	name, known := l.fields[id]
	if !known {
		name = cursor.FieldName()
		l.fields[id] = name
	}
	return name
}

func spanOf(n *sitter.Node) Span { return Span{int(n.StartByte()), int(n.EndByte())} }

func (l *lowering) lower(cursor *sitter.TreeCursor, n *sitter.Node, s symbol) *Node {
	if l.err == nil {
		l.err = l.parser.Spend(l.depth)
	}
	if l.err != nil {
		return New(Block, "")
	}
	at := spanOf(n)
	if s.literal {
		l.tree.Literals.Add(at)
	}
	c := Construct{Kind: s.kind, Text: l.text[at.Start:at.End], Start: at.Start + l.shift, lowering: l}
	var out *Node
	if leaf := l.grammar.Leaves[s.kind]; leaf != nil {
		before := l.parser.spent
		if out = leaf(&c); out != nil && len(out.Kids) > 0 { // a leaf may make many nodes of its text
			l.parser.spent = max(l.parser.spent, before+out.Size())
		}
	}
	if out == nil {
		l.children(cursor, &c)
		out = l.shape(&c)
	} else if !s.literal && strings.ContainsAny(c.Text, "/#\"'") {
		l.skim(n)
	}
	if s.kind == l.grammar.Heredoc.Opening {
		l.heredocs = append(l.heredocs, out)
	}
	if out.End > 0 && (out.Is(Func) || out.Is(Class)) {
		return out // a wrapper, such as its decorators, does not move a declaration
	}
	return out.At(c.Start, at.End+l.shift)
}

const punctuation = "()[]{},;:."

func (l *lowering) children(cursor *sitter.TreeCursor, c *Construct) {
	if !cursor.GotoFirstChild() {
		return
	}
	l.depth++
	for more := true; more && l.err == nil; more = cursor.GotoNextSibling() {
		child := cursor.Node()
		switch s := l.symbol(child); {
		case s.comment:
			l.tree.Comments.Add(spanOf(child))
		case !s.named:
			if !strings.Contains(punctuation, s.kind) {
				c.Tokens = append(c.Tokens, s.kind)
			}
		case s.kind == l.grammar.Heredoc.Body:
			waiting := l.heredocs
			l.heredocs = nil // one that is opened inside this text ends there too
			body := l.lower(cursor, child, s)
			if l.heredocs = nil; len(waiting) > 0 {
				waiting[0].Name, waiting[0].Kids, l.heredocs = body.Name, body.Kids, waiting[1:]
			}
		case s.kind != "line_continuation":
			c.Fields = append(c.Fields, l.field(cursor))
			c.Kids = append(c.Kids, l.lower(cursor, child, s))
		}
	}
	l.depth--
	cursor.GotoParent()
}

func (l *lowering) shape(c *Construct) *Node {
	if shape := l.grammar.Shapes[c.Kind]; shape != nil && l.err == nil {
		if n := shape(c); n != nil {
			return n
		}
	}
	if len(c.Kids) == 0 {
		return New(Other, c.Text)
	}
	return New(Other, strings.TrimSpace(c.Kind+" "+c.Operator()), c.Kids...)
}

// skim notes the comments and strings inside a leaf.
func (l *lowering) skim(leaf *sitter.Node) {
	Walk(leaf, func(n *sitter.Node) bool {
		switch s := l.symbol(n); {
		case s.comment:
			l.tree.Comments.Add(spanOf(n))
		case s.literal:
			l.tree.Literals.Add(spanOf(n))
		default:
			return true
		}
		return false
	})
}

func (l *lowering) findErrors(root *sitter.Node) {
	Walk(root, func(n *sitter.Node) bool {
		if n.IsError() || n.HasError() && n.ChildCount() == 0 {
			l.tree.Errors.Add(spanOf(n))
			return false
		}
		return n.HasError()
	})
	if !l.tree.Broken() { // a missing token that the grammar hides
		l.tree.Errors.Add(spanOf(root))
	}
}

// Walk visits a tree-sitter tree in the order of the source, and enters a node
// where visit returns true. It does not recurse, so no nesting is too deep for it.
func Walk(top *sitter.Node, visit func(n *sitter.Node) bool) {
	cursor := top.Walk()
	defer cursor.Close()
	for {
		if visit(cursor.Node()) && cursor.GotoFirstChild() {
			continue
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return
			}
		}
	}
}
