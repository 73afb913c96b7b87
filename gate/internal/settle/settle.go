// Package settle applies what happened on a pull request to its findings:
// maintainers' acceptances and approvals, and the rounds that it has already failed.
package settle

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/request"
	"github.com/diffledger/diffledger/internal/text"
)

// Accept marks the blocking findings that a maintainer accepted.
func Accept(blocking []*rule.Finding, req request.Request, selfAccept bool) rule.Result {
	if len(blocking) == 0 {
		return rule.Skip("nothing blocks")
	}
	byID := map[string][]*rule.Finding{}
	for _, f := range blocking {
		for _, id := range f.Names() {
			byID[id] = append(byID[id], f)
		}
	}
	claims, err := req.Acceptances()
	var r rule.Result
	if err != nil && len(claims) == 0 {
		r = rule.Skip("nothing is accepted, because the comments and reviews could not be read: " + err.Error())
	} else if err != nil {
		r.Notes = []string{"some comments or reviews could not be read: " + err.Error()}
	}
	accepted, unmatched := 0, map[string]bool{}
	for _, claim := range claims {
		if len(claim.IDs) == 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("an acceptance by %s is ignored: it names no id, which is 20 hex digits", claim.By))
		}
		for _, id := range claim.IDs {
			if byID[id] == nil && claim.Ignored == "" {
				unmatched[id] = true
			}
			for _, f := range byID[id] {
				if cause := refusal(claim, *f, selfAccept); cause != "" {
					r.Notes = append(r.Notes, fmt.Sprintf("the acceptance of %s by %s is ignored: %s", f.ID, claim.By, cause))
				} else if f.Accepted == nil {
					f.Accepted = &card.Acceptance{By: claim.By, Reason: claim.Reason}
					accepted++
				}
			}
		}
	}
	if len(unmatched) > 0 && accepted < len(blocking) {
		r.Notes = append(r.Notes, fmt.Sprintf("no blocking finding here has %s that comments accept: an id lapses when its content changes, "+
			"or may be the other job's", text.Count(len(unmatched), "id")))
	}
	if r.Notes = slices.Compact(r.Notes); !r.Skipped {
		r.Detail = text.Count(accepted, "finding") + " accepted"
	}
	return r
}

func refusal(claim request.Acceptance, f rule.Finding, selfAccept bool) string {
	r, _ := rule.Lookup(f.Rule)
	switch {
	case claim.Ignored != "":
		return claim.Ignored
	case r.Fixed:
		return fmt.Sprintf("%s cannot be accepted", f.Rule)
	case claim.Own && !selfAccept:
		return "it is by the pull request's author, whose token an agent may hold"
	case claim.Reason == "":
		return "it gives no reason"
	default:
		return ""
	}
}

// Rounds adds rounds-exhausted to a failure that follows more than limit others.
func Rounds(blocking []*rule.Finding, req request.Request, limit int) rule.Result {
	if limit == 0 {
		return rule.Skip("the policy sets no max-rounds")
	}
	if !slices.ContainsFunc(blocking, func(f *rule.Finding) bool { return f.Level == card.LevelFail }) {
		return rule.Skip("this head does not fail")
	}
	failed, err := req.FailedHeads(limit + 1)
	if err != nil {
		return rule.Skip("earlier runs could not be read: " + err.Error())
	}
	if failed <= limit {
		return rule.Result{Detail: fmt.Sprintf("%s failed before; max-rounds is %d", text.Count(failed, "other head"), limit)}
	}
	r := rule.Result{Detail: fmt.Sprintf("more than %s failed before", text.Count(limit, "other head"))}
	r.Report(rule.RoundsExhausted, rule.Hit{
		Message: fmt.Sprintf("this pull request has failed on more than %s, and fails again", text.Count(limit, "different head")),
		Fix:     "stop pushing. Say on the pull request what was tried and what still fails, and hand over to a maintainer.",
	})
	return r
}
