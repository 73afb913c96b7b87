package csharp

import (
	"slices"
	"strings"

	binding "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// The parts that a parent looks for among its kids.
const (
	typeArguments = "type arguments"
	parameters    = "parameters"
	bases         = "bases"
	arrow         = "arrow"
	filter        = "when"
)

func grammar() *syntax.Grammar {
	return &syntax.Grammar{
		Language: binding.Language,
		Prepare:  prepare,
		Repair:   repair,
		Literals: []string{"string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal", "interpolated_string_expression"},
		Leaves: syntax.CommonLeaves().With(syntax.Shapes{
			"identifier implicit_parameter predefined_type implicit_type discard": name,
			"modifier":                     modifier,
			"integer_literal real_literal": syntax.AsSuffixedNumber,
			"string_literal verbatim_string_literal raw_string_literal": text,
			"using_directive extern_alias_directive":                    syntax.AsImport,
			"file_scoped_namespace_declaration empty_statement":         func(*syntax.Construct) *syntax.Node { return syntax.NewBlock(nil) },
		}),
		Shapes: syntax.CommonShapes().With(expressions()).With(statements()).With(syntax.Shapes{
			"compilation_unit enum_member_declaration_list accessor_list": syntax.AsBlock,
			"namespace_declaration": syntax.AsField("body"),
			"class_declaration struct_declaration interface_declaration enum_declaration record_declaration": class,
			"method_declaration constructor_declaration destructor_declaration local_function_statement accessor_declaration " +
				"operator_declaration conversion_operator_declaration": function,
			"property_declaration indexer_declaration":                              property,
			"field_declaration event_field_declaration local_declaration_statement": field,
			"variable_declaration":                                                  variables,
			"variable_declarator":                                                   declarator,
			"enum_member_declaration":                                               syntax.AsAssign,
			"parameter_list bracketed_parameter_list":                               parameterList,
			"base_list":                     syntax.AsPart(bases),
			"primary_constructor_base_type": syntax.AsFirst,
			"arrow_expression_clause":       syntax.AsPart(arrow),
			"attribute_list":                attributes,
			"attribute":                     attribute,
		}),
	}
}

func name(c *syntax.Construct) *syntax.Node {
	if c.Text == "[]" { // see prepare
		return syntax.New(syntax.List, "")
	}
	return syntax.New(syntax.Ident, strings.TrimPrefix(c.Text, "@"))
}

func modifier(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Other, syntax.OuterMarks, syntax.AsIdent(c).At(c.Start, c.Start+len(c.Text)))
}

func attributes(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Other, syntax.OuterMarks, slices.DeleteFunc(c.Kids, func(n *syntax.Node) bool { return !n.Is(syntax.Call) })...)
}

func attribute(c *syntax.Construct) *syntax.Node {
	callee := c.Field("name")
	if callee == nil {
		return nil
	}
	short := syntax.New(callee.Kind, strings.TrimSuffix(callee.Name, "Attribute"), callee.Kids...).Over(callee)
	return syntax.NewCall(short, slices.Concat(callee.Marks, syntax.Elements(c.Kid(1))))
}

// parameterList passes over the type and the attributes of a params array, which stand in the list itself.
func parameterList(c *syntax.Construct) *syntax.Node {
	var names []*syntax.Node
	for i, n := range c.Kids {
		if n.Is(syntax.Ident) && c.Fields[i] != "type" {
			names = append(names, n)
		}
	}
	return syntax.New(syntax.Other, parameters, names...)
}

// class makes fields of the parameters of a primary constructor.
func class(c *syntax.Construct) *syntax.Node {
	body := c.Field("body")
	if own := c.KidsOf(parameters); own != nil {
		var members []*syntax.Node
		for _, p := range own {
			members = append(members, syntax.NewAssign(p, nil).Over(p))
		}
		if body != nil {
			members = append(members, body.Kids...)
		}
		body = syntax.New(syntax.Block, "", members...).At(c.Start, c.Start+len(c.Text))
	}
	return syntax.NewDeclaration(syntax.Class, c, syntax.New(syntax.List, "", c.KidsOf(bases)...), body)
}

func function(c *syntax.Construct) *syntax.Node {
	result := c.Field("returns", "type")
	returns := c.Has("get") || result != nil && !result.Named(syntax.Ident, "void") && (result.Last() != "Task" || result.Marks != nil)
	return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), bodyOf(c.Field("body"), returns))
}

// bodyOf spells `=> value` as the block that it is short for.
func bodyOf(body *syntax.Node, returns bool) *syntax.Node {
	if !body.Named(syntax.Other, arrow) {
		return body
	}
	step := body.Kid(0)
	if returns && step != nil && !step.Is(syntax.Jump) {
		step = syntax.New(syntax.Jump, "return", step).Over(step)
	}
	return syntax.New(syntax.Block, "", step).Over(body)
}

// property is a function where it has code, and otherwise a variable.
func property(c *syntax.Construct) *syntax.Node {
	value := c.Field("value")
	if value.Named(syntax.Other, arrow) {
		return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), bodyOf(value, true))
	}
	var code []*syntax.Node
	if accessors := c.Field("accessors"); accessors != nil {
		code = slices.DeleteFunc(slices.Clone(accessors.Kids), func(n *syntax.Node) bool { return n.Kid(1).Kid(0) == nil })
		if len(code) == 1 && value == nil {
			return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), code[0].Kids[1])
		}
		if len(code) > 0 {
			return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), syntax.NewBlock(code).Over(accessors))
		}
	}
	out := syntax.NewAssign(c.Field("name"), typed(value, c.Field("type")))
	out.Marks = c.KidsOf(syntax.OuterMarks)
	return out
}

func field(c *syntax.Construct) *syntax.Node {
	if first := c.Last().Kid(0); first != nil {
		first.Marks = c.KidsOf(syntax.OuterMarks)
	}
	return c.Last()
}

func variables(c *syntax.Construct) *syntax.Node {
	var all []*syntax.Node
	for _, n := range c.Kids {
		if n.Is(syntax.Assign) {
			all = append(all, syntax.NewAssign(n.Kids[0], typed(n.Kids[1], c.Field("type"))).Over(n))
		}
	}
	return syntax.NewBlock(all)
}

func declarator(c *syntax.Construct) *syntax.Node {
	if !c.Has("=") {
		return syntax.NewAssign(c.Kid(0), nil)
	}
	return syntax.NewAssign(c.Kid(0), c.Last())
}

// typed gives `new(...)` the type that its variable states.
func typed(value, kind *syntax.Node) *syntax.Node {
	if kind == nil || kind.Large() || !value.Is(syntax.Call) || !value.Kids[0].Named(syntax.Ident, "new") {
		return value
	}
	return construct(kind, value.Args(), nil).Over(value)
}
