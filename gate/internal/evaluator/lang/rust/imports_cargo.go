package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
)

// cargoManifest is a Cargo.toml, which is empty where there is none.
type cargoManifest struct{ *document.Node }

func (r *resolver) cargo(folder string) cargoManifest {
	return cargoManifest{r.Document(path.Join(folder, "Cargo.toml"))}
}

func (m cargoManifest) name() string { return m.Get("package", "name").Text() }

func (m cargoManifest) is2015() bool {
	edition := m.Get("package", "edition")
	return m.name() != "" && (edition == nil || edition.Text() == "2015")
}

// dependencies returns those of every platform and purpose. Of two with one name, the later counts.
func (m cargoManifest) dependencies() []*document.Node {
	var all []*document.Node
	for _, tables := range append(slices.Clone(m.Get("target").All()), m.Node) {
		for _, purpose := range []string{"build-dependencies", "dev-dependencies", "dependencies"} {
			all = append(all, tables.Get(purpose).All()...)
		}
	}
	return all
}

// library returns the name and the root file of a package's library.
func (r *resolver) library(pkg string) (name, file string) {
	m := r.cargo(pkg)
	return crateName(cmp.Or(m.Get("lib", "name").Text(), m.name())), r.First(repopath.Join(pkg, cmp.Or(m.Get("lib", "path").Text(), "src/lib.rs")), "")
}

func crateName(pkg string) string { return strings.ReplaceAll(pkg, "-", "_") }

func (r *resolver) findLibraries(pkg string) map[string]string {
	workspace := pkg
	for folder := range repopath.UpFrom(pkg) {
		if r.cargo(folder).Get("workspace") != nil {
			workspace = folder
			break
		}
	}
	libraries := map[string]string{"std": "", "core": "", "alloc": ""}
	if name, file := r.library(pkg); file != "" {
		libraries[name] = file
	}
	type local struct {
		key, home string
		renamed   bool
	}
	var locals []local
	var homes []string
	for _, dependency := range r.cargo(pkg).dependencies() {
		key, base := dependency.Key, pkg
		if dependency.Get("workspace").Text() == "true" {
			dependency, base = r.cargo(workspace).Get("workspace", "dependencies", key), workspace
		}
		place, renamed := dependency.Get("path").Text(), dependency.Get("package").Text()
		if place == "" {
			place, base = r.cargo(workspace).Get("patch", "crates-io", cmp.Or(renamed, key), "path").Text(), workspace
		}
		if home := repopath.Join(base, place); place != "" && home != "" {
			locals, homes = append(locals, local{key, home, renamed != ""}), append(homes, home)
		} else {
			libraries[crateName(key)] = ""
		}
	}
	r.PrefetchIn(homes, "Cargo.toml")
	for _, l := range locals {
		name, file := r.library(l.home)
		if l.renamed || name == "" {
			name = crateName(l.key)
		}
		libraries[name] = file
	}
	return libraries
}

// moduleOf returns the module that a file is, going by its path.
func (r *resolver) moduleOf(pkg, file string) rustItem {
	for folder := range repopath.UpFrom(path.Dir(file)) {
		roots := r.crateRoots(pkg, folder)
		if slices.Contains(roots, file) {
			return rustItem{crate: file}
		}
		if len(roots) == 0 {
			continue
		}
		rest, _ := repopath.Below(folder, strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"))
		parts := strings.Split(rest, "/")
		// Crates that share a folder are told apart by which one declares the module.
		r.Prefetch(roots)
		declaring := slices.IndexFunc(roots, func(crate string) bool {
			return len(roots) == 1 || strings.Contains(r.Text(crate), "mod "+parts[0]) && r.declares(crate, parts[0])
		})
		return rustItem{crate: roots[max(declaring, 0)], parts: parts}
	}
	return rustItem{crate: file}
}

// crateRoots returns the root files of the crates that start in a folder of a package.
func (r *resolver) crateRoots(pkg, folder string) []string {
	m := r.cargo(pkg)
	var roots []string
	targets := []*document.Node{m.Get("lib")}
	for _, kind := range []string{"bin", "test", "example", "bench"} {
		targets = append(targets, m.Get(kind).All()...)
	}
	for _, t := range targets {
		if file := repopath.Join(pkg, t.Get("path").Text()); t.Get("path") != nil && path.Dir(file) == folder {
			roots = append(roots, file)
		}
	}
	inPackage, _ := repopath.Below(pkg, folder)
	switch {
	case crateFolders.Has(inPackage):
		roots = append(roots, r.WithSuffix(folder, ".rs")...)
	case inPackage == "src", crateFolders.Has(path.Dir(inPackage)), m.name() == "":
		roots = append(roots, r.First(folder, "/lib.rs"), r.First(folder, "/main.rs"))
	}
	return repopath.Distinct(roots)
}

// crateFolders are those in which Cargo takes each file for a crate.
const crateFolders facts.Words = "src/bin tests examples benches"
