// Package fakegithub is a GitHub for tests, on loopback: one private
// repository behind real `git http-backend`, the API calls that diffledger
// makes, and a strict artifact service.
package fakegithub

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

// Repository is the name of the one repository, and DefaultBranch its default branch.
const (
	Repository    = "acme/widgets"
	DefaultBranch = "main"
)

// APIPath is where the REST API lies under the server's URL, as on GitHub
// Enterprise Server, and RepoPath is the repository's part of it.
const (
	APIPath  = "/api/v3"
	RepoPath = APIPath + "/repos/" + Repository
)

// Access is what a token may do in one area.
type Access int

// The levels of access. Write includes Read.
const (
	None Access = iota
	Read
	Write
)

// Permissions is a workflow's `permissions` block, such as {"contents": Read}.
// Every token may read "metadata".
type Permissions map[string]Access

// Server is the fake GitHub.
type Server struct {
	*Traffic
	// URL is the value of GITHUB_SERVER_URL; with APIPath, that of GITHUB_API_URL.
	URL string
	// Mux takes further routes. Handle adds one behind a permission.
	Mux *http.ServeMux
	// Repo is the repository that is served. What a test commits is there at once.
	Repo *gittest.Repo

	t      testing.TB
	mu     sync.Mutex
	tokens map[string]Permissions
	pulls  int
	people
}

// New starts a server with an empty repository. It stops with the test.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{Traffic: &Traffic{}, Mux: http.NewServeMux(), Repo: gittest.New(t), t: t, tokens: map[string]Permissions{}}
	s.Handle("GET "+RepoPath+"/git/ref/{ref...}", "contents", Read, s.ref)
	s.Handle("GET "+RepoPath+"/compare/{range}", "contents", Read, s.compare)
	s.Handle("/"+Repository+"/", "contents", Read, s.gitBackend)
	s.servePeople()
	s.serveRuns()
	server := httptest.NewServer(s.watch(s.Mux))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Token issues a token with these permissions.
func (s *Server) Token(p Permissions) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := "job-" + rand.Text()
	s.tokens[token] = p
	return token
}

// Allows reports whether the request's token has that access to the area.
func (s *Server) Allows(r *http.Request, area string, need Access) bool {
	granted, known := s.permissions(r)
	return known && (granted[area] >= need || area == "metadata" && need == Read)
}

func (s *Server) permissions(r *http.Request) (granted Permissions, known bool) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if user, password, ok := r.BasicAuth(); ok && user == "x-access-token" {
		token = password
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	granted, known = s.tokens[token]
	return granted, known
}

// Handle adds a route that answers 401 to an unknown token, and 403 to one
// without the needed access to the area.
func (s *Server) Handle(pattern, area string, need Access, handler http.HandlerFunc) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		switch _, known := s.permissions(r); {
		case !known:
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
		case !s.Allows(r, area, need):
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		default:
			handler(w, r)
		}
	})
}

// Object is a JSON object.
type Object = map[string]any

// Reply answers with JSON.
func Reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone away is no fault of the server.
	_ = json.NewEncoder(w).Encode(body)
}

// Refuse answers with an error in the REST API's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	Reply(w, status, Object{"message": message})
}
