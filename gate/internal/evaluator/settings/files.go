package settings

import (
	"errors"
	"fmt"
	"path"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxSize is the size past which a file of settings is not read.
const maxSize = 512 << 10

// A sheet is what one version of a file says about checks.
type sheet struct {
	file    *tree.File
	version *tree.Version
	// tools names the tools that the file configures.
	tools []string
	facts []fact
	runs  []*run
	// places lists the scripts and targets that the file has, whether or not they check anything.
	places []string
	// inForce indexes the facts of a file that is looked up from others.
	inForce index
}

// A format is a kind of file, and the way to read it.
type format struct {
	name *lazy.Regexp
	// tool is set for a file that belongs to one tool.
	tool string
	read func(*sheet, *node)
}

func named(expression string) *lazy.Regexp { return lazy.Compile(`(^|/)(` + expression + `)$`) }

func own(tool, name string) format { return format{named(name), tool, reader(tool)} }

func reader(tool string) func(*sheet, *node) {
	return func(s *sheet, root *node) { s.readTool(tool, root) }
}

func ignoreFile(tool, name string) format {
	return format{name: named(name), read: func(s *sheet, _ *node) { s.readIgnoreFile(tool) }}
}

func plain(name string, read func(*sheet)) format {
	return format{name: named(name), read: func(s *sheet, _ *node) { read(s) }}
}

const script = `\.[cm]?[jt]s`

var workflowFile = lazy.Compile(`^\.(github|gitea|forgejo)/workflows/[^/]+\.ya?ml$`)

var formats = []format{
	{name: workflowFile, read: (*sheet).readWorkflow},
	{name: named(`\.gitlab-ci\.ya?ml|\.gitlab/ci/.*\.ya?ml|\.circleci/config\.ya?ml|\.travis\.yml|\.?azure-pipelines.*\.ya?ml|` +
		`bitbucket-pipelines\.yml|\.buildkite/.*\.ya?ml|\.drone\.yml|\.woodpecker.*\.ya?ml|\.cirrus\.yml|\.?appveyor\.yml|` +
		`Taskfile\.ya?ml|\.?lefthook\.ya?ml|\.github/actions/.*/action\.ya?ml`), read: (*sheet).readPipeline},
	{name: named(`\.pre-commit-config\.ya?ml`), read: (*sheet).readPreCommit},
	{name: named(`package\.json`), read: (*sheet).readPackage},
	{name: named(`pyproject\.toml`), read: (*sheet).readProject},
	{name: named(`setup\.cfg|tox\.ini|\.flake8|\.?mypy\.ini|\.?pytest\.(ini|toml)`), read: (*sheet).readSections},
	{named(`\.golangci\.(ya?ml|toml|json)`), "golangci-lint", (*sheet).readGolangci},
	{named(`(vite|vitest)\.config(\.\w+)?` + script), "vitest", func(s *sheet, root *node) { s.readTool("vitest", root.findAll("test")) }},
	{named(`(spot|find)bugs[\w-]*(exclu|ignore|suppress)[\w-]*\.xml`), "spotbugs", (*sheet).readSpotBugs},
	{named(`checkstyle[\w-]*\.xml|[\w-]*suppressions\.xml`), "checkstyle", (*sheet).readCheckstyle},
	{named(`\.eslintrc(\.(json|ya?ml|c?js))?|eslint\.config` + script), "eslint", (*sheet).readESLint},
	own("playwright", `playwright\.config`+script),
	own("next", `next\.config`+script),
	own("oxlint", `\.oxlintrc\.json`),
	own("biome", `biome\.jsonc?`),
	own("tsc", `[jt]sconfig([.-][\w.-]+)?\.json`),
	own("jest", `jest\.config(\.json|`+script+`)`),
	own("nyc", `\.(nyc|c8)rc(\.json|\.ya?ml)?`),
	own("ruff", `\.?ruff\.toml`),
	own("pyright", `pyrightconfig\.json`),
	own("pylint", `\.?pylintrc`),
	own("coverage", `\.coveragerc`),
	own("codecov", `\.?codecov\.ya?ml`),
	own("maven", `pom\.xml`),
	own("clippy", `\.?clippy\.toml`),
	own("cargo", `Cargo\.toml|\.cargo/config\.toml`),
	own("cargo deny", `\.?(deny|audit)\.toml`),
	own("ty", `ty\.toml`),
	own("sonar", `sonar-project\.properties|\.sonarcloud\.properties`),
	ignoreFile("eslint", `\.eslintignore`),
	plain(`[\w.-]+\.gradle(\.kts)?`, (*sheet).readGradle),
	plain(`(GNUm|M|m)akefile|[\w.-]+\.mk|\.?[jJ]ustfile`, (*sheet).readMakefile),
	plain(`(lib|main|mod)\.rs|src/bin/[^/]+\.rs`, (*sheet).readCrateRoot),
	plain(`Jenkinsfile`, (*sheet).readJenkinsfile),
	plain(`[^/]+\.(sh|bash)|\.(husky|githooks)/[\w-]+|(\.?ci|scripts?)/(run|ci|test|lint|check)[\w-]*`, (*sheet).readScript),
}

// sample matches folders whose settings are data, and check nothing in this repository.
var sample = lazy.Compile(`(^|/)_*(test[-_]?data|fixtures?|node_modules|vendor|third[-_]party|templates?(-[\w-]+)?|` +
	`examples?|playground)_*/`)

func formatOf(name string) *format {
	if sample.MatchString(name) {
		return nil
	}
	for i, f := range formats {
		if f.name.MatchString(name) {
			return &formats[i]
		}
	}
	return nil
}

// read returns nil for a version that is absent or holds no settings.
func read(f *tree.File, v *tree.Version) (*sheet, error) {
	if v == nil {
		return nil, nil
	}
	format := formatOf(v.Path)
	switch {
	case format == nil:
		return nil, nil
	case v.Unread != "":
		return nil, errors.New("it is " + v.Unread)
	case len(v.Text) > maxSize && tree.LanguageOf(v.Path) != tree.Rust: // source may well be that long
		return nil, fmt.Errorf("it is larger than %d bytes", maxSize)
	}
	root, err := decode(v)
	if err != nil {
		return nil, err
	}
	s := &sheet{file: f, version: v}
	format.read(s, root)
	return s, nil
}

// A unit is a set of facts that are in force together: those of one tool in one
// folder, whichever files hold them, or those of one script.
type unit struct{ tool, place string }

func (s *sheet) unit(tool string) unit {
	// A folder holds several TypeScript projects side by side.
	if tool == "" || tool == "tsc" {
		return unit{tool, s.file.Path}
	}
	return unit{tool, folderOf(s.file.Path)}
}

func folderOf(name string) string {
	if folder := path.Dir(name); folder != "." {
		return folder
	}
	return ""
}

// add records facts about a tool or, if tool is empty, about the file itself.
func (s *sheet) add(tool string, facts ...fact) {
	for _, f := range facts {
		f.unit, f.file = s.unit(tool), s.file
		s.facts = append(s.facts, f)
	}
}
