package ruby

import (
	"cmp"
	"strings"
	"sync"

	binding "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

var sharedGrammar = sync.OnceValue(grammar)

func lower(p *syntax.Parser, text string) (*syntax.Tree, error) {
	t, err := sharedGrammar().Lower(p, text)
	if err == nil {
		callBareNames(t.Root)
		nameDescribedClass(t.Root, nil)
	}
	return t, err
}

func grammar() *syntax.Grammar {
	g := &syntax.Grammar{
		Language: binding.Language,
		Literals: []string{"string", "heredoc_body", "regex", "string_array", "symbol_array", "subshell", "delimited_symbol", "character", "uninterpreted"},
		Repair:   repair,
		Leaves: syntax.Shapes{}.With(syntax.Shapes{
			"identifier constant global_variable hash_key_symbol operator self super": syntax.AsIdent,
			"instance_variable class_variable":                                        field,
			"true false nil":                                                          syntax.AsWord,
			"integer float rational complex":                                          syntax.AsNumber,
			"simple_symbol character":                                                 func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.String, c.Text[min(1, len(c.Text)):]) },
			"heredoc_beginning":                                                       func(*syntax.Construct) *syntax.Node { return syntax.New(syntax.String, "") },
			"setter":                                                                  syntax.AsIdent,
			"string delimited_symbol bare_string bare_symbol heredoc_body": uninterpolated,
			"regex": func(c *syntax.Construct) *syntax.Node {
				return syntax.New(syntax.Regexp, unquote(strings.TrimRight(c.Text, "imxounes")))
			},
		}),
		Shapes: syntax.Shapes{}.With(syntax.Shapes{
			"string delimited_symbol bare_string bare_symbol heredoc_body": stringLiteral,
			"chained_string":                       syntax.Concatenation,
			"in block_argument exception_variable": syntax.AsFirst,
			"parenthesized_statements":             func(c *syntax.Construct) *syntax.Node { return valueOf(syntax.New(syntax.Block, "", c.Kids...)) },
			"array hash string_array symbol_array argument_list exceptions superclass":                  syntax.AsList,
			"left_assignment_list right_assignment_list destructured_left_assignment":                   syntax.AsList,
			"method_parameters block_parameters lambda_parameters destructured_parameter":               syntax.AsList,
			"optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter": syntax.AsParameter,
			"pair":              pair,
			"scope_resolution":  scoped,
			"element_reference": index,
			"call":              call,
			"binary":            binary,
			"unary":             syntax.AsUnary,
			"assignment":        func(c *syntax.Construct) *syntax.Node { return syntax.NewAssign(target(c.Kid(0)), c.Last()) },
			"operator_assignment": func(c *syntax.Construct) *syntax.Node {
				return syntax.NewUpdate(c.Operator(), target(c.Kid(0)), c.Last())
			},
			"program then else ensure do block_body ERROR": func(c *syntax.Construct) *syntax.Node { return block(c.Kids...) },
			"begin body_statement":                         guarded,
			"rescue":                                       rescue,
			"rescue_modifier":                              rescueModifier,
			"if elsif conditional unless if_modifier unless_modifier": branch,
			"case case_match": caseWhen,
			"while until for while_modifier until_modifier": loop,
			"return break next":                             jump,
			"block do_block":                                syntax.AsFunc,
			"method singleton_method":                       method,
			"lambda": func(c *syntax.Construct) *syntax.Node {
				return syntax.New(syntax.Func, "", c.Field("parameters"), c.Last().Kid(1))
			},
			"class module":    class,
			"singleton_class": syntax.AsField("body"),
		}),
	}
	g.Heredoc.Opening, g.Heredoc.Body = "heredoc_beginning", "heredoc_body"
	return g
}

func ident(name string, at *syntax.Node) *syntax.Node {
	return syntax.New(syntax.Ident, name).At(at.Start, at.End)
}

// send makes a call of a method.
func send(receiver *syntax.Node, name string, args ...*syntax.Node) *syntax.Node {
	return syntax.NewCall(syntax.New(syntax.Member, name, receiver), args)
}

// field lowers @name as a member of self, which is how other methods of the class find it.
func field(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Member, c.Text, syntax.New(syntax.Ident, "self"))
}

// block keeps a string that starts it: Ruby has no docstrings.
func block(statements ...*syntax.Node) *syntax.Node {
	return syntax.New(syntax.Block, "", statements...)
}

func asBlock(n *syntax.Node) *syntax.Node {
	if n == nil || n.Is(syntax.Block) {
		return n
	}
	return block(n).At(n.Start, n.End)
}

// valueOf returns the only statement of a block, and a longer block as it is.
func valueOf(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Block) && len(n.Kids) == 1 {
		return n.Kids[0]
	}
	return n
}

// pair spells {a: 1} and {:a => 1} alike, and {a:} as {a: a}.
func pair(c *syntax.Construct) *syntax.Node {
	key, value := c.Field("key"), c.Field("value")
	if key == nil {
		return nil
	}
	if c.Text[0] == ':' && key.Literal() {
		key = ident(key.Name, key)
	}
	if value == nil {
		value = ident(key.Name, key)
	}
	return syntax.New(syntax.Pair, "", key, value)
}

func scoped(c *syntax.Construct) *syntax.Node {
	return cmp.Or(syntax.AsMember(c), c.Kid(0))
}

func index(c *syntax.Construct) *syntax.Node {
	switch {
	case len(c.Kids) > 2:
		return syntax.New(syntax.Other, syntax.Slice, c.Kids...)
	case len(c.Kids) == 2:
		return syntax.AsIndex(c)
	}
	return nil
}

// target returns the a.b of a.b = c, which is no call.
func target(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Call) && len(n.Kids) == 1 {
		return n.Kids[0]
	}
	return n
}

func binary(c *syntax.Construct) *syntax.Node {
	n := syntax.AsBinary(c)
	if left := n.Kid(0); n.Is(syntax.Binary) && left.Is(syntax.Call) && len(left.Kids) == 1 && facts.Words("should should_not").Has(left.Last()) {
		// x.should == y is x.should be == y.
		return syntax.NewCall(left.Kids[0], []*syntax.Node{syntax.NewBinary(n.Name, ident("be", left), n.Kids[1])})
	}
	return n
}

// call passes a block as the last argument. A construction is a call of the class, as in other languages.
func call(c *syntax.Construct) *syntax.Node {
	receiver, callee, args := c.Field("receiver"), c.Field("method"), syntax.Elements(c.Field("arguments"))
	if b := c.Field("block"); b != nil {
		args = append(args, b)
	}
	name := callee.Last()
	switch {
	case receiver == nil && callee == nil:
		return nil
	case receiver == nil:
		return cmp.Or(keyword(name, args), specCall(c, callee, args), syntax.NewCall(callee, args))
	case name == "freeze" && len(args) == 0:
		return receiver
	case name == "new" || callee == nil:
		return syntax.NewCall(receiver, args)
	case receiver.Named(syntax.Ident, "RSpec"):
		args = withTags(c, name, args)
	}
	member := syntax.New(syntax.Member, name, expectationTarget(receiver, name)).At(c.Start, callee.End)
	return syntax.NewCall(member, args)
}

// keyword lowers the methods that other languages have syntax for. It returns nil for any other.
func keyword(name string, args []*syntax.Node) *syntax.Node {
	switch {
	case name == "raise" && len(args) > 1:
		return syntax.New(syntax.Jump, "throw", syntax.NewCall(args[0], args[1:]))
	case name == "raise":
		return syntax.New(syntax.Jump, "throw", args...)
	case len(args) != 1:
	case (name == "require" || name == "require_relative") && args[0].Literal():
		return syntax.New(syntax.Other, syntax.Import)
	case !args[0].Is(syntax.Func):
	case name == "lambda" || name == "proc":
		return args[0]
	case args[0].Name != "" && visibilities.Has(name):
		args[0].Marks = append(args[0].Marks, syntax.New(syntax.Ident, name))
		return args[0]
	}
	return nil
}

const visibilities facts.Words = "public protected private"

func method(c *syntax.Construct) *syntax.Node {
	return syntax.NewDeclaration(syntax.Func, c, c.Field("parameters"), asBlock(c.Field("body")))
}

// class marks the methods that follow a bare private or protected.
func class(c *syntax.Construct) *syntax.Node {
	end := c.Start + len(c.Text)
	body, visibility := cmp.Or(c.Field("body"), block().At(end-len("end"), end)), "public"
	for _, n := range body.Kids {
		if n.Is(syntax.Ident) && visibilities.Has(n.Name) {
			visibility = n.Name
		} else if n.Is(syntax.Func) && n.Marks == nil && visibility != "public" {
			n.Marks = []*syntax.Node{syntax.New(syntax.Ident, visibility)}
		}
	}
	return syntax.NewDeclaration(syntax.Class, c, c.Field("superclass"), body)
}

// callBareNames makes a call of each statement that is a name alone, and of the matcher anything,
// unless the file has a variable of that name.
func callBareNames(root *syntax.Node) {
	variables := map[string]bool{"self": true, "subject": true}
	for n := range root.All() {
		var names *syntax.Node
		switch n.Kind {
		case syntax.Assign, syntax.Func:
			names = n.Kids[0]
		case syntax.Loop:
			names = n.Kids[1]
		}
		if names.Is(syntax.List) || names.Is(syntax.Ident) {
			for _, name := range syntax.Elements(names) {
				variables[name.Name] = variables[name.Name] || name.Is(syntax.Ident)
			}
		}
	}
	for n := range root.All() {
		for i, s := range n.Kids {
			isWildcard := s.Name == "anything" && (i > 0 || !n.Is(syntax.Call) && !n.Is(syntax.Pair))
			if s.Is(syntax.Ident) && (n.Is(syntax.Block) || isWildcard) && !variables[s.Name] && !isConstant(s) {
				n.Kids[i] = cmp.Or(keyword(s.Name, nil), skipCall(s, nil), syntax.NewCall(s, nil)).At(s.Start, s.End)
			}
		}
	}
}

// isConstant reports whether a node is a name, or ends in one, that starts with a capital.
func isConstant(n *syntax.Node) bool {
	return (n.Is(syntax.Ident) || n.Is(syntax.Member)) && n.Name != "" && 'A' <= n.Name[0] && n.Name[0] <= 'Z'
}
