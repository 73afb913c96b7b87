package github

import (
	"context"
	"slices"

	gh "github.com/google/go-github/v60/github"
)

// FailedHeads counts the heads of a pull request, other than head, on which
// the workflow of this run failed. It stops at enough.
func (c *Client) FailedHeads(ctx context.Context, runID int64, p Pull, head string, enough int) (int, error) {
	const permission = "actions: read"
	this, _, err := c.rest.Actions.GetWorkflowRunByID(ctx, c.owner, c.repo, runID)
	if err != nil {
		return 0, optional(err, permission)
	}
	heads := map[string]bool{}
	filter := &gh.ListWorkflowRunsOptions{Branch: p.Branch, Event: this.GetEvent(), Status: "failure", ListOptions: gh.ListOptions{PerPage: 100}}
	for range maxPages {
		runs, resp, err := c.rest.Actions.ListWorkflowRunsByID(ctx, c.owner, c.repo, this.GetWorkflowID(), filter)
		if err != nil {
			return 0, optional(err, permission)
		}
		for _, run := range runs.WorkflowRuns {
			if run.GetHeadSHA() != head && p.had(run) {
				heads[run.GetHeadSHA()] = true
			}
		}
		if filter.Page = resp.NextPage; filter.Page == 0 || len(heads) >= enough {
			return len(heads), nil
		}
	}
	return 0, errTooManyPages
}

// had tells this pull request's runs from those of another with the same
// branch name. A fork's runs list no pull request.
func (p Pull) had(run *gh.WorkflowRun) bool {
	named := slices.ContainsFunc(run.PullRequests, func(other *gh.PullRequest) bool { return other.GetNumber() == p.Number })
	return (named || len(run.PullRequests) == 0) &&
		run.GetHeadRepository().GetFullName() == p.Fork && !run.GetCreatedAt().Before(p.Opened)
}
