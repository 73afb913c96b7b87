// Package checkout asks git about the repository that a command was started in.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// PolicyPath is where a repository keeps its policy.
const PolicyPath = ".github/diffledger.yml"

// Git runs git in a folder and returns what it printed.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	return GitReading(ctx, dir, nil, args...)
}

// GitReading is Git with a standard input.
func GitReading(ctx context.Context, dir string, stdin io.Reader, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "LC_ALL=C"), &stderr
	cmd.Stdin, cmd.WaitDelay = stdin, time.Second // a partial clone's fetch can outlive git
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case strings.Contains(stderr.String(), "not a git repository"):
		return "", errors.New("this folder is not in a git repository; run the command inside one")
	}
	return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
}

// Root returns the top of the work tree that holds a folder, or "" in a
// repository that has none.
func Root(ctx context.Context, dir string) (string, error) {
	inside, err := Git(ctx, dir, "rev-parse", "--is-inside-work-tree")
	if inside != "true\n" {
		return "", err
	}
	root, err := Git(ctx, dir, "rev-parse", "--show-toplevel")
	return strings.TrimSuffix(root, "\n"), err
}
