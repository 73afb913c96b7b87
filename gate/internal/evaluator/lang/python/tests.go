package python

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func configure(_ *facts.File, r *assertion.Reader) { r.Handles = []string{"self"} }

// collects reports whether pytest or unittest takes a test from the open group.
func collects(w *facts.Walker, u *facts.Unit) bool {
	class := w.Unit.At
	return u.Role != facts.Test || w.File.Kind == paths.Test && (!class.Is(syntax.Class) || strings.HasPrefix(class.Name, "Test") ||
		len(class.Kids[0].Kids) > 0 || w.Extends(class.Name) || strings.HasSuffix(class.Name, "Mixin"))
}

// markItems reads the ways in which a hook skips tests or takes them out of the run. It declares nothing.
func markItems(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if w.Unit.Role != facts.Hook {
		return nil
	}
	marks := n.Is(syntax.Call) && n.Last() == "add_marker" && w.File.AnnotationMarker(n.Arg(0).Resolve().Last()).Skips()
	ignores := w.Unit.Name == "pytest_ignore_collect" && n.Named(syntax.Jump, "return") && n.Kid(0) != nil &&
		(!n.Kid(0).Is(syntax.Const) || n.Kid(0).Name == "true")
	if marks || ignores || w.Unit.Name == "pytest_collection_modifyitems" && dropsItems(w.File.File, n) {
		w.SkipHere(n, true)
	}
	return nil
}

var (
	itemsRemoved  = lazy.Compile(`^(?:del items\[|items\.(?:remove|pop|clear)\()`)
	itemsReplaced = lazy.Compile(`(?s)^items\[:\] *= *(?:\w+$|\[\]|.*\b(?:if|filter)\b)`)
	itemsSorted   = lazy.Compile(`\b(?:sorted|reversed|shuffle|sample)\(`)
)

// dropsItems reports whether a statement shortens the list of collected tests, and does not just reorder it.
func dropsItems(f *facts.File, n *syntax.Node) bool {
	if !n.Is(syntax.Call) && !n.Is(syntax.Assign) && !n.Is(syntax.Other) || n.Large() {
		return false
	}
	source := f.Source(n)
	return itemsRemoved.MatchString(source) ||
		n.Is(syntax.Assign) && itemsReplaced.MatchString(source) && !itemsSorted.MatchString(f.Source(n.Kids[1].Resolve()))
}

var renamedSkip = lazy.Compile(`\b(?:skip\w*|xfail|expectedFailure) as (\w+)`)

var skipAliases = facts.Derive(func(f *facts.File) map[string]bool {
	aliases := map[string]bool{}
	for _, m := range renamedSkip.FindAllStringSubmatch(f.Head(), -1) {
		aliases[m[1]] = true
	}
	return aliases
})

// renamedMarker reads a skip marker that the file imports under another name.
func renamedMarker(w *facts.Walker, decorator *syntax.Node) bool {
	renamed := skipAliases(w.File.File)[decorator.Last()]
	if renamed {
		w.Unit.Skips = append(w.Unit.Skips, facts.Skip{At: decorator, When: decorator})
	}
	return renamed
}

// shadow skips each test that a later one of the same name replaces.
func shadow(f *facts.TestFile) {
	for _, group := range f.Units {
		earlier := map[string]*facts.Unit{}
		for _, u := range group.Children {
			if hidden := earlier[u.Name]; hidden != nil && hidden.Role != facts.Helper && len(u.Skips) == 0 {
				head := &syntax.Node{Start: u.At.Start, End: u.Body.Start}
				hidden.Skips = append(hidden.Skips, facts.Skip{At: head, Always: true, In: u})
			}
			earlier[u.Name] = u
		}
	}
}

func isConftest(f *facts.TestFile) bool { return path.Base(f.Path) == "conftest.py" }
