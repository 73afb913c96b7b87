// Package github reads one repository on GitHub: its API through go-github,
// and its commits through git.
package github

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
)

// Config says where a repository is, and how to get at it.
type Config struct {
	ServerURL, APIURL string
	// Repository is "owner/name".
	Repository string
	Token      string
}

// Client talks to one repository.
type Client struct {
	rest        *gh.Client
	owner, repo string
	// remote is where git's requests go, by way of gitTransport.
	remote       *url.URL
	gitTransport http.RoundTripper
}

// New checks the configuration and makes no request.
func New(cfg Config) (*Client, error) {
	owner, repo, _ := strings.Cut(cfg.Repository, "/")
	if owner == "" || repo == "" {
		return nil, fmt.Errorf("the repository %q is not of the form owner/name", cfg.Repository)
	}
	api, err := baseURL("API", cfg.APIURL)
	if err != nil {
		return nil, err
	}
	server, err := baseURL("server", cfg.ServerURL)
	if err != nil {
		return nil, err
	}
	rest := gh.NewClient(authorized(api, "Bearer", cfg.Token))
	rest.BaseURL, rest.UserAgent = api, "diffledger"
	basic := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + cfg.Token))
	if cfg.Token == "" {
		basic = ""
	}
	return &Client{
		rest: rest, owner: owner, repo: repo,
		remote: server.JoinPath(owner, repo), gitTransport: authorized(server, "Basic", basic).Transport,
	}, nil
}

func baseURL(kind, raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(raw, "/") + "/")
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("GitHub's %s URL %q is not an HTTP URL", kind, raw)
	}
	return u, nil
}

// authorized returns a retrying client that gives the credentials, if there are
// any, to one origin. go-github's own would send them wherever a redirect leads.
func authorized(origin *url.URL, scheme, credentials string) *http.Client {
	client := retry.Client()
	if credentials != "" {
		client.HTTPClient.Transport = authorizer{origin, scheme + " " + credentials, client.HTTPClient.Transport}
	}
	return client.StandardClient()
}

type authorizer struct {
	origin *url.URL
	header string
	next   http.RoundTripper
}

func (a authorizer) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme == a.origin.Scheme && req.URL.Host == a.origin.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", a.header)
	}
	return a.next.RoundTrip(req)
}

// BranchTip returns the commit that a branch points to now.
func (c *Client) BranchTip(ctx context.Context, branch string) (string, error) {
	ref, _, err := c.rest.Git.GetRef(ctx, c.owner, c.repo, "heads/"+branch)
	if err != nil {
		return "", fmt.Errorf("cannot read the branch %q: %w", branch, explain(err, "contents: read"))
	}
	return ref.GetObject().GetSHA(), nil
}

// Divergence is how two commits lie to each other.
type Divergence struct {
	MergeBase string
	// Ahead counts the commits that only the head has, Behind those that only the base has.
	Ahead, Behind int
}

// Compare asks where head left base.
func (c *Client) Compare(ctx context.Context, base, head string) (Divergence, error) {
	// Only the first page carries the patches, which are of no use here.
	cmp, _, err := c.rest.Repositories.CompareCommits(ctx, c.owner, c.repo, base, head, &gh.ListOptions{Page: 2, PerPage: 1})
	if err != nil {
		return Divergence{}, fmt.Errorf("cannot compare the commits: %w", explain(err, "contents: read"))
	}
	return Divergence{MergeBase: cmp.GetMergeBaseCommit().GetSHA(), Ahead: cmp.GetAheadBy(), Behind: cmp.GetBehindBy()}, nil
}

// explain adds the next step to an API error. permission is what the request needs.
func explain(err error, permission string) error {
	var refusal *gh.ErrorResponse
	if errors.As(err, &refusal) {
		switch refusal.Response.StatusCode {
		case http.StatusUnauthorized:
			return fmt.Errorf("%w; GitHub does not accept the `token` input", err)
		case http.StatusForbidden, http.StatusNotFound:
			return fmt.Errorf("%w; check that it exists and that the job has the permission `%s`", err, permission)
		}
	}
	return fmt.Errorf("%w; re-run the job later", err)
}
