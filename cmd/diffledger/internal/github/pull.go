package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/diffledger/diffledger/internal/lazy"
)

// Pull is a pull request as it stands now.
type Pull struct {
	Number     int
	Author     string
	Opened     time.Time
	Closed     bool
	Body       string
	Labels     []string
	BaseBranch string
	// Head is the last commit of Branch.
	Head, Branch string
	// Fork is the full name of the repository that holds Branch.
	Fork string
}

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	p, err := get[Pull](ctx, c, fmt.Sprintf("pulls/%d", number))
	return p, optional(err, "pull-requests: read")
}

// UnmarshalJSON takes what matters from the API's or an event's pull request.
func (p *Pull) UnmarshalJSON(data []byte) error {
	var sent struct {
		Number  int
		State   string
		User    Actor
		Created time.Time `json:"created_at"`
		Body    string
		Labels  []struct{ Name string }
		Base    struct{ Ref string }
		Head    struct {
			Ref, SHA string
			Repo     repository
		}
	}
	err := json.Unmarshal(data, &sent)
	*p = Pull{
		Number: sent.Number, Author: sent.User.Login, Opened: sent.Created, Closed: sent.State == "closed", Body: sent.Body,
		BaseBranch: sent.Base.Ref, Head: sent.Head.SHA, Branch: sent.Head.Ref, Fork: sent.Head.Repo.Name,
	}
	for _, label := range sent.Labels {
		p.Labels = append(p.Labels, label.Name)
	}
	return err
}

// IsBy reports whether an account of the REST API is the pull request's author.
func (p Pull) IsBy(who Actor) bool { return strings.EqualFold(who.Login, p.Author) }

type repository struct {
	Name string `json:"full_name"`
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
	ID      int64     `json:"id"`
	Kind    string    `json:"event"`
	Actor   Actor     `json:"actor"`
	Created time.Time `json:"created_at"`
	Via     *App      `json:"performed_via_github_app"`
	Label   struct {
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
	level, err := get[struct{ Permission string }](ctx, c, "collaborators/"+login+"/permission")
	if status(err) == http.StatusNotFound {
		return false, nil
	}
	return level.Permission == "admin" || level.Permission == "write", optional(err, "metadata: read")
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
	refs, err := list[ref](ctx, c, "git/matching-refs/heads/gh-readonly-queue/"+branch+"/pr-")
	var entries []Entry
	for _, queued := range refs {
		if number := QueuedPull(queued.Name); number != 0 {
			entries = append(entries, Entry{number, queued.Object.SHA})
		}
	}
	return entries, optional(err, "contents: read")
}
