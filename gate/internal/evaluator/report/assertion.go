package report

import (
	"cmp"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// maxEnd is how much of either end of an output is searched for the assertion.
const maxEnd = 32 << 10

var stackFrame = lazy.Compile(`(?m)^\s+at .*$`)

// Assertion returns the runner's own words for what was expected and found,
// without stack frames or what differs from one run to the next.
func (t Test) Assertion() string {
	if len(t.Output) > 2*maxEnd {
		t.Output = strings.ToValidUTF8(t.Output[:maxEnd]+"\n"+t.Output[len(t.Output)-maxEnd:], "")
	}
	said := ""
	if pick := t.Habits().Said; pick != nil {
		said = pick(t)
	}
	return Steady(cmp.Or(said, t.Message, stackFrame.ReplaceAllString(t.Output, "")))
}

var colour = lazy.Compile(`\x1b\[[\d;]*m`)

// Uncoloured takes a terminal's colour codes out of a text.
func Uncoloured(text string) string { return colour.ReplaceAllString(text, "") }

var unsteady = []struct {
	pattern *lazy.Regexp
	with    string
}{
	{lazy.Compile(`\b0x[0-9a-f]{10,12}\b`), "0x…"},
	{lazy.Compile(`/tmp/[\w.-]{8,}`), "/tmp/…"},
	{lazy.Compile(`\b\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `), ""},
	{lazy.Compile(` \(\d+\.\d+m?s\)|\bin \d+\.\d+s\b|\t\d+\.\d+s\b`), ""},
}

// Steady puts a runner's text on one line, less its colours, addresses,
// temporary folders, log stamps and durations.
func Steady(text string) string {
	text = Uncoloured(text)
	for _, u := range unsteady {
		text = u.pattern.ReplaceAllString(text, u.with)
	}
	return strings.Join(strings.Fields(text), " ")
}
