package action

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// perLevel is how many annotations of one level the runner shows for a step.
	perLevel = 10
	// The runner cuts a message at 4,096 characters. These bound its parts, so
	// that the fix is never what is lost.
	placeLimit, causeLimit, fixLimit, othersLimit = 400, 1400, 1400, 600
)

// level is the workflow command that makes an annotation.
type level string

const (
	levelError   level = "error"
	levelWarning level = "warning"
	levelNotice  level = "notice"
)

// annotation is a note that GitHub shows on the run and beside the diff.
type annotation struct {
	level                level
	title, path, message string
	line                 int
}

func (s *step) annotate(c card.Card) {
	for _, a := range annotations(c, s.in.reportOnly) {
		properties := githubactions.CommandProperties{"title": inert(a.title)}
		// A name that cannot be printed as it is would point at another file.
		if a.path != "" && a.path == inert(a.path) {
			properties["file"] = a.path
			if a.line > 0 {
				properties["line"] = strconv.Itoa(a.line)
			}
		}
		s.runner.IssueCommand(&githubactions.Command{Name: string(a.level), Message: a.message, Properties: properties})
	}
}

// annotations chooses what to show of a card. What turns the step red is an
// error, and any other open finding a warning.
func annotations(c card.Card, reportOnly bool) []annotation {
	var all []annotation
	for _, check := range c.Checks {
		if check.Status == card.CheckError && len(all) < perLevel {
			all = append(all, annotation{level: levelError, title: "diffledger: " + check.Name, message: clip(check.Detail, causeLimit+fixLimit)})
		}
	}
	room := map[level]int{levelError: perLevel - len(all), levelWarning: perLevel}
	open := map[level][]card.Finding{}
	for _, f := range c.Findings {
		switch {
		case f.Blocks() && !reportOnly:
			open[levelError] = append(open[levelError], f)
		case f.Accepted == nil:
			open[levelWarning] = append(open[levelWarning], f)
		}
	}
	leftOut := 0
	for _, l := range []level{levelError, levelWarning} {
		for _, g := range rank(open[l], room[l]) {
			all = append(all, g.annotation(l))
			leftOut--
		}
		leftOut += len(open[l])
	}
	if leftOut > 0 {
		all = append(all, annotation{level: levelNotice, title: "diffledger", message: fmt.Sprintf(
			"%s left out of the annotations, since GitHub shows %d a level. The step summary and the end of the log list every finding.",
			text.Count(leftOut, "finding"), perLevel)})
	}
	return all
}

// group is one finding that is shown, and others of its rule that it stands for.
type group struct {
	shown  card.Finding
	others []card.Finding
}

// rank makes at most room groups, the gravest first. The rules take turns, so
// that a hundred stray files cannot hide one secret.
func rank(findings []card.Finding, room int) []group {
	gravity := []card.Level{card.LevelFail, card.LevelNeedsHuman, card.LevelWarn}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b card.Finding) int {
		return slices.Index(gravity, a.Level) - slices.Index(gravity, b.Level)
	})
	var rules []card.Rule
	byRule := map[card.Rule][]card.Finding{}
	for _, f := range findings {
		if byRule[f.Rule] == nil {
			rules = append(rules, f.Rule)
		}
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	share := map[card.Rule]int{}
	for left := min(room, len(findings)); left > 0; {
		for _, rule := range rules {
			if left > 0 && share[rule] < len(byRule[rule]) {
				share[rule]++
				left--
			}
		}
	}
	var groups []group
	for _, rule := range rules {
		for _, f := range byRule[rule][:share[rule]] {
			groups = append(groups, group{shown: f})
		}
		if share[rule] > 0 {
			groups[len(groups)-1].others = byRule[rule][share[rule]:]
		}
	}
	return groups
}

// annotation repeats the place in the message, since GitHub cannot show every
// annotation beside its line.
func (g group) annotation(l level) annotation {
	f := g.shown
	message := clip(f.Message, causeLimit) + "\nfix: " + clip(f.Fix, fixLimit)
	if f.Path != "" {
		message = clip(place(f), placeLimit) + ": " + message
	}
	if len(g.others) > 0 {
		places := make([]string, min(len(g.others), othersLimit))
		for i := range places {
			places[i] = place(g.others[i])
		}
		message += fmt.Sprintf("\nand %d more of this rule: %s", len(g.others), clip(strings.Join(places, ", "), othersLimit))
	}
	return annotation{level: l, title: fmt.Sprintf("%s (%s)", f.Rule, f.Level), path: f.Path, line: f.Line, message: message}
}

func place(f card.Finding) string {
	if f.Line > 0 {
		return f.Path + ":" + strconv.Itoa(f.Line)
	}
	return cmp.Or(f.Path, "the whole change")
}

func clip(s string, limit int) string { return text.Clip(inert(s), limit) }
