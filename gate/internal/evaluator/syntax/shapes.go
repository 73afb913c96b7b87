package syntax

import (
	"slices"
	"strings"
)

// CommonLeaves returns the leaves that several grammars name alike.
func CommonLeaves() Shapes {
	return Shapes{}.With(Shapes{
		"identifier field_identifier":                                       AsIdent,
		"type_identifier this self true false null_literal boolean_literal": AsWord,
		"integer float integer_literal":                                     AsNumber,
		"string_literal raw_string_literal char_literal character_literal":  AsString,
		"import_statement import_declaration":                               AsImport,
	})
}

// CommonShapes returns the shapes of what several grammars name and build alike.
func CommonShapes() Shapes {
	return Shapes{}.With(Shapes{
		"parenthesized_expression expression_statement else_clause decorator generic_type": AsFirst,
		"await_expression":        AsAwait,
		"cast_expression":         AsField("value"),
		"argument_list arguments": AsList,
		"pair":                    AsPair,
		"field_expression scoped_identifier scoped_type_identifier": AsMember,
		"subscript_expression": AsIndex,
		"call_expression":      AsCall,
		"binary_expression":    AsBinary,
		"unary_expression":     AsUnary,
		"program source_file block class_body declaration_list enum_body interface_body ERROR": AsBlock,
		"if_statement ternary_expression": AsIf,
		"for_statement while_statement":   AsLoop,
		"try_statement":                   func(c *Construct) *Node { return New(Try, "", c.Kids...) },
		"return_statement continue_statement break_statement throw_statement": AsJump,
		"assert_statement":                          func(c *Construct) *Node { return New(Assert, "", c.Kids...) },
		"assignment_expression variable_declarator": AsAssign,
		"augmented_assignment_expression":           AsUpdate,
		"function_definition function_declaration method_declaration constructor_declaration lambda_expression": AsFunc,
		"class_declaration interface_declaration enum_declaration record_declaration":                           AsClass,
		"parameter formal_parameter": AsParameter,
	})
}

// AsIdent is the shape of a name.
func AsIdent(c *Construct) *Node { return New(Ident, c.Text) }

// AsWord is the shape of a name that may be a constant.
func AsWord(c *Construct) *Node { return Word(c.Text) }

// AsNumber is the shape of a number.
func AsNumber(c *Construct) *Node { return New(Number, c.Text) }

// AsImport is the shape of an import.
func AsImport(*Construct) *Node { return New(Other, Import) }

// AsString is the shape of a string. Unless it is a leaf, the code of its interpolations become its kids.
func AsString(c *Construct) *Node {
	var holes []*Node
	for _, kid := range c.Kids {
		if kid.Is(Other) && (strings.HasPrefix(kid.Name, "interpolation") || strings.HasPrefix(kid.Name, "template_substitution")) {
			holes = append(holes, kid.Kids...)
		}
	}
	return New(String, Unquote(c.Text), holes...)
}

// AsFirst is the shape of what only wraps its first kid.
func AsFirst(c *Construct) *Node { return c.Kid(0) }

// AsField returns the shape of what only wraps the first of some fields.
func AsField(names ...string) Shape { return func(c *Construct) *Node { return c.Field(names...) } }

// AsAwait is the shape of waiting for a value.
func AsAwait(c *Construct) *Node {
	if c.Kid(0) != nil {
		c.Kids[0].Awaited = true
	}
	return c.Kid(0)
}

// AsList is the shape of any sequence of values.
func AsList(c *Construct) *Node { return New(List, "", c.Kids...) }

// AsPair is the shape of a key with its value.
func AsPair(c *Construct) *Node { return New(Pair, "", c.Kid(0), c.Last()) }

// AsMember is the shape of a receiver followed by a name.
func AsMember(c *Construct) *Node {
	if len(c.Kids) < 2 {
		return nil
	}
	return New(Member, c.Last().Name, c.Kid(0))
}

// AsIndex is the shape of a receiver followed by an index.
func AsIndex(c *Construct) *Node { return New(Index, "", c.Kid(0), c.Last()) }

// AsCall is the shape of a call, of a construction or of an annotation.
func AsCall(c *Construct) *Node {
	return NewCall(c.Field("function", "constructor", "name"), Elements(c.Field("arguments")))
}

// AsBinary is the shape of an operator between two operands.
func AsBinary(c *Construct) *Node { return NewBinary(c.Operator(), c.Kid(0), c.Kid(1)) }

// AsUnary is the shape of an operator with one operand.
func AsUnary(c *Construct) *Node { return NewUnary(c.Operator(), c.Last()) }

// AsBlock is the shape of a sequence of statements.
func AsBlock(c *Construct) *Node { return NewBlock(c.Kids) }

// AsIf is the shape of a branch. It nests the alternatives that a grammar keeps side by side.
func AsIf(c *Construct) *Node {
	var otherwise *Node
	for i, n := range slices.Backward(c.Kids) {
		switch {
		case c.Fields[i] != "alternative":
		case otherwise != nil && n.Is(If):
			otherwise = New(If, "", n.Kids[0], n.Kids[1], otherwise).At(n.Start, n.End)
		default:
			otherwise = n
		}
	}
	return New(If, "", c.Field("condition"), c.Field("consequence"), otherwise)
}

// AsLoop is the shape of a loop over values, or while a condition holds.
func AsLoop(c *Construct) *Node {
	return New(Loop, "", c.Field("right", "value", "condition"), c.Field("left", "name", "pattern"), c.Field("body"))
}

// AsJump is the shape of a construct whose kind starts with return, continue, break or throw.
func AsJump(c *Construct) *Node {
	name, _, _ := strings.Cut(c.Kind, "_")
	return New(Jump, name, c.Kids...)
}

// AsAssign is the shape of an assignment, or of the declaration of a variable.
func AsAssign(c *Construct) *Node {
	return NewAssign(c.Field("left", "name", "pattern"), c.Field("right", "value"))
}

// AsUpdate is the shape of an assignment with an operator.
func AsUpdate(c *Construct) *Node { return NewUpdate(c.Operator(), c.Kid(0), c.Last()) }

// AsFunc is the shape of a function, with a name or without.
func AsFunc(c *Construct) *Node {
	return NewDeclaration(Func, c, c.Field("parameters", "parameter"), c.Field("body"))
}

// AsClass is the shape of a type or a module.
func AsClass(c *Construct) *Node {
	return NewDeclaration(Class, c, c.Field("superclasses", "superclass", "interfaces"), c.Field("body", "value"))
}

// AsParameter is the shape of a parameter, which is its name.
func AsParameter(c *Construct) *Node {
	if name := c.Field("name", "pattern"); name != nil {
		return name
	}
	return c.Kid(0)
}

// AsMarks is the shape of annotations and modifiers before a declaration.
func AsMarks(c *Construct) *Node {
	marks := c.Kids
	for _, token := range c.Tokens {
		if token != "#" && token != "@" {
			marks = append(marks, New(Ident, token))
		}
	}
	return New(Other, OuterMarks, marks...)
}
