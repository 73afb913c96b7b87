package github

import (
	"context"
	"fmt"
	"net/http"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// Comment is a comment on an issue, or in a pull request's conversation.
type Comment struct {
	ID      int64     `json:"id"`
	Node    string    `json:"node_id"`
	Body    string    `json:"body"`
	User    Actor     `json:"user"`
	Via     *App      `json:"performed_via_github_app"`
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
}

// Comments lists a pull request's comments, oldest first.
func (c *Client) Comments(ctx context.Context, number int) ([]Comment, error) {
	comments, err := list[Comment](ctx, c, commentsPath(number))
	return comments, optional(err, "pull-requests: read")
}

// IssueComments lists an issue's comments, oldest first.
func (c *Client) IssueComments(ctx context.Context, number int) ([]Comment, error) {
	comments, err := list[Comment](ctx, c, commentsPath(number))
	return comments, optional(err, "issues: read")
}

func commentsPath(number int) string { return fmt.Sprintf("issues/%d/comments", number) }

// Edited reports whether a comment's text was changed. GitHub also moves
// updated_at without an edit, at times in the second after posting.
func (c *Client) Edited(ctx context.Context, comment Comment) (bool, error) {
	if comment.Updated.Equal(comment.Created) {
		return false, nil
	}
	edited, err := c.lastEdit(ctx, comment.Node)
	return !edited.IsZero(), err
}

// lastEdit returns when a comment or a review was last edited, or zero.
func (c *Client) lastEdit(ctx context.Context, node string) (time.Time, error) {
	a, err := c.query(ctx, "CommentEdit", variables{ID: node})
	if err == nil && a.Data.Node.CreatedAt.IsZero() {
		err = ErrNotFound
	}
	return a.Data.Node.LastEditedAt, err
}

// PutComment replaces the comment with this id or, for the id zero, adds one.
func (c *Client) PutComment(ctx context.Context, number int, id int64, body string) (err error) {
	if id == 0 {
		err = c.send(ctx, http.MethodPost, commentsPath(number), &gh.IssueComment{Body: &body})
	} else {
		err = c.send(ctx, http.MethodPatch, fmt.Sprintf("issues/comments/%d", id), &gh.IssueComment{Body: &body})
	}
	return optional(err, "pull-requests: write")
}
