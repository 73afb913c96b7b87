package backtest

import (
	"context"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/internal/lazy"
)

// commit is a commit of the first-parent line.
type commit struct {
	id                  string
	parents             []string
	author, committer   string
	authored, committed int64
	// pull is the pull request that its subject names, or zero.
	pull int
	// fromAgent marks the merge of a branch that is named as an agent's.
	fromAgent bool
}

// history is the changes that were merged into HEAD, newest first.
type history struct {
	changes []Change
	// ended says why there are fewer than were asked for, if there are.
	ended string
}

func readHistory(ctx context.Context, dir string, last int) (history, error) {
	if head, err := checkout.Git(ctx, dir, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"); head == "" {
		return history{ended: "This branch has no commit yet."}, err
	}
	// A change can have many commits, so read further until there are enough.
	for limit := min(last, 1<<24) * 2; ; limit *= 4 {
		commits, err := firstParents(ctx, dir, limit)
		if err != nil {
			return history{}, err
		}
		changes := group(commits)
		whole := len(commits) < limit
		if len(changes) > last || whole && len(changes) == last {
			return history{changes: changes[:last]}, attribute(ctx, dir, changes[:last])
		}
		if whole {
			return history{changes, whyItEnds(ctx, dir)}, attribute(ctx, dir, changes)
		}
	}
}

func whyItEnds(ctx context.Context, dir string) string {
	if shallow, _ := checkout.Git(ctx, dir, "rev-parse", "--is-shallow-repository"); shallow == "true\n" {
		return "This clone is shallow; run `git fetch --unshallow` to replay more."
	}
	return "That is all of the branch but its root commit, which has nothing to be compared with."
}

var pullNumber = lazy.Compile(`^Merge pull request #(\d+)|\(#(\d+)\)$`)

func firstParents(ctx context.Context, dir string, limit int) ([]commit, error) {
	out, err := checkout.Git(ctx, dir, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(limit),
		"--format=%H%x00%P%x00%ae%x00%ce%x00%at%x00%ct%x00%s", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	var commits []commit
	for line := range strings.Lines(out) {
		f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 7)
		if len(f) < 7 {
			continue // git's own heading of each commit
		}
		c := commit{id: f[0], parents: strings.Fields(f[1]), author: f[2], committer: f[3], fromAgent: agentBranch.MatchString(f[6])}
		// A date that git cannot read is zero, which joins no commits.
		c.authored, _ = strconv.ParseInt(f[4], 10, 64)
		c.committed, _ = strconv.ParseInt(f[5], 10, 64)
		if m := pullNumber.FindStringSubmatch(f[6]); m != nil {
			c.pull, _ = strconv.Atoi(m[1] + m[2])
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// group turns commits into changes. A merge is compared with its first parent,
// which is what it brought to the branch.
func group(commits []commit) []Change {
	var changes []Change
	for i, c := range commits {
		switch {
		case len(c.parents) == 0: // the root, or the end of a shallow clone
		case i > 0 && rebasedTogether(commits[i-1], c):
			change := &changes[len(changes)-1]
			change.Base, change.Kind = c.parents[0], Rebase
		case len(c.parents) > 1:
			merge := Change{Head: c.id, Base: c.parents[0], Kind: Merge, Pull: c.pull, written: c.parents[1]}
			if c.fromAgent {
				merge.Author = Agent
			}
			changes = append(changes, merge)
		default:
			changes = append(changes, Change{Head: c.id, Base: c.parents[0], Kind: Single, Pull: c.pull, written: c.id})
		}
	}
	return changes
}

// rebasedTogether recognises a rebase merge, which git does not record: one
// author's commits, written earlier, and all committed anew at one moment.
func rebasedTogether(newer, older commit) bool {
	const moment = 2 // seconds
	gap := newer.committed - older.committed
	return len(newer.parents) == 1 && len(older.parents) == 1 && newer.pull == older.pull &&
		newer.author == older.author && newer.committer == older.committer &&
		newer.authored < newer.committed && older.authored < older.committed && 0 <= gap && gap <= moment
}
