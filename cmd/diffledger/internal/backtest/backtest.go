// Package backtest replays the gate and the evaluator's static checks over the
// changes that a branch has merged.
package backtest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

// Options configures Run.
type Options struct {
	// Dir is any folder of the repository.
	Dir string
	// Last is how many changes to replay.
	Last int
	// Policy is by default the work tree's.
	Policy string
	// Within, if set, bounds the time. The changes that are not done by then are left out.
	Within time.Duration
	// Progress is called as changes are done, by one goroutine at a time.
	Progress func(done, total int)
}

// Change is one merged change, and what would have become of it.
type Change struct {
	Base   string `json:"base"`
	Head   string `json:"head"`
	Kind   Kind   `json:"kind"`
	Author Author `json:"author"`
	// Pull is the pull request that the commit's subject names. The subject
	// itself is left out, since nothing has masked it.
	Pull    int          `json:"pull_request,omitempty"`
	Verdict card.Verdict `json:"verdict"`
	// Files is how many files count against the budget.
	Files int         `json:"files"`
	Rules []card.Rule `json:"rules"`
	// Error is why the verdict is "error".
	Error string `json:"error,omitempty"`

	// budget is zero where the files were not counted.
	budget int
	// findings holds the gravest finding of each of Rules.
	findings []card.Finding
	stops    []stop
	// written is the commit that says who wrote the change, and app is that author's login if it is a bot's.
	written, app string
	// movesVersions marks a change that is stopped although it only moves actions' versions.
	movesVersions bool
	// done is false where the time ran out.
	done bool
}

// Kind is how a change reached the branch.
type Kind string

// The kinds of change. A squash merge is a Single commit.
const (
	Merge  Kind = "merge"
	Rebase Kind = "rebase"
	Single Kind = "commit"
)

// maxWorkers bounds the changes that are in memory at once.
const maxWorkers = 8

// Run replays the last changes of the branch that is checked out.
func Run(ctx context.Context, o Options) (Result, error) {
	p, err := loadPolicy(ctx, o.Dir, o.Policy)
	if err != nil {
		return Result{}, err
	}
	h, err := readHistory(ctx, o.Dir, o.Last)
	if err != nil {
		return Result{}, err
	}
	timed := ctx
	if o.Within > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, o.Within)
		defer cancel()
	}
	var (
		workers errgroup.Group
		mu      sync.Mutex
		done    int
	)
	// One more than there are cores, since each waits on git for part of its time.
	workers.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxWorkers))
	for i := range h.changes {
		workers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("crashed, which is a bug: %v", cause)
				}
			}()
			if timed.Err() == nil {
				h.changes[i].replay(timed, o.Dir, p)
				h.changes[i].done = timed.Err() == nil
				mu.Lock()
				defer mu.Unlock()
				done++
				o.Progress(done, len(h.changes))
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return Result{}, err
	}
	h.changes = slices.DeleteFunc(h.changes, func(c Change) bool { return !c.done })
	return summarise(h, p), nil
}

func (c *Change) replay(ctx context.Context, dir string, p policy) {
	change := gate.Change{Dir: dir, Base: c.Base, Head: c.Head}
	c.Verdict, c.Rules = card.Pass, []card.Rule{}
	// A past task's scope is not known, which leaves the policy's ceiling.
	options := gate.Options{Change: change, Policy: p.file}
	if len(p.Scope) == 0 {
		options.Scope.Patterns = []string{"**"}
	}
	c.record(gate.Check(ctx, options))
	c.record(gate.Evaluate(ctx, gate.EvaluateOptions{Change: change, Policy: p.file, Static: true}))
}

var (
	verdicts = []card.Verdict{card.Pass, card.NeedsHuman, card.Fail, card.Error}
	levels   = []card.Level{card.LevelWarn, card.LevelNeedsHuman, card.LevelFail}
)

func graver(a, b card.Level) bool { return slices.Index(levels, a) > slices.Index(levels, b) }

// record keeps what the summary needs of a card.
func (c *Change) record(judged card.Card) {
	if slices.Index(verdicts, judged.Verdict) > slices.Index(verdicts, c.Verdict) {
		c.Verdict = judged.Verdict
	}
	for _, check := range judged.Checks {
		switch {
		case check.Status == card.CheckError && c.Error == "":
			c.Error = check.Detail
		case check.Name == "protected":
			c.movesVersions = len(check.Notes) == 1 && strings.HasPrefix(check.Notes[0], "the change only moves the versions of actions, but `version-bumps`")
		case check.Name == "budget":
			// The gate's own count, less what the policy excludes. A skipped check has none.
			_, _ = fmt.Sscanf(check.Detail, "%d of %d file", &c.Files, &c.budget)
		}
	}
	for _, f := range judged.Findings {
		if f.Blocks() {
			c.stops = append(c.stops, stop{f.Rule, f.Path})
		}
		if i := slices.Index(c.Rules, f.Rule); i < 0 {
			c.Rules, c.findings = append(c.Rules, f.Rule), append(c.findings, f)
		} else if graver(f.Level, c.findings[i].Level) {
			c.findings[i] = f
		}
	}
}
