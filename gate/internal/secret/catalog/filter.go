package catalog

import (
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Filter is what a rule asks of a secret besides its form. The catalogue gives
// it as an expression, a chain of reasons to drop a match. That is parsed and
// never run: a reason that is not understood, or that names a path, drops nothing.
type Filter struct {
	// MinEntropy is in bits a byte.
	MinEntropy float64
	// NoWords rejects a secret that reads as language.
	NoWords bool

	deny, require []*regexp.Regexp
}

// Admits reports whether the secret passes the filter's lists of patterns.
func (f Filter) Admits(secret []byte) bool {
	for _, re := range f.deny {
		if re.Match(secret) {
			return false
		}
	}
	for _, re := range f.require {
		if !re.Match(secret) {
			return false
		}
	}
	return true
}

func parseFilter(source string) Filter {
	var f Filter
	if tree, err := parser.Parse(source); err == nil {
		f.add(tree.Node)
	}
	return f
}

func (f *Filter) add(reason ast.Node) {
	switch n := reason.(type) {
	case *ast.VariableDeclaratorNode:
		f.add(n.Expr)
	case *ast.UnaryNode:
		if re := patterns(n.Node); re != nil && n.Operator == "!" {
			f.require = append(f.require, re)
		}
	case *ast.CallNode:
		if re := patterns(n); re != nil {
			f.deny = append(f.deny, re)
		}
	case *ast.BinaryNode:
		name, _ := callOnSecret(n.Left)
		switch {
		case n.Operator == "||":
			f.add(n.Left)
			f.add(n.Right)
		case name == "entropy" && n.Operator == "<":
			f.MinEntropy = number(n.Right)
		case name == "entropy" && n.Operator == "<=":
			f.MinEntropy = number(n.Right) + 1e-9
		case name == "tokenRatio":
			f.NoWords = true
		}
	}
}

// callOnSecret takes apart a call whose first argument is the secret.
func callOnSecret(n ast.Node) (name string, rest []ast.Node) {
	call, ok := n.(*ast.CallNode)
	if !ok || len(call.Arguments) == 0 || call.Arguments[0].String() != "finding.secret" {
		return "", nil
	}
	return strings.TrimPrefix(call.Callee.String(), "filter."), call.Arguments[1:]
}

// patterns joins the list of a matchesAny or containsAny call.
func patterns(n ast.Node) *regexp.Regexp {
	name, args := callOnSecret(n)
	if name != "matchesAny" && name != "containsAny" || len(args) != 1 {
		return nil
	}
	list, ok := args[0].(*ast.ArrayNode)
	if !ok {
		return nil
	}
	var choices []string
	for _, item := range list.Nodes {
		s, ok := item.(*ast.StringNode)
		switch {
		case !ok:
			return nil
		case name == "containsAny":
			choices = append(choices, "(?i:"+regexp.QuoteMeta(s.Value)+")")
		default:
			choices = append(choices, "(?:"+s.Value+")")
		}
	}
	return regexp.MustCompile(strings.Join(choices, "|"))
}

func number(n ast.Node) float64 {
	switch n := n.(type) {
	case *ast.FloatNode:
		return n.Value
	case *ast.IntegerNode:
		return float64(n.Value)
	}
	return 0
}
