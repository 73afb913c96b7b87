package java

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/internal/lazy"
)

type resolver struct {
	*facts.Finder
	packageOf func(file string) string
	// buildRoots returns the source roots of the modules that a folder's build file lists.
	buildRoots  func(folder string) []string
	hintedRoots func() []string
}

var (
	javaComment   = lazy.Compile(`//.*|/\*(?s:.*?)\*/`)
	javaPackage   = lazy.Compile(`\bpackage\s+([^;]+);`)
	gradleProject = lazy.Compile(`["']:?([\w.:/-]+)["']`)
)

var resolverOf = facts.Derive(newResolver)

func newResolver(in *facts.Finder) *resolver {
	r := &resolver{Finder: in}
	r.packageOf = facts.Memoize(func(file string) string {
		m := javaPackage.FindStringSubmatch(javaComment.ReplaceAllString(in.Text(file), " "))
		if m == nil {
			return ""
		}
		return strings.Join(strings.Fields(m[1]), "")
	})
	r.buildRoots = facts.Memoize(func(folder string) []string { return r.sourceRoots(r.modules(folder, map[string]bool{})...) })
	// A wrong root does no harm, since a file counts only if it declares the package.
	r.hintedRoots = sync.OnceValue(func() []string { return append(r.sourceRoots(in.Hints...), in.Hints...) })
	return r
}

// ownRoots returns the folder that the file's package starts from, then the
// other source sets of its module.
func (r *resolver) ownRoots(f *javaFile) []string {
	folder := path.Dir(f.path)
	for _, part := range slices.Backward(strings.Split(f.pkg, ".")) {
		if path.Base(folder) == part {
			folder = path.Dir(folder)
		}
	}
	roots := []string{folder}
	for above := range repopath.UpFrom(folder) {
		if path.Base(above) == "src" {
			return repopath.Distinct(append(roots, r.sourceRoots(path.Dir(above))...))
		}
	}
	return roots
}

func (r *resolver) otherRoots(f *javaFile) []string {
	roots := slices.Clone(r.hintedRoots())
	for folder := range repopath.UpFrom(path.Dir(f.path)) {
		roots = append(roots, r.buildRoots(folder)...)
	}
	return repopath.Distinct(roots)
}

// sourceRoots returns the roots that modules have by convention. Their tests
// are left out, since no other code sees them.
func (r *resolver) sourceRoots(modules ...string) []string {
	var roots []string
	for _, module := range modules {
		src := path.Join(module, "src")
		for _, set := range r.Folders(src) {
			if path.Base(set) != "test" {
				roots = append(roots, path.Join(set, "java"))
			}
		}
		roots = append(roots, src, path.Join(module, "java"))
	}
	return slices.DeleteFunc(roots, func(folder string) bool { return !r.IsFolder(folder) })
}

// modules returns the folders that a Maven or Gradle build takes in.
func (r *resolver) modules(folder string, visited map[string]bool) []string {
	if visited[folder] {
		return nil
	}
	visited[folder] = true
	var found []string
	pom := r.Document(path.Join(folder, "pom.xml"))
	var listed []string
	for _, module := range append(pom.Find("module"), pom.Find("subproject")...) {
		listed = append(listed, repopath.Join(folder, strings.TrimSuffix(module.Text(), "pom.xml")))
	}
	listed = repopath.Distinct(listed)
	r.PrefetchIn(listed, "pom.xml")
	for _, module := range listed {
		found = append(append(found, module), r.modules(module, visited)...)
	}
	if settings := r.First(folder+"/settings.gradle", "", ".kts"); settings != "" {
		// The settings are a program. Any string in it may name a project, and
		// a loop may take in the folders beside it.
		found = append(append(found, folder), r.Expand(folder, "*")...)
		for _, m := range gradleProject.FindAllStringSubmatch(r.Text(settings), -1) {
			found = append(found, r.Expand(folder, strings.ReplaceAll(m[1], ":", "/"))...)
		}
	}
	return repopath.Distinct(found)
}
