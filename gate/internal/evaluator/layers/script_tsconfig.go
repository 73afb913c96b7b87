package layers

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// tsconfig is a configuration with those that it extends folded in. Its paths
// are the repository's, but for those in aliases.
type tsconfig struct {
	// home is the folder of the configuration in force.
	home    string
	baseURL string
	// aliases is `paths`, which is relative to baseURL or else to aliasHome.
	aliases   map[string][]string
	aliasHome string
	// include is the folders that `include` starts from, and nil for all of home.
	include    []string
	references []string
}

type tsconfigFile struct {
	Extends         any
	CompilerOptions struct {
		BaseURL *string
		Paths   map[string][]string
	}
	Include    []string
	References []struct{ Path string }
}

// configsOf returns the nearest configuration, after any that it refers to and
// that includes the file, as tsconfig.app.json does in many templates.
func (r *scriptReader) configsOf(importer string) []tsconfig {
	file := r.nearest(path.Dir(importer), "tsconfig.json", "jsconfig.json", "tsconfig.base.json")
	if file == "" {
		return nil
	}
	var configs []tsconfig
	nearest := r.tsconfig(file)
	for _, referred := range nearest.references {
		if _, beside := below(path.Dir(referred), importer); beside && r.tsconfig(referred).includes(importer) {
			configs = append(configs, r.tsconfig(referred))
		}
	}
	return append(configs, nearest)
}

func (r *scriptReader) readTSConfig(file, home string, visited map[string]bool) tsconfig {
	config, folder := tsconfig{home: home}, path.Dir(file)
	if file == "" || visited[file] {
		return config
	}
	visited[file] = true
	raw := decodeJSON[tsconfigFile](r.files, file)
	for _, name := range valuesAt(raw.Extends, nil) {
		if name, ok := name.(string); ok {
			config.overlay(r.readTSConfig(r.extended(folder, name), home, visited))
		}
	}
	own := tsconfig{aliases: raw.CompilerOptions.Paths, aliasHome: folder}
	if base := raw.CompilerOptions.BaseURL; base != nil {
		own.baseURL = config.locate(folder, *base)
	}
	for _, pattern := range raw.Include {
		fixed, _, _ := strings.Cut(pattern, "*")
		own.include = append(own.include, config.locate(folder, fixed))
	}
	config.overlay(own)
	for _, ref := range raw.References {
		config.references = append(config.references, r.configFile(join(folder, ref.Path)))
	}
	return config
}

// extended finds the file that `extends` names, here or in a package of the workspace.
func (r *scriptReader) extended(folder, name string) string {
	if isRelative(name) {
		return r.configFile(join(folder, name))
	}
	pkg, subpath := splitPackage(name)
	home := r.packageHome(folder, pkg)
	if home == "" {
		return ""
	}
	for _, entry := range append(mapped(r.manifest(home).exports(), subpath), subpath) {
		if file := r.configFile(join(home, entry)); path.Ext(file) == ".json" {
			return file
		}
	}
	return ""
}

func (r *scriptReader) configFile(base string) string {
	return r.first(base, "", ".json", "/tsconfig.json")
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
		return join(c.home, "."+rest)
	}
	return join(folder, name)
}

func (c tsconfig) includes(file string) bool {
	return c.include == nil || slices.ContainsFunc(c.include, func(folder string) bool {
		_, ok := below(folder, file)
		return ok
	})
}

// candidates returns the paths that a name which is not relative may stand for.
func (c tsconfig) candidates(name string) []string {
	var found []string
	replacements, star, _ := bestPattern(c.aliases, name)
	for _, replacement := range replacements {
		found = append(found, c.locate(cmp.Or(c.baseURL, c.aliasHome), strings.Replace(replacement, "*", star, 1)))
	}
	if c.baseURL != "" {
		found = append(found, join(c.baseURL, name))
	}
	return distinct(found)
}
