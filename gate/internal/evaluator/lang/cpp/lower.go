package cpp

import (
	"slices"
	"strings"
	"sync"

	binding "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// sharedGrammar lowers what a writer makes of a file.
var sharedGrammar = sync.OnceValue(func() *syntax.Grammar {
	return &syntax.Grammar{
		Language: binding.Language,
		Literals: []string{"string_literal", "raw_string_literal", "char_literal"},
		Leaves: syntax.Shapes{}.With(syntax.Shapes{
			"identifier field_identifier type_identifier namespace_identifier":                       identifier,
			"primitive_type sized_type_specifier placeholder_type_specifier operator_name this auto": syntax.AsIdent,
			"destructor_name":             syntax.AsIdent,
			"true false":                  func(c *syntax.Construct) *syntax.Node { return syntax.Word(strings.ToLower(c.Text)) },
			"null":                        func(*syntax.Construct) *syntax.Node { return syntax.Word("null") },
			"number_literal":              number,
			"string_literal char_literal": quoted,
			"raw_string_literal":          rawString,
			"using_declaration":           func(*syntax.Construct) *syntax.Node { return syntax.New(syntax.Block, "") },
		}),
		Shapes: syntax.CommonShapes().With(syntax.Shapes{
			"translation_unit": syntax.AsFirst,
			"compound_statement declaration_list enumerator_list ERROR": block,
			"expression_statement":                            expressionStatement,
			"namespace_definition":                            class,
			"enum_specifier":                                  syntax.AsClass,
			"enumerator":                                      syntax.AsAssign,
			"function_definition":                             function,
			"lambda_expression":                               lambda,
			"abstract_function_declarator":                    syntax.AsField("parameters"),
			"type_descriptor":                                 syntax.AsField("type"),
			"declaration":                                     variables,
			"alias_declaration":                               alias,
			"type_definition":                                 alias,
			"init_declarator initializer_pair":                syntax.AsPair,
			"pointer_declarator array_declarator":             syntax.AsField("declarator"),
			"reference_declarator parenthesized_declarator":   syntax.AsFirst,
			"field_designator dependent_name dependent_type":  syntax.AsFirst,
			"subscript_argument_list init_statement":          syntax.AsFirst,
			"parameter_pack_expansion":                        syntax.AsFirst,
			"initializer_list structured_binding_declarator":  syntax.AsList,
			"template_argument_list":                          syntax.AsList,
			"parameter_list":                                  parameters,
			"qualified_identifier field_expression":           member,
			"template_function template_method template_type": template,
			"call_expression":                                 call,
			"new_expression compound_literal_expression":      construction,
			"concatenated_string":                             concatenation,
			"user_defined_literal":                            userLiteral,
			"binary_expression":                               binary,
			"pointer_expression":                              syntax.AsUnary,
			"update_expression":                               increment,
			"assignment_expression":                           assignment,
			"co_await_expression":                             syntax.AsAwait,
			"co_return_statement":                             func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Jump, "return", c.Kids...) },
			"conditional_expression":                          syntax.AsIf,
			"if_statement":                                    branch,
			"condition_clause":                                conditionClause,
			"do_statement":                                    doLoop,
			"for_range_loop":                                  rangeLoop,
			"for_statement":                                   countingLoop,
			"catch_clause":                                    catch,

			"parameter_declaration optional_parameter_declaration variadic_parameter_declaration": parameter,
		}),
	}
})

func identifier(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Ident, decode(c.Text)) }

// number drops the separators of digits, and a suffix that only gives an integer's type.
func number(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Number, strings.TrimRight(strings.ReplaceAll(c.Text, "'", ""), "uUlLzZ"))
}

func quoted(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.String, syntax.Unquote(strings.TrimLeft(c.Text, "LuU8")))
}

// rawString spells its content as an ordinary string would, so that a change of style is none of value.
func rawString(c *syntax.Construct) *syntax.Node {
	open, end := strings.IndexByte(c.Text, '('), strings.LastIndexByte(c.Text, ')')
	if end < open {
		end = len(c.Text)
	}
	return syntax.New(syntax.String, strings.ReplaceAll(c.Text[open+1:max(end, open+1)], `\`, `\\`))
}

func concatenation(c *syntax.Construct) *syntax.Node {
	var text strings.Builder
	for _, part := range c.Kids {
		text.WriteString(part.Name)
	}
	return syntax.New(syntax.String, text.String())
}

// userLiteral reads 5ms as ms(5). A string of the standard library is the string itself.
func userLiteral(c *syntax.Construct) *syntax.Node {
	value, suffix := c.Kid(0), c.Last()
	if len(c.Kids) != 2 || value.Is(syntax.String) && !strings.HasPrefix(suffix.Name, "_") {
		return value
	}
	return syntax.NewCall(syntax.New(syntax.Ident, "operator\"\""+suffix.Name), []*syntax.Node{value})
}

// block leaves out empty statements, and lists each variable of a declaration on its own.
func block(c *syntax.Construct) *syntax.Node {
	var statements []*syntax.Node
	for _, n := range c.Kids {
		switch {
		case n.Named(syntax.Block, declarators):
			statements = append(statements, n.Kids...)
		case !n.Is(syntax.Block) || len(n.Kids) > 0:
			statements = append(statements, n)
		}
	}
	return syntax.New(syntax.Block, "", statements...)
}

func expressionStatement(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) == 0 {
		return syntax.New(syntax.Block, "")
	}
	return c.Kids[0]
}

// class reads the namespace that a writer makes of a class, or the one that it puts round the file.
func class(c *syntax.Construct) *syntax.Node {
	body := c.Field("body")
	if body.Kid(0).Last() != bases {
		return body
	}
	extended := syntax.New(syntax.List, "", body.Kids[0].Args()...)
	body.Kids = body.Kids[1:]
	return syntax.New(syntax.Class, c.Field("name").Last(), extended, body)
}

// methodOf names the mark of a function that is defined outside its class. Its kid is the class.
const methodOf = "method of"

func function(c *syntax.Construct) *syntax.Node {
	declarator := c.Field("declarator")
	owner, name, isMethod := strings.Cut(declarator.Kid(0).Last(), " ")
	if !isMethod {
		name = owner
	}
	out := syntax.New(syntax.Func, name, declarator.Kid(1), c.Field("body"))
	if isMethod {
		out.Marks = []*syntax.Node{syntax.New(syntax.Other, methodOf, syntax.New(syntax.Ident, owner))}
	}
	return out
}

func lambda(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Func, "", c.Field("declarator"), c.Field("body"))
}

// parameter is its name, marked with its type.
func parameter(c *syntax.Construct) *syntax.Node {
	name := c.Field("declarator")
	if !name.Is(syntax.Ident) {
		name = syntax.New(syntax.Other, "")
	}
	if kind := c.Field("type"); kind != nil {
		name.Marks = []*syntax.Node{kind}
	}
	return name
}

func parameters(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.List, "", c.Kids...) }

func catch(c *syntax.Construct) *syntax.Node {
	var kind *syntax.Node
	if caught := c.Field("parameters").Kid(0); caught != nil && len(caught.Marks) > 0 {
		kind = caught.Marks[0]
	}
	return syntax.New(syntax.Catch, "", kind, c.Field("body"))
}

// declarators names the Block of a declaration with several variables.
const declarators = "declarators"

func variables(c *syntax.Construct) *syntax.Node {
	kind := c.Field("type")
	constant := slices.ContainsFunc(c.Kids, func(n *syntax.Node) bool { return n.Is(syntax.Other) && strings.HasPrefix(n.Name, "const") })
	var out []*syntax.Node
	if kind.Is(syntax.Class) {
		out = append(out, kind)
	}
	for i, name := range c.Kids {
		if c.Fields[i] != "declarator" {
			continue
		}
		value := c.Field("value")
		if name.Is(syntax.Pair) {
			name, value = name.Kids[0], name.Kids[1]
		}
		if value.Is(syntax.Call) && value.Last() == constructor {
			value = construct(syntax.New(syntax.Ident, kind.Last()), value.Args()).At(value.Start, value.End)
		}
		if value != nil {
			// A callee may change a variable through a reference, and a class may make anything of its initialiser.
			value.Varies = !constant || !plainTypes.Has(kind.Last())
		}
		out = append(out, syntax.NewAssign(name, value).At(c.Kids[i].Start, c.Kids[i].End))
	}
	if len(out) == 1 {
		return out[0]
	}
	return syntax.New(syntax.Block, declarators, out...)
}

const (
	plainTypes facts.Words = "auto bool char int unsigned long size_t float double string string_view"
	containers facts.Words = "vector array list deque set map unordered_set unordered_map initializer_list tuple pair"
)

func alias(c *syntax.Construct) *syntax.Node {
	return syntax.NewAssign(c.Field("name", "declarator"), c.Field("type"))
}

// construct makes a value of a type. One of a plain type is its argument, as in a cast.
func construct(kind *syntax.Node, args []*syntax.Node) *syntax.Node {
	if name := kind.Last(); len(args) == 1 && (plainTypes.Has(name) || containers.Has(name) && args[0].Is(syntax.List)) {
		return args[0]
	}
	return syntax.NewCall(withoutTemplate(kind), args)
}

func construction(c *syntax.Construct) *syntax.Node {
	kind, values := c.Field("type"), c.Field("arguments", "value")
	if c.Kind == "compound_literal_expression" && containers.Has(kind.Last()) {
		return values
	}
	return construct(kind, syntax.Elements(values))
}

// templateArguments names the Call that stands for a template with its arguments.
const templateArguments = "<>"

func template(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Call, templateArguments, slices.Concat([]*syntax.Node{c.Field("name")}, syntax.Elements(c.Field("arguments")))...)
}

// withoutTemplate returns the f of f<T>, marked with T.
func withoutTemplate(n *syntax.Node) *syntax.Node {
	if !n.Named(syntax.Call, templateArguments) {
		return n
	}
	n.Kids[0].Marks = n.Args()
	return n.Kids[0]
}

// member reads a.b, a->b and a::b. The grammar nests a::b::c to the right.
func member(c *syntax.Construct) *syntax.Node {
	receiver, name := c.Field("scope", "argument"), c.Field("name", "field")
	if receiver == nil || c.Kind == "qualified_identifier" && frameworkNamespaces.Has(receiver.Last()) {
		return name
	}
	innermost := name
	for innermost.Is(syntax.Member) || innermost.Named(syntax.Call, templateArguments) {
		innermost.Start = receiver.Start
		innermost = innermost.Kids[0]
	}
	if !innermost.Is(syntax.Ident) {
		return nil
	}
	*innermost = *syntax.New(syntax.Member, innermost.Name, receiver).At(receiver.Start, innermost.End)
	return name
}

// frameworkNamespaces leave no trace, since tests spell them out or not at will.
const frameworkNamespaces facts.Words = "testing Catch Matchers Generators doctest"

func call(c *syntax.Construct) *syntax.Node {
	callee, args := c.Field("function"), syntax.Elements(c.Field("arguments"))
	switch name := callee.Last(); {
	case name == opaque:
		return syntax.New(syntax.Other, opaque, args...)
	case len(args) == 1 && (strings.HasSuffix(name, "_cast") && callee.Is(syntax.Call) || callee.Receiver().Last() == "std" && (name == "move" || name == "forward")):
		return args[0]
	case callee.Is(syntax.Ident) && len(args) > 0 && (name == "assert" || name == "static_assert" || name == "_Static_assert"):
		if when := args[0]; when.Named(syntax.Binary, "&&") && when.Kids[1].Is(syntax.String) {
			args = when.Kids
		}
		return syntax.New(syntax.Assert, "", args...)
	case callee.Is(syntax.Member) && callee.Receiver().Last() != "std":
		return syntax.NewCall(callee, args)
	}
	return construct(callee, args)
}

// binary drops the message that is streamed into an assertion or a skip.
func binary(c *syntax.Construct) *syntax.Node {
	operator, left := strings.Replace(c.Operator(), "not_eq", "!=", 1), c.Kid(0)
	if operator == "<<" && left.Is(syntax.Call) && takesMessage.MatchString(left.Last()) {
		return left
	}
	return syntax.NewBinary(operator, left, c.Kid(1))
}

func increment(c *syntax.Construct) *syntax.Node {
	return syntax.NewUpdate(c.Operator()[:min(len(c.Operator()), 1)]+"=", c.Kid(0), syntax.New(syntax.Number, "1"))
}

func assignment(c *syntax.Construct) *syntax.Node {
	if c.Operator() != "=" {
		return syntax.AsUpdate(c)
	}
	if value := c.Field("right"); value != nil {
		value.Varies = true
	}
	return syntax.NewAssign(c.Field("left"), c.Field("right"))
}

// conditionClause is a Block where a statement comes before the condition.
func conditionClause(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) == 1 {
		return c.Kids[0]
	}
	return syntax.New(syntax.Block, "", c.Kids...)
}

func branch(c *syntax.Construct) *syntax.Node {
	when := c.Field("condition")
	if !when.Is(syntax.Block) || len(when.Kids) != 2 {
		return syntax.New(syntax.If, "", when, c.Field("consequence"), c.Field("alternative"))
	}
	inner := syntax.New(syntax.If, "", when.Kids[1], c.Field("consequence"), c.Field("alternative"))
	return syntax.New(syntax.Block, "", when.Kids[0], inner.At(c.Start, c.Start+len(c.Text)))
}

// doLoop reads the do { } while (0) of a macro as its block.
func doLoop(c *syntax.Construct) *syntax.Node {
	if when := c.Field("condition"); when.Named(syntax.Number, "0") || when.Named(syntax.Const, "false") {
		return c.Field("body")
	}
	return syntax.AsLoop(c)
}

func rangeLoop(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Loop, "", c.Field("right"), c.Field("declarator"), c.Field("body"))
}

func countingLoop(c *syntax.Construct) *syntax.Node {
	var counter *syntax.Node
	if start := c.Field("initializer"); start.Is(syntax.Assign) {
		counter = start.Kids[0]
	}
	return syntax.New(syntax.Loop, "", c.Field("condition"), counter, c.Field("body"))
}
