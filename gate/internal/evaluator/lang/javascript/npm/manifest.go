package npm

import (
	"cmp"
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

func readManifest(_ *facts.File, root *document.Node, out *dependency.File) error {
	if name := root.Get("name").Text(); name != "" {
		out.Packages = []string{name}
	}
	for _, section := range sections {
		require(out, root.Get(section), dependency.Requirement{Dev: section == "devDependencies"})
	}
	workspaces := root.Get("workspaces")
	out.Members = cmp.Or(workspaces.Get("packages"), workspaces).Texts()
	for _, settings := range []*document.Node{root, root.Get("pnpm"), workspaces} {
		readShared(settings, out)
	}
	out.Scripts = readScripts(root.Get("scripts"))
	return nil
}

func require(out *dependency.File, table *document.Node, r dependency.Requirement) {
	for _, n := range table.All() {
		s := parseSpec(n.Key, n.Value)
		if r.Name, r.Alias, r.Version, r.Origin, r.Line = s.name, "", s.version, s.origin, n.Line; s.name != n.Key {
			r.Alias = n.Key
		}
		out.Requirements = append(out.Requirements, r)
	}
}

// readShared reads what holds for a whole workspace, which each package manager keeps in another place.
func readShared(settings *document.Node, out *dependency.File) {
	shared := dependency.Requirement{Role: dependency.Shared}
	require(out, settings.Get("catalog"), shared)
	require(out, settings.Get("configDependencies"), dependency.Requirement{Dev: true})
	for _, catalog := range settings.Get("catalogs").All() {
		require(out, catalog, shared)
	}
	for _, extension := range settings.Get("packageExtensions").All() {
		for _, section := range sections {
			require(out, extension.Get(section), dependency.Requirement{Role: dependency.Indirect})
		}
	}
	override(out, settings.Get("overrides"), "")
	override(out, settings.Get("resolutions"), "")
}

func override(out *dependency.File, table *document.Node, parent string) {
	for _, n := range table.All() {
		name := parent
		if n.Key != "." {
			name = overridden(n.Key)
		}
		override(out, n, name)
		if s := parseSpec(name, n.Value); n.Value != "" {
			out.Substitutions = append(out.Substitutions, dependency.Substitution{Name: name, With: s.name, Origin: s.origin, Line: n.Line})
		}
	}
}

// overridden returns the package that a selector ends in, such as the b of "a>b@<2" and of "**/a/b".
func overridden(selector string) string {
	for i := len(selector) - 2; i > 0; i-- {
		if selector[i] == '>' && !strings.ContainsAny(selector[i-1:i], "@ |") {
			selector = selector[i+1:]
			break
		}
	}
	folder, name := path.Split(selector)
	if scope := path.Base(folder); strings.HasPrefix(scope, "@") {
		name = scope + "/" + name
	}
	name, _ = cutName(name)
	return name
}
