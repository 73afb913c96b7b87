package settings

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// maxScopes bounds the file patterns of one block, and the terms of one condition.
const maxScopes = 50

// maxPath is the length past which a path is not looked up.
const maxPath = 500

// readTool applies a tool's rows of the table to its configuration.
func (s *sheet) readTool(tool string, root *node) {
	if root == nil || table[tool] == nil {
		return
	}
	s.tools = append(s.tools, tool)
	s.readBlock(tool, &node{parts: root.parts}, position{scopes: []string{""}})
	if root.findAll("select") == nil {
		for _, code := range defaultRules[tool] {
			s.add(tool, guard(tool+enabled, code, "the default rules "+code).at("select"))
		}
	}
}

// defaultRules are in force until `select` replaces them.
var defaultRules = map[string][]string{"ruff": {"E4", "E7", "E9", "F"}, "flake8": {"E", "F", "W", "C90"}}

// readTools reads a table that has a key for each tool.
func (s *sheet) readTools(tools *node) {
	for _, t := range tools.all() {
		s.readTool(strings.TrimPrefix(t.key, "based"), t)
	}
}

// A position is where a value stands in a configuration.
type position struct {
	path, name string
	// scopes lists the files that the enclosing block is about.
	scopes []string
}

func (s *sheet) readBlock(tool string, n *node, at position) {
	if n.key != "" {
		at.path, at.name = strings.TrimPrefix(at.path+"."+normal(n.key), "."), n.key
	}
	if plugin := n.get("artifactId").text(); n.key == "plugin" {
		at.path += "." + plugin
	}
	isItem := n.key == "" && (at.path != "" || tool == "eslint")
	for _, key := range scopeKeys[tool] {
		if scopes := n.get(key).texts(); isItem && scopes != nil {
			at.scopes, at.path = scopes[:min(len(scopes), maxScopes)], "block"
		}
	}
	if row, key := findRow(tool, at.path); row != nil && n.key != "" && s.readValue(tool, n, at, row, key) {
		return
	}
	for _, part := range n.parts {
		s.readBlock(tool, part, at)
	}
}

func findRow(tool, path string) (*row, string) {
	if len(path) > maxPath {
		return nil, ""
	}
	for i, r := range table[tool] {
		if m := r.path.FindStringSubmatchIndex(path); m != nil {
			return &table[tool][i], string(r.path.ExpandString(nil, r.key, path, m))
		}
	}
	return nil, ""
}

// readValue records a setting. It returns false for a table, whose own keys are to be looked up.
func (s *sheet) readValue(tool string, n *node, at position, r *row, key string) bool {
	values := n.texts()
	if slices.ContainsFunc(n.parts, func(p *node) bool { return p.key != "" }) || values == nil {
		return false
	}
	within := ""
	if key != coverageFloor {
		key, within, _ = strings.Cut(key, " ")
		key = tool + " " + key
	}
	switch r.direction {
	case commandLine:
		s.add(tool, optionFacts(tool, splitWords(strings.Join(values, " ")))...)
	case enables, restricts, excludes:
		s.readList(tool, key, r.direction, at.name, values)
	default:
		for _, scope := range at.scopes {
			shown := at.name + ": " + values[0]
			if scope != "" {
				shown += " for " + scope
			}
			for _, f := range r.direction.facts(key, strings.Trim(within+":"+tidy(scope), ":"), values[0], shown) {
				s.add(tool, f.at(at.name))
			}
		}
	}
	return true
}

var (
	listSeparator = lazy.Compile(`\s*[,\n]\s*`)
	perFile       = lazy.Compile(`^([^:\s]+):\s*([A-Z]+\d*.*)`)
)

func (s *sheet) readList(tool, key string, d direction, name string, values []string) {
	for _, value := range values {
		if m := perFile.FindStringSubmatch(value); m != nil && tool == "flake8" {
			s.readList(tool, key+":"+normal(m[1]), d, m[1], []string{m[2]})
			continue
		}
		items := []string{value}
		if !strings.ContainsAny(value, "{(") {
			items = listSeparator.Split(value, -1)
		}
		for _, item := range items {
			s.readItem(tool, key, d, name, item)
		}
	}
}

// readItem records one entry of a list. A leading "!" turns its meaning round.
func (s *sheet) readItem(tool, key string, d direction, name, item string) {
	scope, negated := strings.CutPrefix(item, "!")
	switch {
	case item == "" || negated && d == excludes:
		return
	case tool == "biome" && (negated || d == excludes):
		// Version 2 spells the entry "a" of `ignore` as "!**/a".
		d, key, scope = excludes, tool+leaves, strings.TrimPrefix(tidy(strings.TrimPrefix(scope, "!")), "**/")
	case negated:
		d, key = excludes, key+" not"
	}
	// Tests need no coverage, and what a build compiles is not what is checked.
	if strings.HasSuffix(key, " uncovered") && testCode.MatchString(scope) || d != enables && buildProject.MatchString(s.version.Path) {
		return
	}
	for _, f := range d.facts(key, tidy(scope), "", name+": "+item) {
		if strings.HasSuffix(key, leaves+":"+normal(name)) {
			f.files = tidy(name)
		}
		s.add(tool, f)
	}
}

var buildProject = lazy.Compile(`tsconfig[.-](build|lib|cjs|esm|prod)[\w.]*$`)

var testCode = lazy.Compile(`(?i)(^|[^a-z])(tests?|spec|mocks?|conftest|d\.ts|stories|config)($|[^a-z])`)

var sharedConfig = lazy.Compile(`^\w+\.(flatC|c)onfigs\b`)

// readESLint also reads the presets that a flat configuration lists without `extends`.
func (s *sheet) readESLint(root *node) {
	s.readTool("eslint", root)
	for _, value := range root.texts() {
		if sharedConfig.MatchString(value) && !strings.Contains(value, ".disable") {
			s.readItem("eslint", "eslint "+presets, enables, "extends", value)
		}
	}
}

// readSections reads the INI files that Python's tools share.
func (s *sheet) readSections(root *node) {
	for _, section := range root.all() {
		tool, part, _ := strings.Cut(strings.TrimPrefix(section.key, "tool:"), ":")
		switch modules, forModules := strings.CutPrefix(tool, "mypy-"); {
		case tool == "testenv":
			s.readTestEnvironment(section)
		case forModules:
			s.readBlock("mypy", &node{parts: section.parts}, position{path: "block", scopes: strings.Split(modules, ",")})
		default:
			s.readTool(tool, &node{parts: []*node{{key: part, parts: section.parts}}})
		}
	}
}

func (s *sheet) readIgnoreFile(tool string) {
	s.tools = append(s.tools, tool)
	for _, line := range s.version.Lines() {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			s.readItem(tool, tool+" excludes", excludes, "ignore", line)
		}
	}
}
