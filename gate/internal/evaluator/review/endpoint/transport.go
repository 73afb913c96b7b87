package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	openai "github.com/sashabaranov/go-openai"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

const (
	maxResponse = 8 << 20
	// maxWait is the longest Retry-After that is worth waiting for.
	maxWait = time.Minute
)

// transport retries what is worth retrying, follows no redirect, so that the
// key and the diff reach one host only, and bounds what it reads.
type transport struct {
	client *retryablehttp.Client
	// query is the endpoint's own, which the API's library would put before the path.
	query string
	// azureKey is set for Azure OpenAI, which takes a key in a header of its own
	// and only an Entra ID token as a bearer.
	azureKey string
}

func newTransport(c Config, retries int) transport {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax, client.RetryWaitMin = retries, c.Patience.Backoff
	client.CheckRetry, client.Backoff = worthRetrying, wait
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if policy.IsThisMachine(c.URL.Hostname()) {
		client.HTTPClient.Transport = &http.Transport{DialContext: localDialer{c.Host}.dial, IdleConnTimeout: maxWait}
	}
	t := transport{client: client, query: c.URL.RawQuery}
	if isToken := strings.HasPrefix(c.Key, "eyJ"); c.URL.Query().Has("api-version") && !isToken {
		t.azureKey = c.Key
	}
	return t
}

// Do returns a *statusError for any status but 200.
func (t transport) Do(request *http.Request) (*http.Response, error) {
	request.URL.RawQuery = t.query
	if t.azureKey != "" {
		request.Header.Set("Api-Key", t.azureKey)
	}
	retryable, err := retryablehttp.FromRequest(request)
	if err != nil {
		return nil, err
	}
	response, err := t.client.Do(retryable)
	if err != nil {
		if response != nil {
			response.Body.Close()
		}
		return nil, err
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, &statusError{response.StatusCode, explanation(response)}
	}
	return response, nil
}

type statusError struct {
	code    int
	message string
}

func (e *statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", e.code, e.message), ": ")
}

func explanation(response *http.Response) string {
	if response.StatusCode/100 == 3 {
		return "a redirect, which is not followed"
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return ""
	}
	var parsed openai.ErrorResponse
	// Gemini puts the error in a list.
	if json.Unmarshal(bytes.Trim(body, "[] \r\n"), &parsed) == nil && parsed.Error != nil {
		return parsed.Error.Message
	}
	return strings.TrimSpace(string(body))
}

func worthRetrying(ctx context.Context, response *http.Response, err error) (bool, error) {
	if response != nil && response.StatusCode != http.StatusOK && ctx.Err() == nil {
		advice := response.Header.Get("X-Should-Retry")
		if advice == "false" || wait(0, 0, 0, response) > maxWait {
			return false, nil
		}
		if advice == "true" || response.StatusCode == http.StatusRequestTimeout || response.StatusCode == http.StatusConflict {
			return true, nil
		}
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func wait(least, most time.Duration, retry int, response *http.Response) time.Duration {
	if response != nil {
		if ms, err := strconv.ParseUint(response.Header.Get("Retry-After-Ms"), 10, 32); err == nil {
			return time.Duration(ms) * time.Millisecond
		}
	}
	return retryablehttp.DefaultBackoff(least, most, retry, response)
}
