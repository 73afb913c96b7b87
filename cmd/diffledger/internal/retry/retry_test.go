package retry

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

func TestWaitIsWhatTheServerAsks(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	reset := strconv.FormatInt(now.Unix()+40, 10)
	for name, c := range map[string]struct {
		status int
		header map[string]string
		wait   time.Duration
		asked  bool
	}{
		"seconds on 403":     {403, map[string]string{"Retry-After": "7"}, 7 * time.Second, true},
		"a date on 503":      {503, map[string]string{"Retry-After": now.Add(9 * time.Second).Format(http.TimeFormat)}, 9 * time.Second, true},
		"a spent rate limit": {403, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, 40 * time.Second, true},
		"a bare 429":         {429, nil, time.Minute, true},
		"a plain 403":        {403, map[string]string{"X-RateLimit-Remaining": "12", "X-RateLimit-Reset": reset}, 0, false},
		"the last success":   {200, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, 0, false},
		"nonsense":           {500, map[string]string{"Retry-After": "-1"}, 0, false},
	} {
		resp := &http.Response{StatusCode: c.status, Header: http.Header{}}
		for key, value := range c.header {
			resp.Header.Set(key, value)
		}
		if wait, asked := askedWait(resp, now); wait != c.wait || asked != c.asked {
			t.Errorf("%s: got %v, %v; want %v, %v", name, wait, asked, c.wait, c.asked)
		}
	}
}

func TestBackoffPrefersTheServersWait(t *testing.T) {
	asking := &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{"Retry-After": {"30"}}}
	if got := backoff(time.Second, longestWait, 2, asking); got != 30*time.Second {
		t.Errorf("asked for 30s, waits %v", got)
	}
	if got := backoff(time.Second, longestWait, 2, nil); got != 4*time.Second {
		t.Errorf("the third wait is %v, want 4s", got)
	}
}

func TestAttemptsAreBounded(t *testing.T) {
	for _, c := range []struct {
		status, attempts int
		after            string
	}{{502, Attempts, "0"}, {403, Attempts, "0"}, {429, 1, "3600"}, {403, 1, ""}, {404, 1, "0"}} {
		var attempts atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			attempts.Add(1)
			w.Header().Set("Retry-After", c.after)
			w.WriteHeader(c.status)
		}))
		resp, err := JSON(ForJSON()).Get(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		server.Close()
		if resp.StatusCode != c.status || int(attempts.Load()) != c.attempts {
			t.Errorf("%+v: status %d after %d attempts", c, resp.StatusCode, attempts.Load())
		}
	}
}
