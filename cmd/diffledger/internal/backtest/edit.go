package backtest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

// Edit is one edit to the policy, with what it would have done.
type Edit struct {
	// Key is the policy's key, and Words says what to do there.
	Key   string `json:"key"`
	Words string `json:"words"`
	// Passes counts the blocked changes that would have passed.
	Passes int `json:"passes"`
}

// stop is a finding that blocks.
type stop struct {
	rule card.Rule
	path string
}

// candidate is an edit that clears a stop.
type candidate struct {
	key, words string
	// reach ranks how much it loosens. Of two edits that do as much, the lower wins.
	reach int
}

// bestEdit returns the edit under which most blocked changes would have
// passed, or nil if no one edit clears any.
func bestEdit(changes []Change, p policy) *Edit {
	// The one budget worth naming is the least that lets in all that only their size stopped.
	files := 0
	for _, c := range changes {
		if len(c.stops) == 1 && c.stops[0].rule == "file-count-over-budget" {
			files = max(files, c.Files)
		}
	}
	passes := map[candidate]int{}
	for _, c := range changes {
		clears := map[candidate]int{}
		for _, s := range c.stops {
			for _, edit := range c.candidates(s, files, p) {
				clears[edit]++
			}
		}
		for edit, n := range clears {
			if n == len(c.stops) && c.Verdict != card.Error {
				passes[edit]++
			}
		}
	}
	if len(passes) == 0 {
		return nil
	}
	best := slices.MinFunc(slices.Collect(maps.Keys(passes)), func(a, b candidate) int {
		return cmp.Or(passes[b]-passes[a], a.reach-b.reach, strings.Compare(a.words, b.words))
	})
	return &Edit{best.key, best.words, passes[best]}
}

// candidates never has an edit that lets a secret through, or that lets a change edit its own checks unread.
func (c Change) candidates(s stop, files int, p policy) (edits []candidate) {
	const budgetReach, ruleReach = 1, 2
	switch {
	case s.rule == "protected-path" && c.movesVersions && c.app != "":
		return []candidate{{"version-bumps", fmt.Sprintf("add %q to `version-bumps`", c.app), 0}}
	case s.rule == "file-count-over-budget":
		return []candidate{{"budget", fmt.Sprintf("set `budget.files` to %d", files), budgetReach}}
	case strings.HasPrefix(string(s.rule), "secret-"), s.rule == "not-scanned", s.rule == "policy-invalid",
		s.rule == "protected-path" && (strings.HasPrefix(s.path, ".") || !strings.Contains(s.path, "/")),
		slices.ContainsFunc(gate.Rules(), func(r gate.Rule) bool { return r.ID == s.rule && r.Fixed }):
		return nil
	}
	for _, pattern := range patternsOver(s.path) {
		reach := -strings.Count(pattern, "/")
		if s.rule == "path-outside-allowlist" {
			edits = append(edits, candidate{"scope", fmt.Sprintf("add %q to `scope`", pattern), reach})
		} else {
			edits = append(edits, candidate{"overrides", fmt.Sprintf("add `{paths: [%q], rules: {%s: warn}}` to the end of `overrides`", pattern, s.rule), reach})
		}
	}
	if s.rule != "path-outside-allowlist" && s.rule != "protected-path" && !p.overrides(s.rule) {
		edits = append(edits, candidate{"rules", fmt.Sprintf("set `%s: warn` under `rules`", s.rule), ruleReach})
	}
	return edits
}

// patternsOver lists the folders that hold a file or, at the root, the file itself.
func patternsOver(file string) (patterns []string) {
	if file == "" || strings.ContainsAny(file, "*?{}\\`") {
		return nil
	}
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		patterns = append(patterns, folder+"/**")
	}
	if patterns == nil {
		return []string{file}
	}
	return patterns
}
