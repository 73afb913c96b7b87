package settle

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/request"
	"github.com/diffledger/diffledger/internal/text"
)

// Entry is one pull request of a merge queue's batch.
type Entry struct {
	// Commit is where it joins the batch.
	Commit string
	Paths  map[string]bool
}

// Approve marks the findings that need a human as accepted, if a maintainer
// approved the pull request. In a batch, which entries describes, each pull
// request that a finding may come from must be approved.
func Approve(blocking []*rule.Finding, req request.Request, entries []Entry) rule.Result {
	waiting := slices.DeleteFunc(slices.Clone(blocking), func(f *rule.Finding) bool { return f.Level != card.LevelNeedsHuman })
	if len(waiting) == 0 {
		return rule.Skip("nothing needs a human")
	}
	claims, err := req.Approvals()
	if err != nil {
		return rule.Skip("no approval counts, because the reviews could not be read: " + err.Error())
	}
	var r rule.Result
	approved := map[string]request.Approval{}
	for _, claim := range claims {
		if claim.Ignored != "" {
			r.Notes = append(r.Notes, fmt.Sprintf("the approval by %s is ignored: %s", claim.By, claim.Ignored))
		} else {
			approved[claim.Entry] = claim
		}
	}
	cleared := 0
	for _, f := range waiting {
		from := sources(f.Path, entries)
		if slices.ContainsFunc(from, func(entry string) bool { return approved[entry].By == "" }) {
			continue
		}
		last := approved[from[len(from)-1]]
		f.Accepted = &card.Acceptance{By: last.By, Reason: "an approving review of " + last.Commit, Commit: last.Commit}
		cleared++
	}
	r.Detail = text.Count(cleared, "finding") + " cleared by an approval"
	return r
}

// sources lists the entries that edit a path or, if none does, all of them.
// A pull request on its own is the entry with no commit.
func sources(path string, entries []Entry) (commits []string) {
	if len(entries) == 0 {
		return []string{""}
	}
	edited := slices.ContainsFunc(entries, func(e Entry) bool { return e.Paths[path] })
	for _, e := range entries {
		if !edited || e.Paths[path] {
			commits = append(commits, e.Commit)
		}
	}
	return commits
}

// Advise tells the reader of each finding that still needs a human how to clear it.
func Advise(blocking []*rule.Finding, req request.Request, byApproval bool) {
	for _, f := range blocking {
		if f.Level == card.LevelNeedsHuman && req.HowToAccept != nil {
			f.Fix += " " + req.HowToAccept(f.ID, byApproval)
		}
	}
}
