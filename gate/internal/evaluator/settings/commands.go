package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// A kind is what a command checks. Any check may be replaced by another of its kind.
type kind string

const (
	tests    kind = "test"
	lint     kind = "lint"
	types    kind = "types"
	coverage kind = "coverage"
	security kind = "security"
	// spelling covers prose and its links, and freshness the lock files.
	spelling  kind = "spelling"
	freshness kind = "freshness"
	// anything is a script or task that may run checks of every kind.
	anything kind = "anything"
	// other is a step whose failure matters, but which may well be removed.
	other kind = ""
)

// checkers gives the kind of each checking program, or program and subcommand.
var checkers = byWord(map[kind]string{
	tests: "pytest, py.test, unittest, jest, vitest, mocha, ava, playwright test, cypress run, go test, gotestsum, ginkgo, " +
		"cargo test, cargo nextest, cargo miri, cargo hack, deno test, dotnet test, swift test, ctest, rspec, phpunit, bats, node --test",
	lint: "eslint, oxlint, biome, stylelint, prettier, oxfmt, ruff, flake8, pylint, pycodestyle, black, isort, golangci-lint, go vet, gofmt, " +
		"staticcheck, revive, cargo clippy, cargo fmt, rustfmt, shellcheck, actionlint, hadolint, yamllint, rubocop, ktlint, pre-commit run, knip, " +
		"lint-staged, sonar-scanner, zizmor, detekt, swiftlint, clang-tidy, tflint, deno lint, next lint, buf lint, helm lint",
	types:    "tsc, vue-tsc, tsgo, svelte-check, mypy, pyright, basedpyright, ty check, pyrefly, cargo check",
	coverage: "coverage report, nyc, c8, diff-cover, cargo tarpaulin, cargo llvm-cov",
	security: "bandit, gosec, govulncheck, pip-audit, semgrep, cargo audit, cargo deny, audit-check, " +
		"npm audit, pnpm audit, yarn audit, gitleaks, trivy, grype, osv-scanner",
	spelling: "codespell, typos, cspell, lychee, markdownlint, markdownlint-cli2",
	anything: "tox, nox",
	other:    "go build, cargo build, cargo doc, uv sync",
})

func byWord(groups map[kind]string) map[string]kind {
	each := map[string]kind{}
	for k, names := range groups {
		for name := range strings.SplitSeq(names, ", ") {
			each[name] = k
		}
	}
	return each
}

func words(list string) []string { return strings.Fields(list) }

var (
	// wrappers run the command that follows them.
	wrappers = words("env sudo time timeout nice exec xvfb-run cross-env dotenv npx pnpx bunx uv uvx poetry pipenv pdm hatch pipx " +
		"python python3 py bundle coverage bash sh node tsx go retry xargs docker nix")
	// taskRunners run what the project has given a name to.
	taskRunners = words("npm pnpm yarn bun turbo nx lerna run-s run-p npm-run-all make just task gradle gradlew mvn mvnw rake poe mage " +
		"mise moon rush invoke inv sbt bazel bazelisk composer mix")
	// taskCommands are the programs that run tasks after one of their subcommands.
	taskCommands = []string{"node --run", "deno task", "cargo make", "cargo xtask"}
	installing   = words("install add i ci get download pull init update sync --version version --help list")
)

// taskKinds tells from the name of a task or script what it checks.
var taskKinds = []struct {
	name *lazy.Regexp
	kind kind
}{
	{taskName(`watch|fix|update|debug|ui|dev|install|setup|clean|gen|generate|report|upload|publish|start|stop|prepare|deps|bench`), other},
	{taskName(`typecheck|typechecks|type-check|check-types|types|tsc|mypy|pyright`), types},
	{taskName(`lint|linter|eslint|vet|clippy|checkstyle|spotbugs|pmd|detekt|ktlint|sonar|sonarqube|ruff|knip|(format|fmt|spotless).check|check.(format|fmt)`), lint},
	{taskName(`tests?|e2e|spec|unit|pytest|jest|vitest`), tests},
	{taskName(`coverage|cov|cover`), coverage},
	{taskName(`updates|upgrade`), other},
	{taskName(`checks?|ci|verify|validate|qa`), anything},
}

func taskName(alternatives string) *lazy.Regexp {
	return lazy.Compile(`(^|[^a-z0-9])(` + alternatives + `)($|[^a-z])`)
}

var camelCase = lazy.Compile(`([a-z])([A-Z])`)

func kindOfTask(name string) kind {
	name = strings.ToLower(camelCase.ReplaceAllString(name, "$1-$2"))
	for _, t := range taskKinds {
		if t.name.MatchString(name) {
			return t.kind
		}
	}
	return other
}

// A command is a checker with the words that follow it.
type command struct {
	tool      string
	kind      kind
	arguments []string
}

var scriptFile = lazy.Compile(`\.(sh|bash|py|[cm]?[jt]s|ps1)$|^\.?/?(scripts?|bin|hack|tools|\.?ci)/[\w-]+$`)

// checksFreshness matches the commands that fail if a lock file is out of date.
var checksFreshness = lazy.Compile(`^(?:(uv lock) .*--(?:check|locked)|(poetry (?:check|lock)) .*--(?:lock|check)|(go mod) (?:verify|tidy .*-diff))`)

// recognise returns the checks that a command line runs.
func recognise(line []string) []command {
	for i, word := range line {
		program, rest := programIn(word), line[i+1:]
		if m := checksFreshness.FindStringSubmatch(program + " " + strings.Join(rest, " ")); m != nil {
			return []command{{tool: cmp.Or(m[1:]...), kind: freshness}}
		}
		if c, ok := checker(program, rest); ok {
			return []command{c}
		}
		switch {
		case slices.Contains(taskRunners, program):
			return tasks(program, rest)
		case len(rest) > 0 && slices.Contains(taskCommands, program+" "+rest[0]):
			return tasks(program, append([]string{"run"}, rest[1:]...))
		case scriptFile.MatchString(word) && !strings.HasPrefix(word, "-"):
			if k := kindOfScript(program); k != other {
				return []command{{strings.TrimSuffix(program, path.Ext(program)), k, rest}}
			}
			return nil
		case slices.Contains(installing, word), i == 0 && !slices.Contains(wrappers, program), i > 20:
			return nil
		}
	}
	return nil
}

// programIn returns the program that a word calls. A variable is taken for the program that it is named after.
func programIn(word string) string {
	program, _, _ := strings.Cut(strings.TrimSuffix(path.Base(word), ".bat"), "@")
	if strings.HasPrefix(program, "$") {
		program = normal(strings.Trim(program, "${}"))
	}
	if program == "cross" {
		return "cargo"
	}
	return program
}

func kindOfScript(name string) kind { return kindOfTask(strings.TrimSuffix(name, path.Ext(name))) }

func checker(program string, rest []string) (command, bool) {
	if len(rest) > 0 && strings.HasPrefix(rest[0], "+") { // a Rust toolchain
		rest = rest[1:]
	}
	if len(rest) > 0 {
		if _, ok := checkers[program+" "+rest[0]]; ok {
			program, rest = program+" "+rest[0], rest[1:]
		}
	}
	k, ok := checkers[program]
	if slices.ContainsFunc(rest, func(w string) bool {
		return slices.Contains(notChecking, w) || program == "go test" && w == "-c" || strings.HasSuffix(program, " audit") && w == "fix"
	}) {
		k = other
	}
	return command{program, k, rest}, ok
}

// notChecking are the words that give a checker another job.
var notChecking = words("--version version --watch --write")

// tasks returns the checks among the tasks that a runner is given.
func tasks(runner string, arguments []string) []command {
	var found []command
	for i, word := range arguments {
		if word == "--" || slices.Contains(installing, word) && runner != "make" && !strings.HasPrefix(runner, "mvn") &&
			!slices.Contains(arguments[:i], "run") {
			break
		}
		if strings.HasPrefix(word, "-") || strings.ContainsAny(word, "=/$") || i > 0 && takesValue(runner, arguments[i-1]) {
			continue
		}
		if c, ok := checker(word, arguments[i+1:]); ok {
			return append(found, c)
		}
		k := kindOfTask(word)
		if buildsAndChecks.MatchString(runner + " " + word) {
			k = anything
		}
		if (k != other || word == "build") && len(found) < maxScopes {
			found = append(found, command{"task " + word, k, arguments})
		}
	}
	return found
}

var buildsAndChecks = lazy.Compile(`^(gradlew? build|mvnw? (package|install))$`)

func takesValue(runner, flag string) bool {
	return slices.Contains(words("-x --exclude-task --filter -F -C --dir --prefix --cwd --tests -pl -P"), flag) || runner == "npm" && flag == "-w"
}
