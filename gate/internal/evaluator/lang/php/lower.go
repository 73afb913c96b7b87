package php

import (
	"slices"
	"strings"
	"sync"

	binding "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

var sharedGrammar = sync.OnceValue(grammar)

// lowerOf reads a .phpt as a script of Nette Tester. One in PHP's own format, with sections and an expected output, has no assertions to read.
func lowerOf(name string) syntax.Lower {
	return func(p *syntax.Parser, text string) (*syntax.Tree, error) {
		if strings.HasSuffix(name, ".phpt") && strings.Contains(text, "--FILE") {
			text = ""
		}
		return lower(p, text)
	}
}

// exit spells each way to end a script with success as exit(0).
func exit(args []*syntax.Node) *syntax.Node {
	if len(args) == 0 {
		args = []*syntax.Node{syntax.New(syntax.Number, "0")}
	}
	return syntax.NewCall(syntax.Word("exit"), args)
}

// statement reads die as exit, and so Nette Tester's skip, which ends the script.
func statement(c *syntax.Construct) *syntax.Node {
	switch n := c.Kid(0); {
	case (n.Last() == "die" || n.Last() == "exit") && n.Receiver() == nil:
		return exit(n.Args())
	case n.Last() == "skip" && n.Receiver().Named(syntax.Ident, "Environment"):
		return exit(nil)
	}
	return syntax.AsFirst(c)
}

func lower(p *syntax.Parser, text string) (*syntax.Tree, error) {
	t, err := sharedGrammar().Lower(p, text)
	if err == nil {
		annotate(t, text)
	}
	return t, err
}

// The names of the Others that only this language has.
const (
	traitUse = "use"
	yield    = "yield yield" // as Lookup knows it
)

func grammar() *syntax.Grammar {
	return &syntax.Grammar{
		Language: binding.LanguagePHP,
		Literals: []string{"string", "encapsed_string", "heredoc", "nowdoc", "shell_command_expression", "text"},
		Repair:   repair,
		Leaves: syntax.Shapes{}.With(syntax.Shapes{
			"name visibility_modifier static_modifier abstract_modifier final_modifier readonly_modifier": syntax.AsIdent,
			"qualified_name relative_name": func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Ident, lastPart(c.Text)) },
			"variable_name relative_scope": variable,
			"boolean null":                 func(c *syntax.Construct) *syntax.Node { return syntax.Word(strings.ToLower(c.Text)) },
			"integer float":                syntax.AsNumber,
			"string nowdoc":                stringLiteral,
			"encapsed_string heredoc":      uninterpolated,
			"namespace_use_declaration":    syntax.AsImport,
		}),
		Shapes: syntax.CommonShapes().With(syntax.Shapes{
			"encapsed_string heredoc":                                                                     stringLiteral,
			"named_type optional_type by_ref error_suppression_expression":                                syntax.AsFirst,
			"array_creation_expression list_literal formal_parameters base_clause class_interface_clause": syntax.AsList,
			"type_list attribute_group":                                                                   syntax.AsList,
			"array_element_initializer argument":                                                          element,
			"member_access_expression nullsafe_member_access_expression scoped_property_access_expression class_constant_access_expression": member,
			"member_call_expression nullsafe_member_call_expression scoped_call_expression":                                                 methodCall,
			"function_call_expression":             syntax.AsCall,
			"object_creation_expression attribute": construction,
			"subscript_expression":                 syntax.AsIndex,
			"binary_expression":                    binary,
			"unary_op_expression":                  syntax.AsUnary,
			"reference_assignment_expression static_variable_declaration enum_case": syntax.AsAssign,
			"property_element const_element":                                        property,
			"property_declaration const_declaration":                                members,
			"compound_statement colon_block enum_declaration_list":                  syntax.AsBlock,
			"namespace_definition":                                                  syntax.AsField("body"),
			"if_statement else_if_clause conditional_expression":                    branch,
			"foreach_statement":                                                     foreach,
			"do_statement":                                                          syntax.AsLoop,
			"catch_clause": func(c *syntax.Construct) *syntax.Node {
				return syntax.New(syntax.Catch, "", c.Field("type"), c.Field("body"))
			},
			"finally_clause":       syntax.AsField("body"),
			"throw_expression":     syntax.AsJump,
			"exit_statement":       func(c *syntax.Construct) *syntax.Node { return exit(c.Kids) },
			"expression_statement": statement,
			"yield_expression":     func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Other, yield, c.Kids...) },
			"use_declaration":      func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Other, traitUse, c.Kids...) },
			"simple_parameter variadic_parameter property_promotion_parameter":                           syntax.AsParameter,
			"function_definition method_declaration anonymous_function arrow_function":                   function,
			"class_declaration interface_declaration trait_declaration enum_declaration anonymous_class": class,
		}),
	}
}

// lastPart returns the C of A\B\C. A class reads the same whether it is imported or named in full.
func lastPart(name string) string { return name[strings.LastIndex(name, `\`)+1:] }

// variable spells $this, self and static alike, since tests call their assertions through any of them.
func variable(c *syntax.Construct) *syntax.Node {
	if facts.Words("$this self static").Has(c.Text) {
		return syntax.New(syntax.Ident, "this")
	}
	return syntax.AsIdent(c)
}

func uninterpolated(c *syntax.Construct) *syntax.Node {
	if strings.Contains(c.Text, "$") {
		return nil
	}
	return stringLiteral(c)
}

func stringLiteral(c *syntax.Construct) *syntax.Node {
	parts, text := c.Kids, syntax.Unquote(c.Text)
	if first, last := strings.Index(c.Text, "\n"), strings.LastIndex(c.Text, "\n"); strings.HasSuffix(c.Kind, "doc") && first >= 0 {
		// The margin of the closing word is taken off each line.
		closing := c.Text[last+1:]
		margin := closing[:len(closing)-len(strings.TrimLeft(closing, " \t"))]
		text = strings.TrimPrefix(strings.ReplaceAll(c.Text[first:last], "\n"+margin, "\n"), "\n")
		if parts = nil; c.Field("value") != nil {
			parts = c.Field("value").Kids
		}
	}
	return syntax.New(syntax.String, text, slices.DeleteFunc(parts, func(n *syntax.Node) bool { return n.Is(syntax.Other) && len(n.Kids) == 0 })...)
}

// element lowers an element of an array or an argument, either of which may have a key.
func element(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) == 2 {
		return syntax.AsPair(c)
	}
	return c.Kid(0)
}

func member(c *syntax.Construct) *syntax.Node {
	switch name := c.Last(); {
	case len(c.Kids) < 2:
		return nil
	case name.Name == "class" && c.Kind == "class_constant_access_expression":
		return c.Kid(0)
	case c.Kind == "scoped_property_access_expression":
		return syntax.New(syntax.Member, strings.TrimPrefix(name.Name, "$"), c.Kid(0))
	}
	return syntax.AsMember(c)
}

func methodCall(c *syntax.Construct) *syntax.Node {
	name, receiver, args := c.Field("name"), c.Field("object", "scope"), syntax.Elements(c.Field("arguments"))
	if name == nil {
		return nil
	}
	if len(args) > 0 && args[0].Is(syntax.Func) && (name.Name == "skip" || name.Name == "with") && isPestDeclaration(receiver) {
		args[0] = args[0].Kids[1] // a condition or a dataset that Pest computes late, and not the test's body
	}
	return syntax.NewCall(syntax.New(syntax.Member, name.Name, receiver).At(c.Start, name.End), args)
}

func isPestDeclaration(n *syntax.Node) bool {
	links := n.Chain(maxLinks)
	return len(links) > 0 && links[0].Is(syntax.Call) && facts.Words("it test describe beforeEach").Has(links[0].Last())
}

func construction(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) < 2 {
		return syntax.NewCall(c.Kid(0), nil)
	}
	return syntax.NewCall(c.Kid(0), syntax.Elements(c.Last()))
}

func binary(c *syntax.Construct) *syntax.Node {
	operator := strings.ToLower(c.Operator())
	switch operator {
	case "": // a dot, which joins strings
		operator = "+"
	case "<>":
		operator = "!="
	}
	return syntax.NewBinary(operator, c.Kid(0), c.Kid(1))
}

// property declares its name without the $, as $this->name has it.
func property(c *syntax.Construct) *syntax.Node {
	name := c.Kid(0)
	if name == nil {
		return nil
	}
	return syntax.NewAssign(syntax.New(syntax.Ident, strings.TrimPrefix(name.Name, "$")).At(name.Start, name.End), c.Kid(1))
}

func members(c *syntax.Construct) *syntax.Node {
	return syntax.NewBlock(slices.DeleteFunc(c.Kids, func(n *syntax.Node) bool { return !n.Is(syntax.Assign) }))
}

func branch(c *syntax.Construct) *syntax.Node {
	if body := slices.Index(c.Fields, "body"); body >= 0 {
		c.Fields[body] = "consequence"
	}
	return syntax.AsIf(c)
}

func foreach(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Loop, "", c.Kid(0), c.Kid(1), c.Field("body"))
}

// marks returns a declaration's attributes and modifiers, which stand before its name.
func marks(c *syntax.Construct) (found []*syntax.Node) {
	for i := 0; i < len(c.Kids) && c.Fields[i] != "name" && c.Fields[i] != "parameters"; i++ {
		if n := c.Kids[i]; n.Is(syntax.Ident) {
			found = append(found, n)
		} else if c.Fields[i] == "attributes" {
			for _, group := range n.Kids {
				found = append(found, group.Kids...)
			}
		}
	}
	return found
}

func function(c *syntax.Construct) *syntax.Node {
	n := syntax.AsFunc(c)
	n.Marks = marks(c)
	return n
}

func class(c *syntax.Construct) *syntax.Node {
	var bases []*syntax.Node
	for _, kid := range c.Kids {
		if kid.Is(syntax.List) {
			bases = append(bases, kid.Kids...)
		}
	}
	n := syntax.NewDeclaration(syntax.Class, c, syntax.New(syntax.List, "", bases...), c.Field("body"))
	n.Marks = marks(c)
	return n
}
