package layers

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/internal/lazy"
)

type javaReader struct {
	*files
	packageOf func(file string) string
	// buildRoots returns the source roots of the modules that a folder's build file lists.
	buildRoots func(folder string) []string
	layerRoots func() []string
}

var (
	javaComment   = lazy.Compile(`//.*|/\*(?s:.*?)\*/`)
	javaPackage   = lazy.Compile(`\bpackage\s+([^;]+);`)
	mavenModule   = lazy.Compile(`<(?:module|subproject)>\s*([^<]+?)\s*</`)
	gradleProject = lazy.Compile(`["']:?([\w.:/-]+)["']`)
)

func newJavaReader(f *files) *javaReader {
	r := &javaReader{files: f}
	r.packageOf = memo(func(file string) string {
		m := javaPackage.FindStringSubmatch(javaComment.ReplaceAllString(f.read(file).Text, " "))
		if m == nil {
			return ""
		}
		return strings.Join(strings.Fields(m[1]), "")
	})
	r.buildRoots = memo(func(folder string) []string { return r.sourceRoots(r.modules(folder, map[string]bool{})...) })
	// A wrong root does no harm, since a file counts only if it declares the package.
	r.layerRoots = sync.OnceValue(func() []string { return append(r.sourceRoots(f.layerFolders()...), f.layerFolders()...) })
	return r
}

// ownRoots returns the folder that the file's package starts from, then the
// other source sets of its module.
func (r *javaReader) ownRoots(f *javaFile) []string {
	folder := path.Dir(f.path)
	for _, part := range slices.Backward(strings.Split(f.pkg, ".")) {
		if path.Base(folder) == part {
			folder = path.Dir(folder)
		}
	}
	roots := []string{folder}
	for above := range upFrom(folder) {
		if path.Base(above) == "src" {
			return distinct(append(roots, r.sourceRoots(path.Dir(above))...))
		}
	}
	return roots
}

func (r *javaReader) otherRoots(f *javaFile) []string {
	roots := slices.Clone(r.layerRoots())
	for folder := range upFrom(path.Dir(f.path)) {
		roots = append(roots, r.buildRoots(folder)...)
	}
	return distinct(roots)
}

// sourceRoots returns the roots that modules have by convention. Their tests
// are left out, since no other code sees them.
func (r *javaReader) sourceRoots(modules ...string) []string {
	var roots []string
	for _, module := range modules {
		src := path.Join(module, "src")
		for _, set := range r.folders(src) {
			if path.Base(set) != "test" {
				roots = append(roots, path.Join(set, "java"))
			}
		}
		roots = append(roots, src, path.Join(module, "java"))
	}
	return slices.DeleteFunc(roots, func(folder string) bool { return !r.isFolder(folder) })
}

// modules returns the folders that a Maven or Gradle build takes in.
func (r *javaReader) modules(folder string, visited map[string]bool) []string {
	if visited[folder] {
		return nil
	}
	visited[folder] = true
	var found []string
	for _, m := range mavenModule.FindAllStringSubmatch(r.read(path.Join(folder, "pom.xml")).Text, -1) {
		if module := join(folder, strings.TrimSuffix(m[1], "pom.xml")); module != "" && r.mayHoldLayer(module) {
			found = append(append(found, module), r.modules(module, visited)...)
		}
	}
	if settings := r.first(folder+"/settings.gradle", "", ".kts"); settings != "" {
		// The settings are a program. Any string in it may name a project, and
		// a loop may take in the folders beside it.
		found = append(append(found, folder), r.expand(folder, "*")...)
		for _, m := range gradleProject.FindAllStringSubmatch(r.read(settings).Text, -1) {
			found = append(found, r.expand(folder, strings.ReplaceAll(m[1], ":", "/"))...)
		}
	}
	return distinct(found)
}
