package settings

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// gradleRows match a statement with the names of the blocks round it: "test.ignoreFailures = true".
var gradleRows = []struct {
	statement *lazy.Regexp
	direction direction
	key       string
}{
	{lazy.Compile(`(?i)\b(?:is|set)?ignoreFailures\W+(?:set\W+)?(\w+)`), laxIfTrue, "ignoreFailures"},
	{lazy.Compile(`(?i)` + gradleChecker + `.*\b(?:is)?enabled\W+(?:set\W+)?(\w+)`), laxIfFalse, "enabled"},
	{lazy.Compile(`(?i)` + gradleChecker + `.*\bonlyIf\W+(false)`), laxIfFalse, "onlyIf"},
	{lazy.Compile(`(?i)\b(?:is)?(?:abortOnError|failOn(?:Error|Violations?))\W+(?:set\W+)?(\w+)`), laxIfFalse, "failOnError"},
	{lazy.Compile(`(?i)\b(?:all)?warningsAsErrors\W+(?:set\W+)?(\w+)`), strictIfTrue, "warningsAsErrors"},
	{lazy.Compile(`["'](-Werror)["']`), enables, "compiler"},
	{lazy.Compile(`(?i)\bminimum\W+(?:BigDecimal\W+)?([\d.]*\d)`), floor, "minimum"},
	{lazy.Compile(`\bmax(?:Warnings|Errors|Failures)\W+(\d+)`), limit, "maxWarnings"},
	{lazy.Compile(`(?i)` + gradleChecker + `.*\bexclude(?:Tags|Categories|TestsMatching)?[ (]+["'](.*)["']`), excludes, "excludes"},
	{lazy.Compile(`(?i)(?:^plugins\.|apply\W+plugin).*\b(checkstyle|pmd|spotbugs|jacoco|errorprone|spotless|detekt|ktlint)\b`), enables, "plugins"},
}

const gradleChecker = `(?:test|check|pmd|spotbugs|jacoco|lint|detekt)`

var (
	gradleComment = lazy.Compile(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|//.*|/\*(?s:.*?)\*/`)
	gradlePart    = lazy.Compile(`[^{};\n]*[{};\n]?`)
	gradleTool    = lazy.Compile(`(?i)checkstyle|spotbugs|pmd|jacoco|detekt|lint|test`)
	gradleItems   = lazy.Compile(`["']\s*,\s*["']`)
)

// readGradle reads a build script statement by statement, without evaluating it.
func (s *sheet) readGradle() {
	s.tools = append(s.tools, "gradle")
	source := gradleComment.ReplaceAllStringFunc(s.version.Text, func(m string) string {
		if m[0] == '/' {
			return ""
		}
		return m
	})
	var blocks []string
	for _, part := range gradlePart.FindAllString(source, -1) {
		statement := strings.TrimSpace(strings.TrimRight(part, "{};\n"))
		if strings.HasSuffix(part, "{") {
			blocks = append(blocks, statement[:min(len(statement), 100)])
			continue
		}
		if statement != "" {
			s.readGradleStatement(strings.Join(blocks[max(len(blocks)-4, 0):], "."), statement)
		}
		if strings.HasSuffix(part, "}") && len(blocks) > 0 {
			blocks = blocks[:len(blocks)-1]
		}
	}
}

func (s *sheet) readGradleStatement(block, statement string) {
	whole := strings.TrimPrefix(block+"."+statement, ".")
	for _, r := range gradleRows {
		m := r.statement.FindStringSubmatch(whole)
		if m == nil || strings.Contains(block, "dependencies") || strings.Contains(strings.ToLower(block), "report") && r.key == "enabled" {
			continue
		}
		for _, value := range gradleItems.Split(m[1], -1) {
			scope := strings.ToLower(gradleTool.FindString(whole))
			if r.direction == enables || r.direction == excludes {
				scope = value
			}
			for _, f := range r.direction.facts("gradle "+r.key, scope, value, statement) {
				s.add("gradle", f.at(statement))
			}
		}
	}
}

// readSpotBugs reads a filter of the bugs that go unreported.
func (s *sheet) readSpotBugs(root *node) {
	s.tools = append(s.tools, "spotbugs")
	for _, filter := range root.findAll("Match").all() {
		terms := filter.texts()
		slices.Sort(terms)
		if all := strings.Join(terms, " "); !strings.Contains(strings.ToLower(all), "generated") && all != "" {
			s.add("spotbugs", gap("spotbugs"+leaves, all, "a filter for "+all).at(terms[0]))
		}
	}
}

// readCheckstyle reads Checkstyle's modules, or its list of suppressions.
func (s *sheet) readCheckstyle(root *node) {
	const tool = "checkstyle"
	s.tools = append(s.tools, tool)
	root.walk(func(n *node) bool {
		switch name := n.get("name").text(); {
		case n.key == "suppress":
			files := n.get("files").text()
			for _, check := range alternatives(n.get("checks").text() + n.get("id").text()) {
				s.add(tool, gap("checkstyle suppresses:"+check, files, "a suppression of "+check+" in "+files))
			}
		case n.key == "module" && !strings.Contains(name, "Filter") && !strings.Contains(name, "Holder"):
			s.readCheckstyleModule(name, n)
		}
		return true
	})
}

func (s *sheet) readCheckstyleModule(name string, module *node) {
	level := "error"
	for _, property := range module.parts {
		switch key, value := property.get("name").text(), property.get("value").text(); {
		case property.key != "property":
		case key == "severity":
			level = value
		case strings.HasPrefix(key, "max"):
			s.add("checkstyle", limit.facts("checkstyle "+key, name, value, name+" "+key+": "+value)...)
		}
	}
	s.add("checkstyle", severity.facts("checkstyle module", name, level, "module "+name+": "+level)...)
}
