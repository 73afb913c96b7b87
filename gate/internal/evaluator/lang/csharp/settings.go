package csharp

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

func settingsFormats() facts.SettingsFormats { return facts.SettingsFormats{"solution": readSolution} }

var solutionProject = lazy.Compile(`(?i)^\s*<?Project\b.*"([^"]+\.\w+proj)"`)

// readSolution lists the folders of a solution's projects, in the old format and in the XML one.
func readSolution(f *facts.File) (*document.Node, error) {
	projects := &document.Node{Kind: document.List, Key: "projects", Line: 1}
	for i, line := range f.Lines() {
		if m := solutionProject.FindStringSubmatch(line); m != nil {
			file := strings.ReplaceAll(m[1], `\`, "/")
			folder := file[:max(strings.LastIndex(file, "/"), 0)]
			projects.Children = append(projects.Children, &document.Node{Kind: document.Scalar, Value: folder, Line: i + 1})
		}
	}
	return &document.Node{Kind: document.Table, Line: 1, Children: []*document.Node{projects}}, nil
}
