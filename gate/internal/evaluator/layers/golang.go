package layers

import (
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

type goReader struct {
	*files
	manifest func(file string) *modfile.File
	// modules maps the module paths that a go.mod can reach to their folders,
	// or to "" for those that come from outside the repository.
	modules func(goMod string) map[string]string
	inLayer func() []string
}

func newGoReader(f *files) *goReader {
	r := &goReader{files: f, inLayer: sync.OnceValue(f.layerFolders)}
	r.manifest, r.modules = memo(r.readManifest), memo(r.findModules)
	return r
}

func (r *goReader) references(v *tree.Version) []reference {
	syntax := v.Syntax()
	var refs []reference
	for _, spec := range syntax.Go.Imports {
		name, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			continue
		}
		refs = append(refs, reference{
			// A //line comment must not move the finding.
			line: syntax.Positions.PositionFor(spec.Path.Pos(), false).Line, name: name,
			resolve: func() []target { return r.targets(syntax.Go, spec, r.folderOf(path.Dir(v.Path), name)) },
		})
	}
	return refs
}

// folderOf returns the folder of an imported package, or "" if it is not in the repository.
func (r *goReader) folderOf(importer, name string) string {
	if strings.HasPrefix(name, ".") {
		return join(importer, name)
	}
	modules := r.modules(r.nearest(importer, "go.mod"))
	outside := false
	for prefix := range upFrom(name) {
		home, ok := modules[prefix]
		if home == "" {
			outside = outside || ok
			continue
		}
		rest, _ := below(prefix, name)
		folder := join(home, rest)
		owner := r.nearest(folder, "go.mod")
		if path.Dir(owner) == home && !outside {
			return folder
		}
		// A nested module has the folder, and counts if it gives it this very name.
		if inner, _ := below(path.Dir(owner), folder); path.Dir(owner) != home && path.Join(r.modulePath(owner), inner) == name {
			return folder
		}
	}
	return ""
}

func (r *goReader) readManifest(file string) *modfile.File {
	manifest := &modfile.File{}
	r.decode(file, func(data []byte) error {
		parsed, err := modfile.Parse(file, data, keepVersion)
		if err != nil { // a directive newer than the library still leaves the module's name
			parsed, _ = modfile.ParseLax(file, data, keepVersion)
		}
		if parsed != nil {
			manifest = parsed
		}
		return err
	})
	return manifest
}

func keepVersion(_, version string) (string, error) { return version, nil }

func (r *goReader) modulePath(goMod string) string {
	if m := r.manifest(goMod).Module; m != nil {
		return m.Mod.Path
	}
	return ""
}

// findModules goes from the weakest claim on a module path to the strongest.
func (r *goReader) findModules(goMod string) map[string]string {
	modules, home := map[string]string{}, path.Dir(goMod)
	add := func(folder string) {
		if name := r.modulePath(path.Join(folder, "go.mod")); name != "" && folder != "" {
			modules[name] = folder
		}
	}
	replace := func(base string, directives []*modfile.Replace) {
		for _, d := range directives {
			modules[d.Old.Path] = ""
			if d.New.Version == "" {
				modules[d.Old.Path] = join(base, d.New.Path)
			}
		}
	}
	for _, required := range r.manifest(goMod).Require {
		modules[required.Mod.Path] = ""
	}
	for _, folder := range slices.Concat(r.inLayer(), slices.Collect(upFrom(home))) {
		add(folder)
	}
	replace(home, r.manifest(goMod).Replace)
	workspace := r.nearest(home, "go.work")
	r.decode(workspace, func(data []byte) error {
		work, err := modfile.ParseWork(workspace, data, keepVersion)
		if err != nil {
			return err
		}
		replace(path.Dir(workspace), work.Replace)
		for _, use := range work.Use {
			add(join(path.Dir(workspace), use.Path))
		}
		return nil
	})
	add(home)
	return modules
}

// targets returns a package as a whole or, where its files lie in several
// layers, those that declare the names that the importer uses.
func (r *goReader) targets(importer *ast.File, spec *ast.ImportSpec, folder string) []target {
	if folder == "" {
		return nil
	}
	sources := slices.DeleteFunc(r.withSuffix(folder, ".go"), func(file string) bool { return strings.HasSuffix(file, "_test.go") })
	if len(sources) == 0 { // generated, and not committed
		return one(path.Join(folder, "*.go"))
	}
	if r.layers.uniform(sources) {
		return []target{sources}
	}
	used, targets := selections(importer), []target{sources}
	for _, file := range sources {
		syntax := r.read(file).Syntax()
		if syntax == nil {
			continue
		}
		local := syntax.Go.Name.Name
		if spec.Name != nil {
			local = spec.Name.Name
		}
		if slices.ContainsFunc(declarations(syntax.Go), func(name string) bool { return used[selection{local, name}] }) {
			targets = append(targets, target{file})
		}
	}
	if len(targets) > 1 {
		return targets[1:]
	}
	return targets
}

// selection is pkg.name. The package of a bare name is ".", as in an import.
type selection struct{ pkg, name string }

func selections(file *ast.File) map[selection]bool {
	used := map[selection]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok {
				used[selection{pkg.Name, n.Sel.Name}] = true
				return false
			}
		case *ast.Ident:
			used[selection{".", n.Name}] = n.IsExported()
		}
		return true
	})
	return used
}

func declarations(file *ast.File) []string {
	var names []string
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = append(names, n.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, n.Name.Name)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		}
		return false
	})
	return names
}
