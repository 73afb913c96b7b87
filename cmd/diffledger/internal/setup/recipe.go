package setup

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/shell"
)

// project is the folder that a language's tests are run from.
type project struct {
	repository
	folder string
}

func (p project) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.exists(path.Join(p.folder, name)) })
}

// recipe is a policy's `tests`, with a shell command on each line of setup and run.
type recipe struct {
	image      string
	setup, run []string
	format     string
}

func (r recipe) in(folder string) recipe {
	if folder != "." {
		enter := []string{shell.Join("cd", "./"+folder)}
		r.setup, r.run = slices.Concat(enter, r.setup), slices.Concat(enter, r.run)
	}
	return r
}

func (r recipe) yaml() string {
	script := func(commands []string) string {
		if len(commands) == 1 {
			return commands[0]
		}
		return "|\n    " + strings.Join(commands, "\n    ")
	}
	return "tests:\n  image: " + r.image + "\n  setup: " + script(r.setup) + "\n  run: " + script(r.run) + "\n  format: " + r.format + "\n"
}

func goRecipe(project) recipe {
	return recipe{"golang:1.26", []string{"go mod download"}, []string{`go test -json ./... > "$REPORT"`}, "go-test-json"}
}

func pythonRecipe(p project) recipe {
	const pytest = `python -m pytest --maxfail=0 --continue-on-collection-errors --junitxml="$REPORT"`
	if p.has("uv.lock") {
		return recipe{"python:3.13", []string{"pip install uv", "uv sync --frozen --all-packages", "uv pip install pytest"}, []string{".venv/bin/" + pytest}, "junit"}
	}
	setup := []string{"if [ -f requirements.txt ]; then pip install -r requirements.txt; fi", "pip install pytest"}
	if manifest := p.read(path.Join(p.folder, "pyproject.toml")); p.has("setup.py") ||
		strings.Contains(manifest, "[project]") || strings.Contains(manifest, "[build-system]") {
		setup = append(setup, "pip install -e .")
	}
	return recipe{"python:3.13", setup, []string{pytest}, "junit"}
}

func scriptRecipe(p project) recipe {
	install, add := "if [ -f package-lock.json ]; then npm ci --ignore-scripts; fi", "npm install --no-save --ignore-scripts"
	switch {
	case p.has("pnpm-lock.yaml"):
		install, add = "corepack pnpm install --frozen-lockfile --ignore-scripts", "corepack pnpm add -D --ignore-workspace-root-check"
	case p.has("yarn.lock"):
		install, add = "corepack yarn install", "corepack yarn add -D"
	case !p.has("package-lock.json") && strings.Contains(p.read(path.Join(p.folder, "package.json")), `ependencies"`):
		install = "npm install --ignore-scripts"
	}
	r := recipe{image: "node:24", setup: []string{install}, format: "junit"}
	switch p.scriptRunner() {
	case "vitest":
		r.run = []string{`npx vitest run --reporter=default --reporter=junit --outputFile.junit="$REPORT"`}
	case "jest":
		r.setup = append(r.setup, add+" jest-junit")
		r.run = []string{`JEST_JUNIT_OUTPUT_FILE="$REPORT" npx jest --reporters=default --reporters=jest-junit`}
	case "mocha":
		r.run = []string{`npx mocha --reporter xunit --reporter-option output="$REPORT"`}
	default:
		r.run = []string{`node --test --test-reporter=spec --test-reporter-destination=stdout` +
			` --test-reporter=junit --test-reporter-destination="$REPORT"`}
	}
	return r
}

// scriptRunner returns the runner that the shallowest package.json with one depends on.
func (p project) scriptRunner() string {
	for _, file := range p.files {
		if path.Base(file) != "package.json" {
			continue
		}
		manifest := p.read(file)
		for _, runner := range []string{"vitest", "jest", "mocha"} {
			if strings.Contains(manifest, `"`+runner+`"`) {
				return runner
			}
		}
	}
	return ""
}

func javaRecipe(p project) recipe {
	// The reports are gathered whatever the build's status, which is then passed on.
	const gather = `find . -name 'TEST-*.xml' -exec cat {} + > "$REPORT"; exit $status`
	if p.has("pom.xml") {
		const maven = `mvn -B -Dmaven.repo.local="$HOME/.m2"`
		return recipe{
			"maven:3-eclipse-temurin-21", []string{maven + " dependency:go-offline test-compile"},
			[]string{maven + " --offline --fail-at-end test; status=$?", gather}, "junit",
		}
	}
	gradle := "gradle"
	if p.has("gradlew") {
		gradle = "./gradlew"
	}
	// Java takes its home folder from the user's account and not from $HOME.
	gradle += ` --no-daemon -g "$HOME/.gradle"`
	return recipe{"gradle:jdk21", []string{gradle + " testClasses"}, []string{gradle + " --offline --continue test; status=$?", gather}, "junit"}
}

// rustRecipe uses the test harness's own JUnit output, which needs RUSTC_BOOTSTRAP on a stable compiler.
func rustRecipe(project) recipe {
	return recipe{
		"rust:1", []string{"cargo fetch"},
		[]string{`RUSTC_BOOTSTRAP=1 cargo test --offline --workspace --tests --no-fail-fast -- -Zunstable-options --format junit > "$REPORT"`}, "junit",
	}
}
