package layers

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml"

	"github.com/diffledger/diffledger/internal/lazy"
)

type packageJSON struct {
	Name, Source, Types, Module, Main string
	// Exports is a path, or a table of subpaths or of conditions.
	Exports any
	Imports map[string]any
	// Workspaces is a list of globs, or a table that has one.
	Workspaces                                      any
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

func (p packageJSON) entries() []string {
	return distinct([]string{p.Source, p.Types, p.Module, p.Main})
}

func (p packageJSON) exports() map[string]any {
	table, _ := p.Exports.(map[string]any)
	for key := range table {
		if strings.HasPrefix(key, ".") {
			return table
		}
	}
	return map[string]any{".": p.Exports}
}

// mapped returns the paths that `exports` or `imports` gives a name, under any condition.
func mapped(table map[string]any, name string) []string {
	value, star, _ := bestPattern(table, name)
	var found []string
	var collect func(value any)
	collect = func(value any) {
		for _, item := range valuesAt(value, nil) {
			switch item := item.(type) {
			case string:
				found = append(found, strings.ReplaceAll(item, "*", star))
			case map[string]any:
				for _, condition := range slices.Sorted(maps.Keys(item)) {
					collect(item[condition])
				}
			}
		}
	}
	collect(value)
	return found
}

// splitPackage splits "@scope/name/a" into "@scope/name" and "./a".
func splitPackage(name string) (pkg, subpath string) {
	parts, n := strings.Split(name, "/"), 1
	if strings.HasPrefix(name, "@") {
		n = min(2, len(parts))
	}
	pkg = strings.Join(parts[:n], "/")
	return pkg, "." + name[len(pkg):]
}

// inPackage resolves "#private" names and those of the repository's own packages.
func (r *scriptReader) inPackage(folder, name string) string {
	if strings.HasPrefix(name, "#") {
		home := path.Dir(r.nearest(folder, "package.json"))
		return r.source(home, slices.DeleteFunc(mapped(r.manifest(home).Imports, name), func(s string) bool { return !isRelative(s) }))
	}
	pkg, subpath := splitPackage(name)
	home := r.packageHome(folder, pkg)
	if home == "" {
		return ""
	}
	entries := mapped(r.manifest(home).exports(), subpath)
	if subpath == "." {
		entries = append(entries, r.manifest(home).entries()...)
	}
	// Whichever of its files is meant, the import is of this package.
	return cmp.Or(r.source(home, append(entries, subpath, path.Join("src", subpath))), path.Join(home, "package.json"))
}

var (
	buildFolder = lazy.Compile(`^(?:dist|lib|build|out)(?:/(?:src|esm?|cjs|types))?(?:/|$)`)
	builtEnding = lazy.Compile(`\.(?:d\.[cm]?ts|[cm]?js)$`)
)

// source returns the first entry that is in the repository, or the file in
// src that it is built from.
func (r *scriptReader) source(home string, entries []string) string {
	for _, entry := range entries {
		unbuilt := buildFolder.ReplaceAllString(builtEnding.ReplaceAllString(path.Clean(entry), ""), "src/")
		if file := cmp.Or(r.load(join(home, entry)), r.load(join(home, unbuilt))); file != "" {
			return file
		}
	}
	return ""
}

// packageHome returns the folder of a package, or "" if it comes from a registry.
func (r *scriptReader) packageHome(importer, pkg string) string {
	for folder := range upFrom(importer) {
		manifest := r.manifest(folder)
		version := cmp.Or(manifest.Dependencies[pkg], manifest.DevDependencies[pkg], manifest.PeerDependencies[pkg])
		switch protocol, place, _ := strings.Cut(version, ":"); {
		case protocol == "npm":
			return ""
		case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && isRelative(place):
			return join(folder, place)
		case manifest.Name == pkg && manifest.Exports != nil:
			return folder
		}
		if home, ok := r.workspace(folder)[pkg]; ok {
			return home
		}
	}
	return ""
}

func (r *scriptReader) readWorkspace(folder string) map[string]string {
	var pnpm struct{ Packages []string }
	r.decode(path.Join(folder, "pnpm-workspace.yaml"), func(data []byte) error { return yaml.Unmarshal(data, &pnpm) })
	lerna := decodeJSON[struct{ Packages []string }](r.files, path.Join(folder, "lerna.json"))
	npm := stringsAt(map[string]any{"workspaces": r.manifest(folder).Workspaces}, "workspaces", "workspaces.packages")
	var members []string
	for _, pattern := range slices.Concat(pnpm.Packages, lerna.Packages, npm) {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			members = slices.DeleteFunc(members, func(m string) bool { return doublestar.MatchUnvalidated(path.Join(folder, excluded), m) })
		} else {
			members = append(members, r.expand(folder, pattern)...)
		}
	}
	homes := map[string]string{}
	for _, member := range slices.Backward(members) {
		if name := r.manifest(member).Name; name != "" {
			homes[name] = member
		}
	}
	return homes
}
