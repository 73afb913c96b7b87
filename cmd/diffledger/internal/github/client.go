// Package github reads one repository on GitHub: its API through go-github,
// and its commits through git.
package github

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v60/github"
	"github.com/hashicorp/go-retryablehttp"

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
	rest := gh.NewClient(authorized(retry.JSON(retry.ForJSON()), api, "Bearer", cfg.Token))
	rest.BaseURL, rest.UserAgent = api, "diffledger"
	basic := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + cfg.Token))
	if cfg.Token == "" {
		basic = ""
	}
	return &Client{
		rest: rest, owner: owner, repo: repo,
		remote: server.JoinPath(owner, repo), gitTransport: authorized(retry.Files(retry.ForFiles(maxPack)), server, "Basic", basic).Transport,
	}, nil
}

func baseURL(kind, raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(raw, "/") + "/")
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("GitHub's %s URL %q is not an HTTP URL", kind, raw)
	}
	return u, nil
}

// Repository returns the repository's full name.
func (c *Client) Repository() string { return c.owner + "/" + c.repo }

// authorized has a client give the credentials, if there are any, to one
// origin. go-github's own would send them wherever a redirect leads.
func authorized(client *retryablehttp.Client, origin *url.URL, scheme, credentials string) *http.Client {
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

type commit struct {
	SHA string `json:"sha"`
}

type ref struct {
	Name   string `json:"ref"`
	Object commit `json:"object"`
}

// BranchTip returns the commit that a branch points to now.
func (c *Client) BranchTip(ctx context.Context, branch string) (string, error) {
	tip, err := get[ref](ctx, c, "git/ref/heads/"+branch)
	if err != nil {
		return "", fmt.Errorf("cannot read the branch %q: %w", branch, explain(err, "contents: read"))
	}
	return tip.Object.SHA, nil
}

// Divergence is how two commits lie to each other.
type Divergence struct {
	MergeBase string
	// Ahead counts the commits that only the head has, Behind those that only the base has.
	Ahead, Behind int
	// Earlier is how many commits before the merge base Fetch brings too. Compare leaves it zero.
	Earlier int
}

// Compare asks where head left base.
func (c *Client) Compare(ctx context.Context, base, head string) (Divergence, error) {
	type comparison struct {
		MergeBase commit `json:"merge_base_commit"`
		Ahead     int    `json:"ahead_by"`
		Behind    int    `json:"behind_by"`
	}
	// Only the first page carries the patches, which are of no use here.
	found, _, err := call[comparison](ctx, c, http.MethodGet, "compare/"+base+"..."+head, url.Values{"page": {"2"}, "per_page": {"1"}}, nil)
	if err != nil {
		return Divergence{}, fmt.Errorf("cannot compare the commits: %w", explain(err, "contents: read"))
	}
	return Divergence{MergeBase: found.MergeBase.SHA, Ahead: found.Ahead, Behind: found.Behind}, nil
}
