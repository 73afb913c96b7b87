package artifact

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
	"github.com/diffledger/diffledger/internal/fakegithub"
)

var evidence = Upload{Name: "evidence", Lead: "card.json", Files: fstest.MapFS{
	"card.json": {Data: []byte("{}")}, "a.diff": {Data: []byte("+a")}, "logs/test.log": {Data: []byte("ok")},
}}

func newJob(t *testing.T, service *fakegithub.Artifacts) *Client {
	t.Helper()
	client, err := New(service.URL, service.JobToken())
	if err != nil {
		t.Fatal(err)
	}
	client.api.RetryWaitMin, client.blobs.RetryWaitMin = 0, 0
	return client
}

func TestUploadOutlastsPassingFaults(t *testing.T) {
	service := fakegithub.NewArtifacts(t)
	for _, step := range []string{"ListArtifacts", "CreateArtifact", "comp=block&", "comp=blocklist", "FinalizeArtifact"} {
		service.Intercept(step, 2, fakegithub.Status(http.StatusServiceUnavailable))
	}
	stored, err := newJob(t, service).Upload(t.Context(), evidence)
	if err != nil || stored != (Stored{Name: "evidence", ID: "9000"}) {
		t.Fatalf("got %+v, %v", stored, err)
	}
	want := map[string]string{"card.json": "{}", "a.diff": "+a", "logs/test.log": "ok"}
	if got := fakegithub.Unzip(t, service.Stored()[0].Zip); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRacingJobsGetANameEach(t *testing.T) {
	service := fakegithub.NewArtifacts(t)
	// With nothing listed, only the 409 tells a job that it came second.
	service.Intercept("ListArtifacts", fakegithub.Always, func(w http.ResponseWriter, _ *http.Request) {
		fakegithub.Reply(w, http.StatusOK, fakegithub.Object{})
	})
	var jobs sync.WaitGroup
	for range 8 {
		client := newJob(t, service)
		jobs.Go(func() {
			if _, err := client.Upload(t.Context(), evidence); err != nil {
				t.Error(err)
			}
		})
	}
	jobs.Wait()
	if got := len(service.Stored()); got != 8 {
		t.Errorf("%d artifacts, want 8", got)
	}
}

func TestUploadFailures(t *testing.T) {
	answer := func(status int, body fakegithub.Object) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fakegithub.Reply(w, status, body) }
	}
	for _, c := range []struct {
		step    string
		handler http.HandlerFunc
		want    string
	}{
		{"CreateArtifact", answer(403, fakegithub.Object{"msg": "insufficient usage to create artifact"}), "quota is used up"},
		{"CreateArtifact", fakegithub.Status(409), "HTTP 409"},
		{"CreateArtifact", answer(200, fakegithub.Object{"ok": false}), "did not accept"},
		{"comp=block&", fakegithub.Status(500), "HTTP 500; re-run"},
		{"comp=block&", answer(201, nil), "hash does not match"},
		{"comp=block&", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.RequestURI, http.StatusFound) }, "redirects"},
		{"FinalizeArtifact", answer(200, fakegithub.Object{"ok": false}), "did not accept"},
		{"FinalizeArtifact", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }, "unreadable answer"},
		{"FinalizeArtifact", fakegithub.Cut, "broke off"},
	} {
		service := fakegithub.NewArtifacts(t)
		service.Intercept(c.step, fakegithub.Always, c.handler)
		_, err := newJob(t, service).Upload(t.Context(), evidence)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "sig=") {
			t.Errorf("%s: got %v, want %q and no signature", c.step, err, c.want)
		}
	}
}

func TestAnotherJobReadsTheLead(t *testing.T) {
	service := fakegithub.NewArtifacts(t)
	if _, err := newJob(t, service).Upload(t.Context(), evidence); err != nil {
		t.Fatal(err)
	}
	reader := newJob(t, service)
	all, err := reader.List(t.Context())
	if err != nil || len(all) != 1 {
		t.Fatalf("got %v, %v", all, err)
	}
	if got, err := reader.ReadLead(t.Context(), all[0], "card.json"); string(got) != "{}" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := reader.ReadLead(t.Context(), all[0], "card"); !errors.Is(err, ErrOtherLead) {
		t.Errorf("another lead: %v", err)
	}
	stored := service.Stored()[0]
	stored.Zip = append(stored.Zip, 0)
	if _, err := reader.ReadLead(t.Context(), all[0], "card.json"); err == nil || !strings.Contains(err.Error(), "digest") {
		t.Errorf("altered content: %v", err)
	}
}

func TestNoServiceNamesTheWayOut(t *testing.T) {
	for _, c := range [][2]string{{"", ""}, {"http://127.0.0.1/", "opaque"}, {"http://127.0.0.1/", "a.e30.c"}} {
		if _, err := New(c[0], c[1]); err == nil || !strings.Contains(err.Error(), "`upload: false`") {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestRepliesThatBreakOffAreAskedForAgain(t *testing.T) {
	service := fakegithub.NewArtifacts(t)
	client := newJob(t, service)
	limits := retry.Limits{Size: 1 << 20, Silence: 300 * time.Millisecond, Time: time.Minute}
	client.api, client.blobs = retry.JSON(limits), retry.Streams(limits)
	client.api.RetryWaitMin, client.blobs.RetryWaitMin = 0, 0
	breakOff := func(steps ...string) {
		for _, step := range steps {
			service.Intercept(step, 1, fakegithub.Cut)
			service.Intercept(step, 1, fakegithub.Stall)
		}
	}
	breakOff("CreateArtifact", "FinalizeArtifact")
	if _, err := client.Upload(t.Context(), evidence); err != nil {
		t.Fatal(err)
	}
	breakOff("ListArtifacts", "GetSignedArtifactURL", "/blob/")
	zip := service.Stored()[0].Zip
	service.Intercept("/blob/", 1, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(zip)))
		fmt.Fprintf(w, "%s", zip[:len(zip)/2])
	})
	all, err := client.List(t.Context())
	if err != nil || len(all) != 1 {
		t.Fatalf("got %v, %v", all, err)
	}
	if got, err := client.ReadLead(t.Context(), all[0], "card.json"); string(got) != "{}" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzLead(f *testing.F) {
	var archive bytes.Buffer
	if err := writeZip(&archive, evidence.Files, evidence.Lead); err != nil {
		f.Fatal(err)
	}
	f.Add(archive.Bytes())
	f.Add(archive.Bytes()[:35])
	f.Fuzz(func(t *testing.T, data []byte) {
		if beginsWith(bufio.NewReader(bytes.NewReader(data)), evidence.Lead) != nil {
			return
		}
		lead, _ := unzip(bytes.NewReader(data), int64(len(data)), evidence.Lead)
		if !bytes.Contains(data, []byte(evidence.Lead)) || len(lead) > maxLead {
			t.Errorf("read %d bytes from %q", len(lead), data)
		}
	})
}

func FuzzJobOf(f *testing.F) {
	f.Add(`{"scp":"Actions.GenericRead:0 Actions.Results:run:job"}`)
	f.Add(`{"scp":["Actions.Results:"]}`)
	f.Fuzz(func(t *testing.T, claims string) {
		job, ok := jobOf("header." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".signature")
		if !ok && job != (jobID{}) || strings.ContainsAny(job.Run+job.Job, ": ") {
			t.Errorf("got %+v, %v", job, ok)
		}
	})
}
