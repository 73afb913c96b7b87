package report

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	goFraming  = regexp.MustCompile(`(?m)^(\s*(===|---) [A-Z]+\b.*|(FAIL|PASS|ok)(\s.*)?|# .*|exit status \d+)$`)
	goStack    = regexp.MustCompile(`(?s)\n(goroutine \d+ |\[signal |WARNING: DATA RACE).*?(\n={18}|$)`)
	pytestLine = regexp.MustCompile(`(?m)^E( .*)?$`)
	stackFrame = regexp.MustCompile(`(?m)^\s+at .*$`)
	nodeError  = regexp.MustCompile(`(?s)^\s*\[?Error \[ERR_TEST_FAILURE\]: (.*?)(\]? \{\n|\n\s+at )`)
	errorLine  = regexp.MustCompile(`(?m)^\w*Error\b.*$`)
)

// Assertion returns the runner's own words for what was expected and found,
// without stack frames or what differs from one run to the next.
func (t Test) Assertion() string {
	said := ""
	switch t.Runner {
	case GoTest:
		said = goFraming.ReplaceAllString(goStack.ReplaceAllString(t.Output, ""), "")
	case Pytest:
		for _, m := range pytestLine.FindAllStringSubmatch(t.Output, -1) {
			said += m[1] + "\n"
			if len(said) > 8<<10 {
				break
			}
		}
	case Node:
		// Older versions join the message's lines with nothing between them.
		if m := nodeError.FindStringSubmatch(t.Output); m != nil {
			said = m[1]
		}
	}
	return Steady(cmp.Or(strings.TrimSpace(said), t.Message, stackFrame.ReplaceAllString(t.Output, "")))
}

// Explain fills in why Node could not load a file. It says so only in its log,
// in the last error before the line that reports the file.
func (t *Test) Explain(log string) {
	if t.Runner != Node || t.Name != "" || t.Status != Failed {
		return
	}
	before, _, found := strings.Cut(log, "✖ "+t.Suite+" (")
	if errors := errorLine.FindAllString(before, -1); found && len(errors) > 0 {
		t.Message = errors[len(errors)-1]
	}
}

var unsteady = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\x1b\[[\d;]*m`), ""},
	{regexp.MustCompile(`\b0x[0-9a-f]{10,12}\b`), "0x…"},
	{regexp.MustCompile(`/tmp/[\w.-]{8,}`), "/tmp/…"},
	{regexp.MustCompile(`\b\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `), ""},
	{regexp.MustCompile(` \(\d+\.\d+m?s\)|\bin \d+\.\d+s\b|\t\d+\.\d+s\b`), ""},
}

// Steady puts a runner's text on one line, less its colours, addresses,
// temporary folders, log stamps and durations.
func Steady(text string) string {
	for _, u := range unsteady {
		text = u.pattern.ReplaceAllString(text, u.with)
	}
	return strings.Join(strings.Fields(text), " ")
}
