// Package artifact stores and reads the artifacts of a workflow run. It speaks
// version 4 of the Actions results service, in the subset that nektos/act
// serves too: one zip, sent as one block and a block list.
package artifact

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
	"github.com/diffledger/diffledger/internal/text"
)

const servicePath = "/twirp/github.actions.results.api.v1.ArtifactService/"

// Client is one job's access to its run's artifacts.
type Client struct {
	// api calls the service, and blobs carries the zips.
	api, blobs *retryablehttp.Client
	service    string
	token      string
	job        jobID
}

// jobID names a job in every request.
type jobID struct {
	Run string `json:"workflow_run_backend_id"`
	Job string `json:"workflow_job_run_backend_id"`
}

// New takes the values of ACTIONS_RESULTS_URL and ACTIONS_RUNTIME_TOKEN.
func New(resultsURL, token string) (*Client, error) {
	u, err := url.Parse(resultsURL)
	if err != nil || u.Host == "" || token == "" {
		return nil, errors.New("the runner offers no artifact service (ACTIONS_RESULTS_URL, ACTIONS_RUNTIME_TOKEN); " +
			"on GitHub Enterprise Server set `upload: false`")
	}
	job, ok := jobOf(token)
	if !ok {
		return nil, errors.New("ACTIONS_RUNTIME_TOKEN gives no access to artifacts; on GitHub Enterprise Server set `upload: false`")
	}
	return &Client{
		api: retry.JSON(retry.ForJSON()), blobs: retry.Streams(retry.ForFiles(maxZip)),
		service: u.Scheme + "://" + u.Host + servicePath, token: token, job: job,
	}, nil
}

// jobOf reads the scope Actions.Results:RUN:JOB from the token, a JWT.
func jobOf(token string) (jobID, bool) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return jobID{}, false
	}
	var claims struct {
		Scopes string `json:"scp"`
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return jobID{}, false
	}
	for scope := range strings.FieldsSeq(claims.Scopes) {
		if fields := strings.Split(scope, ":"); len(fields) == 3 && fields[0] == "Actions.Results" {
			return jobID{Run: fields[1], Job: fields[2]}, true
		}
	}
	return jobID{}, false
}

// request is the body of any method. Sizes travel as decimal strings.
type request struct {
	jobID
	Name      string `json:"name,omitempty"`
	Version   int    `json:"version,omitempty"`
	ExpiresAt string `json:"expires_at,omitempty"`
	Size      int64  `json:"size,omitempty,string"`
	Hash      string `json:"hash,omitempty"`
}

// answer is the reply of any method. The service may spell a key in snake
// case, as GitHub does, or in camel case, as act does.
type answer struct {
	OK             bool        `json:"ok"`
	UploadURL      string      `json:"signed_upload_url"`
	UploadURLCamel string      `json:"signedUploadUrl"`
	URL            string      `json:"signed_url"`
	URLCamel       string      `json:"signedUrl"`
	ID             json.Number `json:"artifact_id"`
	IDCamel        json.Number `json:"artifactId"`
	Artifacts      []struct {
		jobID
		RunCamel string `json:"workflowRunBackendId"`
		JobCamel string `json:"workflowJobRunBackendId"`
		Name     string `json:"name"`
		Digest   string `json:"digest"`
	} `json:"artifacts"`
}

func (c *Client) call(ctx context.Context, method string, in request) (out answer, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	header := http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
	err = exchange{
		method: http.MethodPost, url: c.service + method, header: header, body: section(string(body)),
		read: func(reply io.Reader) error {
			if err := json.NewDecoder(reply).Decode(&out); err != nil {
				return fmt.Errorf("unreadable answer: %w", err)
			}
			return nil
		},
	}.do(ctx, c.api)
	if err != nil {
		return out, fmt.Errorf("%s: %w", method, err)
	}
	return out, nil
}

// exchange is one request, and what to do with its reply.
type exchange struct {
	method, url string
	header      http.Header
	body        *io.SectionReader
	// read, if set, takes a successful reply. Where that breaks off, it is called again with the next.
	read func(io.Reader) error
}

// do returns no error that holds the URL, whose signature is a credential.
func (e exchange) do(ctx context.Context, client *retryablehttp.Client) error {
	req, err := retryablehttp.NewRequestWithContext(ctx, e.method, e.url, nil)
	if err != nil {
		return withoutURL(err)
	}
	if e.body != nil {
		if err := req.SetBody(func() (io.Reader, error) { return io.NewSectionReader(e.body, 0, e.body.Size()), nil }); err != nil {
			return err
		}
		req.ContentLength = e.body.Size()
	}
	maps.Copy(req.Header, e.header)
	req.Header.Set("User-Agent", "diffledger")
	req.SetResponseHandler(func(resp *http.Response) error {
		if e.read == nil || resp.StatusCode/100 != 2 {
			return nil
		}
		return e.read(resp.Body)
	})
	resp, err := client.Do(req)
	if resp != nil {
		defer resp.Body.Close()
	}
	if err != nil || resp.StatusCode/100 == 2 {
		return withoutURL(err)
	}
	refused := &refusal{status: resp.StatusCode}
	// Only the results service explains itself in JSON; the status is enough otherwise.
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxRefusal)).Decode(refused)
	return refused
}

const maxRefusal = 1 << 20

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// refusal is an answer with an error status.
type refusal struct {
	status  int
	Message string `json:"msg"`
}

func (r *refusal) Error() string {
	said := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, text.Clip(r.Message, 300)))
	switch {
	case strings.Contains(r.Message, "insufficient usage"):
		return said + "; the artifact storage quota is used up: delete old artifacts, or set `upload: false`"
	case r.status >= http.StatusInternalServerError || r.status == http.StatusTooManyRequests:
		return said + "; re-run the job later"
	}
	return said
}

func section(s string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(s), 0, int64(len(s)))
}
