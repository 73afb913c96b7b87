package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	gh "github.com/google/go-github/v60/github"
)

// call sends a request under the repository's address, and decodes the reply.
//
// Reply holds only the fields that are used. go-github's own types decode all
// that GitHub sent when they were written, and fail once any of it has another shape.
func call[Reply any](ctx context.Context, c *Client, method, path string, query url.Values, body any) (reply Reply, more bool, err error) {
	target := url.URL{Path: "repos/" + c.owner + "/" + c.repo + "/" + path, RawQuery: query.Encode()}
	req, err := c.rest.NewRequest(method, target.String(), body)
	if err != nil {
		return reply, false, err
	}
	resp, err := c.rest.Do(ctx, req, &reply)
	return reply, err == nil && resp.NextPage != 0, err
}

func get[Reply any](ctx context.Context, c *Client, path string) (Reply, error) {
	reply, _, err := call[Reply](ctx, c, http.MethodGet, path, nil, nil)
	return reply, err
}

// send makes a request whose reply is of no use.
func (c *Client) send(ctx context.Context, method, path string, body any) error {
	_, _, err := call[struct{}](ctx, c, method, path, nil, body)
	return err
}

// These bound one listing, which may use up neither the repository's requests
// for the hour nor the runner's memory.
const (
	maxPages   = 100
	maxListing = 128 << 20
)

var errTooMany = fmt.Errorf("there are more than %d pages or %d MiB of them", maxPages, maxListing>>20)

// pages hands each page of a listing to use, until that has had enough.
func pages[Page any](ctx context.Context, c *Client, path string, query url.Values, use func(Page) (enough bool)) error {
	query.Set("per_page", "100")
	for number, size := 1, 0; number <= maxPages && size <= maxListing; number++ {
		query.Set("page", strconv.Itoa(number))
		raw, more, err := call[json.RawMessage](ctx, c, http.MethodGet, path, query, nil)
		if err != nil {
			return err
		}
		var page Page
		if err := json.Unmarshal(raw, &page); err != nil || use(page) || !more {
			return err
		}
		size += len(raw)
	}
	return errTooMany
}

// list reads the whole of a listing, or nothing.
func list[Item any](ctx context.Context, c *Client, path string) (all []Item, err error) {
	err = pages(ctx, c, path, url.Values{}, func(items []Item) bool {
		all = append(all, items...)
		return false
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// status is that of GitHub's refusal. It is zero for any other error, a rate limit included.
func status(err error) int {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok && (refusal.Response.StatusCode != http.StatusForbidden || refusal.Response.Header.Get("Retry-After") == "") {
		return refusal.Response.StatusCode
	}
	return 0
}

// explain adds the next step to an API error. permission is what the request needs.
func explain(err error, permission string) error {
	switch status(err) {
	case http.StatusUnauthorized:
		return fmt.Errorf("%w; GitHub does not accept the `token` input", err)
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w; check that it exists and that the job has the permission `%s`", err, permission)
	default:
		return fmt.Errorf("%w; re-run the job later", err)
	}
}

// optional words the failure of a request that a workflow need not permit. It
// repeats nothing that the server said, since the words go on the card.
func optional(err error, permission string) error {
	switch code := status(err); {
	case err == nil, errors.Is(err, errTooMany):
		return err
	case code == 0:
		return errors.New("GitHub gave no usable answer; re-run the job")
	case code == http.StatusUnauthorized, code == http.StatusForbidden, code == http.StatusNotFound:
		return lacks(permission)
	default:
		return fmt.Errorf("GitHub answered %d; re-run the job", code)
	}
}

// ErrNoPermission marks what the workflow does not let the job do. Unlike an
// outage, that is a maintainer's choice.
var ErrNoPermission = errors.New("the job lacks the permission")

func lacks(permission string) error { return fmt.Errorf("%w `%s`", ErrNoPermission, permission) }
