package gate

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
)

const batchSkip = "this was judged on each pull request of the batch"

// checkBatch holds a merge queue's batch to the ceiling. A path outside it is
// reported for each entry that edits it, so that a finding has the id under
// which it may have been accepted on that pull request.
func (r *run) checkBatch(whole change.Change, ceiling scope.Scope, entries []string) (rule.Result, error) {
	result := scope.Check(whole, ceiling, 0, scope.Undo{})
	if len(result.Findings) == 0 {
		return result, nil
	}
	outside := map[string]bool{}
	for _, f := range result.Findings {
		outside[f.Path] = true
	}
	commits, err := r.repo.Commits(r.span)
	if err != nil {
		return rule.Result{}, err
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return c.ID == r.span.New || !slices.Contains(entries, string(c.ID)) })
	result.Findings = nil
	from := r.span.Old
	for _, commit := range append(commits, git.Commit{ID: r.span.New}) {
		part, err := change.ReadEnds(r.repo, git.Span{Old: from, New: commit.ID}, func(change.Piece) {})
		if err != nil {
			return result, err
		}
		for _, f := range scope.Check(part, ceiling, 0, scope.Undo{Place: scope.InCommits, From: from}).Findings {
			if outside[f.Path] {
				result.Findings = append(result.Findings, f)
			}
		}
		from = commit.ID
	}
	return result, nil
}
