package retry

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/diffledger/diffledger/internal/fakegithub"
)

const whole = `{"answer": 42}`

var impatient = Limits{Size: 1 << 20, Silence: 300 * time.Millisecond, Time: time.Second}

// faulty serves whole, after fault has answered so many times.
func faulty(t *testing.T, times int, fault http.HandlerFunc) *fakegithub.Server {
	hub := fakegithub.New(t)
	hub.Mux.HandleFunc("/answer", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, whole) })
	hub.Intercept("/answer", times, fault)
	return hub
}

func ask(client *retryablehttp.Client, hub *fakegithub.Server) (string, error) {
	client.RetryWaitMin = 0
	resp, err := client.Post(hub.URL+"/answer", "text/plain", []byte("question"))
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return string(data), err
}

func trickle(w http.ResponseWriter, r *http.Request) {
	for range time.Tick(20 * time.Millisecond) {
		if fmt.Fprint(w, " "); http.NewResponseController(w).Flush() != nil || r.Context().Err() != nil {
			return
		}
	}
}

func TestAReplyThatBreaksOffIsAskedForAgain(t *testing.T) {
	temp := t.TempDir()
	for name, fault := range map[string]http.HandlerFunc{"cut": fakegithub.Cut, "stalled": fakegithub.Stall, "endless": trickle} {
		for kind, client := range map[string]*retryablehttp.Client{"JSON": JSON(impatient), "files": Files(impatient)} {
			hub := faulty(t, 1, fault)
			t.Setenv("TMPDIR", temp)
			if got, err := ask(client, hub); got != whole || err != nil {
				t.Errorf("%s, %s: got %q, %v", name, kind, got, err)
			}
		}
	}
	if left, err := os.ReadDir(temp); len(left) > 0 || err != nil {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestWhatIsAskedForAgainAndHowOften(t *testing.T) {
	says := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(body)+strings.Count(body, "cut")))
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for name, c := range map[string]struct {
		fault    http.HandlerFunc
		attempts int
		want     error
	}{
		"always cut":        {fakegithub.Cut, Attempts, ErrBrokeOff},
		"half a document":   {says(http.StatusOK, whole[:5]), Attempts, ErrBrokeOff},
		"no document":       {says(http.StatusOK, ""), Attempts, ErrBrokeOff},
		"no JSON at all":    {says(http.StatusOK, "<html>"), 1, nil},
		"created, then cut": {says(http.StatusCreated, "cut"), 1, nil},
		"too large":         {says(http.StatusOK, strings.Repeat(" ", int(impatient.Size)+1)), 1, ErrTooLarge},
	} {
		hub := faulty(t, fakegithub.Always, c.fault)
		_, err := ask(JSON(Limits{Size: impatient.Size, Silence: time.Minute, Time: time.Minute}), hub)
		if got := len(hub.Requests("/answer")); got != c.attempts || !errors.Is(err, c.want) {
			t.Errorf("%s: %v after %d attempts; want %v after %d", name, err, got, c.want, c.attempts)
		}
	}
}

func FuzzAskedWait(f *testing.F) {
	f.Add("7", "1893456000")
	f.Add("Tue, 01 Jan 2030 00:00:09 GMT", "")
	f.Add("-1", "9223372036854775807")
	f.Fuzz(func(t *testing.T, after, reset string) {
		header := http.Header{"Retry-After": {after}, "X-Ratelimit-Reset": {reset}, "X-Ratelimit-Remaining": {"0"}}
		if wait, asked := askedWait(&http.Response{StatusCode: http.StatusTooManyRequests, Header: header}, fakegithub.Opened); !asked || wait < 0 {
			t.Errorf("got %v, %v", wait, asked)
		}
	})
}
