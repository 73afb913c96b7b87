package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

var reportsOnly = lazy.Compile(`(?m)^[^#\n]*\breport-only:\s*["']?true`)

// nextSteps lists what only the user can do, less what the files show to be done.
func (r repository) nextSteps(policy, workflow, rerun step, agents []step) string {
	var todo []string
	saved := r.read(workflow.path)
	unowned := slices.DeleteFunc([]string{workflow.path, rerun.path}, func(file string) bool { return !strings.Contains(r.read(file), "OWNER/diffledger") })
	if len(unowned) > 0 {
		todo = append(todo, "In "+text.Line(strings.Join(unowned, " and "))+", replace OWNER with the account that holds your copy of diffledger.")
	}
	if len(agents) > 0 {
		todo = append(todo, "Put diffledger on the PATH of each machine where the agent runs. Without it, the hooks check nothing.")
	}
	todo = append(todo, "Run `diffledger backtest` to see what the policy would have done to past changes, and adjust it.")
	if file, lines := r.codeOwners(); lines != "" {
		todo = append(todo, "Add to the end of "+file+", with your maintainers' team or logins:"+lines)
	}
	merge := "Merge these files into the default branch."
	if policy.action == create {
		merge += " A policy counts only from there, so their own pull request reports no-scope.\n" +
			"     Until then, try it with `diffledger check --policy " + policy.path + "`."
	}
	todo = append(todo, merge)
	if reportsOnly.MatchString(saved) {
		todo = append(todo, "Once the reports look right, set report-only to false in both jobs.")
	}
	todo = append(todo, "In the branch's ruleset, require review from code owners and these status checks: gate, evaluate")
	out := "\nNext:\n"
	for i, line := range todo {
		out += fmt.Sprintf("  %d. %s\n", i+1, line)
	}
	return out
}

// codeOwners returns the file that GitHub reads, and the lines that it lacks to
// guard the policy, the workflow and itself.
func (r repository) codeOwners() (file, lines string) {
	places := []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}
	file = places[max(slices.IndexFunc(places, r.exists), 0)]
	guarded := []string{"/.github/"}
	if file != places[0] {
		guarded = append(guarded, "/"+file)
	}
	for line := range strings.Lines(r.read(file)) {
		if words := strings.Fields(line); len(words) > 1 && strings.Contains(words[1], "@") {
			guarded = slices.DeleteFunc(guarded, func(pattern string) bool { return pattern == words[0] })
		}
	}
	for _, pattern := range guarded {
		lines += "\n       " + pattern + " @YOUR-ORG/maintainers"
	}
	return file, lines
}
