package secret

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
	"github.com/diffledger/diffledger/internal/text"
)

// maxFindings is how many findings of one rule are listed. One more counts the rest.
const maxFindings = 1000

// report words the findings. The one that counts the unlisted stands for the whole subject.
func (l *ledger) report(subject card.Subject) rule.Result {
	result := rule.Result{Detail: "no new credential"}
	counts := map[card.Rule]int{}
	report := func(f rule.Finding) {
		by, exempt := l.exemption(f)
		if f.Path = MaskCertain(f.Path); exempt {
			result.Exemptions = append(result.Exemptions, card.Exemption{ID: f.ID, Rule: f.Rule, Path: f.Path, Line: f.Line, By: string(by)})
		} else if counts[f.Rule]++; counts[f.Rule] <= maxFindings {
			result.Findings = append(result.Findings, f)
		}
	}
	names := namer{}
	for _, k := range l.leaks() {
		r := rule.SecretSuspected
		if l.fails(k.sighting) {
			r = rule.SecretPattern
		}
		report(names.finding(r, k))
	}
	listed := map[string]bool{}
	// Those that block come first, so that no other gap stands in for one.
	sort.SliceStable(l.gaps, func(i, j int) bool { return l.gaps[i].withheld && !l.gaps[j].withheld })
	for _, g := range l.gaps {
		if !listed[g.path] {
			listed[g.path] = true
			report(g.finding())
		}
	}

	var summary []string
	for _, total := range []struct {
		rule    rule.Rule
		dropped int
		noun    string
	}{
		{rule.SecretPattern, l.dropped[failing], "new credential"},
		{rule.SecretSuspected, l.dropped[warning], "suspected credential"},
		{rule.NotScanned, 0, "unscanned file"},
	} {
		n := counts[total.rule.ID]
		if rest := max(0, n-maxFindings) + total.dropped; rest > 0 {
			result.Report(total.rule, rule.Hit{
				Content: "unlisted " + subject.Head + subject.DiffSHA256,
				Message: fmt.Sprintf("the list leaves out %s", text.Count(rest, "further finding")),
				Fix:     "deal with those that are listed, or split the change, and check again.",
			})
		}
		if n += total.dropped; n > 0 {
			summary = append(summary, text.Count(n, total.noun))
		}
	}
	if len(summary) > 0 {
		result.Detail = strings.Join(summary, ", ")
	}
	if n := l.dropped[exempt]; n > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("the exemptions leave out %d more in exempt paths", n))
	}
	return result
}

// exemption returns the entry of the policy that waives a finding. An entry
// that is a former id is given as today's.
func (l *ledger) exemption(f rule.Finding) (glob.Pattern, bool) {
	if slices.ContainsFunc(f.Names(), func(id string) bool { return slices.Contains(l.Ignore, glob.Pattern(id)) }) {
		return glob.Pattern(f.ID), true
	}
	if f.Path == "" { // No pattern of paths covers a message.
		return "", false
	}
	return l.Ignore.Find(f.Path)
}

func (k *leak) lineInFile() int {
	if k.place != inContent {
		return 0
	}
	return k.line
}

func (k *leak) message() string {
	what := k.kind
	if k.encoding != "" {
		what += ", in " + k.encoding
	}
	switch k.grade {
	case detect.Suspected:
		what = "what may be " + what
	case detect.Shaped:
		what += "; strict mode refuses placeholders too"
	case detect.Certain, detect.Unplaced:
	}
	if k.otherLines > 0 {
		what += fmt.Sprintf(" (and on %s)", text.Count(k.otherLines, "other line"))
	}
	switch {
	case k.place == inName:
		return "the file's name holds " + what
	case k.place == inMessage && k.commit == "":
		return "the text outside the diff's hunks holds " + what
	case k.place == inMessage:
		return fmt.Sprintf("the message of %s holds %s", k.commitList(), what)
	case k.commit != "":
		return fmt.Sprintf("the history still holds %s, in %s", what, k.commitList())
	}
	return "the change adds " + what
}

func (k *leak) fix() string {
	step := "remove it, and read it from the environment or a secret store"
	if k.place == inName {
		step = "rename the file"
	}
	switch {
	case k.place == inMessage && k.commit == "":
		step = "remove it from the diff file"
	case k.place == inMessage:
		step = "reword " + k.commitList()
	case k.commit != "":
		step = "rewrite " + k.commitList() + " without it, since a later commit that removes it leaves it in the history"
	case len(k.commits) > 0:
		step += "; rewrite " + k.commitList() + " to do so, since a new commit would leave it in the history"
	}
	switch k.grade {
	case detect.Certain:
		return step + ". Tell a maintainer to rotate the key: it must be treated as leaked."
	case detect.Suspected:
		return step + ", unless it is made up. If it is real, tell a maintainer to rotate the key."
	case detect.Shaped, detect.Unplaced:
	}
	return step + ". If it is real, tell a maintainer to rotate the key."
}

func (k *leak) commitList() string {
	const named = 3
	var ids []string
	for _, c := range k.commits[:min(named, len(k.commits))] {
		ids = append(ids, short(c))
	}
	switch n := len(k.commits); {
	case n == 1:
		return "commit " + ids[0]
	case n > named:
		return fmt.Sprintf("commits %s and %d more", strings.Join(ids, ", "), n-named)
	}
	return "commits " + strings.Join(ids, ", ")
}

func short(commit string) string { return commit[:min(12, len(commit))] }

func (g gap) finding() rule.Finding {
	what := "this content"
	if g.commit != "" {
		what = "what commit " + short(g.commit) + " has here"
	}
	f := rule.NotScanned.Finding(rule.Hit{
		Path: g.path, Content: g.cause, Former: []string{"it is compressed"},
		Message: fmt.Sprintf("%s was not scanned for secrets: %s", what, Mask(g.cause)),
		Fix:     "make sure by other means that it holds no credential.",
	})
	if g.withheld { // Padding or packing a file must not get it past the scan.
		f.Level, f.Fixer = card.LevelNeedsHuman, card.Maintainer
	}
	return f
}
