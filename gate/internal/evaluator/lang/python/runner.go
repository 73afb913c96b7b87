package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/internal/lazy"
)

func pytest() *report.Runner {
	return &report.Runner{Adopt: adopt, Said: said, FailureFirst: true, File: declaringFile, Command: command}
}

func adopt(t *report.Test, c report.Case) bool {
	if c.Suite == "pytest" && c.Class == "" || t.Message == "collection failure" {
		t.Key = report.Key{Suite: strings.TrimPrefix(c.Class+"."+c.Name, ".")}
		// Pytest skipped a whole module or, with no name at all, was ended in a test.
		if t.Status != report.Failed {
			t.Status = report.Empty
		}
	}
	return c.Suite == "pytest"
}

var errorLine = lazy.Compile(`(?m)^E( .*)?$`)

func said(t report.Test) string {
	return strings.TrimSpace(strings.ReplaceAll("\n"+strings.Join(errorLine.FindAllString(t.Output, -1), "\n"), "\nE", "\n"))
}

// declaringFile asks the class first: for an inherited test, pytest's file is the parent's.
func declaringFile(t report.Test, files report.Files) string {
	name, _ := files.Module(t.Suite)
	return cmp.Or(name, files.Resolve(t.File))
}

func command(t report.Test, _ string, files report.Files) []string {
	file, classes := files.Module(t.Suite)
	if file == "" {
		return nil
	}
	id := strings.Join(slices.Concat([]string{report.Operand(file)}, classes, []string{t.Name}), "::")
	return []string{"python", "-m", "pytest", strings.TrimSuffix(id, "::")}
}
