package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A run is one checking command, where a file calls for it.
type run struct {
	command
	site
	file *tree.File
	line string
	// facts holds what the options and the site say.
	facts []fact
}

const testDepth = 2

// depthOf is testDepth if some of the runs test, 1 if they only check in other ways, and else 0.
func depthOf(runs []*run) int {
	depth := 0
	for _, r := range runs {
		if r.kind == tests || r.kind == anything || r.kind == coverage {
			return testDepth
		}
		if r.kind != other {
			depth = 1
		}
	}
	return depth
}

// A site is the job, target or script that a command stands in.
type site struct {
	place string
	// folder is the working directory, where a workflow sets one.
	folder string
	// optional marks a site that may go as a whole, since nothing depends on it unseen.
	optional bool
	// lastDecides marks a shell that goes on after a failure, and ends as its last command does.
	lastDecides bool
	// spared names the operating systems on which the site does not run, or may fail.
	spared string
	// state holds what keeps the site's commands from running or from failing.
	state []fact
}

// with adds a gap that belongs to this place alone.
func (at site) with(key, origin, shown string) site {
	f := gap(key, "", shown).at(shown)
	f.origin = origin
	if name, _, ok := strings.Cut(shown, ": "); ok {
		f.needle = name + ":"
	}
	at.state = append(slices.Clip(at.state), f)
	return at
}

// The keys of a site's state.
const (
	mayFailQuietly = "failure ignored"
	disabled       = "disabled"
	conditional    = "conditional"
)

var endsWell = lazy.Compile(`(?:;|\n)\s*(true|exit 0)\s*$`)

// readCommands records the checks and thresholds of a script, and returns it parsed.
func (s *sheet) readCommands(source string, at site) *shellScript {
	if at.optional {
		s.places = append(s.places, at.place)
	}
	script := parseShell(source)
	keepsStatus := readsStatus.MatchString(source)
	ending := endsWell.FindStringSubmatch(source)
	for _, c := range script.calls {
		if c.forgiven == "set +e" && keepsStatus {
			c.forgiven = ""
		}
		if ending != nil && at.lastDecides && !keepsStatus {
			c.forgiven = ending[1]
		}
		for _, found := range recognise(c.words) {
			line, here := strings.Join(c.words, " "), at
			if c.forgiven != "" {
				here = at.with(mayFailQuietly, "`"+line+"`", c.forgiven)
			}
			s.addRun(found, line, here)
		}
	}
	s.readVariables(script.variables)
	s.readThresholds(source)
	return script
}

func (s *sheet) addRun(c command, line string, at site) {
	r := &run{command: c, site: at, file: s.file, line: line, facts: slices.Concat(optionFacts(c.tool, c.arguments), at.state)}
	if !slices.ContainsFunc(r.facts, func(f fact) bool { return f.key == c.tool+selects }) {
		r.facts = append(r.facts, guard(c.tool+selects, "", "every test"))
	}
	s.runs = append(s.runs, r)
}

// variables gives the direction of the variables that steer a check.
var variables = []struct {
	name      *lazy.Regexp
	direction direction
}{
	{lazy.Compile(`(?i)^\w*(MIN\w*COV\w*|COV\w*(MIN\w*|THRESH\w*|FLOOR|TARGET|REQUIRED)|REQUIRED_COV\w*|FAIL_UNDER)$`), floor},
	{lazy.Compile(`^(LOOM_MAX_PREEMPTIONS|PROPTEST_CASES|QUICKCHECK_TESTS|RAPID_CHECKS)$`), effort},
	{lazy.Compile(`(?i)^\w*MAX_(WARNINGS|ERRORS|FAILURES|VIOLATIONS)$`), ceiling},
}

// optionVariables names the tool whose options a variable holds.
var optionVariables = map[string]string{"RUSTFLAGS": "cargo", "RUSTDOCFLAGS": "cargo doc", "PYTEST_ADDOPTS": "pytest", "GOFLAGS": "go test"}

var defaulted = lazy.Compile(`^\$\{\w+:?[-=](.*)\}$`)

func (s *sheet) readVariables(assignments []*node) {
	for _, a := range assignments {
		value := defaulted.ReplaceAllString(a.value, "$1")
		if tool, ok := optionVariables[a.key]; ok {
			s.add("", optionFacts(tool, splitWords(value))...)
		}
		if exceptions.MatchString(a.key) && !variable.MatchString(value) {
			s.addExceptions(a.key, entriesOf(value))
		}
		for _, v := range variables {
			if v.name.MatchString(a.key) {
				s.addThreshold(v.direction, a.key, value, a.key+"="+value)
			}
		}
	}
}

// exceptions matches the names of variables that list what a check lets through.
var exceptions = lazy.Compile(`(?i)^(\w+_)?((IGNORED?|SKIP(PED)?|EXCLUDED?|ALLOWED|KNOWN|EXPECTED|FLAKY)_(VULN\w*|CVES|ADVISORIES|TESTS|FAILURES)|` +
	`QUARANTINED?(_(\w*TESTS?|LIST|SUITES|PACKAGES|MODULES))?)$`)

// addExceptions compares a list by its length, and only with an older one: a new list may come with a new check.
func (s *sheet) addExceptions(name string, entries []string) {
	for _, f := range limit.facts("variable "+name, "", strconv.Itoa(len(entries)), name+"="+strings.Join(entries, " ")) {
		s.add("", f.at(name))
	}
}

func (s *sheet) addThreshold(d direction, name, value, shown string) {
	key := "variable " + name
	if strings.Contains(strings.ToLower(name), "cov") {
		key = coverageFloor
	}
	for _, f := range d.facts(key, "", value, shown) {
		s.add("", f.at(value))
	}
}

var (
	coverageBound = lazy.Compile(`(?i)\$+[{(]?(\w*(?:cov|total|pct|percent)\w*)[^\s<>]*\s*(?:<=?|>=?|-lt|-le|-ge|-gt)\s*["']?(\d+(?:\.\d+)?)\b`)
	aboutCoverage = lazy.Compile(`(?i)coverage|(\b|_)cov`)
	plainBound    = lazy.Compile(`(?im)^\s*((?:THRESHOLD|MINIMUM|MIN|FLOOR|REQUIRED)(?:_PCT|_PERCENT)?)=["']?(\d+(?:\.\d+)?)\b`)
)

// readThresholds finds the floor in a script that compares coverage with a number.
func (s *sheet) readThresholds(source string) {
	if !aboutCoverage.MatchString(source) {
		return
	}
	for _, m := range slices.Concat(coverageBound.FindAllStringSubmatch(source, -1), plainBound.FindAllStringSubmatch(source, -1)) {
		if m[2] != "0" {
			s.addThreshold(floor, "coverage", m[2], m[0])
		}
	}
}

func steersCheck(name string) bool {
	for _, v := range variables {
		if v.name.MatchString(name) {
			return true
		}
	}
	return optionVariables[name] != ""
}
