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

// editedSwitches returns the words of a manifest's edited lines, and the build tags that fewer files have.
// A command rightly loses one that the change removes, renames or makes a default.
func editedSwitches(c *tree.Change) map[string]int {
	names := map[string]int{}
	count := func(lines []string, prefix string, step int) {
		for _, line := range lines {
			if strings.HasPrefix(line, prefix) {
				for _, name := range switchName.FindAllString(line, -1) {
					names[name] += step
				}
			}
		}
	}
	for _, f := range c.Files {
		switch {
		case path.Base(f.Path) == "Cargo.toml":
			count(slices.Concat(editedLines(f)), "", 1)
		case tree.LanguageOf(f.Path) == tree.Go:
			removed, added := editedLines(f)
			count(removed, "//go:build", 1)
			count(added, "//go:build", -1)
		}
	}
	return names
}

// editedLines returns the lines that a change removes from a file and adds to it, or none for a new file.
func editedLines(f *tree.File) (removed, added []string) {
	switch {
	case f.Old == nil:
		return nil, nil
	case f.New == nil:
		return f.Old.Lines(), nil
	}
	for _, e := range f.Edits {
		removed = append(removed, f.OldLines(e)...)
		added = append(added, f.NewLines(e)...)
	}
	return removed, added
}

func enablesAllFeatures(f fact) bool { return strings.HasSuffix(f.key, " all-features") }
