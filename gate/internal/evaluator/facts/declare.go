package facts

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// declare returns the unit that a node opens, or nil. A named function that it passes over is a Helper.
func (w *Walker) declare(n *syntax.Node) *Unit {
	if w.testing.Declare != nil {
		if u := w.testing.Declare(w, n); u != nil {
			return u
		}
	}
	var u *Unit
	switch {
	case n.Is(syntax.Call):
		u = w.declareByCall(n)
	case w.Unit.Role != Group:
	case n.Is(syntax.Assign):
		w.variable(n)
		w.sharedTable(n)
	case n.Is(syntax.Class), n.Is(syntax.Func) && n.Name != "":
		u = w.declareByName(n)
	}
	if u != nil && w.testing.Discovers != nil && !w.testing.Discovers(w, u) {
		return nil
	}
	return u
}

func (w *Walker) declareByName(n *syntax.Node) *Unit {
	for i := range w.framework.Declarations {
		d := &w.framework.Declarations[i]
		annotated := func(mark *syntax.Node) bool {
			return d.Annotation.Match(mark.Last()) && (d.Option == "" || mark.Field(d.Option) != nil)
		}
		switch {
		case n.Is(syntax.Class) && d.Class.Match(n.Name),
			n.Is(syntax.Func) && slices.ContainsFunc(n.Marks, annotated),
			n.Is(syntax.Func) && d.Function.Match(n.Name) && (d.Extends == nil || w.extendsAny(d.Extends)):
			return NewUnit(d.Role, n)
		}
	}
	return nil
}

// maxDeclarationLinks is the most links that a declaring call is taken to have.
const maxDeclarationLinks = 12

// declareByCall reads it.skipIf(c).each(rows)("title", callback), or it("title", callback).skip().
func (w *Walker) declareByCall(n *syntax.Node) *Unit {
	call, links := n, []*syntax.Node(nil)
	for w.isLink(call.Last()) && call.Receiver().Is(syntax.Call) && callback(call) == nil && len(links) < maxDeclarationLinks {
		links, call = append(links, call), call.Receiver()
	}
	root, choice := w.spelledOut(call.Kids[0]), (*syntax.Node)(nil)
	for root.Receiver() != nil && w.declaration(root) == nil && w.isLink(root.Last()) && len(links) < maxDeclarationLinks {
		links, root = append(links, root), w.spelledOut(root.Receiver())
	}
	if value := root.Resolve(); value.Is(syntax.If) && w.mentionsSkip(value) { // (ok ? it : it.skip)(...)
		choice, root = root, firstName(value.Kids[1])
	}
	d := w.declaration(root)
	if d == nil || root.Is(syntax.Call) {
		return nil
	}
	u := w.unitOfCall(d, call, len(links) > 0)
	if u == nil {
		return nil
	}
	u.At, u.links = n, links
	switch isOwn := root.Local || w.Function(root.Last()) != nil; {
	case d.Effect == frameworks.Focus && (isOwn || !call.Arg(0).Is(syntax.String)): // a function that fits curves
	case d.Effect == frameworks.Focus:
		u.Focus = root
	case d.Effect == frameworks.Skip:
		u.Skips = append(u.Skips, Skip{At: u.head(), Always: true})
	case choice != nil:
		u.Skips = append(u.Skips, Skip{At: choice, When: choice})
	case w.mentionsSkip(root.Value) || d.Wrapper && w.mentionsSkip(root):
		u.Skips = append(u.Skips, Skip{At: root, When: root, Guessed: root.Value == nil})
	}
	return u
}

// unitOfCall returns nil for a call that has the name of a declaration and not its arguments.
func (w *Walker) unitOfCall(d *frameworks.Declaration, call *syntax.Node, linked bool) *Unit {
	title, body, inTest := call.Arg(0), callback(call), w.Unit.Role == Test
	if d.Role == Hook || d.Role == Helper || title.Is(syntax.Func) && d.Untitled {
		if body == nil || inTest {
			return nil
		}
		u := &Unit{Role: d.Role, Name: call.Last(), Body: body}
		if d.Role == Helper && title.Is(syntax.String) {
			u.Name = title.Name
		}
		return u
	}
	literal := title.Is(syntax.String)
	switch {
	case title == nil || title.Is(syntax.Func),
		d.Subtest && (!inTest || !literal || body == nil),
		d.Wrapper && (inTest || !literal || body == nil),
		d.Effect != "" && inTest,
		body == nil && (!linked && !d.Pending || !literal || inTest):
		return nil
	}
	u := &Unit{Role: d.Role, Name: title.Name, Body: body, Delegates: d.Wrapper}
	if !literal {
		u.Name = w.File.Source(title)
	}
	if body == nil {
		u.Body, u.Delegates = syntax.New(syntax.Block, ""), true
	}
	if body == nil && !linked {
		u.Skips = append(u.Skips, Skip{At: call, Always: true, Todo: true})
	}
	return u
}

// head stands for the unit's declaration up to its body.
func (u *Unit) head() *syntax.Node {
	if u.Body.Start <= u.At.Start {
		return u.At
	}
	return &syntax.Node{Start: u.At.Start, End: u.Body.Start}
}

func (w *Walker) declaration(callee *syntax.Node) *frameworks.Declaration {
	called := w.File.Reader.Callee(callee)
	for i := range w.framework.Declarations {
		if d := &w.framework.Declarations[i]; d.Call.Match(called) {
			return d
		}
	}
	return nil
}

func (w *Walker) isLink(name string) bool { return w.linkMarker(name) != nil }

// spelledOut returns it.skip for it["skip"], and for a variable that holds it.
func (w *Walker) spelledOut(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Index) && n.Kids[1].Is(syntax.String) {
		return syntax.New(syntax.Member, n.Kids[1].Name, n.Kids[0]).At(n.Start, n.End)
	}
	if value := n.Resolve(); value != n && value.Receiver().Is(syntax.Ident) && value.Receiver().Value == nil &&
		w.isLink(value.Last()) && w.declaration(value.Receiver()) != nil {
		return value
	}
	return n
}

// firstName returns the it of it.skip.each.
func firstName(n *syntax.Node) *syntax.Node {
	for n.Receiver() != nil {
		n = n.Receiver()
	}
	return n
}

// mentionsSkip reports whether an expression is, or may choose, a declaration that skips.
func (w *Walker) mentionsSkip(n *syntax.Node) bool {
	if n.Is(syntax.If) {
		return w.mentionsSkip(n.Kids[1]) || w.mentionsSkip(n.Kids[2])
	}
	if d := w.declaration(n); d != nil && d.Effect == frameworks.Skip {
		return true
	}
	return w.linkMarker(n.Last()).Skips() || w.annotationMarker(n.Last()).Skips()
}

// callback returns the body of the function that a declaring call is given, or nil.
func callback(n *syntax.Node) *syntax.Node {
	for i, arg := range n.Args() {
		if arg.Is(syntax.Func) {
			return arg.Kids[1]
		}
		if i > 0 && arg.Is(syntax.Call) && slices.ContainsFunc(arg.Args(), func(a *syntax.Node) bool { return a.Is(syntax.Func) }) {
			return arg // a wrapper, such as one that fakes the clock
		}
	}
	return nil
}
