package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
)

// tsconfig is a configuration with those that it extends folded in. Its paths
// are the repository's, but for those in aliases.
type tsconfig struct {
	// home is the folder of the configuration in force.
	home    string
	baseURL string
	// aliases is `paths`, which is relative to baseURL or else to aliasHome.
	aliases   *document.Node
	aliasHome string
	// include is the folders that `include` starts from, and nil for all of home.
	include    []string
	references []string
}

// configsOf returns the nearest configuration, after any that it refers to and
// that includes the file, as tsconfig.app.json does in many templates.
func (r *resolver) configsOf(importer string) []tsconfig {
	file := r.Nearest(path.Dir(importer), "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
	if file == "" {
		return nil
	}
	var configs []tsconfig
	nearest := r.tsconfig(file)
	for _, referred := range nearest.references {
		if _, beside := repopath.Below(path.Dir(referred), importer); beside && r.tsconfig(referred).includes(importer) {
			configs = append(configs, r.tsconfig(referred))
		}
	}
	return append(configs, nearest)
}

func (r *resolver) readTSConfig(file, home string, visited map[string]bool) tsconfig {
	config, folder := tsconfig{home: home}, path.Dir(file)
	if file == "" || visited[file] {
		return config
	}
	visited[file] = true
	raw := r.DocumentAs(document.JSON, file)
	for _, name := range raw.Get("extends").Texts() {
		config.overlay(r.readTSConfig(r.extended(folder, name), home, visited))
	}
	own := tsconfig{aliases: raw.Get("compilerOptions", "paths"), aliasHome: folder}
	if base := raw.Get("compilerOptions", "baseUrl"); base != nil {
		own.baseURL = config.locate(folder, base.Text())
	}
	for _, pattern := range raw.Get("include").Texts() {
		fixed, _, _ := strings.Cut(pattern, "*")
		own.include = append(own.include, config.locate(folder, fixed))
	}
	config.overlay(own)
	for _, ref := range raw.Get("references").All() {
		config.references = append(config.references, r.configFile(repopath.Join(folder, ref.Get("path").Text())))
	}
	return config
}

// extended finds the file that `extends` names, here or in a package of the workspace.
func (r *resolver) extended(folder, name string) string {
	if isRelative(name) {
		return r.configFile(repopath.Join(folder, name))
	}
	pkg, subpath := splitPackage(name)
	home := r.packageHome(folder, pkg)
	if home == "" {
		return ""
	}
	for _, entry := range append(r.manifest(home).exported(subpath), subpath) {
		if file := r.configFile(repopath.Join(home, entry)); path.Ext(file) == ".json" {
			return file
		}
	}
	return ""
}

func (r *resolver) configFile(base string) string {
	return r.First(base, "", ".json", "/tsconfig.json")
}

func (c *tsconfig) overlay(over tsconfig) {
	c.baseURL = cmp.Or(over.baseURL, c.baseURL)
	if over.aliases != nil {
		c.aliases, c.aliasHome = over.aliases, over.aliasHome
	}
	if over.include != nil {
		c.include = over.include
	}
}

func (c tsconfig) locate(folder, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return repopath.Join(c.home, "."+rest)
	}
	return repopath.Join(folder, name)
}

func (c tsconfig) includes(file string) bool {
	return c.include == nil || slices.ContainsFunc(c.include, func(folder string) bool {
		_, ok := repopath.Below(folder, file)
		return ok
	})
}

// candidates returns the paths that a name which is not relative may stand for.
func (c tsconfig) candidates(name string) []string {
	var found []string
	for _, replacement := range bestPattern(c.aliases, name) {
		found = append(found, c.locate(cmp.Or(c.baseURL, c.aliasHome), replacement))
	}
	if c.baseURL != "" {
		found = append(found, repopath.Join(c.baseURL, name))
	}
	return repopath.Distinct(found)
}
