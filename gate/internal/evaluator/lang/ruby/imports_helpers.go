package ruby

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// testRoot returns the spec or test folder that a file lies in, or else its own folder.
func testRoot(file string) string {
	root := path.Dir(file)
	for folder := range repopath.UpFrom(root) {
		if facts.Words("spec specs test tests").Has(path.Base(folder)) {
			root = folder
		}
	}
	return root
}

// setUpFiles returns the files that a folder of tests loads before any of them.
var setUpFiles = facts.Derive(func(in *facts.Finder) func(root string) []string {
	return facts.Memoize(func(root string) []string {
		const most = 200
		files := slices.Concat(in.WithSuffix(root, "helper.rb"), in.WithSuffix(root, "helpers.rb"), in.WithSuffix(root, "_case.rb"))
		for _, folder := range slices.Concat(in.Expand(root, "support/**"), in.Expand(root, "test_helpers/**")) {
			files = append(files, in.WithSuffix(folder, ".rb")...)
		}
		return files[:min(len(files), most)]
	})
})

func globals(in *facts.Finder, f *facts.File) []string {
	if !f.Kind.IsTestCode() {
		return nil
	}
	return slices.Clone(setUpFiles(in)(testRoot(f.Path)))
}

// helperMethods offers the methods of a support file's modules, shared contexts and reopened test
// cases by their bare names, since the runner's configuration mixes those into every test.
// It offers shared examples by their titles.
func helperMethods(f *facts.File) map[string]*syntax.Node {
	if !f.Kind.IsTestCode() {
		return nil
	}
	methods := maps.Clone(sharedExamples(f))
	if f.Kind == paths.Test {
		return methods
	}
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		switch {
		case n.Is(syntax.Func) && n.Name != "":
			methods[n.Name] = n
		case !n.Is(syntax.Class) || strings.HasPrefix(f.Opening(n), "module") || strings.Contains(n.Name, "Test") || n.Name == "Spec":
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
	}
	visit(f.Root())
	return methods
}
