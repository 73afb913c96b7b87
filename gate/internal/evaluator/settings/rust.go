package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

const cargoLint = "cargo lint:"

var (
	// lintLevel matches a level with its lints, also inside a cfg_attr.
	lintLevel   = lazy.Compile(`\b(forbid|deny|warn)\s*\(([^()]*)\)`)
	rustAside   = lazy.Compile(`\breason\s*=\s*"(?:[^"\\]|\\.)*"|"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/`)
	forExamples = lazy.Compile(`\bdoc\s*\(\s*test\b`)
)

// readCrateRoot records the lint levels that a file's inner attributes demand,
// under the keys that they have in Cargo.toml.
func (s *sheet) readCrateRoot() {
	if !strings.Contains(s.version.Text, "#![") {
		return
	}
	root := s.version.Syntax().Root
	cursor := root.Walk()
	defer cursor.Close()
	for _, item := range root.NamedChildren(cursor) {
		if item.Kind() != "inner_attribute_item" || forExamples.MatchString(s.version.Source(&item)) {
			continue
		}
		for _, m := range lintLevel.FindAllStringSubmatch(rustAside.ReplaceAllString(s.version.Source(&item), ""), -1) {
			for _, name := range entriesOf(m[2]) {
				s.addLintLevel(m[1], name)
			}
		}
	}
}

func (s *sheet) addLintLevel(level, name string) {
	group, short, _ := strings.Cut(name, "::")
	if group != "clippy" {
		group, short = "", strings.TrimPrefix(name, "rustdoc::")
	}
	for _, f := range severity.facts(cargoLint+group+":"+normal(short), "", level, "#!["+level+"("+name+")]") {
		f.rule = name
		s.add("", f.at(name))
	}
}

// deniesByFlag reports whether a command of the change newly denies a lint that the source gave up.
func (m moves) deniesByFlag(lost *fact) bool {
	return strings.HasPrefix(lost.key, cargoLint) && slices.ContainsFunc([]string{"cargo", "cargo clippy", "cargo doc"}, func(tool string) bool {
		return m.gained.find(tool+denies, lost.rule) != nil
	})
}

// inManifest reports whether the Cargo.toml of a crate, or the workspace's that it
// defers to, demands a lint level that the crate's source gave up.
func (j *judge) inManifest(lost *fact) bool {
	for folder := lost.file.Path; folder != ""; {
		folder = folderOf(folder)
		name := path.Join(folder, "Cargo.toml")
		if !j.exists(newSide, name) {
			continue
		}
		manifest := j.sheetOf(name, reader("cargo"))
		if manifest == nil {
			break
		}
		if level := manifest.inForce.find(lost.key, ""); level != nil {
			return level.strength >= lost.strength
		}
		if defers := manifest.inForce.find("cargo "+presets, ""); defers == nil || defers.strength == 0 {
			break
		}
	}
	return false
}
