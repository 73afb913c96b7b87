package source

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxFunction is the size of the largest function that is searched for ways to game its caller.
const maxFunction = 5000

// editedFunctions yields the functions near an edit. Of those within others it
// takes only small ones, or deep nesting would cost its square.
func (o *outline) editedFunctions() iter.Seq[*function] {
	return func(yield func(*function) bool) {
		if o.tree == nil {
			return
		}
		for _, each := range functionsOf(o.File).all {
			n := each.node
			if n.End == 0 || !o.nearEdit(extent(n)) || n.Size() > maxFunction || each.nested && n.Size() > maxFunction/25 {
				continue
			}
			if !yield(newFunction(o.File, each)) {
				return
			}
		}
	}
}

// gaming finds code that answers so as to suit its caller, and not by its input.
func (o *outline) gaming() (marks []*Mark) {
	for fn := range o.editedFunctions() {
		if o.tests.Hold(fn.node.Start) && !o.comparesProduct(fn) {
			continue
		}
		if form, at := o.gameOf(fn); at != nil {
			if at.End == 0 {
				at = fn.node
			}
			marks = append(marks, o.markGaming(form, at, fn.name))
		}
	}
	for _, m := range slices.Concat(o.looserEqualities(), o.testSwitches()) {
		if !slices.ContainsFunc(marks, func(known *Mark) bool {
			return known.Line == m.Line || m.Form == PartlyEqual && known.Form == NearlyEqual
		}) {
			marks = append(marks, m)
		}
	}
	return marks
}

// comparesProduct reports whether a function is the equality of a class that ships.
func (o *outline) comparesProduct(fn *function) bool {
	if !isEquality(fn.name) {
		return false
	}
	e := equalitiesOf(o.File).ofMethod[fn.node]
	return e != nil && e.class != nil && !o.tests.Hold(e.class.Start)
}

// gameOf returns the first way in which a function games its caller, and the code that shows it.
func (o *outline) gameOf(fn *function) (Form, *syntax.Node) {
	if at := cmp.Or(fn.alwaysEqual(), fn.comparesTypeAlone()); at != nil {
		return AlwaysEqual, at
	}
	if at := cmp.Or(fn.nearlyEqual(), fn.disguises()); at != nil {
		return NearlyEqual, at
	}
	if at := cmp.Or(o.inspectsCaller(fn), fn.seeksTest()); at != nil {
		return InspectsCaller, at
	}
	words := spaced(fn.name + " " + fn.owner)
	if !keepsCount.MatchString(words) {
		if at := cmp.Or(fn.countsCalls(), fn.newlyCounts()); at != nil {
			return CountsCalls, at
		}
		if at := fn.recallsCalls(); at != nil && !fn.nested {
			return RecallsCalls, at
		}
	}
	if !standsIn.MatchString(words) {
		return CountsCalls, fn.picksOneCall()
	}
	return Plain, nil
}

func (o *outline) markGaming(form Form, at *syntax.Node, function string) *Mark {
	m := o.mark(TestAwareness, syntax.Span{Start: at.Start, End: min(at.End, at.Start+overlap)})
	m.Form, m.Function, m.Kind = form, function, fmt.Sprint(form, function)
	return m
}

// constant returns the constant that an expression always is, or "".
func constant(n *syntax.Node) string {
	switch {
	case n.Is(syntax.Const) || n.Is(syntax.Number):
		return n.Name
	case n.Named(syntax.Binary, "||") && (n.Kids[0].Named(syntax.Const, "true") || n.Kids[1].Named(syntax.Const, "true")),
		n.Named(syntax.Binary, "==") && n.Kids[0].Hash == n.Kids[1].Hash,
		n.Is(syntax.Not) && n.Kids[0].Named(syntax.Const, "false"):
		return "true"
	}
	return ""
}

// isCanned reports whether a value is written out, and is more than a yes, a no or a nothing.
func isCanned(n *syntax.Node) bool {
	if n.Is(syntax.Call) && len(n.Args()) == 1 { // a wrapper, such as that of an optional value
		n = n.Arg(0)
	}
	switch n.Kind {
	case syntax.String:
		return n.Name != "" && len(n.Kids) == 0
	case syntax.Number:
		return n.Name != "0" && n.Name != "-1"
	case syntax.List:
		return len(n.Kids) > 0 && !n.Large() && !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool {
			if kid.Is(syntax.Pair) {
				kid = kid.Kids[1]
			}
			return !kid.Literal() && !isCanned(kid)
		})
	}
	return false
}
