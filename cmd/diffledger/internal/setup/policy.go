package setup

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const policyTemplate = `# diffledger reads this file from the base branch, so a change cannot loosen it.
# ` + "`diffledger backtest`" + ` shows what it would have done to past changes.
version: 1

# The most that any change may touch. A task's own scope narrows it.
scope: ["**"]

# What may come with any task, besides its scope.
companions: %s

budget:
  files: 20
  # Lock files do not count.
  exclude: %s

# A maintainer's approving review clears what needs a human, until the next commit.
accept-by-approval: true

# An agent's shell commands, once ` + "`diffledger init --agent`" + ` has added its hooks.
commands:
  "git push *": ask
  "git reset --hard*": ask
`

var (
	changeLogs = []string{"CHANGELOG.md", "CHANGELOG.rst", "CHANGES.md", "CHANGES.rst", ".changeset/**", "changelog.d/**"}
	// otherLockFiles are those of the languages and tools that have no proposal.
	otherLockFiles = strings.Fields(`Gemfile.lock composer.lock packages.lock.json Package.resolved
		Podfile.lock pubspec.lock mix.lock flake.lock .terraform.lock.hcl`)
)

func (r repository) policy() []byte {
	out := fmt.Appendf(nil, policyTemplate, list(r.companions()), list(r.locks()))
	if len(r.proposal.Languages) > 0 {
		out = append(out, "\n# Uncomment one recipe to have the evaluator run the tests in a container.\n"+
			"# It is a first guess: try it with `diffledger evaluate --policy .github/diffledger.yml`.\n"...)
	}
	for i, l := range r.proposal.Languages {
		if i > 0 {
			out = append(out, '\n')
		}
		for line := range strings.Lines(recipe(l)) {
			out = append(out, "# "+line...)
		}
	}
	return out
}

func (r repository) companions() []string {
	var found []string
	propose := func(pattern string, always bool) {
		inUse := func(file string) bool { return doublestar.MatchUnvalidated(pattern, file) }
		if !slices.Contains(found, pattern) && (always || slices.ContainsFunc(r.files, inUse)) {
			found = append(found, pattern)
		}
	}
	for _, l := range r.proposal.Languages {
		for i, pattern := range l.Companions {
			propose(pattern, i == 0)
		}
	}
	for _, pattern := range changeLogs {
		propose(pattern, false)
	}
	return found
}

func (r repository) locks() []string {
	lockFiles := slices.Concat(r.proposal.LockFiles, otherLockFiles)
	// The deepest file of each name comes last, and decides its pattern.
	patterns := map[string]string{}
	for _, file := range r.files {
		if name := path.Base(file); name == file {
			patterns[name] = name
		} else if slices.Contains(lockFiles, name) {
			patterns[name] = "**/" + name
		}
	}
	var found []string
	for _, name := range lockFiles {
		if pattern, ok := patterns[name]; ok {
			found = append(found, pattern)
			delete(patterns, name) // languages may share a lock file
		}
	}
	return found
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
