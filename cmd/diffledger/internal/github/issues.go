package github

import (
	"context"
	_ "embed" // for the queries
	"errors"
	"net/http"
	"strings"
	"time"
)

//go:embed issues.graphql
var queries string

// Issue is an issue that a pull request closes.
type Issue struct {
	Number     int
	State      string
	Body       string
	Repository struct{ NameWithOwner string }
	// Local marks an issue of this repository.
	Local bool `json:"-"`

	Author    Actor
	CreatedAt time.Time
	// Editor made the last edit, if LastEditedAt is not zero.
	Editor           Actor
	LastEditedAt     time.Time
	UserContentEdits connection[Edit]
}

// Open reports whether the issue is open.
func (i Issue) Open() bool { return i.State == "OPEN" }

// Edit is one edit of an issue's text.
type Edit struct {
	Editor   Actor
	EditedAt time.Time
}

type connection[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// answer has room for the result of any of the queries.
type answer struct {
	Data struct {
		Viewer     Actor
		Node       struct{ CreatedAt, LastEditedAt time.Time }
		Repository struct {
			PullRequest struct {
				Author                  Actor
				ClosingIssuesReferences connection[Issue]
			}
			Issue Issue
		}
	}
	Errors []struct{ Type string }
}

// ClosingIssues lists the issues that a pull request closes, with all their
// edits. It also returns the pull request's author as those name accounts,
// which for a bot is not the name that the REST API uses.
func (c *Client) ClosingIssues(ctx context.Context, number int) (author Actor, issues []Issue, err error) {
	after := ""
	for range maxPages {
		a, err := c.query(ctx, "ClosingIssues", variables{Number: number, After: after})
		if err != nil {
			return author, nil, err
		}
		pull := a.Data.Repository.PullRequest
		for _, issue := range pull.ClosingIssuesReferences.Nodes {
			if err := c.complete(ctx, &issue); err != nil {
				return author, nil, err
			}
			issues = append(issues, issue)
		}
		if !pull.ClosingIssuesReferences.PageInfo.HasNextPage {
			return pull.Author, issues, nil
		}
		after = pull.ClosingIssuesReferences.PageInfo.EndCursor
	}
	return author, nil, errTooMany
}

// ErrNotFound says that GitHub has nothing under the number or the id that was asked for.
var ErrNotFound = errors.New("GitHub no longer has it")

// Issue reads one of the repository's issues, with all its edits.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	a, err := c.query(ctx, "Issue", variables{Number: number})
	issue := a.Data.Repository.Issue
	if err == nil {
		err = c.complete(ctx, &issue)
	}
	return issue, err
}

// complete adds what the first answer about an issue lacks.
func (c *Client) complete(ctx context.Context, issue *Issue) error {
	issue.Local = strings.EqualFold(issue.Repository.NameWithOwner, c.Repository())
	edits := &issue.UserContentEdits
	for range maxPages {
		if !issue.Local || !edits.PageInfo.HasNextPage {
			return nil
		}
		a, err := c.query(ctx, "MoreEdits", variables{Number: issue.Number, After: edits.PageInfo.EndCursor})
		if err != nil {
			return err
		}
		more := a.Data.Repository.Issue.UserContentEdits
		edits.Nodes, edits.PageInfo = append(edits.Nodes, more.Nodes...), more.PageInfo
	}
	return errTooMany
}

// Self returns the login under which the token comments.
func (c *Client) Self(ctx context.Context) (string, error) {
	a, err := c.query(ctx, "Viewer", variables{})
	return a.Data.Viewer.Login, err
}

// variables has room for those of any of the queries.
type variables struct {
	Owner  string `json:"owner"`
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	After  string `json:"after,omitempty"`
	ID     string `json:"id,omitempty"`
}

func (c *Client) query(ctx context.Context, operation string, v variables) (a answer, err error) {
	const permission = "issues: read"
	v.Owner, v.Repo = c.owner, c.repo
	// That is /graphql on github.com, and /api/graphql on Enterprise Server.
	req, err := c.rest.NewRequest(http.MethodPost, "../graphql", struct {
		Query     string    `json:"query"`
		Operation string    `json:"operationName"`
		Variables variables `json:"variables"`
	}{queries, operation, v})
	if err == nil {
		_, err = c.rest.Do(ctx, req, &a)
	}
	switch {
	case err != nil || len(a.Errors) == 0:
		return a, optional(err, permission)
	case a.Errors[0].Type == "FORBIDDEN":
		return a, lacks(permission)
	case a.Errors[0].Type == "NOT_FOUND":
		return a, ErrNotFound
	default:
		// Part of an answer could lack the very edit that voids a grant.
		return a, errors.New("GitHub answered only in part; re-run the job")
	}
}
