package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// condition returns what must hold for the body of a branch or a loop to run.
func condition(c *syntax.Construct) *syntax.Node {
	when := c.Field("condition", "value")
	if strings.HasPrefix(c.Kind, "unless") || strings.HasPrefix(c.Kind, "until") {
		if when.Is(syntax.Not) {
			return when.Kids[0]
		}
		return syntax.New(syntax.Not, "", when)
	}
	return when
}

func branch(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.If, "", condition(c), cmp.Or(c.Field("consequence"), asBlock(c.Field("body"))), c.Field("alternative"))
}

func loop(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Loop, "", condition(c), c.Field("pattern"), asBlock(c.Field("body")))
}

func jump(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Jump, strings.Replace(c.Kind, "next", "continue", 1), syntax.Elements(c.Kid(0))...)
}

// caseWhen gives the default of a case the shape of an arm, which the else of an if does not have.
func caseWhen(c *syntax.Construct) *syntax.Node {
	if last := c.Last(); last.Is(syntax.Block) {
		c.Kids[len(c.Kids)-1] = syntax.New(syntax.Other, "else", last.Kids...).At(last.Start, last.End)
	}
	return syntax.New(syntax.Other, c.Kind, c.Kids...)
}

// guarded lowers the body of a method, a block or a begin, any of which may have handlers.
func guarded(c *syntax.Construct) *syntax.Node {
	first := slices.IndexFunc(c.Kids, func(n *syntax.Node) bool {
		return n.Is(syntax.Catch) || n.Is(syntax.Block) && strings.HasPrefix(c.Text[max(n.Start-c.Start, 0):], "ensure")
	})
	if first < 0 {
		return block(c.Kids...)
	}
	body := block(c.Kids[:first:first]...)
	if first > 0 {
		body.At(c.Kids[0].Start, c.Kids[first-1].End)
	}
	try := syntax.New(syntax.Try, "", append([]*syntax.Node{body}, c.Kids[first:]...)...)
	if c.Kind == "begin" {
		return try
	}
	return block(try.At(c.Start, c.Start+len(c.Text)))
}

// standardError is what a rescue takes that names no type. A failed expectation is none.
func standardError() *syntax.Node {
	return syntax.New(syntax.List, "", syntax.New(syntax.Ident, "StandardError"))
}

func rescue(c *syntax.Construct) *syntax.Node {
	return syntax.New(syntax.Catch, "", cmp.Or(c.Field("exceptions"), standardError()), c.Field("body"))
}

func rescueModifier(c *syntax.Construct) *syntax.Node {
	body, handler := c.Field("body"), c.Field("handler")
	if body == nil || handler == nil {
		return nil
	}
	return syntax.New(syntax.Try, "", body, syntax.New(syntax.Catch, "", standardError(), asBlock(handler)).At(body.End, handler.End))
}
