package source

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Names as syntax.Plain spells them.
const (
	// wrappers make a value of what they are given, or an empty one, and compute nothing.
	wrappers facts.Words = "ok some success successful succeeded resolve resolved of ofnullable just from fromresult completedfuture new default make " +
		"list dict set tuple vec array map arraylist hashmap hashset linkedlist dictionary listof mapof setof mutablelistof " +
		"string tostring toowned into freeze decimal bigdecimal valueof"
	// bareResults are the named values that say "done" or "nothing".
	bareResults facts.Words = "ok success valid completedtask unit nullopt nullptr none zero default notimplemented"
)

// onlyFails reports whether the function's first step is to fail.
func (fn *function) onlyFails() bool {
	all := steps(fn.node.Kids[1])
	if len(all) == 0 {
		return false
	}
	first := all[0]
	if first.Named(syntax.Jump, "return") {
		first = first.Kid(0)
	}
	return first.Named(syntax.Jump, "throw") ||
		first.Is(syntax.Call) && first.Receiver() == nil && facts.Words("panic unimplemented todo abort").Has(syntax.Plain(first.Last()))
}

// isHollow reports whether the function has a body that does nothing, or only returns what it does not work out.
func (fn *function) isHollow() bool {
	body := fn.node.Kids[1]
	if body.End == 0 && len(body.Kids) == 0 && !strings.HasSuffix(fn.file.Source(fn.node), "end") {
		return false // only a declaration
	}
	outlives := func(target *syntax.Node) bool { return !target.Is(syntax.Ident) || !fn.locals[target.Name] }
	for _, step := range steps(body) {
		switch {
		case step.Named(syntax.Jump, "return"):
			return !slices.ContainsFunc(step.Kids, func(value *syntax.Node) bool { return !fn.isFixed(value) })
		case step.Is(syntax.Assign) && !slices.ContainsFunc(step.Kids[0].Kids, outlives):
			// Where a bare name may be a field, only a variable that is read again, or a discard, is surely local.
			if !fn.isFixed(step.Kids[1]) || fn.file.Language.Importing.ImplicitSelf && step == lastStep(fn.node) && step.Kids[0].Kid(0).Last() != "_" {
				return false
			}
		case step.Is(syntax.Other) && facts.Words("pass ... void").Has(step.Name), fn.isFixed(step), fn.isLogging(step):
		default:
			return false
		}
	}
	return true
}

func (fn *function) isLogging(step *syntax.Node) bool {
	return step != lastStep(fn.node) && fn.file.FateIn([]*syntax.Node{step}) == facts.ErrorLogged
}

// steps returns the statements of a body, without the blocks that only group them.
func steps(body *syntax.Node) (all []*syntax.Node) {
	if !body.Is(syntax.Block) {
		return []*syntax.Node{body}
	}
	for _, kid := range body.Kids {
		all = append(all, steps(kid)...)
	}
	return all
}

// isFixed reports whether a value is written out, or is one of the function's own variables as it stands.
func (fn *function) isFixed(n *syntax.Node) bool {
	all := func(parts []*syntax.Node) bool {
		return !slices.ContainsFunc(parts, func(part *syntax.Node) bool { return !fn.isFixed(part) })
	}
	name := syntax.Plain(n.Last())
	switch n.Kind {
	case syntax.Ident:
		return fn.locals[n.Name] || bareResults.Has(name)
	case syntax.Pair:
		return fn.isFixed(n.Kids[1])
	case syntax.List:
		// To put the input into a new shape is work, unless the shape only says that all went well.
		return !n.Large() && all(n.Kids) && (!slices.ContainsFunc(n.Kids, fn.isInput) || slices.ContainsFunc(n.Kids, saysYes) || len(n.Marks) == 0 && fn.discards(n))
	case syntax.Member:
		return syntax.IsCapitalised(n.Kids[0].Last()) && (bareResults.Has(name) || strings.HasPrefix(name, "empty")) || name == "nullopt"
	case syntax.Call:
		from := n.Receiver()
		return (wrappers.Has(name) || strings.HasPrefix(name, "empty")) && all(n.Args()) &&
			(from == nil || from.Literal() || from.Is(syntax.List) && fn.isFixed(from) || syntax.IsCapitalised(from.Last()) && len(n.Args()) < 2 || from.Last() == "std") &&
			(!slices.ContainsFunc(n.Args(), fn.isInput) || facts.Words("ok some resolve").Has(name))
	case syntax.Other:
		return len(n.Kids) == 0 && facts.Words("() default nullptr").Has(n.Name)
	}
	const longest = 80 // a longer text, such as a query, is itself the work
	return n.Literal() && len(n.Name) <= longest
}

// discards reports whether a list is what a statement assigns, as in `_, _ = a, b`.
func (fn *function) discards(list *syntax.Node) bool {
	return slices.ContainsFunc(steps(fn.node.Kids[1]), func(step *syntax.Node) bool {
		return step.Is(syntax.Assign) && step.Kids[1] == list && step.Kids[0].Kid(0).Last() == "_"
	})
}

func (fn *function) isInput(n *syntax.Node) bool {
	if n.Is(syntax.Pair) {
		n = n.Kids[1]
	}
	return n.Is(syntax.Ident) && slices.Contains(fn.parameters(), n.Name)
}

func saysYes(n *syntax.Node) bool {
	return n.Is(syntax.Pair) && (n.Kids[1].Named(syntax.Const, "true") || n.Kids[1].Is(syntax.String) && bareResults.Has(strings.ToLower(n.Kids[1].Name)))
}
