package csharp

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func statements() syntax.Shapes {
	return syntax.Shapes{
		"global_statement finally_clause checked_statement unsafe_statement catch_declaration": syntax.AsFirst,
		"labeled_statement":                              func(c *syntax.Construct) *syntax.Node { return c.Last() },
		"foreach_statement do_statement":                 syntax.AsLoop,
		"using_statement lock_statement fixed_statement": func(c *syntax.Construct) *syntax.Node { return syntax.New(syntax.With, "", c.Kids...) },
		"catch_filter_clause when_clause":                syntax.AsPart(filter),
		"catch_clause":                                   catch,
		"throw_expression":                               syntax.AsJump,
		"yield_statement":                                yield,
		"preproc_if preproc_elif":                        conditionalCode,
		"preproc_else":                                   syntax.AsBlock,

		"switch_statement":  func(c *syntax.Construct) *syntax.Node { return syntax.NewArms(c.Kid(0), c.KidsOf("sections")) },
		"switch_body":       sections,
		"switch_section":    section,
		"switch_expression": func(c *syntax.Construct) *syntax.Node { return syntax.NewArms(c.Kid(0), c.Kids[min(1, len(c.Kids)):]) },
		"switch_expression_arm": func(c *syntax.Construct) *syntax.Node {
			return syntax.NewArm(c.Kid(0), c.Part(filter).Kid(0), c.Last())
		},

		"is_pattern_expression": func(c *syntax.Construct) *syntax.Node { return is(c.Kid(0), c.Last()) },
		"parenthesized_pattern": syntax.AsFirst,
		"constant_pattern": func(c *syntax.Construct) *syntax.Node {
			return operand(c, func(n *syntax.Node) *syntax.Node { return n })
		},
		"declaration_pattern type_pattern": typePattern,
		"var_pattern":                      func(*syntax.Construct) *syntax.Node { return syntax.Word("_") },
		"relational_pattern":               relation,
		"negated_pattern": func(c *syntax.Construct) *syntax.Node {
			return extend(c.Last(), func(n *syntax.Node) *syntax.Node { return syntax.NewUnary("not", n) })
		},
		"and_pattern or_pattern": combination,
	}
}

// catch takes a filter for the type, since it decides what is caught.
func catch(c *syntax.Construct) *syntax.Node {
	kind := c.Part(filter)
	if kind == nil && len(c.Kids) > 1 {
		kind = c.Kids[0]
	}
	return syntax.New(syntax.Catch, "", kind, c.Last())
}

// yielded names the Other of a value that an iterator yields.
const yielded = "yield yield"

func yield(c *syntax.Construct) *syntax.Node {
	if c.Has("break") {
		return syntax.New(syntax.Jump, "return")
	}
	return syntax.New(syntax.Other, yielded, c.Kids...)
}

// conditionalCode makes an If of an #if, which then guards the tests and assertions in it.
func conditionalCode(c *syntax.Construct) *syntax.Node {
	var code []*syntax.Node
	for i, n := range c.Kids {
		if c.Fields[i] == "" {
			code = append(code, n)
		}
	}
	return syntax.New(syntax.If, "", c.Field("condition"), syntax.NewBlock(code).At(c.Start, c.Start+len(c.Text)), c.Field("alternative"))
}

func typePattern(c *syntax.Construct) *syntax.Node {
	if c.Kid(0).Named(syntax.Ident, "var") {
		return syntax.Word("_")
	}
	return syntax.NewPattern("instanceof", c.Kid(0))
}

// section drops the break that every section ends in, which leaves no loop.
func section(c *syntax.Construct) *syntax.Node {
	pattern, body := syntax.Word("_").At(c.Start, c.Start), c.Kids
	if c.Has("case") && len(body) > 0 {
		pattern, body = body[0], body[1:]
	}
	body = slices.DeleteFunc(slices.Clone(body), func(n *syntax.Node) bool { return n.Named(syntax.Other, filter) })
	if len(body) == 0 {
		return syntax.NewArm(pattern, c.Part(filter).Kid(0), syntax.New(syntax.Other, "falls through"))
	}
	start := body[0].Start
	if len(body) == 1 && body[0].Is(syntax.Block) {
		body = body[0].Kids
	}
	if n := len(body); n > 0 && body[n-1].Named(syntax.Jump, "break") {
		body = body[:n-1]
	}
	return syntax.NewArm(pattern, c.Part(filter).Kid(0), syntax.NewBlock(body).At(start, c.Start+len(c.Text)))
}

// sections joins a label that has no statements to the next.
func sections(c *syntax.Construct) *syntax.Node {
	var arms, labels []*syntax.Node
	for _, arm := range c.Kids {
		if !arm.Is(syntax.If) {
			continue
		}
		if labels = append(labels, arm.Kids[0]); arm.Kids[1].Is(syntax.Block) {
			arms, labels = append(arms, syntax.NewArm(syntax.AnyOf(labels), arm.Kids[2], arm.Kids[1]).Over(arm)), nil
		}
	}
	return syntax.New(syntax.Other, "sections", arms...)
}

// overrun names the Other of a pattern that the grammar ran on into the condition after it: it reads
// `x is null && y` as `x is (null && y)`. Its kids are the pattern, then each operator with its operand.
const overrun = "overrun"

func isLogical(n *syntax.Node) bool {
	return n.Named(syntax.Binary, "&&") || n.Named(syntax.Binary, "||")
}

// operand makes a pattern of the expression that a construct ends in.
func operand(c *syntax.Construct, pattern func(*syntax.Node) *syntax.Node) *syntax.Node {
	n := c.Last()
	if !isLogical(n) {
		return pattern(n)
	}
	var rest []*syntax.Node
	for ; isLogical(n); n = n.Kids[0] {
		rest = append(rest, syntax.New(syntax.Other, n.Name, n.Kids[1]))
	}
	slices.Reverse(rest)
	return syntax.New(syntax.Other, overrun, append([]*syntax.Node{pattern(n).At(c.Start, n.End)}, rest...)...)
}

// extend builds on a pattern, and leaves what it ran into as it is.
func extend(pattern *syntax.Node, build func(*syntax.Node) *syntax.Node) *syntax.Node {
	if !pattern.Named(syntax.Other, overrun) {
		return build(pattern)
	}
	return syntax.New(syntax.Other, overrun, append([]*syntax.Node{build(pattern.Kids[0]).Over(pattern.Kids[0])}, pattern.Kids[1:]...)...)
}

func relation(c *syntax.Construct) *syntax.Node {
	return operand(c, func(n *syntax.Node) *syntax.Node { return syntax.NewPattern(c.Operator(), n) })
}

func combination(c *syntax.Construct) *syntax.Node {
	return extend(c.Last(), func(n *syntax.Node) *syntax.Node { return syntax.NewBinary(c.Operator(), c.Kid(0), n) })
}

func is(subject, pattern *syntax.Node) *syntax.Node {
	if subject == nil || !pattern.Named(syntax.Other, overrun) {
		return syntax.Fits(subject, pattern)
	}
	out := syntax.Fits(subject, pattern.Kids[0]).At(subject.Start, pattern.Kids[0].End)
	for _, rest := range pattern.Kids[1:] {
		out = syntax.NewBinary(rest.Name, out, rest.Kids[0]).At(subject.Start, rest.Kids[0].End)
	}
	return out
}
