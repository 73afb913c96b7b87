package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/rules"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

func (j *judge) reportDrop(d drop, p pair) {
	quote := func(f *fact) string { return "`" + j.change.Quote(f.shown) + "`" }
	if d.after == nil {
		// Name what took the place of a setting that covered everything.
		i := slices.IndexFunc(p.after, func(f fact) bool { return f.key == d.before.key })
		if i >= 0 && (d.before.scope == "" || d.before.scope == "**") {
			d = drop{after: &p.after[i]}
		}
	}
	f := cmp.Or(d.after, d.before)
	subject := j.change.Quote(cmp.Or(f.origin, p.subject))
	var message string
	switch {
	case d.after == nil:
		message = subject + " loses " + quote(d.before)
	case d.before != nil:
		message = subject + " goes from " + quote(d.before) + " to " + quote(d.after)
	case d.after.strength > 0:
		message = subject + " is narrowed to " + quote(d.after)
	default:
		message = subject + " gains " + quote(d.after)
	}
	file, at := cmp.Or(f.file, p.file), clue{p.place, f.needle}
	// Old code is checked as it was, so this weighs what a comment in the new file would.
	if j.sparesOnlyNewFiles(d.after, p) {
		j.reportAs(rules.SuppressionAdded, file, at, message+", so it spares new files", f.key+f.scope)
		return
	}
	j.report(file, at, message+", so it catches less", f.key+f.scope)
}

func (j *judge) report(f *tree.File, at clue, message, content string) {
	j.reportAs(rule.CheckWeakened, f, at, message, content)
}

// reportAs adds a finding once. content tells apart what the message alone may not.
func (j *judge) reportAs(r rule.Rule, f *tree.File, at clue, message, content string) {
	if j.reported[f.Path+"\x00"+message] {
		return
	}
	j.reported[f.Path+"\x00"+message] = true
	hit := rule.Hit{
		Path: f.Path, Content: message + "\x00" + content, Message: message,
		Fix: "restore the setting and fix what the check reports. If the task needs the weaker check, stop and ask a maintainer.",
	}
	if len(j.result.Findings) < maxLocated {
		hit.Line = locate(f, at)
	}
	j.result.Report(r, hit)
}

// maxLocated is how many findings get a line, since each takes a pass over its file's edits.
const maxLocated = 500

// A clue leads to a setting's line: it mentions needle, in the job, target or script named by place.
type clue struct{ place, needle string }

// locate returns the added line that fits, or else the place of a removed one, or else the first edit.
func locate(f *tree.File, at clue) int {
	if f.New == nil {
		return 0
	}
	_, name, _ := strings.Cut(at.place, " ")
	start := 1 + slices.IndexFunc(f.New.Lines(), func(line string) bool {
		key, _, _ := strings.Cut(strings.TrimSpace(line), ": ")
		return name != "" && strings.Trim(key, `":`) == name
	})
	edits := slices.DeleteFunc(slices.Clone(f.Edits), func(e tree.Edit) bool { return e.NewEnd < start })
	mentions := func(line string) bool { return strings.Contains(line, at.needle) }
	for _, e := range edits {
		if i := slices.IndexFunc(f.NewLines(e), mentions); i >= 0 {
			return e.NewStart + i
		}
	}
	if len(edits) == 0 {
		return start
	}
	i := slices.IndexFunc(edits, func(e tree.Edit) bool {
		return f.Old != nil && slices.ContainsFunc(f.OldLines(e), mentions)
	})
	return min(edits[max(i, 0)].NewStart, len(f.New.Lines()))
}
