package layers

import (
	"path"
	"slices"
	"strings"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// pythonImport is `import module`, or one name of `from module import name`.
// The module of a relative import starts with its dots.
type pythonImport struct {
	line         int
	module, name string
}

func (i pythonImport) String() string {
	if i.name == "" {
		return i.module
	}
	return "from " + i.module + " import " + i.name
}

func (r *pythonReader) references(v *tree.Version) []reference {
	imports := pythonImports(v)
	search := sync.OnceValue(func() searchPath { return r.searchPath(path.Dir(v.Path), imports) })
	refs := make([]reference, len(imports))
	for n, i := range imports {
		refs[n] = reference{i.line, i.String(), func() []target {
			if strings.HasPrefix(i.module, ".") {
				return one(r.relative(path.Dir(v.Path), i))
			}
			return one(r.absolute(search(), i))
		}}
	}
	return refs
}

func pythonImports(v *tree.Version) []pythonImport {
	var imports []pythonImport
	// loaders are the names under which the file can call importlib.import_module.
	loaders := map[string]bool{"importlib.import_module": true, "__import__": true}
	walk(v.Syntax().Root, func(n *sitter.Node) bool {
		switch n.Kind() {
		case "import_statement":
			for _, item := range children(n) {
				module, local := importedName(v, item)
				imports = append(imports, pythonImport{line: lineOf(item), module: module})
				if module == "importlib" {
					loaders[local+".import_module"] = true
				}
			}
		case "import_from_statement":
			items := children(n)
			for _, item := range items[min(1, len(items)):] {
				module, _ := importedName(v, items[0])
				name, local := importedName(v, item)
				imports = append(imports, pythonImport{lineOf(item), module, name})
				if module == "importlib" && name == "import_module" {
					loaders[local] = true
				}
			}
		case "function_definition":
			return strings.Contains(v.Source(n), "import") || len(loaders) > 2
		case "call":
			if loaders[field(v, n, "function")] {
				imports = append(imports, pythonImport{line: lineOf(n), module: loadedModule(v, n)})
			}
		}
		return true
	})
	return slices.DeleteFunc(imports, func(i pythonImport) bool { return i.module == "" })
}

// importedName reads `a.b`, `..a`, `*` or `a.b as c`.
func importedName(v *tree.Version, n *sitter.Node) (name, local string) {
	switch n.Kind() {
	case "wildcard_import":
		return "*", ""
	case "aliased_import":
		name, _ = importedName(v, n.Child(0))
		return name, field(v, n, "alias")
	case "relative_import":
		name = strings.Repeat(".", strings.Count(v.Source(n.Child(0)), "."))
	}
	name += strings.Join(identifiers(v, n), ".")
	return name, name
}

// loadedModule returns the module that a call of import_module names, or ""
// where that is known only at run time.
func loadedModule(v *tree.Version, call *sitter.Node) string {
	args := map[string]*sitter.Node{}
	for i, arg := range children(call.ChildByFieldName("arguments")) {
		if arg.Kind() == "keyword_argument" {
			args[field(v, arg, "name")] = arg.ChildByFieldName("value")
		} else if i < 2 {
			args[[]string{"name", "package"}[i]] = arg
		}
	}
	module, anchor := literal(v, args["name"]), args["package"]
	dots, rest := leadingDots(module)
	switch {
	case dots == 0:
		return module
	case anchor == nil:
		return ""
	case v.Source(anchor) == "__package__", v.Source(anchor) == "__name__" && path.Base(v.Path) == "__init__.py":
		return module
	case v.Source(anchor) == "__name__" && dots > 1:
		return module[1:]
	}
	parts := strings.Split(literal(v, anchor), ".")
	if parts[0] == "" || dots > len(parts) {
		return ""
	}
	return strings.TrimSuffix(strings.Join(append(parts[:len(parts)-dots+1], rest), "."), ".")
}

func leadingDots(module string) (dots int, rest string) {
	rest = strings.TrimLeft(module, ".")
	return len(module) - len(rest), rest
}

func (r *pythonReader) relative(importer string, i pythonImport) string {
	dots, rest := leadingDots(i.module)
	base := join(importer, strings.Repeat("../", dots-1)+strings.ReplaceAll(rest, ".", "/"))
	if base == "" {
		return ""
	}
	if file := r.member(base, i.name); file != "" {
		return file
	}
	return r.uncommitted(base, i.name)
}

func (r *pythonReader) absolute(search searchPath, i pythonImport) string {
	top, _, _ := strings.Cut(i.module, ".")
	if pythonStandard[top] {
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
func (r *pythonReader) member(base, name string) string {
	if name != "" {
		if file := r.module(path.Join(base, name)); file != "" {
			return file
		}
		if r.isPackage(base) && r.isFolder(path.Join(base, name)) {
			return r.uncommitted(base, name) // a package with no __init__.py
		}
	}
	return r.module(base)
}

func (r *pythonReader) module(base string) string {
	return r.first(base, "/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")
}

// uncommitted returns where a module that is generated or compiled would be.
func (r *pythonReader) uncommitted(base, name string) string {
	if r.isFolder(base) {
		return path.Join(base, name, "__init__.py")
	}
	return base + ".py"
}

func (r *pythonReader) isPackage(folder string) bool {
	return r.isFile(path.Join(folder, "__init__.py"))
}
