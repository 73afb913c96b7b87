package github

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Review is a review of a pull request.
type Review struct {
	Node      string      `json:"node_id"`
	User      Actor       `json:"user"`
	Body      string      `json:"body"`
	State     ReviewState `json:"state"`
	Commit    string      `json:"commit_id"`
	Submitted time.Time   `json:"submitted_at"`
}

// ReviewState is what a review says. A dismissal replaces it.
type ReviewState string

// The states of a review.
const (
	Approved         ReviewState = "APPROVED"
	ChangesRequested ReviewState = "CHANGES_REQUESTED"
	Commented        ReviewState = "COMMENTED"
	Dismissed        ReviewState = "DISMISSED"
	pending          ReviewState = "PENDING"
)

// UnmarshalText reads the API's upper case and an event's lower case alike.
func (s *ReviewState) UnmarshalText(data []byte) error {
	*s = ReviewState(strings.ToUpper(string(data)))
	return nil
}

// Reviews lists a pull request's reviews in the order in which they were
// submitted, which need not be that in which they were begun.
func (c *Client) Reviews(ctx context.Context, number int) ([]Review, error) {
	reviews, err := list[Review](ctx, c, fmt.Sprintf("pulls/%d/reviews", number))
	reviews = slices.DeleteFunc(reviews, func(r Review) bool { return r.State == pending })
	slices.SortStableFunc(reviews, func(a, b Review) int { return a.Submitted.Compare(b.Submitted) })
	return reviews, optional(err, "pull-requests: read")
}

// ReviewEdited reports whether a review's text was changed once it was submitted.
func (c *Client) ReviewEdited(ctx context.Context, review Review) (bool, error) {
	edited, err := c.lastEdit(ctx, review.Node)
	return !edited.IsZero() && !edited.Before(review.Submitted), err
}
