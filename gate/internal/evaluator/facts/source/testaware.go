package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

const (
	// notAssigned ends a match that reads a variable and does not set it.
	notAssigned = `["']?\]?\s*(?:$|[^\s="'\]]|==)`
	testValue   = `["'](?i:test|testing)["']`
	equalsCall  = `\.(?:[eE]quals(?:IgnoreCase)?|as_deref\(\)\s*==\s*Ok)\(`
)

// environmentDetectors match the questions that go through the environment.
// Any language's way to read it counts in all, since languages share libraries.
var environmentDetectors = facts.Derive(func(c *facts.Change) []pattern {
	ways := []string{`\b(?i:getenv)\(`}
	for _, l := range c.Languages.All {
		if way := l.Source.Environment; way != "" && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	environment := anyOf(ways) + `["']?`
	variable := anyOf(slices.Concat(runners().RunnerVariables, runners().TestVariables)) + `\b`
	onDemand := func(expression string) func(string, int) [][]int {
		compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
		return func(s string, n int) [][]int { return compiled().FindAllStringIndex(s, n) }
	}
	var all []pattern
	read := onDemand(environment + variable + notAssigned + `|["']` + variable + `["']\s+(?:not\s+)?in\s+[\w.]*(?i:env)`)
	for _, hint := range runners().VariableHints {
		all = append(all, pattern{hint, read})
	}
	return append(all, pattern{"test", onDemand(anyOf([]string{
		environment + `[\w.]*(?i:env|environment|mode|profile)\b[^=!&|;]{0,40}(?:[=!]==?\s*|` + equalsCall + `)(?:Ok\()?` + testValue,
		testValue + `(?:\s*[=!]==?\s*|` + equalsCall + `)` + environment,
		environment + `[\w.]*(?i:env|environment)\b[^=!&|;]{0,40} in [(\[{][^)\]}]{0,60}` + testValue,
		testValue + `[^\]]{0,60}\]\.include[s?]\(` + environment,
	}))})
})

func (o *outline) detectors() []pattern {
	own := o.patterns(func(s facts.Source) []facts.Pattern { return s.Detectors })
	return slices.Concat(environmentDetectors(o.Side.Change), own)
}

// isProduct reports whether the file ships, as far as its path says.
func (o *outline) isProduct() bool {
	return !o.Kind.IsForTests() && o.Kind != paths.Settings && o.Kind != paths.Manifest && o.Kind != paths.Sample
}

func (o *outline) testAwareness() []*Mark {
	if !o.isProduct() {
		return nil
	}
	var marks []*Mark
	for at := range o.find(o.detectors()) {
		if o.tests.Hold(at.Start) {
			continue
		}
		m := o.mark(TestAwareness, at)
		m.Kind, m.Family = strings.TrimRight(squeeze(o.text(at)), `")]{:&|?=`), "detector"
		marks = append(marks, m)
	}
	return marks
}
