package github

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// Run is a run of a workflow, in its latest attempt.
type Run struct {
	ID       int64      `json:"id"`
	Workflow int64      `json:"workflow_id"`
	Event    string     `json:"event"`
	Head     string     `json:"head_sha"`
	Created  time.Time  `json:"created_at"`
	Fork     repository `json:"head_repository"`
	Pulls    []numbered `json:"pull_requests"`
}

type numbered struct {
	Number int `json:"number"`
}

type runsPage struct {
	Runs []Run `json:"workflow_runs"`
}

// FailedHeads counts the heads of a pull request, other than head, on which
// the workflow of this run failed. It stops at enough.
func (c *Client) FailedHeads(ctx context.Context, runID int64, p Pull, head string, enough int) (int, error) {
	const permission = "actions: read"
	this, err := get[Run](ctx, c, fmt.Sprintf("actions/runs/%d", runID))
	if err != nil {
		return 0, optional(err, permission)
	}
	heads := map[string]bool{}
	filter := url.Values{"branch": {p.Branch}, "event": {this.Event}, "status": {"failure"}}
	err = pages(ctx, c, fmt.Sprintf("actions/workflows/%d/runs", this.Workflow), filter, func(page runsPage) bool {
		for _, run := range page.Runs {
			if run.Head != head && p.had(run) {
				heads[run.Head] = true
			}
		}
		return len(heads) >= enough
	})
	return len(heads), optional(err, permission)
}

// had tells this pull request's runs from those of another with the same
// branch name. A fork's runs list no pull request.
func (p Pull) had(run Run) bool {
	named := slices.Contains(run.Pulls, numbered{p.Number})
	return (named || len(run.Pulls) == 0) && run.Fork.Name == p.Fork && !run.Created.Before(p.Opened)
}
