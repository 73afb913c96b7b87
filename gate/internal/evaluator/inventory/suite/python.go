package suite

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/internal/lazy"
)

var python = adapter{
	style:      always(claim.Style{Handles: []string{"self"}}),
	holdsTests: supportsTests,
	declare:    declarePython,
	finish:     shadowPython,
}

var (
	pythonHook    = lazy.Compile(`^(?:setUp(?:Class|Module)?|asyncSetUp|setup(?:_method|_class|_module|_function)?|pytest_\w+)$`)
	pythonFixture = lazy.Compile(`^fixture$`)
)

func declarePython(w *walker, n *code.Node) *Unit {
	switch {
	case w.unit.Role == Hook && n.Is(code.Call) && n.Last() == "add_marker":
		w.markItems(n)
	case w.unit.Role != Group:
	case n.Is(code.Class):
		return function(Group, n)
	case n.Is(code.Assign):
		w.setting(n)
	case !n.Is(code.Func):
	case pythonHook.MatchString(n.Name) || hasMark(n, pythonFixture).Field("autouse") != nil:
		return function(Hook, n)
	case strings.HasPrefix(n.Name, "test") && hasMark(n, pythonFixture) == nil && w.collects():
		return function(Test, n)
	}
	return nil
}

// collects reports whether pytest or unittest takes tests from the open group.
func (w *walker) collects() bool {
	class := w.unit.At
	return testfile.Is(w.file.Path) && (!class.Is(code.Class) || strings.HasPrefix(class.Name, "Test") ||
		len(class.Kids[0].Kids) > 0 || w.bases[class.Name] || strings.HasSuffix(class.Name, "Mixin"))
}

// setting reads the variables by which a module or a class steers pytest.
func (w *walker) setting(n *code.Node) {
	switch value := n.Kids[1]; n.Kids[0].Kid(0).Last() {
	case "pytestmark":
		w.mark(value)
	case "__test__":
		if value.Named(code.Const, "false") {
			w.unit.Skips = append(w.unit.Skips, Skip{At: n, Always: true})
		}
	case "collect_ignore", "collect_ignore_glob":
		for entry := range value.All() {
			if entry.Is(code.String) {
				w.unit.Skips = append(w.unit.Skips, Skip{At: entry, When: entry})
			}
		}
	}
}

// markItems reads item.add_marker(skip) in a collection hook.
func (w *walker) markItems(n *code.Node) {
	if skipMarker.MatchString(n.Arg(0).Resolve().Last()) {
		w.skipHere(n, true)
	}
}

// shadowPython skips each test that a later one of the same name replaces.
func shadowPython(f *File) {
	for _, group := range f.Units {
		earlier := map[string]*Unit{}
		for _, u := range group.Children {
			if hidden := earlier[u.Name]; hidden != nil && hidden.Role != Helper && len(u.Skips) == 0 {
				head := &code.Node{Start: u.At.Start, End: u.Body.Start}
				hidden.Skips = append(hidden.Skips, Skip{At: head, Always: true, In: u})
			}
			earlier[u.Name] = u
		}
	}
}
