package code

import "strings"

func leaf(c *construct) *Node {
	switch c.kind {
	case "identifier":
		if c.text != "None" { // Rust's; the other grammars tell a constant from a variable named null
			return New(Ident, c.text)
		}
		return word(c.text)
	case "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern",
		"this", "self", "true", "false", "none", "null", "undefined", "null_literal", "boolean_literal":
		return word(c.text)
	case "property_identifier", "private_property_identifier", "field_identifier":
		return New(Ident, c.text)
	case "integer", "float", "number", "integer_literal", "float_literal", "decimal_integer_literal",
		"decimal_floating_point_literal", "hex_integer_literal":
		return New(Number, c.text)
	case "string_literal", "raw_string_literal", "char_literal", "character_literal":
		return New(String, unquote(c.text))
	case "regex":
		return New(Regexp, strings.TrimPrefix(c.text[:max(strings.LastIndex(c.text, "/"), 0)], "/"))
	case "import_statement", "import_from_statement", "import_declaration", "use_declaration", "macro_definition":
		return New(Other, "import")
	}
	return nil
}

func word(name string) *Node {
	switch name {
	case "true", "True", "false", "False":
		return New(Const, strings.ToLower(name))
	case "nil", "None", "null", "undefined":
		return New(Const, "null")
	}
	return New(Ident, name)
}

// Plain spells a name without case or underscores, in which the languages' habits differ.
func Plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

var unescapeQuotes = strings.NewReplacer(`\"`, `"`, `\'`, `'`)

func unquote(literal string) string {
	literal = strings.TrimRight(strings.TrimLeft(literal, "rRbBfFuUtc#"), "#")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`, "`"} {
		if inner, found := strings.CutPrefix(literal, quote); found {
			return unescapeQuotes.Replace(strings.TrimSuffix(inner, quote))
		}
	}
	return literal
}

func operand(c *construct) *Node {
	switch c.kind {
	case "string", "template_string":
		var holes []*Node
		for _, kid := range c.kids {
			if kid.Is(Other) && (strings.HasPrefix(kid.Name, "interpolation") || strings.HasPrefix(kid.Name, "template_substitution")) {
				holes = append(holes, kid.Kids...)
			}
		}
		return New(String, unquote(c.text), holes...)
	case "concatenated_string":
		var text strings.Builder
		var holes []*Node
		for _, kid := range c.kids {
			text.WriteString(kid.Name)
			holes = append(holes, kid.Kids...)
		}
		return New(String, text.String(), holes...)
	case "parenthesized_expression", "await", "await_expression", "as_expression", "satisfies_expression",
		"non_null_expression", "expression_statement", "decorator", "with_item", "else_clause", "class_literal":
		return c.kid(0)
	case "reference_expression", "cast_expression", "type_cast_expression", "generic_function":
		return c.field("value", "function")
	case "generic_type":
		return c.kid(0)
	case "list", "tuple", "set", "dictionary", "array", "object", "array_initializer", "element_value_array_initializer",
		"array_expression", "tuple_expression", "argument_list", "arguments", "annotation_argument_list",
		"field_initializer_list", "expression_list", "pattern_list", "tuple_pattern", "array_pattern", "with_clause":
		return New(List, "", c.kids...)
	case "pair", "keyword_argument", "element_value_pair", "field_initializer":
		return New(Pair, "", c.kid(0), c.last())
	case "array_creation_expression":
		return c.field("value")
	case "struct_expression":
		return call(c.field("name"), elements(c.field("body")))
	}
	return nil
}

func operation(c *construct) *Node {
	switch c.kind {
	case "attribute", "member_expression", "field_access", "field_expression", "scoped_identifier", "scoped_type_identifier":
		if len(c.kids) > 1 {
			return New(Member, c.last().Name, c.kid(0))
		}
	case "subscript", "subscript_expression", "array_access", "index_expression":
		return New(Index, "", c.kid(0), c.last())
	case "call", "call_expression", "new_expression", "annotation", "marker_annotation":
		return call(c.field("function", "constructor", "name"), elements(c.field("arguments")))
	case "object_creation_expression":
		args := elements(c.field("arguments"))
		if c.last().Is(Block) {
			args = append(args, c.last())
		}
		return call(c.field("type"), args)
	case "method_invocation":
		callee := c.field("name")
		if object := c.field("object"); object != nil {
			callee = New(Member, callee.Last(), object)
		}
		return call(callee, elements(c.field("arguments")))
	case "try_expression":
		return call(New(Member, "unwrap", c.kid(0)), nil)
	case "binary_operator", "boolean_operator", "binary_expression", "instanceof_expression":
		return binary(c.operator(), c.kid(0), c.kid(1))
	case "comparison_operator":
		return comparison(c)
	case "not_operator", "unary_operator", "unary_expression":
		return unary(c.operator(), c.last())
	case "conditional_expression":
		return New(If, "", c.kid(1), c.kid(0), c.kid(2))
	}
	return nil
}

func call(callee *Node, args []*Node) *Node {
	return New(Call, "", append([]*Node{callee}, args...)...)
}

// elements returns a List's kids, and any other node as the only one.
func elements(n *Node) []*Node {
	switch {
	case n == nil:
		return nil
	case n.Is(List):
		return n.Kids
	}
	return []*Node{n}
}

var operators = map[string]string{"and": "&&", "or": "||", "===": "==", "!==": "!=", "is": "==", "is not": "!="}

func binary(operator string, left, right *Node) *Node {
	if operator == "not in" {
		return New(Not, "", binary("in", left, right))
	}
	if spelled, found := operators[operator]; found {
		operator = spelled
	}
	return New(Binary, operator, left, right)
}

// comparison turns Python's a < b < c into a < b && b < c.
func comparison(c *construct) *Node {
	switch {
	case len(c.kids) == 2:
		return binary(c.operator(), c.kids[0], c.kids[1])
	case len(c.kids) == 3 && len(c.tokens) == 2:
		// Only a small middle operand is repeated, or nested chains would double at each level.
		again := New(Other, "")
		if middle := c.kids[1]; middle.size <= 20 {
			again = middle
		}
		return binary("&&", binary(c.tokens[0], c.kids[0], c.kids[1]), binary(c.tokens[1], again, c.kids[2]))
	}
	return nil
}

func unary(operator string, operand *Node) *Node {
	switch {
	case operator == "!" || operator == "not":
		return New(Not, "", operand)
	case operator == "&" || operator == "*":
		return operand
	case operator == "-" && operand.Is(Number):
		return New(Number, "-"+operand.Name)
	}
	return New(Other, operator, operand)
}

// update is an assignment such as x += 1, after which x has no plain value.
func update(operator string, target, value *Node) *Node {
	return New(Assign, "", New(List, "", target), New(Other, operator, value))
}
