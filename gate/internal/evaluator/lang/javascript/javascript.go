// Package javascript is what the evaluator knows of JavaScript and TypeScript.
package javascript

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/javascript/npm"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Language returns JavaScript, which covers TypeScript.
func Language() *facts.Language {
	return &facts.Language{
		Name:         "JavaScript",
		Mutating:     mutating(),
		Importing:    importing(),
		Proposal:     proposal(),
		Dependencies: npm.Formats(),
		Paths: paths.Conventions{
			Extensions: []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
			Classify:   classify,
			Files: map[paths.Kind][]string{
				paths.Manifest: {"package.json", "pnpm-workspace.yaml", "deno.json"},
				paths.Lock:     {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb"},
				paths.Settings: {"[jt]sconfig*.json", "biome.json*"},
			},
		},
		Runners:  []*report.Runner{nodeTest(), jest(), mocha(), vitest()},
		Lower:    func(path string) syntax.Lower { return grammarOf(path).Lower },
		Source:   sourceFacts,
		Settings: settingsFormats(),
		Testing:  facts.Testing{Holds: importsRunner, Configure: configure, Declare: typeAssertion, Discovers: discovers, Hides: hides, Redirects: redirects},
	}
}

func classify(p paths.Path) paths.Kind {
	namedAsTest := p.StemEnds(".test", ".spec", "_test", "_spec", "-test", ".e2e-spec", ".e2e", ".cy", ".test-d", ".tst")
	isConfiguration := p.StemEnds(".config", ".conf") || strings.Contains(p.Stem, ".config.")
	switch {
	case p.StemEnds(".d"):
		return ""
	case p.In("fixtures") && (namedAsTest || p.InTestFolder()):
		return paths.TestData
	case namedAsTest:
		return paths.Test
	case p.StemEnds(".stories", ".story", "jest.setup", "vitest.setup", "jest-setup", "vitest-setup") || p.In("cypress"):
		return paths.TestSupport
	case isConfiguration && !p.In("src"):
		return paths.Settings
	case p.In("fixture", "helpers", "mocks", "support"):
		return ""
	case p.Stem == "test" || p.In("test") || strings.Contains(strings.Join(p.Folders, "/"), "__tests__"):
		return paths.Test // Jest takes all of __tests__, and Mocha, AVA and node:test all of test
	}
	return ""
}
