package kotlin

import (
	"slices"
	"strings"

	binding "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// The parts that a parent looks for among its kids, since the grammar names few fields.
const (
	arguments  = "arguments"
	parameters = "parameters"
	variable   = "variable"
	delegate   = "delegate"
	fields     = "fields"
	bases      = "bases"
	body       = "body"
	subject    = "subject"
)

func grammar() *syntax.Grammar {
	return &syntax.Grammar{
		Language: binding.Language,
		Prepare:  prepare,
		Repair:   repair,
		Literals: []string{"string_literal", "multiline_string_literal", "character_literal"},
		Leaves: syntax.Shapes{}.With(syntax.Shapes{
			"identifier":                   name,
			"number_literal float_literal": syntax.AsSuffixedNumber,
			"character_literal":            syntax.AsString,
			"import package_header":        syntax.AsImport,
			"this_expression":              func(*syntax.Construct) *syntax.Node { return syntax.Word("this") },
			"super_expression":             func(*syntax.Construct) *syntax.Node { return syntax.Word("super") },
			"class_modifier member_modifier function_modifier property_modifier visibility_modifier inheritance_modifier " +
				"parameter_modifier platform_modifier": syntax.AsIdent,
		}),
		Shapes: syntax.Shapes{}.With(expressions()).With(statements()).With(syntax.Shapes{
			"source_file":                      topLevel,
			"class_body enum_class_body ERROR": syntax.AsBlock,
			"class_declaration object_declaration object_literal":   class,
			"companion_object anonymous_initializer":                members,
			"primary_constructor":                                   last,
			"class_parameters":                                      syntax.AsPart(fields),
			"class_parameter":                                       field,
			"delegation_specifiers":                                 syntax.AsPart(bases),
			"delegation_specifier nullable_type annotated_lambda":   last,
			"explicit_delegation":                                   syntax.AsFirst,
			"enum_entry":                                            enumEntry,
			"type_alias":                                            alias,
			"function_declaration anonymous_function getter setter": function,
			"secondary_constructor":                                 constructor,
			"function_body":                                         functionBody,
			"function_value_parameters lambda_parameters":           parameterList,
			"parameter variable_declaration":                        variableName,
			"multi_variable_declaration": func(c *syntax.Construct) *syntax.Node {
				return syntax.New(syntax.Other, variable, c.KidsOf(variable)...)
			},
			"property_declaration":   property,
			"property_delegate":      syntax.AsPart(delegate),
			"modifiers":              syntax.AsMarks,
			"annotation":             annotation,
			"annotated_expression":   last,
			"constructor_invocation": func(c *syntax.Construct) *syntax.Node { return syntax.NewCall(c.Kid(0), c.KidsOf(arguments)) },
			"user_type":              userType,
		}),
	}
}

func last(c *syntax.Construct) *syntax.Node { return c.Last() }

// first returns the first kid of a kind, or nil.
func first(c *syntax.Construct, kind syntax.Kind) *syntax.Node {
	return c.Kid(slices.IndexFunc(c.Kids, func(n *syntax.Node) bool { return n.Is(kind) }))
}

// placed gives a node the place of a whole construct.
func placed(n *syntax.Node, c *syntax.Construct) *syntax.Node {
	return n.At(c.Start, c.Start+len(c.Text))
}

// name also reads the keywords that are names to the grammar.
func name(c *syntax.Construct) *syntax.Node {
	switch c.Text {
	case "true", "false", "null":
		return syntax.Word(c.Text)
	case "break", "continue":
		return syntax.New(syntax.Jump, c.Text)
	case "[]": // see gaps
		return syntax.New(syntax.List, "")
	}
	return syntax.New(syntax.Ident, strings.Trim(c.Text, "`"))
}

func userType(c *syntax.Construct) *syntax.Node {
	var out *syntax.Node
	for _, n := range c.Kids {
		switch {
		case !n.Is(syntax.Ident):
		case out == nil:
			out = n
		default:
			out = syntax.New(syntax.Member, n.Name, out).At(out.Start, n.End)
		}
	}
	return out
}

func annotation(c *syntax.Construct) *syntax.Node {
	if c.Last() == nil || c.Last().Is(syntax.Call) {
		return c.Last()
	}
	return syntax.NewCall(c.Last(), nil)
}

// topLevel gives each declaration the annotations that topAnnotations made statements of.
func topLevel(c *syntax.Construct) *syntax.Node {
	for i, n := range c.Kids {
		if at := n.Start - c.Start; n.Last() == "" || at < 0 || at >= len(c.Text) || c.Text[at] != '@' {
			continue
		}
		mark := syntax.NewCall(syntax.New(syntax.Ident, strings.TrimPrefix(n.Last(), "@")).Over(n), n.Args()).Over(n)
		c.Kids[i] = syntax.New(syntax.Other, syntax.OuterMarks, mark)
	}
	return syntax.NewBlock(c.Kids)
}

// class takes into its body the properties of its constructor, and the lambda
// that it gives to its base class, which is where a spec has its tests.
func class(c *syntax.Construct) *syntax.Node {
	own, code := c.KidsOf(fields), first(c, syntax.Block)
	var types []*syntax.Node
	for _, base := range c.KidsOf(bases) {
		if args := base.Args(); len(args) > 0 && args[len(args)-1].Is(syntax.Func) {
			own = append(own, args[len(args)-1].Kids[1])
			base = syntax.NewCall(base.Kids[0], args[:len(args)-1]).Over(base)
		}
		types = append(types, base)
	}
	if code != nil {
		own = append(own, code.Kids...)
	}
	// The body starts with the class, so that no name in its header is taken for a base. See baseTypes.
	return syntax.NewDeclaration(syntax.Class, c, syntax.New(syntax.List, "", types...), placed(syntax.New(syntax.Block, "", own...), c))
}

// members leaves what a companion object or an init block holds to the class round it.
func members(c *syntax.Construct) *syntax.Node { return first(c, syntax.Block) }

func field(c *syntax.Construct) *syntax.Node {
	out := syntax.NewAssign(first(c, syntax.Ident), nil)
	out.Marks = c.KidsOf(syntax.OuterMarks)
	return out
}

func enumEntry(c *syntax.Construct) *syntax.Node {
	value := c.KidsOf(arguments)
	if code := first(c, syntax.Block); code != nil {
		value = append(value, code)
	}
	if value == nil {
		return syntax.NewAssign(first(c, syntax.Ident), nil)
	}
	return syntax.NewAssign(first(c, syntax.Ident), placed(syntax.New(syntax.List, "", value...), c))
}

func alias(c *syntax.Construct) *syntax.Node { return syntax.NewAssign(c.Field("type"), c.Last()) }

func function(c *syntax.Construct) *syntax.Node {
	return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), c.Part(body).Kid(0))
}

func constructor(c *syntax.Construct) *syntax.Node {
	return syntax.NewDeclaration(syntax.Func, c, c.Part(parameters), first(c, syntax.Block))
}

// functionBody spells `= value` as the block that it is short for.
func functionBody(c *syntax.Construct) *syntax.Node {
	code := c.Kid(0)
	switch {
	case code == nil:
	case !c.Has("="):
		code = resultless(code)
	case code.Is(syntax.Jump):
		code = placed(syntax.New(syntax.Block, "", code), c)
	default:
		code = placed(syntax.New(syntax.Block, "", syntax.New(syntax.Jump, "return", code).Over(code)), c)
	}
	return syntax.New(syntax.Other, body, code)
}

func parameterList(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Other, parameters, c.KidsOf(variable)...)
}

func variableName(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Other, variable, first(c, syntax.Ident))
}

// property is a function where a getter computes it, and otherwise a variable.
func property(c *syntax.Construct) *syntax.Node {
	names := c.KidsOf(variable)
	rest := c.Kids[slices.Index(c.Kids, c.Part(variable))+1:]
	value := c.Part(delegate).Kid(0)
	if c.Has("=") && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	accessors := slices.DeleteFunc(slices.Clone(rest), func(n *syntax.Node) bool { return !n.Is(syntax.Func) || n.Kids[1].Kid(0) == nil })
	out := syntax.NewAssign(syntax.New(syntax.List, "", names...), value)
	if value == nil && len(names) == 1 && len(accessors) > 0 {
		out, accessors = syntax.New(syntax.Func, names[0].Name, nil, accessors[0].Kids[1]), accessors[1:]
	}
	if out.Marks = c.KidsOf(syntax.OuterMarks); len(accessors) == 0 {
		return out
	}
	return syntax.New(syntax.Block, "", append([]*syntax.Node{placed(out, c)}, accessors...)...)
}
