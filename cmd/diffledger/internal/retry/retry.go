// Package retry makes HTTP clients that try again, a bounded number of times
// and no sooner than the server asks.
package retry

import (
	"context"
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

// Client returns a client whose last attempt's response is the caller's to read.
func Client() *retryablehttp.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	return &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: transport},
		RetryMax:     Attempts - 1,
		RetryWaitMin: time.Second,
		RetryWaitMax: longestWait,
		CheckRetry:   worthRetrying,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
}

func worthRetrying(ctx context.Context, resp *http.Response, err error) (bool, error) {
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
