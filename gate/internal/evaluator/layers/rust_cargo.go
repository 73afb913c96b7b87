package layers

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// cargoDependencies maps a name to a version, or to a table that may have a path.
type cargoDependencies map[string]any

type cargoTables struct {
	Dependencies cargoDependencies
	Dev          cargoDependencies `toml:"dev-dependencies"`
	Build        cargoDependencies `toml:"build-dependencies"`
}

type cargoTarget struct{ Name, Path string }

type cargoManifest struct {
	cargoTables
	Package struct {
		Name string
		// Edition is a year, or a table that defers to the workspace.
		Edition any
	}
	Lib                       cargoTarget
	Bin, Test, Example, Bench []cargoTarget
	Target                    map[string]cargoTables
	Workspace                 *cargoTables
	Patch                     map[string]cargoDependencies
}

func (m cargoManifest) is2015() bool {
	return m.Package.Name != "" && (m.Package.Edition == nil || m.Package.Edition == "2015")
}

func (m cargoManifest) dependencies() cargoDependencies {
	all := cargoDependencies{}
	for _, platform := range append(slices.Sorted(maps.Keys(m.Target)), "") {
		tables, ok := m.Target[platform]
		if !ok {
			tables = m.cargoTables
		}
		for _, table := range []cargoDependencies{tables.Build, tables.Dev, tables.Dependencies} {
			maps.Copy(all, table)
		}
	}
	return all
}

// setting returns a key of one dependency's table, or "".
func (d cargoDependencies) setting(name, key string) string {
	return cmp.Or(stringsAt(d[name], key)...)
}

func (r *rustReader) readCargo(folder string) cargoManifest {
	var m cargoManifest
	r.decode(path.Join(folder, "Cargo.toml"), func(data []byte) error { return toml.Unmarshal(data, &m) })
	return m
}

// library returns the name and the root file of a package's library.
func (r *rustReader) library(pkg string) (name, file string) {
	m := r.cargo(pkg)
	return crateName(cmp.Or(m.Lib.Name, m.Package.Name)), r.first(join(pkg, cmp.Or(m.Lib.Path, "src/lib.rs")), "")
}

func crateName(pkg string) string { return strings.ReplaceAll(pkg, "-", "_") }

func (r *rustReader) findLibraries(pkg string) map[string]string {
	workspace := pkg
	for folder := range upFrom(pkg) {
		if r.cargo(folder).Workspace != nil {
			workspace = folder
			break
		}
	}
	libraries := map[string]string{"std": "", "core": "", "alloc": ""}
	if name, file := r.library(pkg); file != "" {
		libraries[name] = file
	}
	own := r.cargo(pkg).dependencies()
	for _, key := range slices.Sorted(maps.Keys(own)) {
		table, base := own, pkg
		if shared := r.cargo(workspace).Workspace; shared != nil && slices.Contains(valuesAt(own[key], []string{"workspace"}), any(true)) {
			table, base = shared.Dependencies, workspace
		}
		place, renamed := table.setting(key, "path"), table.setting(key, "package")
		if place == "" {
			place, base = r.cargo(workspace).Patch["crates-io"].setting(cmp.Or(renamed, key), "path"), workspace
		}
		name, file := crateName(key), ""
		if home := join(base, place); place != "" && home != "" {
			var declared string
			if declared, file = r.library(home); renamed == "" {
				name = cmp.Or(declared, name)
			}
		}
		libraries[name] = file
	}
	return libraries
}

// moduleOf returns the module that a file is, going by its path.
func (r *rustReader) moduleOf(pkg, file string) rustItem {
	for folder := range upFrom(path.Dir(file)) {
		roots := r.crateRoots(pkg, folder)
		if slices.Contains(roots, file) {
			return rustItem{crate: file}
		}
		if len(roots) == 0 {
			continue
		}
		rest, _ := below(folder, strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"))
		parts := strings.Split(rest, "/")
		// Crates that share a folder are told apart by which one declares the module.
		declaring := slices.IndexFunc(roots, func(crate string) bool {
			return len(roots) == 1 || strings.Contains(r.read(crate).Text, "mod "+parts[0]) && r.declares(crate, parts[0])
		})
		return rustItem{roots[max(declaring, 0)], parts}
	}
	return rustItem{crate: file}
}

// crateRoots returns the root files of the crates that start in a folder of a package.
func (r *rustReader) crateRoots(pkg, folder string) []string {
	m := r.cargo(pkg)
	var roots []string
	for _, t := range slices.Concat([]cargoTarget{m.Lib}, m.Bin, m.Test, m.Example, m.Bench) {
		if file := join(pkg, t.Path); t.Path != "" && path.Dir(file) == folder {
			roots = append(roots, file)
		}
	}
	inPackage, _ := below(pkg, folder)
	switch {
	case crateFolders[inPackage]:
		roots = append(roots, r.withSuffix(folder, ".rs")...)
	case inPackage == "src", crateFolders[path.Dir(inPackage)], m.Package.Name == "":
		roots = append(roots, r.first(folder, "/lib.rs"), r.first(folder, "/main.rs"))
	}
	return distinct(roots)
}

// crateFolders are those in which Cargo takes each file for a crate.
var crateFolders = wordSet("src/bin tests examples benches")
