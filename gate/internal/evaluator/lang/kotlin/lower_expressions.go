package kotlin

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func expressions() syntax.Shapes {
	return syntax.Shapes{
		"parenthesized_expression as_expression spread_expression": syntax.AsFirst,
		"string_literal multiline_string_literal":                  text,
		"collection_literal":                                       syntax.AsList,
		"value_arguments":                                          syntax.AsPart(arguments),
		"value_argument":                                           argument,
		"navigation_expression":                                    postfix(member),
		"callable_reference":                                       member,
		"index_expression":                                         postfix(syntax.AsIndex),
		"call_expression":                                          postfix(call),
		"infix_expression":                                         infix,
		"binary_expression range_expression":                       syntax.AsBinary,
		"unary_expression":                                         unary,
		"in_expression is_expression":                              func(c *syntax.Construct) *syntax.Node { return test(c, c.Kid(0)) },
	}
}

// text takes a string for computed wherever it has a template, though the grammar passes over many.
func text(c *syntax.Construct) *syntax.Node {
	out := syntax.AsString(c)
	if len(out.Kids) > 0 || !strings.Contains(out.Name, "$") {
		return out
	}
	var holes []*syntax.Node
	for _, m := range template.FindAllStringSubmatchIndex(c.Text, -1) {
		if c.Text[m[0]] != '\\' {
			holes = append(holes, syntax.New(syntax.Ident, c.Text[m[2]:m[3]]).At(c.Start+m[2], c.Start+m[3]))
		}
	}
	return syntax.New(syntax.String, out.Name, holes...)
}

var template = lazy.Compile(`\\?\$\{?([\pL_]\w*)`)

func argument(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) > 1 {
		return syntax.AsPair(c)
	}
	return c.Kid(0)
}

// postfix mends the grammar's precedence, by which !a.b() is (!a).b().
func postfix(shape syntax.Shape) syntax.Shape {
	return func(c *syntax.Construct) *syntax.Node {
		prefix := c.Kid(0)
		if isPrefixed := prefix.Is(syntax.Not) && c.Text[0] == '!' || prefix.Named(syntax.Other, "-") && c.Text[0] == '-'; !isPrefixed || prefix.Kid(0) == nil {
			return shape(c)
		}
		c.Kids[0] = prefix.Kids[0]
		inner := shape(c)
		if inner == nil {
			return nil
		}
		return syntax.New(prefix.Kind, prefix.Name, inner.At(c.Start+1, c.Start+len(c.Text)))
	}
}

// member reads T::class and T::class.java as T.
func member(c *syntax.Construct) *syntax.Node {
	if len(c.Kids) < 2 || strings.HasSuffix(c.Text, "::class") || strings.HasSuffix(c.Text, "::class.java") {
		return c.Kid(0)
	}
	return syntax.AsMember(c)
}

const collections facts.Words = `listOf mutableListOf arrayListOf emptyList setOf mutableSetOf hashSetOf emptySet mapOf mutableMapOf hashMapOf
	emptyMap arrayOf emptyArray intArrayOf longArrayOf doubleArrayOf byteArrayOf sequenceOf`

var (
	checksType = lazy.Compile(`Throw|Fails|InstanceOf|TypeOf|^(?:assertIs|assertIsNot|isA|mockk|spyk|mock|spy)$`)
	firstType  = lazy.Compile(`^<\s*(?:\w+\.)*(\w+)`)
)

// call makes a trailing lambda the last argument, and a type argument the first where it is what
// the call is about: assertFailsWith<T> { } reads as assertFailsWith(T::class, { }).
func call(c *syntax.Construct) *syntax.Node {
	callee, args := c.Kid(0), c.KidsOf(arguments)
	if len(c.Kids) < 2 {
		return nil
	}
	after := c.Text[min(max(callee.End-c.Start, 0), len(c.Text)):]
	switch name := callee.Last(); {
	case callee.Is(syntax.Ident) && collections.Has(name):
		return syntax.New(syntax.List, "", args...)
	case name == "trimIndent" && callee.Receiver().Is(syntax.String):
		return callee.Receiver()
	case strings.HasPrefix(after, "<") && (len(args) == 0 && !c.Last().Is(syntax.Func) || checksType.MatchString(name)):
		if m := firstType.FindStringSubmatchIndex(after); m != nil {
			args = slices.Insert(args, 0, syntax.New(syntax.Ident, after[m[2]:m[3]]).At(callee.End+m[2], callee.End+m[3]))
		}
	}
	if !c.Last().Is(syntax.Func) {
		return syntax.NewCall(callee, args)
	}
	if callee.Is(syntax.Call) && c.Part(arguments) == nil {
		callee, args = callee.Kids[0], slices.Clone(callee.Args())
	}
	// test("a").config(enabled = false) { } has the options of test("a", enabled = false) { }.
	if declaring := callee.Receiver(); callee.Last() == "config" && declaring.Arg(0).Is(syntax.String) {
		callee, args = declaring.Kids[0], slices.Concat(declaring.Args(), args)
	} else if callee.Last() == "config" && declaring.Is(syntax.String) {
		callee = declaring
	}
	return syntax.NewCall(callee, append(args, trailing(c, callee)))
}

const (
	// runners are the functions whose lambda has no result that anyone looks at.
	runners facts.Words = "runTest runBlocking runBlockingTest forEach test it should then Then scenario expect"
	scopes  facts.Words = "let run also apply"
)

// trailing returns the lambda after a call. That of value?.let { } runs only if there is a value.
func trailing(c *syntax.Construct, callee *syntax.Node) *syntax.Node {
	f := c.Last()
	code := f.Kids[1]
	switch name := callee.Last(); {
	case callee.Is(syntax.String) || runners.Has(name):
		code = resultless(code)
	case scopes.Has(name) && strings.HasSuffix(c.Text[:min(max(callee.End-c.Start, 0), len(c.Text))], "?."+name):
		present := syntax.NewBinary("!=", syntax.Word("it"), syntax.Word("null")).Over(callee)
		code = syntax.New(syntax.Block, "", syntax.New(syntax.If, "", present, code, nil).At(callee.Start, code.End)).Over(code)
	default:
		return f
	}
	return syntax.New(syntax.Func, "", f.Kids[0], code).Over(f)
}

// infix reads `a name b` as a.name(b), and `a to b` as a Pair.
func infix(c *syntax.Construct) *syntax.Node {
	switch {
	case len(c.Kids) != 3:
		return nil
	case c.Kids[1].Name == "to":
		return syntax.AsPair(c)
	}
	return syntax.NewCall(syntax.New(syntax.Member, c.Kids[1].Name, c.Kids[0]).At(c.Start, c.Kids[1].End), c.Kids[2:])
}

func unary(c *syntax.Construct) *syntax.Node {
	switch {
	case c.Kid(0) == nil || c.Has("!!"):
		return c.Kid(0)
	case c.Has("++") || c.Has("--"):
		return syntax.NewUpdate(c.Operator(), c.Kids[0], nil)
	}
	return syntax.AsUnary(c)
}
