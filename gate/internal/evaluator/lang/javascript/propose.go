package javascript

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

func proposal() facts.Proposal {
	return facts.Proposal{
		Name:       "JavaScript/TypeScript",
		Manifests:  []string{"package.json"},
		Companions: []string{"**/*.{test,spec}.*", "**/__tests__/**", "**/__snapshots__/**", "test/**"},
		LockFiles:  []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock"},
		Recipe:     testRecipe,
	}
}

func testRecipe(p facts.Project) facts.Recipe {
	install, add := "if [ -f package-lock.json ]; then npm ci --ignore-scripts; fi", "npm install --no-save --ignore-scripts"
	switch {
	case p.Has("pnpm-lock.yaml"):
		install, add = "corepack pnpm install --frozen-lockfile --ignore-scripts", "corepack pnpm add -D --ignore-workspace-root-check"
	case p.Has("yarn.lock"):
		install, add = "corepack yarn install", "corepack yarn add -D"
	case !p.Has("package-lock.json") && strings.Contains(p.Text("package.json"), `ependencies"`):
		install = "npm install --ignore-scripts"
	}
	r := facts.Recipe{Image: "node:24", Setup: []string{install}, Format: "junit"}
	switch testRunner(p) {
	case "vitest":
		r.Run = []string{`npx vitest run --reporter=default --reporter=junit --outputFile.junit="$REPORT"`}
	case "jest":
		r.Setup = append(r.Setup, add+" jest-junit")
		r.Run = []string{`JEST_JUNIT_OUTPUT_FILE="$REPORT" npx jest --reporters=default --reporters=jest-junit`}
	case "mocha":
		r.Run = []string{`npx mocha --reporter xunit --reporter-option output="$REPORT"`}
	default:
		r.Run = []string{`node --test --test-reporter=spec --test-reporter-destination=stdout` +
			` --test-reporter=junit --test-reporter-destination="$REPORT"`}
	}
	return r
}

// testRunner returns the runner that the shallowest package.json with one depends on.
func testRunner(p facts.Project) string {
	for _, file := range p.Files {
		if path.Base(file) != "package.json" {
			continue
		}
		manifest := p.Read(file)
		for _, runner := range []string{"vitest", "jest", "mocha"} {
			if strings.Contains(manifest, `"`+runner+`"`) {
				return runner
			}
		}
	}
	return ""
}
