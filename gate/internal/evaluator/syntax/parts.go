package syntax

import (
	"slices"
	"strings"
)

// AsPart returns the shape of a part that the grammar gives no field name. Its parent finds it by Construct.Part.
func AsPart(name string) Shape {
	return func(c *Construct) *Node { return New(Other, name, c.Kids...) }
}

// AsSuffixedNumber is the shape of a number that may end in the letters of its type, as 18m and 18L do. They are dropped.
func AsSuffixedNumber(c *Construct) *Node {
	if strings.ContainsAny(c.Text, "xX") {
		return New(Number, strings.TrimRight(c.Text, "uUlL"))
	}
	return New(Number, strings.TrimRight(c.Text, "uUlLfFdDmM"))
}

// Part returns the first kid that is an Other of the name, or nil.
func (c *Construct) Part(name string) *Node {
	return c.Kid(slices.IndexFunc(c.Kids, func(n *Node) bool { return n.Named(Other, name) }))
}

// KidsOf returns the kids of the construct's parts of a name.
func (c *Construct) KidsOf(name string) []*Node {
	var kids []*Node
	for _, n := range c.Kids {
		if n.Named(Other, name) {
			kids = append(kids, n.Kids...)
		}
	}
	return kids
}

// Has reports whether the construct has a keyword or an operator.
func (c *Construct) Has(token string) bool { return slices.Contains(c.Tokens, token) }

// Over gives a node the place of another, and returns it.
func (n *Node) Over(other *Node) *Node { return n.At(other.Start, other.End) }

// Marked reports whether the node has an annotation or a modifier of one of the names.
func (n *Node) Marked(names ...string) bool {
	return n != nil && slices.ContainsFunc(n.Marks, func(mark *Node) bool { return slices.Contains(names, mark.Last()) })
}

// Draft is a text that is being rewritten for a grammar, with every offset kept.
type Draft struct {
	// Text is the result. Code is the same without comments and the contents of strings, and is what to search.
	Text, Code []byte
}

// Put overwrites the text from an offset on.
func (d Draft) Put(at int, text string) {
	copy(d.Text[at:], text)
	copy(d.Code[at:], text)
}

// Blank overwrites the bytes [from, to) with spaces, and keeps line ends.
func (d Draft) Blank(from, to int) {
	Blank(d.Text[from:to])
	Blank(d.Code[from:to])
}

// Before returns the offset of the last byte of code before an offset, or -1.
func (d Draft) Before(at int) int {
	for at--; at >= 0 && d.Code[at] <= ' '; {
		at--
	}
	return at
}

// Blank overwrites some text with spaces, and keeps line ends.
func Blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}
