package settings

import (
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// The keys that several tools share, so that a setting may move between them.
const (
	coverageFloor = "coverage floor"
	// presets names the shared configurations that a tool builds on.
	presets = "presets"
	// enabled ends the key of the rules that a linter applies.
	enabled = " rules"
)

// A row gives the direction of the settings whose path matches.
type row struct {
	// path matches the end of a setting's dotted path, in lower case and with "-" for "_".
	path      *lazy.Regexp
	direction direction
	// key names the setting, and may use the path's groups. After a space, it
	// gives a scope within that setting.
	key string
}

func on(path string, d direction, key string) row {
	return row{lazy.Compile(`(?:^|\.)(?:` + path + `)$`), d, key}
}

const metric = `(lines|branches|functions|statements)`

var eslintRows = []row{
	on(`rules\.([^.]+)`, severity, "rule:$1"),
	on(`^ignores|^ignorepatterns`, excludes, "excludes"),
	on(`^extends`, enables, presets),
	on(`reportunuseddisabledirectives`, severity, "unused-directives"),
}

// table holds the settings of each tool. The first row that matches counts.
var table = map[string][]row{
	"eslint": eslintRows,
	"oxlint": append([]row{on(`categories\.(\w+)`, severity, "category:$1")}, eslintRows...),
	"biome": {
		on(`^(linter)\.enabled|linter\.rules\.(?:\w+\.)?(recommended)`, laxIfFalse, "$1$2"),
		on(`linter\.rules\.\w+\.(\w+)(?:\.level)?`, severity, "rule:$1"),
		on(`(?:files|linter)\.ignore`, excludes, "excludes"),
		on(`(?:files|linter)\.includes?`, restricts, "checks"),
	},
	"tsc": {
		on(`compileroptions\.strict`, laxIfFalse, "strict"),
		on(`compileroptions\.(strict\w+|noimplicitany|noimplicitthis|alwaysstrict|useunknownincatchvariables)`, laxIfFalse, "strict $1"),
		on(`compileroptions\.(nounused\w+|noimplicit\w+|nofallthrough\w+|nounchecked\w+|exactoptional\w+|noemitonerror|checkjs)`,
			strictIfTrue, "$1"),
		on(`compileroptions\.(nocheck|allowunreachablecode|suppress\w+errors|nostrictgenericchecks)`, laxIfTrue, "$1"),
		on(`^exclude`, excludes, "excludes"),
		on(`^include`, restricts, "checks"),
		on(`^extends`, enables, presets),
	},
	"jest": {
		on(`coveragethreshold\.(.+)\.`+metric, floor, "threshold:$1:$2"),
		on(`testpathignorepatterns`, excludes, "excludes"),
		on(`coveragepathignorepatterns`, excludes, "uncovered"),
		on(`collectcoveragefrom`, restricts, "covers"),
		on(`testmatch|roots`, restricts, "checks"),
		on(`passwithnotests`, laxIfTrue, "passwithnotests"),
	},
	"vitest": {
		on(`coverage\.(?:thresholds\.)?(.*)`+metric, floor, "threshold:$1$2"),
		on(`coverage\.exclude`, excludes, "uncovered"),
		on(`coverage\.include`, restricts, "covers"),
		on(`(?:^|test\.)exclude`, excludes, "excludes"),
		on(`^include`, restricts, "checks"),
		on(`(passwithnotests|dangerouslyignoreunhandlederrors|allowonly)`, laxIfTrue, "$1"),
	},
	"playwright": {on(`^(?:testignore|grepinvert)`, excludes, "excludes")},
	"next":       {on(`(ignorebuilderrors|ignoreduringbuilds)`, laxIfTrue, "$1")},
	"bandit":     {on(`skips`, excludes, "excludes")},
	"nyc": {
		on(metric, floor, "threshold:$1"),
		on(`check-coverage`, strictIfTrue, "check-coverage"),
		on(`exclude`, excludes, "uncovered"),
	},
	"ruff": {
		on(`per-file-ignores\.(.+)`, excludes, "excludes:$1"),
		on(`^(?:lint\.)?(?:extend-)?select`, enables, "rules"),
		on(`^(?:lint\.)?(?:extend-)?(?:ignore|exclude)`, excludes, "excludes"),
		on(`(max-(?:complexity|args|branches|returns|statements))`, limit, "$1"),
		on(`^extend`, enables, presets),
	},
	"flake8": {
		on(`per-file-ignores|(?:extend-)?(?:ignore|exclude)`, excludes, "excludes"),
		on(`(?:extend-)?select`, enables, "rules"),
		on(`max-complexity`, ceiling, "max-complexity"),
	},
	"pylint": {
		on(`disable|ignore(?:-paths|-patterns)?`, excludes, "excludes"),
		on(`enable`, enables, "rules"),
		on(`fail-under`, floor, "fail-under"),
	},
	"mypy": {
		on(`strict`, strictIfTrue, "strict"),
		on(`(disallow-[\w-]+|warn-[\w-]+|check-untyped-defs|strict-equality|no-implicit-[\w-]+)`, strictIfTrue, "strict $1"),
		on(`strict-optional`, laxIfFalse, "strict-optional"),
		on(`(ignore-errors|allow-[\w-]+|^ignore-missing-imports)`, laxIfTrue, "$1"),
		on(`exclude|disable-error-code`, excludes, "excludes"),
		on(`enable-error-code`, enables, "rules"),
		on(`files|packages`, restricts, "checks"),
	},
	"pyright": {
		on(`(typecheckingmode|report\w+)`, severity, "$1"),
		on(`exclude|ignore`, excludes, "excludes"),
		on(`include`, restricts, "checks"),
		on(`strict`, enables, "strict"),
	},
	"ty": {
		on(`rules\.([\w-]+)`, severity, "rule:$1"),
		on(`src\.exclude`, excludes, "excludes"),
		on(`src\.include`, restricts, "checks"),
		on(`error-on-warning`, strictIfTrue, "error-on-warning"),
	},
	"pytest": {
		on(`addopts`, commandLine, ""),
		on(`testpaths|python-(?:files|classes|functions)`, restricts, "checks"),
		on(`filterwarnings`, severity, "warnings"),
		on(`norecursedirs`, excludes, "excludes"),
		on(`xfail-strict|strict-xfail`, strictIfTrue, "strict xfail"),
		on(`strict`, strictIfTrue, "strict"),
	},
	"coverage": {
		on(`fail-under`, floor, coverageFloor),
		on(`omit`, excludes, "uncovered"),
		on(`run\.branch`, strictIfTrue, "branch"),
	},
	"codecov": {
		on(`status\.(.+)\.target`, floor, "target:$1"),
		on(`status\.(.+)\.threshold`, limit, "threshold:$1"),
		on(`status\.(.+)\.informational`, laxIfTrue, "informational:$1"),
		on(`status\.(project|patch)(?:\.\w+\.enabled)?`, laxIfFalse, "status:$1"),
		on(`^ignore`, excludes, "uncovered"),
	},
	"golangci-lint": {
		on(`^(?:linters|formatters)\.(?:enable|presets)`, enables, "rules"),
		on(`^linters\.disable`, excludes, "disables"),
		on(`^linters\.enable-all`, strictIfTrue, "rules"),
		on(`^run\.tests`, laxIfFalse, "tests"),
		on(`^run\.issues-exit-code`, severity, "exit-code"),
		on(`^issues\.(new)`, laxIfTrue, "$1"),
		on(`^issues\.new-from-[\w-]+`, excludes, "new-from"),
		on(`^run\.skip-(?:dirs|files)|^issues\.exclude(?:-dirs|-files)?|^linters\.exclusions\.paths`, excludes, "excludes"),
		on(`settings\.(\w+)\.(?:excludes?|disable|disabled-checks|exclude-functions)`, excludes, "excludes:$1"),
		on(`settings\.(\w+)\.(min-complexity|max-complexity|lines|statements|threshold)`, limit, "$1:$2"),
		on(`settings\.(\w+)\.(check-[\w-]+|enable-all)`, strictIfTrue, "$1:$2"),
	},
	"cargo": {
		on(`lints\.(?:(clippy)|\w+)\.([\w-]+)(?:\.level)?`, severity, "lint:$1:$2"),
		on(`^lints\.workspace`, strictIfTrue, presets),
		on(`^(lib|bin|test)\.test`, laxIfFalse, "tests:$1"),
		on(`^package\.autotests`, laxIfFalse, "autotests"),
		on(`rustflags`, commandLine, ""),
	},
	"cargo deny": {
		on(`advisories\.ignore`, excludes, "excludes"),
		on(`(yanked|wildcards|multiple-versions|unknown-registry|unknown-git)`, severity, "$1"),
	},
	"sonar": {on(sonarExclusions, excludes, "$1")},
	"clippy": {
		on(`([\w-]+-threshold)`, limit, "$1"),
		on(`(disallowed-\w+)(?:\.path)?`, enables, "$1"),
		on(`(allow-[\w-]+)`, laxIfTrue, "$1"),
	},
	"maven": {
		on(`(skiptests|skipits|testfailureignore)|properties\.(maven\.test\.(?:skip|failure\.ignore)|`+mavenChecker+`\.skip)`, laxIfTrue, "$1$2"),
		on(mavenPlugin+`\.skip`, laxIfTrue, "skip:$1"),
		on(mavenPlugin+`\.(failon\w+|failsonerror|haltonfailure)`, laxIfFalse, "$1:$2"),
		on(mavenPlugin+`\.(?:excludes(?:\.exclude)?|excludedgroups)`, excludes, "excludes:$1"),
		on(mavenPlugin+`\.limit\.minimum`, floor, coverageFloor),
		on(mavenPlugin+`\.maxallowedviolations`, limit, "violations:$1"),
		on(`(?:[\w-]+-)?(checkstyle|pmd|spotbugs|jacoco|failsafe|spotless)-[\w-]*plugin\.artifactid`, enables, "plugin:$1"),
		on(`modules(?:\.module)?`, enables, "modules"),
		on(sonarExclusions, excludes, "$1"),
		on(`compilerargs(?:\.arg)?`, commandLine, ""),
		on(`failonwarning`, strictIfTrue, "failonwarning"),
	},
}

const (
	sonarExclusions = `(sonar\.(?:coverage\.)?exclusions)`
	mavenChecker    = `(?:surefire|failsafe|checkstyle|pmd|spotbugs|jacoco|enforcer)`
	mavenPlugin     = `(?:[\w-]+-)?(` + mavenChecker + `)-[\w-]*plugin(?:\.\w+)*?`
)

// scopeKeys names, for each tool, the keys by which a block says which files it is about.
var scopeKeys = map[string][]string{
	"eslint": {"files"}, "oxlint": {"files"}, "biome": {"include", "includes"}, "mypy": {"module"}, "pyright": {"root"},
	"ty": {"include"},
}

func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }
