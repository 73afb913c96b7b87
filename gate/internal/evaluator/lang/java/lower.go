package java

import (
	"slices"

	binding "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func grammar() *syntax.Grammar {
	return &syntax.Grammar{
		Language: binding.Language,
		Literals: []string{"string_literal", "character_literal"},
		Leaves: syntax.CommonLeaves().With(syntax.Shapes{
			"decimal_integer_literal decimal_floating_point_literal hex_integer_literal": syntax.AsNumber,
		}),
		Shapes: syntax.CommonShapes().With(syntax.Shapes{
			"class_literal": syntax.AsFirst,
			"array_initializer element_value_array_initializer annotation_argument_list": syntax.AsList,
			"element_value_pair":                           syntax.AsPair,
			"array_creation_expression":                    syntax.AsField("value"),
			"field_access":                                 syntax.AsMember,
			"array_access":                                 syntax.AsIndex,
			"annotation marker_annotation":                 syntax.AsCall,
			"object_creation_expression":                   construction,
			"method_invocation":                            invocation,
			"instanceof_expression":                        syntax.AsBinary,
			"constructor_body":                             syntax.AsBlock,
			"local_variable_declaration field_declaration": variables,
			"enhanced_for_statement":                       syntax.AsLoop,
			"try_with_resources_statement":                 tryWithResources,
			"catch_clause":                                 catch,
			"enum_constant":                                syntax.AsAssign,
			"annotation_type_declaration":                  syntax.AsClass,
			"modifiers":                                    syntax.AsMarks,
		}),
	}
}

func construction(c *syntax.Construct) *syntax.Node {
	args := syntax.Elements(c.Field("arguments"))
	if c.Last().Is(syntax.Block) {
		args = append(args, c.Last())
	}
	return syntax.NewCall(c.Field("type"), args)
}

func invocation(c *syntax.Construct) *syntax.Node {
	callee := c.Field("name")
	if object := c.Field("object"); object != nil {
		callee = syntax.New(syntax.Member, callee.Last(), object)
	}
	return syntax.NewCall(callee, syntax.Elements(c.Field("arguments")))
}

// variables keeps the declarators, and gives the first one the annotations and modifiers.
func variables(c *syntax.Construct) *syntax.Node {
	var marks []*syntax.Node
	if c.Kid(0).Named(syntax.Other, syntax.OuterMarks) {
		marks = c.Kids[0].Kids
	}
	declarators := slices.DeleteFunc(c.Kids, func(n *syntax.Node) bool { return !n.Is(syntax.Assign) })
	if len(declarators) > 0 {
		declarators[0].Marks = marks
	}
	return syntax.NewBlock(declarators)
}

func tryWithResources(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) == 0 {
		return nil
	}
	return syntax.New(syntax.Block, "", c.Kids[0], syntax.New(syntax.Try, "", c.Kids[1:]...))
}

func catch(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Catch, "", c.Kid(0), c.Last())
}
