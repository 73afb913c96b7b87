package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
)

type resolver struct {
	*facts.Finder
	outline func(file string) *rustFile
	// libraries maps the names of the crates that a package can use to their
	// root files, or to "" for those that come from a registry.
	libraries func(folder string) map[string]string
}

var resolverOf = facts.Derive(func(in *facts.Finder) *resolver {
	r := &resolver{Finder: in}
	r.outline = facts.Memoize(func(file string) *rustFile { return scanPaths(in.Open(file)) })
	r.libraries = facts.Memoize(r.findLibraries)
	return r
})

func (r *resolver) origin(file string) rustOrigin {
	pkg := path.Dir(r.Nearest(path.Dir(file), "Cargo.toml"))
	return rustOrigin{r, pkg, r.moduleOf(pkg, file)}
}

// rustItem is a path from the root of a crate, which "" stands for not knowing.
type rustItem struct {
	crate string
	parts []string
	// glob is the file of the `use a::*` that brought the path's first name in.
	glob string
}

func (i rustItem) join(parts ...string) rustItem {
	return rustItem{crate: i.crate, parts: slices.Concat(i.parts, parts)}
}

// maxRustHops bounds the chain of `use` items that one path is followed through.
const maxRustHops = 8

func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	r := resolverOf(in)
	file, origin := r.outline(f.Path), sync.OnceValue(func() rustOrigin { return r.origin(f.Path) })
	var imports []facts.Import
	for _, mount := range file.mounted {
		// To declare a module is not to import it, unless it is taken from elsewhere.
		if strings.HasPrefix(mount.text, "../") {
			imports = append(imports, facts.Import{Line: mount.line, Name: mount.text, Resolve: func() facts.Target {
				return facts.FileTarget(repopath.Join(path.Dir(f.Path), mount.text))
			}})
		}
	}
	for _, p := range file.paths {
		name := strings.Join(p.parts, "::")
		if len(p.scope.inline) > 0 && p.parts[0] != "crate" {
			name += " in mod " + strings.Join(p.scope.inline, "::")
		}
		local := cmp.Or(p.local, strings.TrimPrefix(strings.Join(p.parts, "."), "."))
		if p.isMacro { // the lowered tree keeps only a macro's last name
			local = p.parts[len(p.parts)-1]
		}
		imports = append(imports, facts.Import{
			Line: p.line, Name: name, Binds: []facts.Binding{{Local: local}}, Exported: p.isPublic,
			Resolve: func() facts.Target { return origin().resolve(p) },
		})
	}
	slices.SortStableFunc(imports, func(a, b facts.Import) int { return a.Line - b.Line })
	return imports
}

// rustOrigin is the file in which a path is written.
type rustOrigin struct {
	*resolver
	// pkg is the folder of its Cargo.toml.
	pkg    string
	module rustItem
}

func (o rustOrigin) resolve(p rustPath) facts.Target {
	t := o.locate(p.scope, p.parts, p.local != "")
	if via, isBound := p.scope.bound[p.parts[0]]; isBound && via[0] != p.parts[0] {
		if imported := cmp.Or(o.locate(p.scope, via, true).Files...); imported != o.module.crate {
			t.Through = imported
		}
	}
	return t
}

// locate returns the file of the innermost module on a path. Only a `use` can
// end in a module; in the code, the last name is a function, a type or the like.
func (o rustOrigin) locate(scope *rustScope, parts []string, isUse bool) facts.Target {
	item := o.absolute(scope, parts, isUse, maxRustHops)
	glob := item.glob
	if item.crate == o.module.crate && len(item.parts) > 0 {
		// What a crate's root re-exports belongs to the module that it comes from.
		top := o.outline(item.crate).top
		if via, ok := top.bound[item.parts[0]]; ok && !o.declares(item.crate, item.parts[0]) {
			atRoot := rustOrigin{o.resolver, o.pkg, rustItem{crate: item.crate}}
			item = atRoot.absolute(top, via, true, maxRustHops).join(item.parts[1:]...)
		}
	}
	modules := item
	if !isUse && len(item.parts) > 0 {
		modules.parts = item.parts[:len(item.parts)-1]
	}
	file, used := o.descend(modules)
	t := facts.FileTarget(file, item.parts[used:]...)
	t.Through = glob
	return t
}

// absolute rewrites a path so that it starts at the root of a crate.
func (o rustOrigin) absolute(scope *rustScope, parts []string, isUse bool, hops int) rustItem {
	here, head, rest := o.module.join(scope.inline...), parts[0], parts[1:]
	_, isModule := scope.modules[head]
	via, isBound := scope.bound[head]
	switch {
	case hops == 0:
		return rustItem{}
	case head == "crate":
		return rustItem{crate: here.crate, parts: rest}
	case head == "self", head == "super":
		return climb(here, parts)
	case head == "":
		return o.external(rest, true)
	case isModule:
		return here.join(parts...)
	case isBound && via[0] != head:
		return o.absolute(scope, via, true, hops-1).join(rest...)
	}
	if item := o.external(parts, isUse); item.crate != "" || hops < maxRustHops || isCapitalised(head) {
		return item
	}
	return o.throughGlobs(scope, parts)
}

// climb follows the self and super that a path starts with.
func climb(from rustItem, parts []string) rustItem {
	for ; len(parts) > 0 && (parts[0] == "self" || parts[0] == "super"); parts = parts[1:] {
		if parts[0] == "super" {
			if len(from.parts) == 0 {
				return rustItem{}
			}
			from.parts = from.parts[:len(from.parts)-1]
		}
	}
	return from.join(parts...)
}

// external resolves a path that starts with a crate's name. In the 2015
// edition, a `use` or a leading "::" starts at the crate's own root as well.
func (o rustOrigin) external(parts []string, fromRoot bool) rustItem {
	if len(parts) == 0 {
		return rustItem{}
	}
	if crate, ok := o.libraries(o.pkg)[parts[0]]; ok {
		return rustItem{crate: crate, parts: parts[1:]}
	}
	if fromRoot && o.cargo(o.pkg).is2015() && o.declares(o.module.crate, parts[0]) {
		return rustItem{crate: o.module.crate, parts: parts}
	}
	return rustItem{}
}

// throughGlobs resolves a path that starts with a module which `use a::*` brought in.
func (o rustOrigin) throughGlobs(scope *rustScope, parts []string) rustItem {
	if _, isCrate := o.libraries(o.pkg)[parts[0]]; isCrate {
		return rustItem{}
	}
	for _, glob := range scope.globs[:min(len(scope.globs), maxRustNesting)] {
		source := o.absolute(scope, glob, true, maxRustHops-1)
		outer, inner := o.fileOf(source), o.fileOf(source.join(parts[0]))
		if inner != outer && o.declares(outer, parts[0]) {
			item := source.join(parts...)
			item.glob = outer
			return item
		}
	}
	return rustItem{}
}

func (r *resolver) declares(file, module string) bool {
	_, ok := r.outline(file).top.modules[module]
	return ok
}

func (r *resolver) fileOf(item rustItem) string {
	file, _ := r.descend(item)
	return file
}

// descend goes down from a crate's root for as long as the path names modules.
// It returns the last file, and how many parts led to it.
func (r *resolver) descend(item rustItem) (file string, used int) {
	if item.crate == "" {
		return "", 0
	}
	file, folder := item.crate, path.Dir(item.crate)
	for i, name := range item.parts {
		folder = path.Join(folder, name)
		if child := r.First(folder, ".rs", "/mod.rs"); child != "" && child != item.crate {
			file, used = child, i+1
			continue
		}
		if isCapitalised(name) {
			break
		}
		mount, declared := r.outline(file).top.modules[name]
		if mounted := repopath.Join(path.Dir(file), mount); mount != "" && r.IsFile(mounted) {
			file, folder, used = mounted, path.Dir(mounted), i+1
		} else if !declared && !r.IsFolder(folder) {
			break
		}
	}
	return file, used
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
