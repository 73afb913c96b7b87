package fakegithub

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"strings"

	"github.com/diffledger/diffledger/internal/gittest"
)

// git answers a question about the repository. Unlike Repo.Git it may fail.
func (s *Server) git(r *http.Request, args ...string) (out string, ok bool) {
	cmd := exec.CommandContext(r.Context(), "git", args...)
	cmd.Dir, cmd.Env = s.Repo.Dir, gittest.Env()
	data, err := cmd.Output()
	return strings.TrimSpace(string(data)), err == nil
}

func (s *Server) ref(w http.ResponseWriter, r *http.Request) {
	name := "refs/" + r.PathValue("ref")
	id, ok := s.git(r, "show-ref", "--verify", "--hash", name)
	if !ok {
		Refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	Reply(w, http.StatusOK, Object{"ref": name, "object": Object{"type": "commit", "sha": id}})
}

func (s *Server) compare(w http.ResponseWriter, r *http.Request) {
	base, head, _ := strings.Cut(r.PathValue("range"), "...")
	mergeBase, related := s.git(r, "merge-base", base, head)
	counts, _ := s.git(r, "rev-list", "--count", "--left-right", base+"..."+head)
	var behind, ahead int
	if _, err := fmt.Sscan(counts, &behind, &ahead); err != nil || !related {
		Refuse(w, http.StatusNotFound, "No common ancestor between "+base+" and "+head+".")
		return
	}
	Reply(w, http.StatusOK, Object{"merge_base_commit": Object{"sha": mergeBase}, "ahead_by": ahead, "behind_by": behind})
}

func (s *Server) gitBackend(w http.ResponseWriter, r *http.Request) {
	program, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// CGI takes no chunked request, which git sends when it wants many objects.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	backend := cgi.Handler{
		Path:   program,
		Args:   []string{"-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true", "http-backend"},
		Stderr: io.Discard,
		Root:   "/" + Repository,
		Env:    append(gittest.Env(), "GIT_PROJECT_ROOT="+s.Repo.Dir, "GIT_HTTP_EXPORT_ALL=1"),
	}
	backend.ServeHTTP(w, r)
}
