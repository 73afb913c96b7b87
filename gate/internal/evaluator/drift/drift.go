// Package drift holds the gate's card to the change as the evaluator sees it.
package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Check compares the gate's card, or the cause of its absence, with the
// subject and the sorted paths that the evaluator derived.
func Check(gate card.Card, absent error, subject card.Subject, paths []string) rule.Result {
	r := rule.Result{Detail: fmt.Sprintf("the gate's card, with the verdict %s, is about this change", gate.Verdict)}
	if cause := unusable(gate, absent); cause != "" {
		r.Detail = "no card"
		r.Report(rule.CardMissing, rule.Hit{
			Message: "there is no card from the gate: " + cause,
			Fix:     "run the gate on this change first, then the evaluator. In a workflow a maintainer re-runs both jobs.",
		})
	} else if cause := differs(gate, subject, paths); cause != "" {
		r.Detail = "the gate's card is about another change"
		r.Report(rule.CardDrift, rule.Hit{
			Content: cause, Message: cause,
			Fix: "run the gate and then the evaluator again on the same commit. In a workflow a maintainer re-runs both jobs.",
		})
	}
	return r
}

func unusable(gate card.Card, absent error) string {
	switch {
	case absent != nil:
		return absent.Error()
	case gate.Version < 1 || gate.Version > card.Version:
		return fmt.Sprintf("the file has the format version %d, and this release reads up to %d", gate.Version, card.Version)
	case gate.Command != card.CommandCheck && gate.Command != card.CommandApply:
		return fmt.Sprintf("the file is a card of the command %q", gate.Command)
	default:
		return ""
	}
}

func differs(gate card.Card, subject card.Subject, paths []string) string {
	const uncommitted = "work that is not committed"
	if gate.Subject.Head != subject.Head {
		return fmt.Sprintf("the gate judged %s, and the evaluator sees %s", cmp.Or(gate.Subject.Head, uncommitted), cmp.Or(subject.Head, uncommitted))
	}
	judged := slices.Sorted(slices.Values(gate.Paths))
	var causes []string
	if unseen := without(paths, judged); unseen != "" {
		causes = append(causes, "lacks "+unseen)
	}
	if extra := without(judged, paths); extra != "" {
		causes = append(causes, "lists "+extra+", which the change does not touch")
	}
	if len(causes) > 0 {
		return "the gate's card " + strings.Join(causes, ", and ")
	}
	// With no commit to compare, only the diff itself tells one state from the next.
	if subject.Head == "" && gate.Subject.MergeBase != "" && gate.Subject.DiffSHA256 != subject.DiffSHA256 {
		return "the files have been edited since the gate judged them"
	}
	return ""
}

// without names the paths that are not among the sorted others.
func without(paths, others []string) string {
	const shown = 5
	rest := slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		_, found := slices.BinarySearch(others, p)
		return found
	})
	list := strings.Join(rest[:min(len(rest), shown)], ", ")
	if len(rest) > shown {
		list += " and " + text.Count(len(rest)-shown, "more path")
	}
	return list
}
