// Package pull reads what people said on GitHub about a pull request, and
// decides whose word counts. What their words do is the engine's business.
package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/internal/request"
)

// Reader reads the pull requests of one repository during one run.
type Reader struct {
	ctx    context.Context
	client *github.Client
	// doubts holds what distrust found for each login.
	doubts map[string]string
	// outage is the first failure of a lookup that the job may make.
	outage error
}

// NewReader returns a Reader whose requests end with ctx.
func NewReader(ctx context.Context, client *github.Client) *Reader {
	return &Reader{ctx: ctx, client: client, doubts: map[string]string{}}
}

// Request describes one pull request at a head. If its live state is
// unreadable, p is the event's copy, whose body and labels do not count.
func (r *Reader) Request(p github.Pull, unreadable error, head string, runID int64) request.Request {
	return request.Request{
		Author: p.Author, Branch: p.Branch,
		Grants: func() ([]request.Grant, error) {
			if unreadable != nil {
				cause := r.failed(unreadable)
				return []request.Grant{{Source: "the pull request's issues, labels and body", Ignored: cause}}, r.outage
			}
			grants := r.grants(p)
			return grants, r.outage
		},
		Acceptances: func() ([]request.Acceptance, error) { return r.acceptances(p) },
		FailedHeads: func(enough int) (int, error) { return r.client.FailedHeads(r.ctx, runID, p, head, enough) },
		HowToAccept: func(id string) string {
			return fmt.Sprintf("To accept it, a maintainer comments `%s %s REASON` on the pull request, then chooses \"Re-run all jobs\" on this run.", acceptCommand, id)
		},
	}
}

// Batch describes pull requests that a merge queue tests together.
func (r *Reader) Batch(entries []github.Entry) request.Request {
	var numbers []int
	var commits []string
	for _, e := range entries {
		numbers, commits = append(numbers, e.Number), append(commits, e.Commit)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	return request.Request{Batch: true, Entries: commits, Acceptances: func() (all []request.Acceptance, err error) {
		for _, number := range numbers {
			p, err := r.client.Pull(r.ctx, number)
			if err != nil {
				return nil, err
			}
			some, err := r.acceptances(p)
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
		return all, nil
	}}
}

// failed words the failure of a lookup, and remembers one that a permission does not explain.
func (r *Reader) failed(err error) string {
	if r.outage == nil && !errors.Is(err, github.ErrNoPermission) {
		r.outage = err
	}
	return err.Error()
}

// distrust says why an account's word does not count, or nothing if it does.
func (r *Reader) distrust(who github.Actor, via *github.App) string {
	switch {
	case who.Login == "":
		return "the account no longer exists"
	case who.IsBot():
		return who.Login + " is a bot"
	case via != nil:
		return fmt.Sprintf("the app %s acted in the name of %s", via.Slug, who.Login)
	}
	doubt, known := r.doubts[who.Login]
	if known {
		return doubt
	}
	if canWrite, err := r.client.CanWrite(r.ctx, who.Login); err != nil {
		doubt = fmt.Sprintf("the permission of %s could not be read: %s", who.Login, r.failed(err))
	} else if !canWrite {
		doubt = who.Login + " has no write permission"
	}
	r.doubts[who.Login] = doubt
	return doubt
}
