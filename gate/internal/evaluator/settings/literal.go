package settings

import (
	"encoding/json"
	"errors"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// decodeScript reads the literals of a JavaScript or TypeScript file without
// running it. Calls, conditions and declarations become lists of what they hold.
func decodeScript(source string) (*node, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(typescript.LanguageTypescript())); err != nil {
		return nil, err
	}
	syntax := parser.Parse([]byte(source), nil)
	defer syntax.Close()
	if syntax.RootNode().HasError() {
		return nil, errors.New("it has a syntax error")
	}
	r := literalReader{source: source, constants: map[string]*sitter.Node{}, budget: maxNodes}
	root := r.read(syntax.RootNode(), 0)
	if r.budget < 0 {
		return nil, errTooManyValues
	}
	for len(root.parts) == 1 && root.parts[0].key == "" {
		root = root.parts[0]
	}
	return root, nil
}

type literalReader struct {
	source string
	// constants holds the value of each name declared so far.
	constants map[string]*sitter.Node
	budget    int
}

func (r *literalReader) text(n *sitter.Node) string { return r.source[n.StartByte():n.EndByte()] }

func (r *literalReader) read(n *sitter.Node, depth int) *node {
	if r.budget--; depth > maxDepth {
		r.budget = -1
	}
	if n == nil || r.budget < 0 {
		return &node{}
	}
	switch n.Kind() {
	case "comment", "import_statement":
		return &node{}
	case "string", "template_string", "regex":
		return &node{value: unquote(r.text(n))}
	case "number", "true", "false", "unary_expression", "member_expression":
		return &node{value: r.text(n)}
	case "identifier":
		return r.constant(r.text(n), depth)
	case "shorthand_property_identifier":
		return &node{key: r.text(n), parts: []*node{r.constant(r.text(n), depth)}}
	case "pair":
		value := r.read(n.ChildByFieldName("value"), depth+1)
		value.key = unquote(r.text(n.ChildByFieldName("key")))
		return value
	case "variable_declarator":
		r.constants[r.text(n.ChildByFieldName("name"))] = n.ChildByFieldName("value")
		return &node{}
	case "call_expression":
		arguments := r.read(n.ChildByFieldName("arguments"), depth+1)
		if r.text(n.ChildByFieldName("function")) == "globalIgnores" {
			return &node{parts: []*node{{key: "ignores", parts: arguments.parts}}}
		}
		return arguments
	case "assignment_expression":
		return r.read(n.ChildByFieldName("right"), depth+1)
	}
	list := &node{}
	cursor := n.Walk()
	defer cursor.Close()
	for _, child := range n.NamedChildren(cursor) {
		if part := r.read(&child, depth+1); part.key != "" || part.value != "" || part.parts != nil {
			list.parts = append(list.parts, part)
		}
	}
	return list
}

// constant reads a declared value where it is used.
func (r *literalReader) constant(name string, depth int) *node {
	value := r.constants[name]
	delete(r.constants, name) // it may mention itself
	defer func() { r.constants[name] = value }()
	return r.read(value, depth+1)
}

func unquote(literal string) string {
	var s string
	if json.Unmarshal([]byte(literal), &s) == nil {
		return s
	}
	return strings.Trim(literal, "\"'`")
}
