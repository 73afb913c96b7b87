package layers

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

type rustReader struct {
	*files
	outline func(file string) *rustFile
	cargo   func(folder string) cargoManifest
	// libraries maps the names of the crates that a package can use to their
	// root files, or to "" for those that come from a registry.
	libraries func(folder string) map[string]string
}

func newRustReader(f *files) *rustReader {
	r := &rustReader{files: f}
	r.outline = memo(func(file string) *rustFile { return scanRust(f.read(file)) })
	r.cargo, r.libraries = memo(r.readCargo), memo(r.findLibraries)
	return r
}

// rustItem is a path from the root of a crate, which "" stands for not knowing.
type rustItem struct {
	crate string
	parts []string
}

func (i rustItem) join(parts ...string) rustItem {
	return rustItem{i.crate, slices.Concat(i.parts, parts)}
}

// maxRustHops bounds the chain of `use` items that one path is followed through.
const maxRustHops = 8

func (r *rustReader) references(v *tree.Version) []reference {
	file := scanRust(v)
	origin := sync.OnceValue(func() rustOrigin {
		pkg := path.Dir(r.nearest(path.Dir(v.Path), "Cargo.toml"))
		return rustOrigin{r, pkg, r.moduleOf(pkg, v.Path)}
	})
	var refs []reference
	for _, mount := range file.mounted {
		// To declare a module is not to import it, unless it is taken from elsewhere.
		if strings.HasPrefix(mount.text, "../") {
			refs = append(refs, reference{mount.line, mount.text, func() []target { return one(join(path.Dir(v.Path), mount.text)) }})
		}
	}
	for _, p := range file.paths {
		name := strings.Join(p.parts, "::")
		if len(p.scope.inline) > 0 && p.parts[0] != "crate" {
			name += " in mod " + strings.Join(p.scope.inline, "::")
		}
		refs = append(refs, reference{p.line, name, func() []target { return one(origin().resolve(p)) }})
	}
	slices.SortStableFunc(refs, func(a, b reference) int { return a.line - b.line })
	return refs
}

// rustOrigin is the file in which a path is written.
type rustOrigin struct {
	*rustReader
	// pkg is the folder of its Cargo.toml.
	pkg    string
	module rustItem
}

func (o rustOrigin) resolve(p rustPath) string {
	found := o.locate(p.scope, p.parts, p.isUse)
	// A path that goes on from an import, within its layer, is a use of that import.
	via, isBound := p.scope.bound[p.parts[0]]
	if isBound && via[0] != p.parts[0] {
		if imported := o.locate(p.scope, via, true); imported != o.module.crate && o.layers.of(imported) == o.layers.of(found) {
			return ""
		}
	}
	return found
}

// locate returns the file of the innermost module on a path. Only a `use` can
// end in a module; in the code, the last name is a function, a type or the like.
func (o rustOrigin) locate(scope *rustScope, parts []string, isUse bool) string {
	item := o.absolute(scope, parts, isUse, maxRustHops)
	if item.crate == o.module.crate && len(item.parts) > 0 {
		// What a crate's root re-exports belongs to the module that it comes from.
		top := o.outline(item.crate).top
		if via, ok := top.bound[item.parts[0]]; ok && !o.declares(item.crate, item.parts[0]) {
			atRoot := rustOrigin{o.rustReader, o.pkg, rustItem{crate: item.crate}}
			item = atRoot.absolute(top, via, true, maxRustHops).join(item.parts[1:]...)
		}
	}
	if !isUse && len(item.parts) > 0 {
		item.parts = item.parts[:len(item.parts)-1]
	}
	return o.fileOf(item)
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
		return rustItem{here.crate, rest}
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
		return rustItem{crate, parts[1:]}
	}
	if fromRoot && o.cargo(o.pkg).is2015() && o.declares(o.module.crate, parts[0]) {
		return rustItem{o.module.crate, parts}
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
		if inner == outer || o.layers.of(o.fileOf(source.join(parts...))) == o.layers.of(outer) {
			continue // no module, or no more than the glob itself imports
		}
		if o.declares(outer, parts[0]) {
			return source.join(parts...)
		}
	}
	return rustItem{}
}

func (r *rustReader) declares(file, module string) bool {
	_, ok := r.outline(file).top.modules[module]
	return ok
}

// fileOf goes down from a crate's root for as long as the path names modules.
func (r *rustReader) fileOf(item rustItem) string {
	if item.crate == "" {
		return ""
	}
	file, folder := item.crate, path.Dir(item.crate)
	for _, name := range item.parts {
		folder = path.Join(folder, name)
		if child := r.first(folder, ".rs", "/mod.rs"); child != "" && child != item.crate {
			file = child
			continue
		}
		if isCapitalised(name) {
			break
		}
		mount, declared := r.outline(file).top.modules[name]
		if mounted := join(path.Dir(file), mount); mount != "" && r.isFile(mounted) {
			file, folder = mounted, path.Dir(mounted)
		} else if !declared && !r.isFolder(folder) {
			break
		}
	}
	return file
}
