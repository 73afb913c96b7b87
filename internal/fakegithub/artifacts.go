package fakegithub

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const runID = "run-1"

// Artifacts is the artifact service of one workflow run. It checks what
// GitHub's does and act's does not: the token, duplicate names, the block
// list, the size and the hash.
type Artifacts struct {
	*Traffic
	// URL is the value of ACTIONS_RESULTS_URL.
	URL string

	mu sync.Mutex
	// jobs maps a runtime token to its job.
	jobs map[string]string
	all  []*Artifact
}

// Artifact is one artifact of the run.
type Artifact struct {
	ID      int
	Name    string
	Zip     []byte
	Expires time.Time

	job, signature, digest string
	blocks                 map[string][]byte
}

// NewArtifacts starts the service. It stops with the test.
func NewArtifacts(t testing.TB) *Artifacts {
	s := &Artifacts{Traffic: &Traffic{}, jobs: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /twirp/github.actions.results.api.v1.ArtifactService/{method}", s.twirp)
	mux.HandleFunc("/blob/{id}", s.blob)
	server := httptest.NewServer(s.watch(mux))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/"
	return s
}

// JobToken starts a job of the run and returns its ACTIONS_RUNTIME_TOKEN.
func (s *Artifacts) JobToken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	job := fmt.Sprintf("job-%d", len(s.jobs)+1)
	claims := fmt.Sprintf(`{"scp":"Actions.GenericRead:0 Actions.Results:%s:%s"}`, runID, job)
	token := "header." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + "." + rand.Text()
	s.jobs[token] = job
	return token
}

// Stored returns the finalized artifacts, oldest first.
func (s *Artifacts) Stored() []*Artifact {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.finalized()
}

func (s *Artifacts) finalized() []*Artifact {
	return slices.DeleteFunc(slices.Clone(s.all), func(a *Artifact) bool { return a.digest == "" })
}

type twirpRequest struct {
	Run       string    `json:"workflow_run_backend_id"`
	Job       string    `json:"workflow_job_run_backend_id"`
	Name      string    `json:"name"`
	Version   int       `json:"version"`
	ExpiresAt time.Time `json:"expires_at"`
	Size      string    `json:"size"`
	Hash      string    `json:"hash"`
}

func (s *Artifacts) twirp(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status, body := s.answer(r)
	Reply(w, status, body)
}

func (s *Artifacts) answer(r *http.Request) (int, Object) {
	var in twirpRequest
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil || r.Header.Get("Content-Type") != "application/json" {
		return http.StatusBadRequest, Object{"msg": "malformed request"}
	}
	job, known := s.jobs[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	method := r.PathValue("method")
	if !known || in.Run != runID || in.Job != job && method != "GetSignedArtifactURL" {
		return http.StatusUnauthorized, Object{"msg": "the token is not this job's"}
	}
	i := slices.IndexFunc(s.all, func(a *Artifact) bool { return a.Name == in.Name })
	switch {
	case method == "ListArtifacts":
		return s.list()
	case method == "CreateArtifact" && i >= 0:
		return http.StatusConflict, Object{"msg": "an artifact with this name already exists on the workflow run"}
	case method == "CreateArtifact":
		return s.create(in)
	case i < 0 || s.all[i].job != in.Job:
		return http.StatusNotFound, Object{"msg": "artifact not found"}
	case method == "FinalizeArtifact":
		return s.all[i].finalize(in)
	case method == "GetSignedArtifactURL":
		return http.StatusOK, Object{"signed_url": s.signedURL(s.all[i])}
	}
	return http.StatusNotFound, Object{"msg": "no such method"}
}

func (s *Artifacts) create(in twirpRequest) (int, Object) {
	if in.Version != 4 || in.Name == "" || strings.ContainsAny(in.Name, "\":<>|*?\\/\r\n") {
		return http.StatusBadRequest, Object{"msg": "invalid name or version"}
	}
	// As on GitHub, a later artifact need not have a higher id.
	a := &Artifact{ID: 9000 - len(s.all), Name: in.Name, Expires: in.ExpiresAt, job: in.Job, signature: rand.Text(), blocks: map[string][]byte{}}
	s.all = append(s.all, a)
	return http.StatusOK, Object{"ok": true, "signed_upload_url": s.signedURL(a)}
}

func (a *Artifact) finalize(in twirpRequest) (int, Object) {
	if len(a.Zip) == 0 || in.Size != strconv.Itoa(len(a.Zip)) || in.Hash != fmt.Sprintf("sha256:%x", sha256.Sum256(a.Zip)) {
		return http.StatusBadRequest, Object{"msg": "the size or the hash does not match the blob"}
	}
	a.digest = in.Hash
	return http.StatusOK, Object{"ok": true, "artifact_id": strconv.Itoa(a.ID)}
}

func (s *Artifacts) list() (int, Object) {
	entries := []Object{}
	for _, a := range s.finalized() {
		entries = append(entries, Object{
			"workflow_run_backend_id": runID, "workflow_job_run_backend_id": a.job,
			"database_id": strconv.Itoa(a.ID), "name": a.Name, "size": strconv.Itoa(len(a.Zip)), "digest": a.digest,
		})
	}
	return http.StatusOK, Object{"artifacts": entries}
}
