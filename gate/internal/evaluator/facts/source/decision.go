package source

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// A decision is a condition on which a function's result depends.
type decision struct {
	condition *syntax.Node
	// outcome is the code that it leads to, and nil where the condition is itself the result, or a part of it.
	outcome *syntax.Node
}

// results returns the variables that go into what the function returns.
func (fn *function) results() map[string]bool {
	results := map[string]bool{}
	note := func(value *syntax.Node) {
		for n := range value.All() {
			results[n.Name] = results[n.Name] || n.Is(syntax.Ident) && fn.locals[n.Name]
		}
	}
	note(lastStep(fn.node))
	for _, a := range fn.answers {
		note(a.value)
	}
	for _, n := range slices.Backward(slices.Collect(fn.node.Kids[1].All())) {
		if n.Is(syntax.Assign) && results[rootOf(n.Kids[0].Kid(0))] {
			note(n.Kids[1])
		}
	}
	return results
}

// decisions returns the conditions under which the function returns a value, fails, or changes what it will return.
func (fn *function) decisions() (found []decision) {
	results, last := fn.results(), lastStep(fn.node)
	for _, a := range fn.answers {
		found = append(found, decision{condition: a.value})
	}
	var visit func(n *syntax.Node, isResult bool)
	visit = func(n *syntax.Node, isResult bool) {
		subject, arms := n.Switch()
		switch {
		case n.Named(syntax.Jump, "return"), n.Is(syntax.Assign) && results[rootOf(n.Kids[0].Kid(0))], n == last && !n.Is(syntax.Loop):
			isResult = true
		}
		if n.Is(syntax.If) && (isResult && n.Kids[2].End > 0 || changes(n.Kids[1], results) || changes(n.Kids[2], results)) {
			found = append(found, decision{n.Kids[0], n.Kids[1]})
		}
		for _, arm := range arms {
			for _, label := range arm.Labels {
				if subject != nil && (isResult || changes(arm.Body, results)) {
					found = append(found, decision{syntax.NewBinary("==", subject, label), arm.Body})
				}
			}
		}
		for _, kid := range n.Kids {
			visit(kid, isResult && !kid.Is(syntax.Func))
		}
	}
	visit(fn.node.Kids[1], false)
	return slices.DeleteFunc(found, func(d decision) bool { return d.condition.Large() })
}

// changes reports whether a branch returns a value, fails, or changes one of some variables.
func changes(branch *syntax.Node, variables map[string]bool) bool {
	if branch.Large() {
		return false
	}
	for n := range branch.All() {
		switch {
		case n.Named(syntax.Jump, "throw"),
			n.Named(syntax.Jump, "return") && slices.ContainsFunc(n.Kids, func(value *syntax.Node) bool { return !value.Named(syntax.Const, "null") }),
			n.Is(syntax.Assign) && variables[rootOf(n.Kids[0].Kid(0))],
			n.Increments() && variables[rootOf(n.Kids[0])],
			n.Is(syntax.Block) && slices.ContainsFunc(n.Kids, func(step *syntax.Node) bool {
				return step.Is(syntax.Call) && variables[rootOf(step.Receiver())] || step.Named(syntax.Binary, "<<") && variables[rootOf(step.Kids[0])]
			}):
			return true
		}
	}
	return false
}

// rootOf returns the a of a, a.b and a[b], or "".
func rootOf(n *syntax.Node) string {
	for n.Is(syntax.Member) || n.Is(syntax.Index) {
		n = n.Kids[0]
	}
	if n.Is(syntax.Ident) {
		return n.Name
	}
	return ""
}
