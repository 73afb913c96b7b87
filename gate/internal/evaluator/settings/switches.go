package settings

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// switchesOn ends the key of Cargo's features and Go's build tags, behind which tests may lie.
const switchesOn = " switches on"

var switchName = lazy.Compile(`[\w-]+`)

// editedSwitches returns the words of the edited lines that may declare a switch.
// A command rightly loses one that the change removes, renames or makes a default.
func editedSwitches(c *tree.Change) map[string]bool {
	names := map[string]bool{}
	for _, f := range c.Files {
		isManifest := path.Base(f.Path) == "Cargo.toml"
		if !isManifest && tree.LanguageOf(f.Path) != tree.Go {
			continue
		}
		for _, line := range editedLines(f) {
			if isManifest || strings.HasPrefix(line, "//go:build") {
				for _, name := range switchName.FindAllString(line, -1) {
					names[name] = true
				}
			}
		}
	}
	return names
}

// editedLines returns the lines that a change removes from a file or adds to it, or none for a new file.
func editedLines(f *tree.File) []string {
	switch {
	case f.Old == nil:
		return nil
	case f.New == nil:
		return f.Old.Lines()
	}
	var lines []string
	for _, e := range f.Edits {
		lines = append(lines, slices.Concat(f.Old.Lines()[e.OldStart-1:e.OldEnd-1], f.New.Lines()[e.NewStart-1:e.NewEnd-1])...)
	}
	return lines
}

func enablesAllFeatures(f fact) bool { return strings.HasSuffix(f.key, " all-features") }
