package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// Run is a run of a workflow, in its latest attempt.
type Run struct {
	ID       int64 `json:"id"`
	Workflow int64 `json:"workflow_id"`
	// Name and Path are the workflow's.
	Name       string     `json:"name"`
	Path       string     `json:"path"`
	Status     string     `json:"status"`
	Conclusion string     `json:"conclusion"`
	Event      string     `json:"event"`
	Head       string     `json:"head_sha"`
	Created    time.Time  `json:"created_at"`
	Fork       repository `json:"head_repository"`
	Pulls      []numbered `json:"pull_requests"`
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
	this, err := c.Run(ctx, runID)
	if err != nil {
		return 0, err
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
	return len(heads), optional(err, "actions: read")
}

// had tells this pull request's runs from those of another with the same
// branch name. A fork's runs list no pull request.
func (p Pull) had(run Run) bool {
	named := slices.Contains(run.Pulls, numbered{p.Number})
	return (named || len(run.Pulls) == 0) && run.Fork.Name == p.Fork && !run.Created.Before(p.Opened)
}

// Finished reports whether the run has ended, which it must have to be re-run.
func (r Run) Finished() bool { return r.Status == "completed" }

// LatestRuns returns, for each workflow that the pull request's head started,
// its latest run. That is the one whose result a required check takes.
func (c *Client) LatestRuns(ctx context.Context, p Pull) (latest []Run, err error) {
	err = pages(ctx, c, "actions/runs", url.Values{"head_sha": {p.Head}}, func(page runsPage) bool {
		for _, run := range page.Runs {
			if run.Head == p.Head && p.had(run) && (run.Event == "pull_request" || run.Event == "pull_request_target") {
				latest = append(latest, run)
			}
		}
		return false
	})
	slices.SortFunc(latest, func(a, b Run) int {
		return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID))
	})
	return slices.CompactFunc(latest, func(a, b Run) bool { return a.Workflow == b.Workflow }), optional(err, "actions: write")
}

// Run reads a run as it stands now.
func (c *Client) Run(ctx context.Context, id int64) (Run, error) {
	run, err := get[Run](ctx, c, fmt.Sprintf("actions/runs/%d", id))
	return run, optional(err, "actions: read")
}

// ErrRunning says that a run cannot be re-run, since it has started again.
var ErrRunning = errors.New("the run has not finished")

// Rerun starts every job of a finished run again.
func (c *Client) Rerun(ctx context.Context, id int64) error {
	err := c.send(ctx, http.MethodPost, fmt.Sprintf("actions/runs/%d/rerun", id), nil)
	// GitHub answers 403 to all of these, and only its words tell them apart.
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok && status(err) == http.StatusForbidden {
		switch {
		case strings.Contains(refusal.Message, "running"):
			return ErrRunning
		case !strings.Contains(refusal.Message, "not accessible"):
			return errors.New("GitHub refuses to re-run it")
		}
	}
	return optional(err, "actions: write")
}
