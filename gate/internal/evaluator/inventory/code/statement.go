package code

import (
	"slices"
	"strings"
)

func statement(c *construct) *Node {
	switch c.kind {
	case "module", "program", "source_file", "block", "statement_block", "class_body", "declaration_list",
		"constructor_body", "enum_body", "interface_body", "lexical_declaration", "variable_declaration", "ERROR":
		return block(c.kids)
	case "local_variable_declaration", "field_declaration":
		if name := c.field("name"); name != nil {
			return New(Assign, "", New(List, "", name), nil)
		}
		return block(slices.DeleteFunc(c.kids, func(n *Node) bool { return !n.Is(Assign) }))
	case "if_statement", "if_expression", "ternary_expression", "elif_clause":
		return branch(c)
	case "for_statement", "for_in_statement", "enhanced_for_statement", "for_expression", "while_statement", "while_expression":
		return New(Loop, "", c.field("right", "value", "condition"), c.field("left", "name", "pattern"), c.field("body"))
	case "try_statement", "try_with_resources_statement":
		if resources := c.field("resources"); resources != nil {
			return New(Block, "", resources, New(Try, "", c.kids[1:]...))
		}
		return New(Try, "", c.kids...)
	case "except_clause":
		return New(Catch, "", c.field("value"), c.last())
	case "catch_clause":
		if len(c.kids) > 1 && c.field("parameter") == nil {
			return New(Catch, "", c.kid(0), c.last())
		}
		return New(Catch, "", nil, c.last())
	case "as_pattern":
		return New(Assign, "", New(List, "", c.last().Kid(0)), c.kid(0))
	case "with_statement":
		return New(With, "", append(slices.Clone(elements(c.kid(0))), c.last())...)
	case "return_statement", "return_expression", "continue_statement", "continue_expression", "break_statement", "break_expression":
		name, _, _ := strings.Cut(c.kind, "_")
		return New(Jump, name, c.kids...)
	case "raise_statement", "throw_statement":
		return New(Jump, "throw", c.kids...)
	case "assert_statement":
		return New(Assert, "", c.kids...)
	}
	return nil
}

// The names of the nodes that hold marks until their declaration takes them.
const (
	outerMarks = "marks"
	innerMarks = "inner marks"
)

// block gives each Rust attribute to the item after it or, if it is an inner
// one, to the block. It drops Python's docstrings.
func block(statements []*Node) *Node {
	var kids, own, pending []*Node
	for _, n := range statements {
		switch {
		case n.Named(Other, outerMarks):
			pending = append(pending, n.Kids...)
		case n.Named(Other, innerMarks):
			own = append(own, n.Kids...)
		case n.Is(String) && len(kids) == 0:
		default:
			n.Marks, pending = append(pending, n.Marks...), nil
			kids = append(kids, n)
		}
	}
	out := New(Block, "", kids...)
	out.Marks = own
	return out
}

// branch nests Python's elif clauses, which its grammar keeps side by side.
func branch(c *construct) *Node {
	var otherwise *Node
	for i, n := range slices.Backward(c.kids) {
		switch {
		case c.fields[i] != "alternative":
		case otherwise != nil && n.Is(If):
			otherwise = New(If, "", n.Kids[0], n.Kids[1], otherwise).at(n.Start, n.End)
		default:
			otherwise = n
		}
	}
	return New(If, "", c.field("condition"), c.field("consequence"), otherwise)
}

func declaration(c *construct) *Node {
	switch c.kind {
	case "assignment", "assignment_expression", "variable_declarator", "let_declaration", "const_item", "static_item",
		"public_field_definition", "property_signature", "enum_constant", "enum_variant", "enum_assignment":
		return New(Assign, "", New(List, "", elements(c.field("left", "name", "pattern"))...), c.field("right", "value"))
	case "augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr":
		return update(c.operator(), c.kid(0), c.last())
	case "function_definition", "function_declaration", "function_expression", "arrow_function", "method_definition",
		"lambda", "method_declaration", "constructor_declaration", "lambda_expression", "function_item", "closure_expression":
		return declare(Func, c, c.field("parameters", "parameter"), c.field("body"))
	case "class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration",
		"record_declaration", "type_alias_declaration", "mod_item", "struct_item", "enum_item", "trait_item":
		return declare(Class, c, c.field("superclasses", "superclass", "interfaces"), c.field("body", "value"))
	case "typed_parameter", "default_parameter", "typed_default_parameter", "required_parameter", "optional_parameter",
		"formal_parameter", "parameter":
		if name := c.field("name", "pattern"); name != nil {
			return name
		}
		return c.kid(0)
	case "decorated_definition":
		c.last().Marks = c.kids[:len(c.kids)-1]
		return c.last()
	case "modifiers":
		for _, token := range c.tokens {
			c.kids = append(c.kids, New(Ident, token))
		}
		return New(Other, outerMarks, c.kids...)
	case "attribute_item":
		return New(Other, outerMarks, c.kids...)
	case "inner_attribute_item":
		return New(Other, innerMarks, c.kids...)
	}
	return nil
}

func declare(kind Kind, c *construct, head, body *Node) *Node {
	out := New(kind, c.field("name").Last(), head, body)
	if first := c.kid(0); first.Named(Other, outerMarks) {
		out.Marks = first.Kids
	}
	if body != nil {
		out.Marks = append(out.Marks, body.Marks...)
	}
	return out
}
