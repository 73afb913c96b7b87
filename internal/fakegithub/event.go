package fakegithub

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

// Event is what starts a workflow run.
type Event struct {
	// Name is the value of GITHUB_EVENT_NAME.
	Name    string
	Payload Object
	// Head is the commit to be judged, and Number its pull request, if it has one.
	Head   string
	Number int
}

// File writes the payload to a file and returns the value of GITHUB_EVENT_PATH.
func (e Event) File(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	data, err := json.Marshal(e.Payload)
	if err == nil {
		err = os.WriteFile(path, data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Propose makes each commit on top of the default branch, and opens a pull request for them.
func (s *Server) Propose(commits ...gittest.Files) Event {
	s.t.Helper()
	s.Repo.Git("checkout", "-q", "--detach", DefaultBranch)
	var head string
	for _, files := range commits {
		head = s.Repo.Commit(files)
	}
	s.Repo.Git("checkout", "-q", DefaultBranch)
	return s.PullRequest(DefaultBranch, head)
}

// PullRequest opens a pull request for a commit. As with a fork's, only
// refs/pull/N/head leads to it.
func (s *Server) PullRequest(baseBranch, head string) Event {
	s.t.Helper()
	s.pulls++
	s.Repo.Git("update-ref", fmt.Sprintf("refs/pull/%d/head", s.pulls), head)
	s.open(s.pulls, baseBranch, head)
	return Event{Name: "pull_request", Head: head, Number: s.pulls, Payload: Object{
		"action": "opened", "number": s.pulls, "repository": repository(Repository),
		"pull_request": Object{
			"number": s.pulls, "user": Object{"login": "author", "type": "User"},
			"base": Object{"ref": baseBranch, "sha": s.Repo.Git("rev-parse", "refs/heads/"+baseBranch), "repo": repository(Repository)},
			"head": Object{"ref": "task", "sha": head, "repo": repository(Repository)},
		},
	}}
}

// FromFork makes a pull request's head a branch of another repository, which is not served.
func (e Event) FromFork() Event {
	e.Payload["pull_request"].(Object)["head"].(Object)["repo"] = repository("outsider/widgets")
	return e
}

// Enqueue merges a pull request onto a commit, as a merge queue does.
func (s *Server) Enqueue(pull Event, onto string) Event {
	s.t.Helper()
	s.Repo.Git("checkout", "-q", "--detach", onto)
	base := s.Repo.Git("rev-parse", "HEAD")
	s.Repo.Git("merge", "-q", "--no-ff", "-m", "Merge", pull.Head)
	head, ref := s.Repo.Git("rev-parse", "HEAD"), fmt.Sprintf("refs/heads/gh-readonly-queue/%s/pr-%d-%s", DefaultBranch, pull.Number, base)
	s.Repo.Git("update-ref", ref, head)
	s.Repo.Git("checkout", "-q", DefaultBranch)
	return Event{Name: "merge_group", Head: head, Payload: Object{
		"repository":  repository(Repository),
		"merge_group": Object{"head_sha": head, "head_ref": ref, "base_sha": base, "base_ref": "refs/heads/" + DefaultBranch},
	}}
}

// NoCommit is the `before` of a push that creates a ref, and the `after` of one that deletes it.
const NoCommit = "0000000000000000000000000000000000000000"

// Push is the event of moving ref, such as refs/heads/main.
func Push(ref, before, after string) Event {
	return Event{Name: "push", Head: after, Payload: Object{
		"ref": ref, "before": before, "after": after, "deleted": after == NoCommit, "repository": repository(Repository),
	}}
}

func repository(fullName string) Object {
	owner, name, _ := strings.Cut(fullName, "/")
	return Object{
		"full_name": fullName, "name": name, "owner": Object{"login": owner},
		"default_branch": DefaultBranch, "fork": fullName != Repository,
		// An organisation chooses the type of each property.
		"custom_properties": Object{"team": "web", "regions": []string{"eu", "us"}, "retired": nil},
	}
}
