package settings

import (
	"math"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A fact is one setting, reduced to how much it catches.
type fact struct {
	// key names the setting, and scope the files, tests or rules that it is
	// about. An empty scope is all of them.
	key, scope string
	// strength is higher for a setting that catches more. unset is the strength
	// of leaving it out, and NaN where that is unknown.
	strength, unset float64
	// shown is the setting as a message gives it, and needle a text on its line.
	shown, needle string
	// rule is the lint rule that the fact is about, where the scope is not.
	rule string
	// files is the pattern that an exclusion is limited to, where the scope is a rule.
	files string
	// partial marks an entry of a list that limits a check. With no list at all, there is no limit.
	partial bool
	// origin is set on a fact that cannot move elsewhere, and names its job or step.
	origin string

	unit unit
	file *tree.File
}

// guard is a setting that makes a check catch more, and gap one that makes it catch less.
func guard(key, scope, shown string) fact {
	return fact{key: key, scope: scope, strength: 1, shown: shown, needle: scope}
}

func gap(key, scope, shown string) fact {
	return fact{key: key, scope: scope, strength: -1, shown: shown, needle: scope}
}

// at sets the text by which a fact's line is found.
func (f fact) at(needle string) fact {
	f.needle = needle
	return f
}

// A direction says which values of a setting are the strict ones.
type direction int

const (
	strictIfTrue direction = iota // off unless set
	laxIfFalse                    // may be on unless set
	laxIfTrue
	floor       // a higher number is stricter, and none is the laxest
	effort      // a higher number is stricter, and the tool has a default
	ceiling     // a lower number is stricter, and none is the laxest
	limit       // a lower number is stricter, and the tool has a default
	severity    // error, warn or off
	enables     // a list of what is checked besides
	restricts   // a list of the only things checked
	excludes    // a list of what is not checked
	commandLine // options, as the tool's command takes them
)

var severities = map[string]float64{
	"forbid": 3, "deny": 2, "error": 2, "2": 2, "true": 2, "on": 2, "strict": 3, "standard": 0,
	"warn": 1, "warning": 1, "1": 1, "info": 0.5, "information": 0.5,
	"basic": -0.5, "off": -1, "0": -1, "false": -1, "none": -1, "allow": -1, "ignore": -1,
}

// weigh returns the strength of a value, and of leaving the setting out.
func (d direction) weigh(value string) (strength, unset float64, ok bool) {
	value = strings.ToLower(value)
	on := value == "true" || value == "1" || value == "yes" || value == "on"
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	switch {
	case d == severity:
		strength, ok = severities[value]
		return strength, 0, ok
	case d == floor:
		return number, min(number, 0), err == nil
	case d == effort:
		return number, math.NaN(), err == nil
	case d == ceiling && number < 0:
		return math.Inf(-1), math.Inf(-1), true
	case d == ceiling:
		return -number, math.Inf(-1), err == nil
	case d == limit:
		return -number, math.NaN(), err == nil
	case d == laxIfTrue && on, d == excludes, d == laxIfFalse && !on:
		return -1, 0, true
	case d == laxIfTrue, d == strictIfTrue && !on:
		return 0, 0, true
	}
	return 1, 0, true
}

// facts makes the fact for a value, or none if the value means nothing in this direction.
func (d direction) facts(key, scope, value, shown string) []fact {
	strength, unset, ok := d.weigh(value)
	if !ok || d == excludes && notSource.MatchString(scope) {
		return nil
	}
	return []fact{{key: key, scope: scope, strength: strength, unset: unset, shown: shown, needle: scope, partial: d == restricts}}
}

// notSource matches what nobody means to check: hidden folders, a tool's own defaults, dependencies,
// build output, generated code, prose and images.
var notSource = lazy.Compile(`(?i)^(\*\*/)?\.[\w-]+($|/)|defaults\.\w*(exclude|ignore)\w*$|\.(svg|png|jpe?g|gif|ico)\$?$|` +
	`(^|[/*^>_.])(node_modules|dist|build|out|target|coverage|htmlcov|vendor|third_party|venv|env|` +
	`git|next|nuxt|turbo|cache|tox|eggs|pycache|generated|gen|pb2?|min|temp|tmp|snap|snapshots|fixtures|testdata|examples|builtin|lock|mdx?|docs?)($|[/*$_\\]|\.[a-z]+$)`)

var ruleCode = lazy.Compile(`^([A-Z]+)\d*$`)

// covers reports whether all that the scope narrow takes in, wide does too.
func covers(wide, narrow string) bool {
	if wide == "" || wide == "ALL" || wide == "**" || wide == narrow {
		return true
	}
	if narrow == "" {
		return false
	}
	if w, n := ruleCode.FindStringSubmatch(wide), ruleCode.FindStringSubmatch(narrow); w != nil && n != nil {
		return w[1] == n[1] && strings.HasPrefix(narrow, wide)
	}
	rest, below := strings.CutPrefix(narrow, strings.TrimSuffix(strings.TrimSuffix(wide, "/*"), "/**"))
	if below && (rest == "" || strings.ContainsAny(rest[:1], "/:")) {
		return true
	}
	// The matcher's time grows fast with the wildcards and alternatives of a pattern.
	if strings.Count(wide, "*") > 8 || strings.Count(wide, "{") > 2 {
		return false
	}
	return doublestar.MatchUnvalidated(wide, narrow) && (strings.Contains(wide, "**") || !strings.Contains(narrow, "**"))
}

// tidy gives a path or pattern one spelling.
func tidy(scope string) string {
	scope = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(scope), "<rootDir>/"), "./")
	for _, all := range []string{"/", "...", "/**/*", "/**", "/"} {
		scope = strings.TrimSuffix(scope, all)
	}
	if scope == "." {
		return ""
	}
	return scope
}
