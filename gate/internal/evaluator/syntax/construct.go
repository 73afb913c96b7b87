package syntax

import "strings"

// Construct is a tree-sitter node on its way into the shared tree. In a leaf,
// only Kind, Text and Start are set.
type Construct struct {
	Kind, Text string
	// Start is the offset of Text in the file.
	Start int
	// Kids are its named children, already lowered, and Fields[i] is the
	// grammar's name for Kids[i], if it has one.
	Kids   []*Node
	Fields []string
	// Tokens are its keywords and operators.
	Tokens []string

	lowering *lowering
}

// Field returns the first kid with one of the names, or nil.
func (c *Construct) Field(names ...string) *Node {
	for _, name := range names {
		for i, field := range c.Fields {
			if field == name {
				return c.Kids[i]
			}
		}
	}
	return nil
}

// Kid returns the i-th kid, or nil.
func (c *Construct) Kid(i int) *Node {
	if i < 0 || i >= len(c.Kids) {
		return nil
	}
	return c.Kids[i]
}

// Last returns the last kid, or nil.
func (c *Construct) Last() *Node { return c.Kid(len(c.Kids) - 1) }

// Operator returns the tokens, with spaces between.
func (c *Construct) Operator() string { return strings.Join(c.Tokens, " ") }

// reparseCost is how many levels of nesting a reparse counts as, since it reads its text again.
const reparseCost = MaxDepth / 8

// Reparse lowers the part [from, to) of the construct's text as code of its
// own, with a frame round it. It is for what a grammar leaves as tokens, such
// as a macro's arguments. It returns nil where reparses nest too deeply.
func (c *Construct) Reparse(before string, from, to int, after string) *Node {
	outer := c.lowering
	if outer.depth+2*reparseCost > MaxDepth {
		return nil
	}
	l := *outer
	l.tree, l.text = &Tree{}, before+c.Text[from:to]+after
	l.shift, l.depth = c.Start+from-len(before), outer.depth+reparseCost
	parsed, err := l.grammar.parse(l.parser, l.text)
	if err != nil {
		outer.err = err
		return nil
	}
	defer parsed.Close()
	root := l.root(parsed.RootNode())
	outer.err = l.err
	return root
}
