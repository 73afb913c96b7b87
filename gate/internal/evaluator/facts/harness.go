package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// chore matches the helpers of tests that prepare, act or tidy up, and judge nothing.
var chore = lazy.Compile(`^_*(?:render|mount|set|setup|init|create|make|new|build|load|mock|stub|seed|add|write|get|post|put|patch|delete|` +
	`click|type|send|login|start|stop|close|clean|cleanup|clear|reset|tear|teardown|log|print|sleep)(?:$|[A-Z_])`)

// endsInHarness reports whether a unit's last step hands a case to test code in
// another file, which then does the checking: `runCase("1+1", "2")`.
func (w *Walker) endsInHarness(u *Unit) bool {
	call := u.LastStep()
	if len(call.Args())+len(call.Receiver().Args()) == 0 || chore.MatchString(call.Last()) || w.functions[call.Last()] != nil ||
		slices.Contains([]string{"expect", "assertThat", "test"}, origin(call)) {
		return false
	}
	if w.imports == nil {
		w.readImports()
	}
	if fromTests, imported := w.imports[origin(call)]; imported {
		return fromTests
	}
	switch receiver := call.Receiver(); w.File.Language.Name {
	case "Java":
		return receiver == nil && inherits(u, "")
	case "Python":
		isFixture := receiver == nil && slices.ContainsFunc(u.At.Kids[0].Kids, func(p *syntax.Node) bool { return p.Name == call.Last() })
		return isFixture || receiver.Last() == "self" && inherits(u, "TestCase")
	}
	return false
}

// origin returns the name that a call starts from: Spec, for `spec.run()` after `spec = new Spec()`.
func origin(n *syntax.Node) string {
	const longest = 16
	for range longest {
		if n = n.Resolve(); !n.Is(syntax.Call) && !n.Is(syntax.Member) {
			break
		}
		n = n.Kids[0]
	}
	return n.Last()
}

// inherits reports whether a class round the unit has a base other than the runner's own.
func inherits(u *Unit, runners string) bool {
	for ; u != nil; u = u.Parent {
		if !u.At.Is(syntax.Class) {
			continue
		}
		for base := range u.At.Kids[0].All() {
			if base.Is(syntax.Ident) && base.Name != "unittest" && base.Name != runners {
				return true
			}
		}
	}
	return false
}

var (
	// The group that matches is the module, as JavaScript, Python, Java or Rust writes it.
	importedModule = lazy.Compile(`["']([^"']+)["']|^from\s+([\w.]+)|^import\s+(?:static\s+)?([\w.]+)|\buse\s+([\w:]+)`)
	importedName   = lazy.Compile(`\w+`)
)

// readImports notes, for each name that an import may bind, whether it is of test code.
func (w *Walker) readImports() {
	w.imports = map[string]bool{}
	for _, n := range w.File.Units[0].At.Kids {
		if !n.Named(syntax.Other, "import") {
			continue
		}
		statement := w.File.Source(n)
		if m := importedModule.FindStringSubmatch(statement); m != nil {
			dotted := strings.Join(m[2:], "")
			fromTests := w.File.Side.Change.Languages.Paths.Kind(w.folderOf(m[1], dotted) + "/_").IsForTests()
			names := strings.Replace(statement, m[0], dotted[strings.LastIndexAny(dotted, ".:")+1:], 1)
			for _, name := range importedName.FindAllString(names, -1) {
				w.imports[name] = fromTests
			}
		}
	}
}

var moduleSeparators = strings.NewReplacer("::", "/", ".", "/")

// folderOf spells a module, quoted or dotted, as a path. A relative one starts at the file's folder.
func (w *Walker) folderOf(quoted, dotted string) string {
	folder := path.Dir(w.File.Path)
	switch rest := strings.TrimLeft(dotted, "."); {
	case strings.HasPrefix(quoted, "."):
		return path.Join(folder, strings.TrimSuffix(quoted, path.Ext(quoted)))
	case quoted != "":
		return quoted
	case rest != dotted:
		return path.Join(folder, strings.Repeat("../", len(dotted)-len(rest)-1), moduleSeparators.Replace(rest))
	case strings.HasPrefix(dotted, "crate::"), strings.HasPrefix(dotted, "super::"):
		return path.Join(folder, moduleSeparators.Replace(dotted))
	}
	return moduleSeparators.Replace(dotted)
}
