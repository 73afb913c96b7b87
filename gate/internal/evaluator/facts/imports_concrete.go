package facts

import (
	"slices"
	"strconv"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Concrete is a file while an import reader has tree-sitter's own tree of it.
type Concrete struct {
	File *File
	Root *sitter.Node
}

// ReadConcrete lends a file's tree to read, unless the file is nil, unread or past a limit.
func ReadConcrete(f *File, g *syntax.Grammar, read func(Concrete)) {
	if f == nil || f.Unread != "" {
		return
	}
	if g.Concrete(f.Side.Change.Parser, f.Text, func(root *sitter.Node) { read(Concrete{f, root}) }) != nil {
		f.Syntax() // meets the same limit, and notes it
	}
}

// Source returns the text of a node.
func (c Concrete) Source(n *sitter.Node) string { return c.File.Text[n.StartByte():n.EndByte()] }

// Line returns the line on which a node starts.
func (c Concrete) Line(n *sitter.Node) int { return c.File.LineAt(int(n.StartByte())) }

// Field returns the text of a node's field, or "".
func (c Concrete) Field(n *sitter.Node, name string) string {
	if child := n.ChildByFieldName(name); child != nil {
		return c.Source(child)
	}
	return ""
}

// Mentions returns a test of whether a node's text has one of some words, by
// which a walk can pass over most of a file.
func (c Concrete) Mentions(words ...string) func(*sitter.Node) bool {
	var offsets []int
	for _, word := range words {
		offsets = slices.AppendSeq(offsets, WordOffsets(c.File.Text, word))
	}
	slices.Sort(offsets)
	return func(n *sitter.Node) bool {
		i, _ := slices.BinarySearch(offsets, int(n.StartByte()))
		return i < len(offsets) && offsets[i] < int(n.EndByte())
	}
}

// Children returns a node's named children, comments aside. A nil node has none.
func (Concrete) Children(n *sitter.Node) []*sitter.Node {
	var found []*sitter.Node
	if n != nil {
		syntax.Walk(n, func(child *sitter.Node) bool {
			if child.Id() == n.Id() {
				return true
			}
			if child.IsNamed() && !child.IsExtra() {
				found = append(found, child)
			}
			return false
		})
	}
	return found
}

// Identifiers returns the names that make up a qualified name, whatever space or comments stand between them.
func (c Concrete) Identifiers(n *sitter.Node) []string {
	var names []string
	syntax.Walk(n, func(part *sitter.Node) bool {
		if kind := part.Kind(); kind == "identifier" || kind == "type_identifier" {
			names = append(names, c.Source(part))
		}
		return true
	})
	return names
}

// Literal returns the value of a string. It returns "" for any other node, and for a string that has code in it.
func (c Concrete) Literal(n *sitter.Node) string {
	if n == nil || n.Kind() != "string" && n.Kind() != "template_string" {
		return ""
	}
	var value strings.Builder
	for _, part := range c.Children(n) {
		switch part.Kind() {
		case "string_start", "string_end":
		case "string_content", "string_fragment":
			value.WriteString(c.Source(part))
		case "escape_sequence":
			if char, _, _, err := strconv.UnquoteChar(c.Source(part), '"'); err == nil {
				value.WriteRune(char)
			} else {
				value.WriteString(strings.TrimSpace(c.Source(part)[1:]))
			}
		default:
			return ""
		}
	}
	return value.String()
}
