// Package retry makes HTTP clients that try again, a bounded number of times
// and no sooner than the server asks. Each attempt has limits of size and time.
package retry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// Attempts is how often one request is sent at most.
	Attempts = 5
	// longestWait is the longest pause that is sat out. A server that asks
	// for more has given its final answer.
	longestWait = 2 * time.Minute
	// answerTimeout is how long a server may take to begin its answer.
	answerTimeout = time.Minute
)

// JSON returns a client that has the whole of a reply in memory before it
// returns, and so asks again for one that breaks off. With any client, the last
// attempt's response is the caller's to read.
func JSON(limits Limits) *retryablehttp.Client { return newClient(limits, receiveJSON) }

// Files returns a client that does the same through a temporary file.
func Files(limits Limits) *retryablehttp.Client { return newClient(limits, receiveFile) }

// Streams returns a client for a caller that may want just the start of a reply.
// It asks again if the request's response handler returns ErrBrokeOff.
func Streams(limits Limits) *retryablehttp.Client { return newClient(limits, nil) }

func newClient(limits Limits, receive func(*http.Response) (io.ReadCloser, error)) *retryablehttp.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	return &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: limited{transport, limits, receive}},
		RetryMax:     Attempts - 1,
		RetryWaitMin: time.Second,
		RetryWaitMax: longestWait,
		CheckRetry:   worthRetrying,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

func worthRetrying(ctx context.Context, resp *http.Response, err error) (bool, error) {
	// An error beside a response is its handler's, or that of a redirect.
	if err != nil && resp != nil || errors.Is(err, ErrTooLarge) {
		return errors.Is(err, ErrBrokeOff) && ctx.Err() == nil, ctx.Err()
	}
	if wait, asked := askedWait(resp, time.Now()); asked {
		return wait <= longestWait, ctx.Err()
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}

func backoff(shortest, longest time.Duration, attempt int, resp *http.Response) time.Duration {
	if wait, asked := askedWait(resp, time.Now()); asked {
		return wait
	}
	return min(shortest<<attempt, longest)
}

// askedWait reads how long a refusal asks the client to wait. GitHub reports
// a rate limit as 403 or 429.
func askedWait(resp *http.Response, now time.Time) (wait time.Duration, asked bool) {
	if resp == nil {
		return 0, false
	}
	tooMany := resp.StatusCode == http.StatusTooManyRequests
	if !tooMany && resp.StatusCode != http.StatusForbidden && resp.StatusCode < http.StatusInternalServerError {
		return 0, false
	}
	after := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(after); err == nil {
		return max(date.Sub(now), 0), true
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Unix(reset, 0).Sub(now), 0), true
	}
	if tooMany {
		return time.Minute, true
	}
	return 0, false
}
