package settings

import (
	"cmp"
	"slices"
	"strings"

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
	j.report(cmp.Or(f.file, p.file), f.needle, message+", so it catches less", f.key+f.scope)
}

// report adds a finding once, at the edit that mentions needle. content tells
// apart what the message alone may not.
func (j *judge) report(f *tree.File, needle, message, content string) {
	if j.reported[f.Path+"\x00"+message] {
		return
	}
	j.reported[f.Path+"\x00"+message] = true
	hit := rule.Hit{
		Path: f.Path, Content: message + "\x00" + content, Message: message,
		Fix: "restore the setting and fix what the check reports. If the task needs the weaker check, stop and ask a maintainer.",
	}
	if len(j.result.Findings) < maxLocated {
		hit.Line = locate(f, needle)
	}
	j.result.Report(rule.CheckWeakened, hit)
}

// maxLocated is how many findings get a line, since each takes a pass over its file's edits.
const maxLocated = 500

// locate returns the added line that mentions needle, or else the place of a removed one, or else the first edit.
func locate(f *tree.File, needle string) int {
	if f.New == nil || len(f.Edits) == 0 {
		return 0
	}
	mentions := func(line string) bool { return strings.Contains(line, needle) }
	for _, e := range f.Edits {
		if i := slices.IndexFunc(f.New.Lines()[e.NewStart-1:e.NewEnd-1], mentions); i >= 0 {
			return e.NewStart + i
		}
	}
	i := slices.IndexFunc(f.Edits, func(e tree.Edit) bool {
		return f.Old != nil && slices.ContainsFunc(f.Old.Lines()[e.OldStart-1:e.OldEnd-1], mentions)
	})
	return min(f.Edits[max(i, 0)].NewStart, len(f.New.Lines()))
}
