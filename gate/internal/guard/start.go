package guard

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/task"
	"github.com/diffledger/diffledger/internal/text"
)

// Briefing tells an agent its limits, so that it need not learn them by being refused.
func Briefing(t task.Task, commands []policy.Command) Ruling {
	lines := []string{lead + "your changes to this repository are checked before each write and when you stop."}
	list := func(what string, items []string) {
		const shown = 40
		if len(items) > shown {
			items = append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
		}
		if len(items) > 0 {
			lines = append(lines, "- "+text.Line(what+": "+strings.Join(items, ", ")))
		}
	}
	s := t.Scope
	for _, limit := range s.Tasks {
		list("This task's scope (from "+limit.Source+")", limit.Patterns.Strings())
	}
	if len(s.Tasks) > 0 && !s.Strict {
		list("These may change with it", s.Companions.Strings())
		var near []string
		for _, c := range s.NearCompanions {
			near = append(near, string(c.Pattern))
		}
		list("These may change with it if they lie beside its files, mirror its folders or are named for them", near)
	}
	list("No change may go outside the repository's scope", s.Ceiling.Patterns.Strings())
	budget := []string{text.Count(t.Budget.Files.Max, "file")}
	if most := t.Budget.Lines.Max; most > 0 {
		budget = append(budget, text.Count(most, "line")+" added and removed")
	}
	list("The budget is at most", budget)
	list("A maintainer must agree to changes in", append(s.Protect.Strings(), "workflows", "CODEOWNERS", "agents' instructions and settings"))
	patterns := map[policy.Decision][]string{}
	for _, c := range commands {
		patterns[c.Decision] = append(patterns[c.Decision], fmt.Sprintf("%q", c.Pattern))
	}
	list("Denied commands", patterns[policy.Deny])
	list("Commands that need a person's consent", patterns[policy.Ask])
	if len(patterns[policy.Deny])+len(patterns[policy.Ask]) > 0 {
		list("Allowed commands (of two rules that match, the later in the policy wins)", patterns[policy.Allow])
	}
	lines = append(lines, "Keep throwaway files in the temporary folder. If the task needs more than this allows, stop and ask the user.")
	return Ruling{Reason: strings.Join(lines, "\n")}
}
