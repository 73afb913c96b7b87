package golang

import (
	"cmp"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/internal/lazy"
)

type resolver struct {
	*facts.Finder
	manifest func(file string) *modfile.File
	// modules maps the module paths that a go.mod can reach to their folders,
	// or to "" for those that come from outside the repository.
	modules func(goMod string) map[string]string
}

var resolverOf = facts.Derive(func(in *facts.Finder) *resolver {
	r := &resolver{Finder: in}
	r.manifest, r.modules = facts.Memoize(r.readManifest), facts.Memoize(r.findModules)
	return r
})

func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	file, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.ImportsOnly|parser.SkipObjectResolution) // what parses is read
	r := resolverOf(in)
	var imports []facts.Import
	for _, spec := range file.Imports {
		name, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			continue
		}
		resolve := func() facts.Target { return facts.Target{Files: r.sources(r.folderOf(path.Dir(f.Path), name))} }
		local := usualName(name)
		switch {
		case spec.Name != nil:
			local = strings.Replace(spec.Name.Name, ".", facts.Wildcard, 1)
		case !strings.Contains(f.Text, local+"."):
			if files := resolve().Files; len(files) > 0 {
				local = cmp.Or(packageName(r.Text(files[0])), local)
			}
		}
		imports = append(imports, facts.Import{
			Line: f.LineAt(int(spec.Path.Pos() - file.FileStart)), Name: name, Binds: []facts.Binding{{Local: local}}, Resolve: resolve,
		})
	}
	return imports
}

var aroundPackageName = lazy.Compile(`[/.]v\d+$|[-.]go$`)

// usualName returns what the package of an import path is called by convention.
func usualName(importPath string) string {
	return strings.ReplaceAll(strings.TrimPrefix(path.Base(aroundPackageName.ReplaceAllString(importPath, "")), "go-"), "-", "")
}

func packageName(text string) string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly) // a broken clause gives no name
	return file.Name.Name
}

// folderOf returns the folder of an imported package, or "" if it is not in the repository.
func (r *resolver) folderOf(importer, name string) string {
	if strings.HasPrefix(name, ".") {
		return repopath.Join(importer, name)
	}
	modules := r.modules(r.Nearest(importer, "go.mod"))
	outside := false
	for prefix := range repopath.UpFrom(name) {
		home, ok := modules[prefix]
		if home == "" {
			outside = outside || ok
			continue
		}
		rest, _ := repopath.Below(prefix, name)
		folder := repopath.Join(home, rest)
		owner := r.Nearest(folder, "go.mod")
		if path.Dir(owner) == home && !outside {
			return folder
		}
		// A nested module has the folder, and counts if it gives it this very name.
		if inner, _ := repopath.Below(path.Dir(owner), folder); path.Dir(owner) != home && path.Join(r.modulePath(owner), inner) == name {
			return folder
		}
	}
	return ""
}

func (r *resolver) readManifest(file string) *modfile.File {
	manifest := &modfile.File{}
	r.Decode(file, func(text string) error {
		data := []byte(text)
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

func (r *resolver) modulePath(goMod string) string {
	if m := r.manifest(goMod).Module; m != nil {
		return m.Mod.Path
	}
	return ""
}

// findModules goes from the weakest claim on a module path to the strongest.
func (r *resolver) findModules(goMod string) map[string]string {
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
				modules[d.Old.Path] = repopath.Join(base, d.New.Path)
			}
		}
	}
	for _, required := range r.manifest(goMod).Require {
		modules[required.Mod.Path] = ""
	}
	folders := slices.AppendSeq(slices.Clone(r.Hints), repopath.UpFrom(home))
	r.PrefetchIn(folders, "go.mod", "go.work")
	for _, folder := range folders {
		add(folder)
	}
	replace(home, r.manifest(goMod).Replace)
	workspace := r.Nearest(home, "go.work")
	r.Decode(workspace, func(text string) error {
		work, err := modfile.ParseWork(workspace, []byte(text), keepVersion)
		if err != nil {
			return err
		}
		replace(path.Dir(workspace), work.Replace)
		var used []string
		for _, use := range work.Use {
			used = append(used, repopath.Join(path.Dir(workspace), use.Path))
		}
		r.PrefetchIn(used, "go.mod")
		for _, folder := range used {
			add(folder)
		}
		return nil
	})
	add(home)
	return modules
}

// sources returns the files of the package in a folder. Its tests are no part of what is imported.
func (r *resolver) sources(folder string) []string {
	if folder == "" {
		return nil
	}
	if files := slices.DeleteFunc(r.WithSuffix(folder, ".go"), isTestFile); len(files) > 0 {
		return files
	}
	return []string{path.Join(folder, "*.go")} // generated, and not committed
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }
