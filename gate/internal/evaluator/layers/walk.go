package layers

import (
	"strconv"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// walk visits a tree in the order of the source, and enters a node where visit
// returns true. It does not recurse, so no nesting is too deep for it.
func walk(top *sitter.Node, visit func(n *sitter.Node) bool) {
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

func lineOf(n *sitter.Node) int { return int(n.StartPosition().Row) + 1 }

// children returns a node's named children, comments aside. A nil node has none.
func children(n *sitter.Node) []*sitter.Node {
	var found []*sitter.Node
	if n != nil {
		walk(n, func(child *sitter.Node) bool {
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

// field returns the text of a node's field, or "".
func field(v *tree.Version, n *sitter.Node, name string) string {
	if child := n.ChildByFieldName(name); child != nil {
		return v.Source(child)
	}
	return ""
}

// identifiers returns the names that make up a dotted name, whatever space or
// comments stand between them.
func identifiers(v *tree.Version, n *sitter.Node) []string {
	var names []string
	walk(n, func(part *sitter.Node) bool {
		if kind := part.Kind(); kind == "identifier" || kind == "type_identifier" {
			names = append(names, v.Source(part))
		}
		return true
	})
	return names
}

// literal returns the value of a string in Python or JavaScript. It returns ""
// for any other node, and for a string that has code in it.
func literal(v *tree.Version, n *sitter.Node) string {
	if n == nil || n.Kind() != "string" && n.Kind() != "template_string" {
		return ""
	}
	var value strings.Builder
	for _, part := range children(n) {
		switch part.Kind() {
		case "string_start", "string_end":
		case "string_content", "string_fragment":
			value.WriteString(v.Source(part))
		case "escape_sequence":
			if char, _, _, err := strconv.UnquoteChar(v.Source(part), '"'); err == nil {
				value.WriteRune(char)
			} else {
				value.WriteString(strings.TrimSpace(v.Source(part)[1:]))
			}
		default:
			return ""
		}
	}
	return value.String()
}
