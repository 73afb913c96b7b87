package report

import (
	"cmp"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// maxEnd is how much of either end of an output is searched for the assertion.
const maxEnd = 32 << 10

var (
	goFraming   = lazy.Compile(`(?m)^( *(===|---) [A-Z]+\b.*|(FAIL|PASS|ok)([ \t].*)?|# .*|exit status \d+)$`)
	goStack     = lazy.Compile(`(?s)\n(goroutine \d+ |\[signal |WARNING: DATA RACE).*?(\n={18}|$)`)
	pytestLine  = lazy.Compile(`(?m)^E( .*)?$`)
	stackFrame  = lazy.Compile(`(?m)^\s+at .*$`)
	nodeError   = lazy.Compile(`(?s)^\s*\[?Error \[ERR_TEST_FAILURE\]: (.*?)(\]? \{\n|\n\s+at )`)
	errorLine   = lazy.Compile(`^\w*Error\b`)
	nodeFailure = lazy.Compile(`^✖ (.*) \(`)
)

// Assertion returns the runner's own words for what was expected and found,
// without stack frames or what differs from one run to the next.
func (t Test) Assertion() string {
	if len(t.Output) > 2*maxEnd {
		t.Output = strings.ToValidUTF8(t.Output[:maxEnd]+"\n"+t.Output[len(t.Output)-maxEnd:], "")
	}
	said := ""
	switch t.Runner {
	case GoTest:
		return Steady(t.Message + "\n" + goFraming.ReplaceAllString(goStack.ReplaceAllString(t.Output, ""), ""))
	case Pytest:
		said = strings.ReplaceAll("\n"+strings.Join(pytestLine.FindAllString(t.Output, -1), "\n"), "\nE", "\n")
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
func Explain(tests []Test, log string) {
	causes, cause := map[string]string{}, ""
	for line := range strings.Lines(log) {
		if errorLine.MatchString(line) {
			cause = line
		} else if m := nodeFailure.FindStringSubmatch(line); m != nil && cause != "" {
			causes[m[1]], cause = cmp.Or(causes[m[1]], cause), ""
		}
	}
	for i, t := range tests {
		if t.Runner == Node && t.Name == "" && t.Status == Failed {
			tests[i].Message = cmp.Or(causes[t.Suite], t.Message)
		}
	}
}

var unsteady = []struct {
	pattern *lazy.Regexp
	with    string
}{
	{lazy.Compile(`\x1b\[[\d;]*m`), ""},
	{lazy.Compile(`\b0x[0-9a-f]{10,12}\b`), "0x…"},
	{lazy.Compile(`/tmp/[\w.-]{8,}`), "/tmp/…"},
	{lazy.Compile(`\b\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `), ""},
	{lazy.Compile(` \(\d+\.\d+m?s\)|\bin \d+\.\d+s\b|\t\d+\.\d+s\b`), ""},
}

// Steady puts a runner's text on one line, less its colours, addresses,
// temporary folders, log stamps and durations.
func Steady(text string) string {
	for _, u := range unsteady {
		text = u.pattern.ReplaceAllString(text, u.with)
	}
	return strings.Join(strings.Fields(text), " ")
}
