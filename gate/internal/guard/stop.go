package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Unjudged lets an agent stop, and tells the user that no check stands behind its work.
func Unjudged(cause error) Ruling {
	return Ruling{Reason: lead + "the work could not be judged: " + text.Line(cause.Error())}
}

// Stop sends an agent back to the findings that it can fix, while it has
// rounds left. Otherwise it tells the user what is left, if anything is. Either
// way it adds the warnings that the conversation has not seen.
func Stop(cards []card.Card, rounds Rounds) Ruling {
	left, warnings := findings(cards)
	warnings = slices.DeleteFunc(warnings, func(f card.Finding) bool { return !rounds.firstMention(f) })
	var warned []string
	if len(warnings) > 0 {
		warned = []string{lead + text.Count(len(warnings), "warning") + ", which will not stop the change:\n" + list(warnings, maxWarnings)}
	}
	fixable := slices.DeleteFunc(slices.Clone(left), func(f card.Finding) bool {
		return f.Fixer != card.Author && (!isWeakening(f) || !rounds.firstMention(f))
	})
	var notes []string
	if len(fixable) > 0 {
		round, err := rounds.take()
		if err == nil {
			back := fmt.Sprintf("%sthe work would not pass as it stands (round %d of %d). Fix these, running each command at the "+
				"repository's root. If one is about work that you did not do, or that the user asked for, leave it and tell the user.\n%s", lead, round, rounds.limit(), list(fixable, maxListed))
			return Ruling{policy.Deny, strings.Join(append([]string{back}, warned...), "\n")}
		}
		notes = append(notes, lead+"the agent is not sent back: "+text.Line(err.Error()))
	}
	for _, c := range cards {
		for _, check := range c.Checks {
			if check.Status == card.CheckError {
				notes = append(notes, Unjudged(errors.New(check.Detail)).Reason)
			}
		}
	}
	if len(left) > 0 {
		notes = append(notes, lead+"left for you: "+text.Count(len(left), "finding")+"\n"+list(left, maxListed))
	}
	return Ruling{Reason: strings.Join(append(slices.Compact(notes), warned...), "\n")}
}

// isWeakening reports a weakened test or check. Only a maintainer can accept
// one, but its author can undo it.
func isWeakening(f card.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return r.Command == card.CommandEvaluate && r.Level == card.LevelNeedsHuman
}

// findings leaves out two rules. An agent may well stop with nothing changed,
// and a task's scope may come only with the pull request.
func findings(cards []card.Card) (blocking, warnings []card.Finding) {
	seen := map[string]bool{}
	for _, c := range cards {
		for _, f := range c.Findings {
			switch {
			case seen[f.ID], f.Rule == rule.EmptyDiff.ID, f.Rule == rule.NoScope.ID:
			case f.Blocks():
				blocking = append(blocking, f)
			default:
				warnings = append(warnings, f)
			}
			seen[f.ID] = true
		}
	}
	return blocking, warnings
}

// maxWarnings is the room that warnings have beside a full list of other findings.
const maxWarnings = 2000

// list shows whole findings, since half a command could do harm. Each rule's
// first comes before any rule's second.
func list(findings []card.Finding, room int) string {
	var firsts, rest []card.Finding
	for _, f := range findings {
		if slices.ContainsFunc(firsts, func(first card.Finding) bool { return first.Rule == f.Rule }) {
			rest = append(rest, f)
		} else {
			firsts = append(firsts, f)
		}
	}
	var b strings.Builder
	omitted := 0
	for _, f := range append(firsts, rest...) {
		entry := text.Line(place(f)+string(f.Rule)+": "+f.Message) + "\n  fix: " + text.Line(f.Fix) + "\n"
		if b.Len()+len(entry) > room {
			omitted++
		} else {
			b.WriteString(entry)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "Not shown: %s. `diffledger check` and `diffledger evaluate` list them all.", text.Count(omitted, "finding"))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func place(f card.Finding) string {
	switch {
	case f.Path == "":
		return ""
	case f.Line == 0:
		return f.Path + ": "
	default:
		return fmt.Sprintf("%s:%d: ", f.Path, f.Line)
	}
}
