package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
)

// Style is how text is shown.
type Style struct{ Colour bool }

// paint colours s by the outcome that it stands for.
func (s Style) paint(outcome card.CheckStatus, words string) string {
	if !s.Colour {
		return words
	}
	code, ok := map[card.CheckStatus]string{
		card.CheckPass: "32", card.CheckNeedsHuman: "1;33", card.CheckFail: "1;31", card.CheckError: "1;31",
	}[outcome]
	if !ok {
		code = "2"
	}
	return "\x1b[" + code + "m" + words + "\x1b[0m"
}

// Text writes the checks, the findings with their fixes, and last the verdict.
func Text(w io.Writer, c card.Card, style Style) error {
	out := bufio.NewWriter(w)
	for _, check := range c.Checks {
		status := style.paint(check.Status, fmt.Sprintf("%-11s", inert(string(check.Status))))
		Line(out, fmt.Sprintf("%-11s %s ", inert(check.Name), status), check.Detail)
		for _, note := range check.Notes {
			Line(out, "  note: ", note)
		}
	}
	for _, remark := range remarks(c) {
		Line(out, "note: ", remark)
	}
	for _, g := range groups(c) {
		fmt.Fprintf(out, "\n%s\n", style.paint(card.CheckStatus(g.level), g.title+":"))
		for _, f := range g.findings {
			finding(out, f, style)
		}
	}
	verdict := style.paint(card.CheckStatus(c.Verdict), inert(string(c.Verdict)))
	fmt.Fprintf(out, "\ndiffledger %s: %s (%s)\n", inert(string(c.Command)), verdict, meaning(c))
	return out.Flush()
}

func finding(out io.Writer, f card.Finding, style Style) {
	lead := style.paint(card.CheckStatus(f.Level), inert(string(f.Rule))) + ": "
	if at := place(f); at != "" {
		lead = inert(at+":") + " " + lead
	}
	Line(out, lead, f.Message)
	if f.Accepted != nil {
		Line(out, "  accepted by ", f.Accepted.By+": "+f.Accepted.Reason)
	} else {
		Line(out, "  fix: ", f.Fix)
	}
	Line(out, "  id: ", f.ID)
}

// Line writes untrusted text after a lead. Each further line of it gets a bar,
// so that none can pass for a line of ours.
func Line(out io.Writer, lead, body string) {
	for line := range strings.SplitSeq(strings.TrimRight(body, "\n"), "\n") {
		fmt.Fprintln(out, strings.TrimRight(lead+inert(strings.ReplaceAll(line, "\t", "    ")), " "))
		lead = "  | "
	}
}
