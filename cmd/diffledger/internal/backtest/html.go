package backtest

import (
	"fmt"
	"io"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// WriteHTML draws what WriteText says as one page.
func (r Result) WriteHTML(w io.Writer) error {
	page := report.Figures{
		Title: "diffledger backtest", Notes: r.Notes,
		Headline: fmt.Sprintf("Replayed %s; policy: %s.", text.Count(r.Replayed, "change"), r.Policy),
	}
	if r.Replayed > 0 {
		page.Charts = []report.Chart{r.verdictChart(), r.authorChart(), r.ruleChart()}
		if len(r.Files.Buckets) > 0 {
			page.Charts = append(page.Charts, r.Files.chart())
		}
	}
	addList := func(title string, rules []card.Rule) {
		var names []string
		for _, id := range rules {
			names = append(names, "`"+string(id)+"`")
		}
		if len(names) > 0 && r.Replayed > 0 {
			page.Charts = append(page.Charts, report.Chart{Title: title, Caption: strings.Join(names, ", ")})
		}
	}
	addList("Never fired", r.NeverFired)
	addList("Off, or with nothing to check under this policy", r.Idle)
	addList("Not replayed, as they need a pull request, a test run or a review", r.NotReplayed)
	return page.HTML(w)
}

func (r Result) verdictChart() report.Chart {
	var advice strings.Builder
	r.writeBestEdit(&advice, "")
	chart := report.Chart{
		Title: fmt.Sprintf("Blocked: %d of %d (%s)", r.Blocked, r.Replayed, percent(r.Blocked, r.Replayed)), Caption: strings.TrimSpace(advice.String()),
	}
	for _, v := range verdicts {
		n := r.Verdicts[v]
		bar := report.Bar{Label: string(v), Level: string(v), Count: n, Full: r.Replayed, Remark: percent(n, r.Replayed)}
		for _, c := range r.Changes {
			if c.Verdict == v && c.Error != "" && len(bar.Examples) < maxExamples {
				bar.Examples = append(bar.Examples, exampleLine(Example{Head: c.Head, Pull: c.Pull, Message: c.Error}))
			}
		}
		if n > 0 || v != card.Error {
			chart.Bars = append(chart.Bars, bar)
		}
	}
	return chart
}

func (r Result) authorChart() report.Chart {
	chart := report.Chart{Title: "Blocked, by author"}
	for _, g := range r.Authors {
		if g.Replayed > 0 {
			chart.Bars = append(chart.Bars, report.Bar{
				Label: string(g.Author), Count: g.Blocked, Full: g.Replayed,
				Remark: fmt.Sprintf("of %d (%s): %d fail, %d needs-human", g.Replayed, percent(g.Blocked, g.Replayed), g.Verdicts[card.Fail], g.Verdicts[card.NeedsHuman]),
			})
		}
	}
	return chart
}

func (r Result) ruleChart() report.Chart {
	if len(r.Rules) == 0 {
		return report.Chart{Title: "No rule fired"}
	}
	chart := report.Chart{Title: "Changes on which each rule fired"}
	for _, f := range r.Rules {
		bar := report.Bar{
			Label: string(f.Rule), Level: string(f.Level), Count: f.Changes, Full: r.Rules[0].Changes,
			Remark: percent(f.Changes, r.Replayed) + ", " + string(f.Level),
		}
		for _, e := range f.Examples {
			bar.Examples = append(bar.Examples, exampleLine(e))
		}
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}

func exampleLine(e Example) string {
	var line strings.Builder
	writeExample(&line, e)
	return strings.TrimSpace(line.String())
}

func (s Spread) chart() report.Chart {
	chart := report.Chart{Title: "Files in a change", Caption: fmt.Sprintf(
		"The median is %d, 90%% are within %d, 99%% within %d, and the most is %d. The budget is %s, with %s over it.",
		s.Median, s.P90, s.P99, s.Max, text.Count(s.Budget, "file"), text.Count(s.OverBudget, "change"))}
	most := 0
	for _, b := range s.Buckets {
		most = max(most, b.Changes)
	}
	for _, b := range s.Buckets {
		bar := report.Bar{Label: text.Count(b.To, "file"), Count: b.Changes, Full: most}
		if b.To > b.From {
			bar.Label = fmt.Sprintf("%d to %s", b.From, bar.Label)
		}
		if b.From > s.Budget {
			bar.Level, bar.Remark = string(card.Fail), "over the budget"
		}
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}
