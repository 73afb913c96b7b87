package rust

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

func settingsFormats() facts.SettingsFormats { return facts.SettingsFormats{"rust": readLintLevels} }

var (
	// lintLevel matches a level with its lints, also inside a cfg_attr.
	lintLevel    = lazy.Compile(`\b(forbid|deny|warn)\s*\(([^()]*)\)`)
	lintAside    = lazy.Compile(`\breason\s*=\s*"(?:[^"\\]|\\.)*"|"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/`)
	forDocTests  = lazy.Compile(`\bdoc\s*\(\s*test\b`)
	crateOpening = lazy.Compile(`^\s*#!\[[^\]]*\]`)
)

// readLintLevels reads the levels that the inner attributes at the top of a file demand, as Cargo.toml would spell them.
func readLintLevels(f *facts.File) (*document.Node, error) {
	lints := &document.Node{Kind: document.Table, Key: "lints", Line: 1}
	root := &document.Node{Kind: document.Table, Line: 1, Children: []*document.Node{lints}}
	last := strings.LastIndex(f.Text, "#![")
	if last < 0 {
		return root, nil
	}
	code := lintAside.ReplaceAllStringFunc(f.Text[:min(len(f.Text), last+16<<10)], func(aside string) string {
		return strings.Repeat("\n", strings.Count(aside, "\n"))
	})
	line := 1
	for attribute := crateOpening.FindString(code); attribute != ""; attribute = crateOpening.FindString(code) {
		start := line + strings.Count(attribute, "\n") - strings.Count(strings.TrimSpace(attribute), "\n")
		code, line = code[len(attribute):], line+strings.Count(attribute, "\n")
		if forDocTests.MatchString(attribute) {
			continue
		}
		for _, m := range lintLevel.FindAllStringSubmatch(attribute, -1) {
			for _, name := range strings.Fields(strings.ReplaceAll(m[2], ",", " ")) {
				group, short, found := strings.Cut(name, "::")
				if !found {
					group, short = "rust", name
				}
				level := &document.Node{Kind: document.Scalar, Key: short, Value: m[1], Line: start}
				lints.Children = append(lints.Children, &document.Node{Kind: document.Table, Key: group, Line: start, Children: []*document.Node{level}})
			}
		}
	}
	return root, nil
}
