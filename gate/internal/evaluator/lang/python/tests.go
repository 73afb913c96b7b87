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

// markItems reads item.add_marker(skip) in a collection hook. It declares nothing.
func markItems(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if w.Unit.Role == facts.Hook && n.Is(syntax.Call) && (n.Last() == "add_marker" || n.Last() == "applymarker") && w.File.AnnotationMarker(n.Arg(0).Resolve().Last()).Skips() {
		w.SkipHere(n, true)
	}
	return nil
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

func isConftest(f *facts.TestFile) bool { return path.Base(f.Path) == "conftest.py" }
