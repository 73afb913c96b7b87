package settings

import "strings"

const golangci = "golangci-lint"

// standardLinters are those that run unless the configuration turns them off.
var standardLinters = []string{"errcheck", "govet", "ineffassign", "staticcheck", "unused", "gosimple", "stylecheck", "typecheck"}

func (s *sheet) readGolangci(root *node) {
	s.readTool(golangci, root)
	// These are gone from the tool, so that an upgrade has to drop them.
	for _, linter := range words("deadcode structcheck varcheck golint interfacer maligned scopelint ifshort exportloopref tenv gomnd") {
		s.add(golangci, guard(golangci+enabled, linter, linter))
	}
	base := root.get("linters", "default").text()
	if base == "all" {
		s.add(golangci, guard(golangci+enabled, "", "default: all").at("default"))
	}
	implied := standardLinters
	if base == "none" || root.get("linters", "disable-all").text() == "true" {
		implied = standardLinters[5:] // version 2 folds these into the others
	}
	for _, linter := range implied {
		s.add(golangci, guard(golangci+enabled, linter, "the default linter "+linter).at("default"))
	}
	for _, rules := range []*node{root.get("issues", "exclude-rules"), root.get("linters", "exclusions", "rules")} {
		for _, r := range rules.all() {
			s.readExclusion(r)
		}
	}
}

// readExclusion records a gap for each linter and path of an exclusion rule. A
// rule without a path has the widest scope.
func (s *sheet) readExclusion(r *node) {
	linters := r.get("linters").texts()
	if linters == nil {
		linters = []string{"every linter"}
	}
	message := strings.TrimSpace(r.get("text").text() + " " + r.get("source").text())
	for _, linter := range linters[:min(len(linters), maxScopes)] {
		for _, path := range alternatives(r.get("path").text()) {
			shown := strings.TrimSpace("an exclusion of "+linter+" "+message) + " in " + path
			needle := path
			if path == "" {
				shown, needle = shown+"every file", linter
			}
			if !notSource.MatchString(path) {
				f := gap(golangci+" exclusion:"+linter+":"+message, path, shown).at(needle)
				f.rule = linter
				s.add(golangci, f)
			}
		}
	}
}

var ungroup = strings.NewReplacer("(?x)", "", "(?:", "", "(", "", ")", "")

// alternatives splits a regular expression at each "|". The parts only have to
// be comparable, so groups are flattened.
func alternatives(expression string) []string {
	parts := strings.Split(ungroup.Replace(expression), "|")
	for i, part := range parts {
		parts[i] = strings.Trim(part, "^$ \t\n")
	}
	return parts
}
