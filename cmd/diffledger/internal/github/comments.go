package github

import (
	"context"
	"fmt"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID      int64     `json:"id"`
	Body    string    `json:"body"`
	User    Actor     `json:"user"`
	Via     *App      `json:"performed_via_github_app"`
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
}

// Comments lists a pull request's comments, oldest first.
func (c *Client) Comments(ctx context.Context, number int) ([]Comment, error) {
	comments, err := list[Comment](ctx, c, fmt.Sprintf("issues/%d/comments", number))
	return comments, optional(err, "pull-requests: read")
}

// PutComment replaces the comment with this id or, for the id zero, adds one.
func (c *Client) PutComment(ctx context.Context, number int, id int64, body string) (err error) {
	if id == 0 {
		_, _, err = c.rest.Issues.CreateComment(ctx, c.owner, c.repo, number, &gh.IssueComment{Body: &body})
	} else {
		_, _, err = c.rest.Issues.EditComment(ctx, c.owner, c.repo, id, &gh.IssueComment{Body: &body})
	}
	return optional(err, "pull-requests: write")
}
