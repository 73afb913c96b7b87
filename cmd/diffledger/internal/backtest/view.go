package backtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// WriteJSON writes the whole result.
func (r Result) WriteJSON(w io.Writer) error {
	document, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, text.Defuse(string(document), `\u005b`))
	return err
}

// WriteText writes the result for a reader.
func (r Result) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	report.Line(out, fmt.Sprintf("Replayed %s; policy: ", text.Count(r.Replayed, "change")), r.Policy)
	for _, note := range r.Notes {
		report.Line(out, "note: ", note)
	}
	if r.Replayed > 0 {
		r.writeVerdicts(out)
		r.writeAuthors(out)
		r.writeBestEdit(out, "\n")
		r.writeRules(out)
		r.Files.write(out)
		writeList(out, "Never fired. One that no longer earns its keep can be set to `off` under `rules`, but merged\n"+
			"changes have passed review, so they seldom show a secret or a bent test:", r.NeverFired)
		writeList(out, "Off, or with nothing to check under this policy:", r.Idle)
		writeList(out, "Not replayed, as they need a pull request, a test run or a review:", r.NotReplayed)
	}
	return out.Flush()
}

func (r Result) writeVerdicts(out io.Writer) {
	fmt.Fprintf(out, "\nBlocked: %d of %d (%s)\n", r.Blocked, r.Replayed, percent(r.Blocked, r.Replayed))
	for _, v := range verdicts {
		if n := r.Verdicts[v]; n > 0 || v != card.Error {
			row(out, string(v), n, r.Replayed, r.Replayed, "")
		}
	}
	shown := 0
	for _, c := range r.Changes {
		if c.Error != "" && shown < maxExamples {
			writeExample(out, Example{Head: c.Head, Pull: c.Pull, Message: c.Error})
			shown++
		}
	}
}

func (r Result) writeAuthors(out io.Writer) {
	fmt.Fprintln(out, "\nBlocked, by author:")
	labels := map[Author]string{Agent: "agents", Bot: "bots", Person: "people"}
	for _, g := range r.Authors {
		if g.Replayed > 0 {
			row(out, labels[g.Author], g.Blocked, g.Replayed, g.Replayed,
				fmt.Sprintf("of %d: %d fail, %d needs-human", g.Replayed, g.Verdicts[card.Fail], g.Verdicts[card.NeedsHuman]))
		}
	}
}

func (r Result) writeBestEdit(out io.Writer, lead string) {
	if e := r.BestEdit; e != nil {
		report.Line(out, fmt.Sprintf("%sThe one edit that would remove most stops (%d of %d): ", lead, e.Passes, r.Blocked), e.Words)
	}
}

// WriteBrief writes the share of changes that were stopped, and by which rules.
func (r Result) WriteBrief(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "The policy would have stopped %d of %s (%s): %d fail, %d needs-human",
		r.Blocked, text.Count(r.Replayed, "recent change"), percent(r.Blocked, r.Replayed), r.Verdicts[card.Fail], r.Verdicts[card.NeedsHuman])
	if n := r.Verdicts[card.Error]; n > 0 {
		fmt.Fprintf(out, ", %d error", n)
	}
	fmt.Fprintln(out)
	for _, f := range r.Rules {
		stopped := 0
		for _, c := range r.Changes {
			if slices.ContainsFunc(c.stops, func(s stop) bool { return s.rule == f.Rule }) {
				stopped++
			}
		}
		if stopped > 0 {
			row(out, string(f.Rule), stopped, r.Replayed, r.Blocked, string(f.Level))
		}
	}
	r.writeBestEdit(out, "")
	return out.Flush()
}

func (r Result) writeRules(out io.Writer) {
	if len(r.Rules) == 0 {
		fmt.Fprintln(out, "\nNo rule fired.")
		return
	}
	fmt.Fprintln(out, "\nChanges on which each rule fired:")
	for _, f := range r.Rules {
		row(out, string(f.Rule), f.Changes, r.Replayed, r.Rules[0].Changes, string(f.Level))
		for _, e := range f.Examples {
			writeExample(out, e)
		}
	}
}

func writeExample(out io.Writer, e Example) {
	lead, place := "      "+e.Head[:10]+" ", e.Path
	if e.Pull > 0 {
		lead += fmt.Sprintf("(#%d) ", e.Pull)
	}
	if e.Line > 0 {
		place += fmt.Sprintf(":%d", e.Line)
	}
	if place != "" {
		place += ": "
	}
	first, _, _ := strings.Cut(e.Message, "\n")
	report.Line(out, lead, place+text.Clip(first, 140))
}

func (s Spread) write(out io.Writer) {
	total, most := 0, 0
	for _, b := range s.Buckets {
		total, most = total+b.Changes, max(most, b.Changes)
	}
	if total == 0 {
		return
	}
	fmt.Fprintf(out, "\nFiles in a change: median %d, 90%% within %d, 99%% within %d, at most %d\n", s.Median, s.P90, s.P99, s.Max)
	for _, b := range s.Buckets {
		label := fmt.Sprint(b.From)
		if b.To > b.From {
			label += fmt.Sprintf("-%d", b.To)
		}
		row(out, label, b.Changes, total, most, "")
		if b.To == s.Budget {
			fmt.Fprintf(out, "  ---- the budget is %s: %s over it\n", text.Count(s.Budget, "file"), text.Count(s.OverBudget, "change"))
		}
	}
}

func writeList(out io.Writer, title string, rules []card.Rule) {
	if len(rules) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", title)
	line := " "
	for _, id := range rules {
		if len(line)+len(id) >= 100 {
			fmt.Fprintln(out, line)
			line = " "
		}
		line += " " + string(id)
	}
	fmt.Fprintln(out, line)
}

// row writes n of total, with a bar that is full at full.
func row(out io.Writer, label string, n, total, full int, remark string) {
	fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("  %-24s %s %4d %6s  %s", label, bar(n, full), n, percent(n, total), remark), " "))
}

// bar is never empty for more than nothing.
func bar(n, full int) string {
	const width = 24
	filled := (n*width + full - 1) / full
	return strings.Repeat("█", filled) + strings.Repeat("·", width-filled)
}

func percent(n, total int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(total)) }

// Progress draws a bar: in place on a terminal, and elsewhere as a line for each quarter.
type Progress struct {
	To       io.Writer
	Terminal bool
}

// Show is an Options.Progress.
func (p Progress) Show(done, total int) {
	line := fmt.Sprintf("replaying %s %d/%d", bar(done, total), done, total)
	if p.Terminal {
		fmt.Fprint(p.To, "\r", line)
	} else if done*4/total > (done-1)*4/total {
		fmt.Fprintln(p.To, line)
	}
}

// Clear takes the bar off a terminal.
func (p Progress) Clear() {
	if p.Terminal {
		fmt.Fprint(p.To, "\r\x1b[K")
	}
}
