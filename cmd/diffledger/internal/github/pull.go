package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/diffledger/diffledger/internal/lazy"
)

// Pull is a pull request as it stands now.
type Pull struct {
	Number     int
	Author     string
	Opened     time.Time
	Body       string
	Labels     []string
	BaseBranch string
	Branch     string
	// Fork is the full name of the repository that holds Branch.
	Fork string
}

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	p, _, err := c.rest.PullRequests.Get(ctx, c.owner, c.repo, number)
	if err != nil {
		return Pull{}, optional(err, "pull-requests: read")
	}
	return PullOf(p), nil
}

// PullOf takes what matters from the API's or an event's pull request.
func PullOf(p *gh.PullRequest) Pull {
	pull := Pull{
		Number: p.GetNumber(), Author: p.GetUser().GetLogin(), Opened: p.GetCreatedAt().Time, Body: p.GetBody(),
		BaseBranch: p.GetBase().GetRef(), Branch: p.GetHead().GetRef(), Fork: p.GetHead().GetRepo().GetFullName(),
	}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull
}

// Actor is an account. It has no Login where the account was deleted.
type Actor struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// IsBot reports whether the account is an app's.
func (a Actor) IsBot() bool { return a.Type == "Bot" || strings.HasSuffix(a.Login, "[bot]") }

// App is an app that acted in a user's name.
type App struct {
	Slug string `json:"slug"`
}

// Event is an entry of a pull request's history.
type Event struct {
	ID    int64  `json:"id"`
	Kind  string `json:"event"`
	Actor Actor  `json:"actor"`
	Via   *App   `json:"performed_via_github_app"`
	Label struct {
		Name string `json:"name"`
	} `json:"label"`
}

// Events lists a pull request's history.
func (c *Client) Events(ctx context.Context, number int) ([]Event, error) {
	events, err := list[Event](ctx, c, fmt.Sprintf("issues/%d/events", number))
	return events, optional(err, "pull-requests: read")
}

// CanWrite asks whether a user may push to the repository.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	level, resp, err := c.rest.Repositories.GetPermissionLevel(ctx, c.owner, c.repo, url.PathEscape(login))
	if resp != nil && resp.StatusCode == http.StatusNotFound {
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", optional(err, "metadata: read")
}

var queuedPull = lazy.Compile(`gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+$`)

// QueuedPull returns the pull request for which a merge queue made a ref, or zero.
func QueuedPull(ref string) (number int) {
	if match := queuedPull.FindStringSubmatch(ref); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number
}

// Entry is a pull request in a merge queue, and the commit that the queue made of it.
type Entry struct {
	Number int
	Commit string
}

// Queue lists a branch's merge queue.
func (c *Client) Queue(ctx context.Context, branch string) ([]Entry, error) {
	prefix := (&url.URL{Path: "git/matching-refs/heads/gh-readonly-queue/" + branch + "/pr-"}).EscapedPath()
	refs, err := list[gh.Reference](ctx, c, prefix)
	var entries []Entry
	for _, ref := range refs {
		if number := QueuedPull(ref.GetRef()); number != 0 {
			entries = append(entries, Entry{number, ref.GetObject().GetSHA()})
		}
	}
	return entries, optional(err, "contents: read")
}

// maxPages bounds one listing, which may not use up the repository's requests for the hour.
const maxPages = 100

var errTooManyPages = fmt.Errorf("there are more than %d pages of them", maxPages)

// list reads every page of a listing under the repository's address.
func list[Item any](ctx context.Context, c *Client, path string) ([]Item, error) {
	var all []Item
	for page := 1; page <= maxPages; page++ {
		req, err := c.rest.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/%s/%s?per_page=100&page=%d", c.owner, c.repo, path, page), nil)
		if err != nil {
			return nil, err
		}
		var items []Item
		resp, err := c.rest.Do(ctx, req, &items)
		if err != nil {
			return nil, err
		}
		if all = append(all, items...); resp.NextPage == 0 {
			return all, nil
		}
	}
	return nil, errTooManyPages
}

// optional words the failure of a request that the step can do without. It
// repeats nothing that the server said, since the words go on the card.
func optional(err error, permission string) error {
	var refusal *gh.ErrorResponse
	switch {
	case err == nil, errors.Is(err, errTooManyPages):
		return err
	case !errors.As(err, &refusal):
		return errors.New("GitHub gave no usable answer; re-run the job")
	case refusal.Response.StatusCode == http.StatusForbidden, refusal.Response.StatusCode == http.StatusNotFound:
		return lacks(permission)
	default:
		return fmt.Errorf("GitHub answered %d; re-run the job", refusal.Response.StatusCode)
	}
}

func lacks(permission string) error {
	return fmt.Errorf("the job lacks the permission `%s`", permission)
}
