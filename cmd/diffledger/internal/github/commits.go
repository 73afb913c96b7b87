package github

import (
	"context"
	"fmt"
	"strings"
)

// Commit is a commit of a pull request, with the accounts that GitHub links it to.
type Commit struct {
	ID        string `json:"sha"`
	Author    Actor  `json:"author"`
	Committer Actor  `json:"committer"`
	Git       struct {
		Verification struct {
			Verified bool `json:"verified"`
		} `json:"verification"`
	} `json:"commit"`
}

// IsVerifiedAs reports whether GitHub vouches that an account made the commit.
// The link to an author follows an address that anyone can write, and a
// signature speaks only for the committer. So that must be the account itself,
// or GitHub, which signs a bot's commit only if the bot names no other author.
func (c Commit) IsVerifiedAs(login string) bool {
	return c.Git.Verification.Verified && strings.EqualFold(c.Author.Login, login) &&
		(c.Committer.Login == "web-flow" || strings.EqualFold(c.Committer.Login, login))
}

// Commits lists a pull request's commits. GitHub gives the first 250.
func (c *Client) Commits(ctx context.Context, number int) ([]Commit, error) {
	commits, err := list[Commit](ctx, c, fmt.Sprintf("pulls/%d/commits", number))
	return commits, optional(err, "pull-requests: read")
}
