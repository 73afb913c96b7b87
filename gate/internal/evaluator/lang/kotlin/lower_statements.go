package kotlin

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func statements() syntax.Shapes {
	return syntax.Shapes{
		"block":                              func(c *syntax.Construct) *syntax.Node { return block(c.Kids) },
		"lambda_literal":                     lambda,
		"assignment":                         assignment,
		"if_expression":                      func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.If, "", c.Kid(0), c.Kid(1), c.Kid(2)) },
		"for_statement":                      forLoop,
		"while_statement do_while_statement": whileLoop,
		"try_expression":                     func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.Try, "", c.Kids...) },
		"catch_block": func(c *syntax.Construct) *syntax.Node {
			return syntax.New(syntax.Catch, "", c.Kid(len(c.Kids)-2), c.Last())
		},
		"finally_block":        last,
		"labeled_expression":   labeled,
		"throw_expression":     syntax.AsJump,
		"return_expression":    returning,
		"when_expression":      when,
		"when_subject":         syntax.AsPart(subject),
		"when_entry":           whenEntry,
		"range_test type_test": func(c *syntax.Construct) *syntax.Node { return test(c, nil) },
	}
}

// block reads each statement but the last, which may be its value, as one whose result is dropped.
func block(statements []*syntax.Node) *syntax.Node {
	for i := 0; i < len(statements)-1; i++ {
		statements[i] = dropped(statements[i])
	}
	return syntax.NewBlock(statements)
}

// resultless returns a block whose last statement is no value either.
func resultless(code *syntax.Node) *syntax.Node {
	if !code.Is(syntax.Block) || len(code.Kids) == 0 {
		return code
	}
	statements := slices.Clone(code.Kids)
	statements[len(statements)-1] = dropped(statements[len(statements)-1])
	return syntax.New(syntax.Block, "", statements...).Over(code)
}

// dropped spells a runCatching whose result nobody looks at as the try that it is.
func dropped(statement *syntax.Node) *syntax.Node {
	call, handler := statement, syntax.NewBlock(nil).At(statement.End, statement.End)
	if facts.Words("getOrNull getOrDefault").Has(call.Last()) {
		call = call.Receiver()
	}
	var success *syntax.Node
	for range 2 {
		if call.Last() == "onFailure" && call.Arg(0).Is(syntax.Func) {
			call, handler = call.Receiver(), call.Arg(0).Kids[1]
		} else if call.Last() == "onSuccess" && call.Arg(0).Is(syntax.Func) {
			call, success = call.Receiver(), call.Arg(0).Kids[1]
		}
	}
	if call.Last() != "runCatching" || !call.Arg(0).Is(syntax.Func) || call.Receiver().Is(syntax.Call) {
		return statement
	}
	return syntax.New(syntax.Try, "", call.Arg(0).Kids[1], syntax.New(syntax.Catch, "", nil, handler).Over(statement), success).Over(statement)
}

func lambda(c *syntax.Construct) *syntax.Node {
	code := slices.DeleteFunc(slices.Clone(c.Kids), func(n *syntax.Node) bool { return n.Named(syntax.Other, parameters) })
	return syntax.New(syntax.Func, "", c.Part(parameters), placed(block(code), c))
}

func assignment(c *syntax.Construct) *syntax.Node {
	if c.Has("=") {
		return syntax.AsAssign(c)
	}
	return syntax.AsUpdate(c)
}

func forLoop(c *syntax.Construct) *syntax.Node {
	i := slices.Index(c.Kids, c.Part(variable))
	return syntax.New(syntax.Loop, "", c.Kid(i+1), syntax.New(syntax.List, "", c.KidsOf(variable)...), resultless(c.Kid(i+2)))
}

func whileLoop(c *syntax.Construct) *syntax.Node {
	i := slices.Index(c.Fields, "condition")
	code := c.Kid(i + 1)
	if c.Has("do") {
		code = c.Kid(i - 1)
	}
	return syntax.New(syntax.Loop, "", c.Kid(i), nil, resultless(code))
}

// labeled also reads break@outer, which the grammar takes for a label and a name.
func labeled(c *syntax.Construct) *syntax.Node {
	if label, _, _ := strings.Cut(c.Text, "@"); label == "break" || label == "continue" {
		return syntax.New(syntax.Jump, label)
	}
	return c.Last()
}

func returning(c *syntax.Construct) *syntax.Node {
	if c.Field("label") != nil {
		return syntax.New(syntax.Jump, "return", c.Kids[1:]...)
	}
	return syntax.AsJump(c)
}

func when(c *syntax.Construct) *syntax.Node {
	head := c.KidsOf(subject)
	if len(head) == 0 {
		return syntax.NewArms(nil, c.Kids)
	}
	value, name := head[len(head)-1], head[0].Kid(0)
	if !head[0].Named(syntax.Other, variable) {
		return syntax.NewArms(value, c.Kids)
	}
	return syntax.New(syntax.Block, "", syntax.NewAssign(name, value).Over(c.Kids[0]), syntax.NewArms(syntax.Word(name.Name).Over(name), c.Kids))
}

func whenEntry(c *syntax.Construct) *syntax.Node {
	pattern := syntax.Word("_")
	if len(c.Kids) > 1 {
		pattern = syntax.AnyOf(c.Kids[:len(c.Kids)-1])
	}
	return syntax.NewArm(pattern, nil, c.Last())
}

// test reads `in` or `is` after a value or, where that is nil, as a pattern.
func test(c *syntax.Construct, value *syntax.Node) *syntax.Node {
	operator := "in"
	if c.Has("is") || c.Has("!is") {
		operator = "instanceof"
	}
	out := syntax.New(syntax.Binary, operator, value, c.Last())
	if c.Has("!in") || c.Has("!is") {
		return syntax.New(syntax.Not, "", placed(out, c))
	}
	return out
}
