package python

import (
	"path"
	"slices"
	"strings"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// pythonImport is `import module`, or one name of `from module import name`.
// The module of a relative import starts with its dots.
type pythonImport struct {
	line         int
	module, name string
	// local is the name that it binds, if any.
	local string
}

func (i pythonImport) String() string {
	if i.name == "" {
		return i.module
	}
	return "from " + i.module + " import " + i.name
}

func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	var found []pythonImport
	facts.ReadConcrete(f, sharedGrammar(), func(c facts.Concrete) { found = scanImports(c) })
	r := resolverOf(in)
	search := sync.OnceValue(func() searchPath { return r.searchPath(path.Dir(f.Path), found) })
	imports := make([]facts.Import, len(found))
	for n, i := range found {
		imports[n] = facts.Import{Line: i.line, Name: i.String(), Exported: isInit(f.Path) || i.name == "*", Resolve: func() facts.Target {
			if strings.HasPrefix(i.module, ".") {
				return i.in(r.relative(path.Dir(f.Path), i))
			}
			return i.in(r.absolute(search(), i))
		}}
		if i.local != "" {
			imports[n].Binds = []facts.Binding{{Local: i.local}}
		}
	}
	return imports
}

func isInit(name string) bool { return repopath.Stem(name) == "__init__" }

// in returns the import's target, given its file: a submodule, or the module that holds the name.
func (i pythonImport) in(file string) facts.Target {
	module := repopath.Stem(file)
	if isInit(file) {
		module = path.Base(path.Dir(file))
	}
	isRepeat := strings.HasSuffix("."+i.module, "."+i.name) && !strings.Contains("/"+file, "/"+i.name+"/"+i.name)
	if i.name == "" || i.name == "*" || module == i.name && !isRepeat {
		return facts.FileTarget(file)
	}
	return facts.FileTarget(file, i.name)
}

func scanImports(c facts.Concrete) []pythonImport {
	var imports []pythonImport
	// loaders are the names under which the file can call importlib.import_module.
	loaders := map[string]bool{"importlib.import_module": true, "__import__": true}
	mayImport := c.Mentions("import", "import_module", "__import__")
	syntax.Walk(c.Root, func(n *sitter.Node) bool {
		switch n.Kind() {
		case "import_statement":
			for _, item := range c.Children(n) {
				module, local := importedName(c, item)
				imports = append(imports, pythonImport{line: c.Line(item), module: module, local: local})
				if module == "importlib" {
					loaders[local+".import_module"] = true
				}
			}
		case "import_from_statement":
			items := c.Children(n)
			for _, item := range items[min(1, len(items)):] {
				module, _ := importedName(c, items[0])
				name, local := importedName(c, item)
				imports = append(imports, pythonImport{c.Line(item), module, name, local})
				if module == "importlib" && name == "import_module" {
					loaders[local] = true
				}
			}
		case "call":
			if loaders[c.Field(n, "function")] {
				imports = append(imports, pythonImport{line: c.Line(n), module: loadedModule(c, n)})
			}
		}
		return mayImport(n) || len(loaders) > 2
	})
	return slices.DeleteFunc(imports, func(i pythonImport) bool { return i.module == "" })
}

// importedName reads `a.b`, `..a`, `*` or `a.b as c`.
func importedName(c facts.Concrete, n *sitter.Node) (name, local string) {
	switch n.Kind() {
	case "wildcard_import":
		return "*", facts.Wildcard
	case "aliased_import":
		name, _ = importedName(c, n.Child(0))
		return name, c.Field(n, "alias")
	case "relative_import":
		name = strings.Repeat(".", strings.Count(c.Source(n.Child(0)), "."))
	}
	name += strings.Join(c.Identifiers(n), ".")
	return name, name
}

// loadedModule returns the module that a call of import_module names, or ""
// where that is known only at run time.
func loadedModule(c facts.Concrete, call *sitter.Node) string {
	args := map[string]*sitter.Node{}
	for i, arg := range c.Children(call.ChildByFieldName("arguments")) {
		if arg.Kind() == "keyword_argument" {
			args[c.Field(arg, "name")] = arg.ChildByFieldName("value")
		} else if i < 2 {
			args[[]string{"name", "package"}[i]] = arg
		}
	}
	module, anchor := c.Literal(args["name"]), args["package"]
	dots, rest := leadingDots(module)
	switch {
	case dots == 0:
		return module
	case anchor == nil:
		return ""
	case c.Source(anchor) == "__package__", c.Source(anchor) == "__name__" && isInit(c.File.Path):
		return module
	case c.Source(anchor) == "__name__" && dots > 1:
		return module[1:]
	}
	parts := strings.Split(c.Literal(anchor), ".")
	if parts[0] == "" || dots > len(parts) {
		return ""
	}
	return strings.TrimSuffix(strings.Join(append(parts[:len(parts)-dots+1], rest), "."), ".")
}

func leadingDots(module string) (dots int, rest string) {
	rest = strings.TrimLeft(module, ".")
	return len(module) - len(rest), rest
}

func (r *resolver) relative(importer string, i pythonImport) string {
	dots, rest := leadingDots(i.module)
	base := repopath.Join(importer, strings.Repeat("../", dots-1)+strings.ReplaceAll(rest, ".", "/"))
	if base == "" {
		return ""
	}
	if file := r.member(base, i.name); file != "" {
		return file
	}
	return r.uncommitted(base, i.name)
}

func (r *resolver) absolute(search searchPath, i pythonImport) string {
	top, _, _ := strings.Cut(i.module, ".")
	if pythonStandard.Has(top) {
		return ""
	}
	module := strings.ReplaceAll(i.module, ".", "/")
	roots := search.declared
	if !search.required[strings.ToLower(top)] {
		roots = slices.Concat(search.declared, search.guessed)
	}
	for _, folder := range slices.Concat(roots, r.otherProjects()) {
		if file := r.member(path.Join(folder, module), i.name); file != "" {
			return file
		}
	}
	for _, folder := range search.declared {
		if r.isPackage(path.Join(folder, top)) && !search.required[strings.ToLower(top)] {
			return r.uncommitted(path.Join(folder, module), i.name)
		}
	}
	return ""
}

// member returns the file of `from base import name`: the submodule if there
// is one, and otherwise the module that holds the name.
func (r *resolver) member(base, name string) string {
	if name != "" {
		if file := r.module(path.Join(base, name)); file != "" {
			return file
		}
		if r.isPackage(base) && r.IsFolder(path.Join(base, name)) {
			return r.uncommitted(base, name) // a package with no __init__.py
		}
	}
	return r.module(base)
}

func (r *resolver) module(base string) string {
	return r.First(base, "/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")
}

// uncommitted returns where a module that is generated or compiled would be.
func (r *resolver) uncommitted(base, name string) string {
	if r.IsFolder(base) {
		return path.Join(base, name, "__init__.py")
	}
	return base + ".py"
}

func (r *resolver) isPackage(folder string) bool {
	return r.IsFile(path.Join(folder, "__init__.py"))
}
