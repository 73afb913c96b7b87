package settings

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/internal/lazy"
)

// The keys of what a command is limited to.
const (
	selects = " selects"
	targets = " runs on"
	leaves  = " excludes"
	denies  = " denies"
)

// An option gives the direction of the flags that match.
type option struct {
	tool, flag *lazy.Regexp
	direction  direction
	// key is the flag's own name if empty.
	key string
}

func flag(tool, names string, d direction, key string) option {
	return option{lazy.Compile(`^(` + tool + `)`), lazy.Compile(`^(` + names + `)$`), d, key}
}

var options = []option{
	flag("", `--(extend-)?(ignore|exclude)|--(deselect|ignore-glob|ignore-pattern|testPathIgnorePatterns|grep-invert|omit|disable|`+
		`disable-error-code|skip-dirs|skip-files|exclude-task|per-file-ignores|ignore-vuln)|--?skip`, excludes, leaves),
	flag("task", `-x`, excludes, leaves),
	flag("golangci", `-D`, excludes, leaves),
	flag("cargo", `-A|--allow|--cap-lints`, excludes, leaves),
	flag("cargo (test|nextest|llvm-cov)", `--features|-F`, enables, switchesOn),
	flag("cargo", `-D|--deny|-F|--forbid`, enables, denies),
	flag("go test|gotestsum|ginkgo", `--?tags`, enables, switchesOn),
	flag("task|sonar", `-D`+sonarExclusions, excludes, leaves),
	flag("pytest", `-k|-m`, restricts, selects),
	flag("go test|gotestsum", `--?run`, restricts, selects),
	flag("jest|vitest|mocha|playwright", `-t|-g`, restricts, selects),
	flag("", `--(testNamePattern|testPathPatterns?|grep)`, restricts, selects),
	flag("cargo nextest", `-E|--filterset`, restricts, selects),
	flag("task", `-D(excludedGroups|surefire\.excludes)`, excludes, leaves),
	flag("maven", `-Werror`, strictIfTrue, ""),
	flag("trivy", `--exit-code`, floor, ""),
	flag("", `--fail-(on-error|build|level)`, strictIfTrue, " fails"),
	flag("task", `--tests|-Dtest`, restricts, selects),
	flag("", `--(cov-)?fail-under(-lines)?|--lines`, floor, coverageFloor),
	flag("", `--max-warnings`, ceiling, ""),
	flag("", `--issues-exit-code`, severity, ""),
	flag("", `--(exit-zero|passWithNoTests|collect-only|co|no-run|ignore-missing-imports|no-strict-optional|noCheck|no-cov|`+
		`updateSnapshot|onlyChanged|new-from-rev|only-new-issues|fail-never|suppress-no-test-exit-code)|-short|`+
		`-D(skipITs|maven\.test\.failure\.ignore|(checkstyle|spotbugs|pmd|jacoco)\.skip)`, laxIfTrue, ""),
	flag("task", `-D(skipTests|maven\.test\.skip)`, laxIfTrue, " skips tests"),
	flag("eslint", `--quiet`, laxIfTrue, ""),
	flag("jest|vitest", `-u`, laxIfTrue, ""),
	flag("go test|gotestsum|ginkgo", `--?race`, strictIfTrue, ""),
	flag("cargo", `--(all-features|all-targets|workspace)`, strictIfTrue, ""),
	flag("", `--(strict|strict-markers|error-on-warnings|deny-warnings|check-coverage)`, strictIfTrue, ""),
	flag("prettier|black|isort|ruff|cargo fmt|rustfmt", `--check`, strictIfTrue, ""),
}

var joinedLint = lazy.Compile(`^(-[AD])([a-z][\w:-]*)$`)

// optionFacts reads a tool's flags.
func optionFacts(tool string, arguments []string) []fact {
	var facts []fact
	for i, word := range arguments {
		name, value, joined := strings.Cut(word, "=")
		if m := joinedLint.FindStringSubmatch(word); m != nil && strings.HasPrefix(tool, "cargo") {
			name, value, joined = m[1], m[2], true
		}
		o := findOption(tool, name)
		switch {
		case o == nil:
			continue
		case o.direction <= laxIfTrue && value != "false" && value != "none":
			value = "true"
		case !joined && i+1 < len(arguments) && !strings.HasPrefix(arguments[i+1], "--"):
			value = arguments[i+1]
			word += " " + value
		}
		facts = append(facts, o.facts(tool, name, value, word)...)
	}
	return facts
}

func findOption(tool, name string) *option {
	for i, o := range options {
		if strings.HasPrefix(name, "-") && o.flag.MatchString(name) && o.tool.MatchString(tool) {
			return &options[i]
		}
	}
	return nil
}

var (
	selectorTerm = lazy.Compile(`\s+(?:or|and)\s+|[|,]`)
	// A variable may hold anything, and is most often a shard or a cell of a matrix.
	variable = lazy.Compile(`\$[\w{(]|\{\w*\}`)
)

func (o *option) facts(tool, name, value, shown string) []fact {
	key := tool + o.key
	switch o.key {
	case coverageFloor:
		key = o.key
	case "":
		key = tool + " " + normal(strings.TrimLeft(name, "-"))
	}
	if code, _ := strconv.Atoi(value); code > 1 && strings.HasSuffix(name, "exit-code") {
		value = "1" // any failure is as good as another
	}
	var facts []fact
	if o.direction < enables {
		for _, f := range o.direction.facts(key, "", value, shown) {
			facts = append(facts, f.at(name))
		}
		return facts
	}
	if o.key == switchesOn {
		if variable.MatchString(value) {
			return []fact{{key: key, strength: 1, unset: math.NaN()}}
		}
		value = strings.Join(entriesOf(value), ",")
	}
	for _, term := range selectorTerm.Split(value, maxCandidates) {
		term = strings.Trim(term, "^$() ")
		if left, negated := strings.CutPrefix(term, "not "); negated {
			facts = append(facts, gap(tool+leaves, strings.Trim(left, "( "), name+" not "+left))
		} else if term != "" && !variable.MatchString(value) {
			facts = append(facts, o.direction.facts(key, tidy(term), "", name+" "+term)...)
		}
	}
	return facts
}

// entriesOf splits a list, whether spaces, commas or bars divide it.
func entriesOf(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '|' })
}

// splitWords splits a list of options as the shell would.
func splitWords(line string) []string {
	var all []string
	for _, c := range parseShell("command " + line).calls {
		all = append(all, c.words[1:]...)
	}
	return all
}
