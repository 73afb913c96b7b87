package github

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// wholeHistory is git's own spelling of an unlimited depth.
	wholeHistory = 1<<31 - 1
	// fetchAttempts bounds the tries of one fetch that breaks off.
	fetchAttempts = 3
	// maxPack bounds one reply to git, which the relay keeps on disk until it is whole.
	maxPack = 4 << 30
)

var (
	commitID = lazy.Compile(`^[0-9a-f]{40}$`)
	// brokeOff matches what git says of a pack that ends early in a reply which the relay took for whole.
	brokeOff = lazy.Compile(`(?i)curl (18|28|52|56)|early EOF|unexpected disconnect|empty reply|transfer closed`)
	// overloaded matches the statuses on which the relay has given up.
	overloaded = lazy.Compile(`(error:|HTTP) (429|5\d\d)`)
)

// Fetch makes dir a bare repository with the history that lies between base
// and head: enough for git to find their merge base and to list exactly the
// commits after it. It holds no file contents. Git fetches those on demand,
// until ctx ends.
//
// expect is GitHub's account of that history, and bounds the depth. With the
// zero Divergence the whole history is fetched.
func (c *Client) Fetch(ctx context.Context, dir, base, head string, expect Divergence) error {
	for _, id := range []string{base, head} {
		if !commitID.MatchString(id) {
			return fmt.Errorf("%q is not a commit id", id)
		}
	}
	origin, err := c.startRelay(ctx)
	if err != nil {
		return err
	}
	repo := scratch(dir)
	if err := repo.create(ctx, origin); err != nil {
		return err
	}
	if expect.MergeBase != "" {
		// The first depth is enough unless the base was merged into the branch,
		// which may have begun any distance below the merge base.
		least := max(expect.Ahead, expect.Behind+expect.Earlier) + 1
		for _, depth := range []int{least, 2*least + 50, 4*least + 500, 8*least + 5000} {
			if err := repo.fetch(ctx, depth, base, head); err != nil {
				return err
			}
			if repo.agrees(ctx, base, head, expect) {
				return nil
			}
		}
	}
	return repo.fetch(ctx, wholeHistory, base, head)
}

// scratch is the folder of a bare partial clone.
type scratch string

// create writes the configuration itself: `git config` would show the key in the process list.
func (s scratch) create(ctx context.Context, origin relay) error {
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return err
	}
	if _, err := s.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	// The empty proxy keeps git from taking loopback to a proxy of the environment.
	config := fmt.Sprintf(`[core]
	repositoryFormatVersion = 1
	bare = true
[remote "origin"]
	url = %q
	proxy = ""
	promisor = true
	partialCloneFilter = blob:none
[maintenance]
	auto = false
[gc]
	auto = 0
[http]
	extraHeader = %s: %s
	followRedirects = false
`, origin.url, relayKeyHeader, origin.key)
	return os.WriteFile(filepath.Join(string(s), "config"), []byte(config), 0o600)
}

func (s scratch) fetch(ctx context.Context, depth int, base, head string) error {
	for attempt := 1; ; attempt++ {
		_, err := s.git(ctx, "fetch", "--quiet", "--no-tags", "--filter=blob:none", "--depth="+strconv.Itoa(depth),
			"origin", "+"+base+":refs/diffledger/base", "+"+head+":refs/diffledger/head")
		switch {
		case err == nil:
			return nil
		case overloaded.MatchString(err.Error()), attempt == fetchAttempts:
			return fmt.Errorf("%w; re-run the job later", err)
		case !brokeOff.MatchString(err.Error()):
			return fmt.Errorf("%w; check that both commits still exist and that the job has the permission `contents: read`", err)
		}
		select {
		case <-time.After(time.Duration(attempt*attempt) * time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// agrees reports whether the shallow history tells the same story as the whole.
// Where it is cut too soon, old commits of the base seem to be the head's own,
// or to be further merge bases.
func (s scratch) agrees(ctx context.Context, base, head string, expect Divergence) bool {
	mergeBases, err := s.git(ctx, "merge-base", "--all", base, head)
	if err != nil || mergeBases != expect.MergeBase {
		return false
	}
	ahead, err := s.git(ctx, "rev-list", "--count", base+".."+head)
	return err == nil && ahead == strconv.Itoa(expect.Ahead)
}

func (s scratch) git(ctx context.Context, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = string(s), &stderr, time.Second
	cmd.Env = append(slices.DeleteFunc(os.Environ(), withheld),
		"GIT_DIR=.", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, text.Clip(strings.Join(strings.Fields(stderr.String()), " "), 1000))
	}
	return strings.TrimSpace(string(out)), nil
}

// withheld picks the variables that would steer git, or that hold the job's secrets.
func withheld(variable string) bool {
	has := func(prefix string) bool { return strings.HasPrefix(variable, prefix) }
	return has("GIT_") || has("INPUT_") || has("ACTIONS_")
}
