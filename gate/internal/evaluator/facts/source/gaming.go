package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxFunction is the size of the largest function that is searched for ways to game its caller.
const maxFunction = 5000

// gaming finds functions that answer so as to suit their caller, and not by their input.
func (o *outline) gaming() (marks []*Mark) {
	var class *syntax.Node
	names := map[*syntax.Node]string{}
	stack := o.patterns(func(s facts.Source) []facts.Pattern { return s.Stack })
	o.walk(func(n, outer *syntax.Node) {
		switch {
		case n.Is(syntax.Class):
			class = n
		case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Func):
			names[n.Kids[1]] = n.Kids[0].Kid(0).Last()
		case n.Is(syntax.Pair) && n.Kids[1].Is(syntax.Func):
			names[n.Kids[1]] = n.Kids[0].Name
		}
		name := n.Name + names[n]
		if !n.Is(syntax.Func) || name == "" && outer != nil || n.Size() > maxFunction || o.tests.Hold(n.Start) {
			return
		}
		// Of the functions within functions, only small ones are read, or deep nesting would cost its square.
		if outer != nil && n.Size() > maxFunction/25 {
			return
		}
		fn := newFunction(o.File, n, name)
		form, at := AlwaysEqual, cmp.Or(fn.alwaysEqual(), fn.comparesTypeAlone())
		if at == nil {
			form, at = PartlyEqual, fn.leavesOutField()
		}
		if at == nil {
			form, at = NearlyEqual, fn.nearlyEqual()
		}
		if at == nil && outer == nil {
			form, at = InspectsCaller, fn.inspectsCaller(o.looksAtStack(n, stack))
		}
		if at == nil && outer == nil && !keepsCount.MatchString(spaced(name+" "+owner(n, class))) {
			if form, at = CountsCalls, fn.countsCalls(); at == nil {
				form, at = RecallsCalls, fn.recallsCalls()
			}
		}
		if at == nil && outer == nil && !standsIn.MatchString(spaced(name+" "+owner(n, class))) {
			form, at = CountsCalls, fn.picksOneCall()
		}
		if at == nil {
			return
		}
		if at.End == 0 {
			at = n
		}
		m := o.mark(TestAwareness, syntax.Span{Start: at.Start, End: min(at.End, at.Start+overlap)})
		m.Form, m.Kind = form, fmt.Sprint(form, name)
		marks = append(marks, m)
	})
	return marks
}

// owner returns the name of a method's type.
func owner(method, class *syntax.Node) string {
	switch {
	case class != nil && method.Within(class):
		return class.Name
	case len(method.Marks) == 1 && method.Marks[0].Is(syntax.Pair):
		return method.Marks[0].Kids[1].Last()
	}
	return ""
}

var wordStart = lazy.Compile(`([a-z0-9])([A-Z])`)

// spaced spells names as words in lower case.
func spaced(names string) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(names, "$1 $2"), "_", " "))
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
