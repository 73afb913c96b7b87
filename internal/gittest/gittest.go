// Package gittest makes real git repositories for tests.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps paths to their content. The content Gone deletes a file.
type Files map[string]string

// Gone is the content of a file that is to be deleted.
const Gone = "\x00gone"

// Repo is a repository in a temporary folder, on the branch main.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository.
func New(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{Dir: t.TempDir(), t: t}
	r.Git("init", "-q", "--template=", "-b", "main")
	return r
}

// Env is an environment in which git reads no configuration of this machine
// and commits under a fixed name and date.
func Env() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2026-01-02T03:04:05Z",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2026-01-02T03:04:05Z",
	}
}

// Output runs git and returns exactly what it printed.
func (r *Repo) Output(args ...string) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = r.Dir, Env(), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// Git runs git and returns its output without the white space round it.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(r.Output(args...))
}

// Write changes the work tree.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		if err := write(filepath.Join(r.Dir, name), content); err != nil {
			r.t.Fatal(err)
		}
	}
}

func write(path, content string) error {
	if content == Gone {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// Commit writes the files, commits the whole work tree and returns the commit's id.
func (r *Repo) Commit(files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "Change")
	return r.Git("rev-parse", "HEAD")
}
