package setup

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/backtest"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
)

const (
	// surveyed is how many past changes the policy is fitted to.
	surveyed = 500
	// patience bounds the reading of those, and then the replay.
	patience = 10 * time.Second
	// leastBudget keeps a history of small changes from forbidding an ordinary one.
	leastBudget = 20
)

func recent(ctx context.Context, dir string) ([]backtest.Past, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return backtest.Recent(ctx, dir, surveyed)
}

// budget is the 98th percentile of the files that past changes touched, less those that do not count.
func (r repository) budget(excluded []string) int {
	if len(r.past) == 0 {
		return leastBudget
	}
	counts := make([]int, len(r.past))
	for i, change := range r.past {
		for _, file := range change.Paths {
			if !slices.ContainsFunc(excluded, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }) {
				counts[i]++
			}
		}
	}
	slices.Sort(counts)
	return max(counts[(len(counts)*98+99)/100-1], leastBudget)
}

// bumpingBots lists the dependency bots that the history shows, and any other
// that has edited workflows and nothing else. github-actions[bot] is never one,
// since every workflow can commit under that name.
func (r repository) bumpingBots() (bots []string) {
	isOther := func(file string) bool {
		return path.Dir(file) != ".github/workflows" && !strings.HasPrefix(file, ".github/actions/")
	}
	for _, change := range r.past {
		switch change.App {
		case "", "github-actions[bot]":
		case "dependabot[bot]", "renovate[bot]":
			bots = append(bots, change.App)
		default:
			if len(change.Paths) > 0 && !slices.ContainsFunc(change.Paths, isOther) {
				bots = append(bots, change.App)
			}
		}
	}
	slices.Sort(bots)
	return slices.Compact(bots)
}

// replay says what the policy would have done to the last changes. The files
// are written by now, so a replay that cannot be made is no failure.
func (r repository) replay(ctx context.Context, last int, out io.Writer) error {
	if r.unreadPast != nil {
		report.Line(out, "\nThe history could not be read, so nothing was fitted to it: ", r.unreadPast.Error())
	}
	if last == 0 || len(r.past) == 0 {
		return nil
	}
	fmt.Fprintln(out)
	result, err := backtest.Run(ctx, backtest.Options{Dir: r.root.Name(), Last: last, Within: patience, Progress: func(int, int) {}})
	switch {
	case err != nil:
		report.Line(out, "The policy could not be tried on recent changes: ", err.Error())
	case result.Replayed == 0:
		fmt.Fprintf(out, "No recent change could be replayed in %s. `diffledger backtest` has no such limit.\n", patience)
	default:
		return result.WriteBrief(out)
	}
	return ctx.Err()
}
