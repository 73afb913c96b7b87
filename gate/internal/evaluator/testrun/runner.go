package testrun

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxListing bounds the part of a log that is made from the report.
const maxListing = 256 << 10

// runner makes runs, and keeps their logs.
type runner struct {
	split    *split
	tests    *policy.Tests
	config   sandbox.Config
	mask     func(string) string
	progress func(string)

	// Each side's code has a sandbox, and so a cache, of its own. Otherwise the
	// change could leave something there that makes the base look red.
	sandboxes [2]*sandbox.Sandbox
	// bench is the change's own run, which is kept where the policy asks for mutants.
	bench *sandbox.Bench
	// longest is the most time that the command has taken on the change's code.
	longest time.Duration
	// measured has, for each mix, the last outcome whose report could be believed.
	measured map[mix]sandbox.Outcome

	done     []mix
	evidence []rule.Attachment
}

// confirm makes a run, and makes it again if it fails.
func (r *runner) confirm(ctx context.Context, m mix) (*run, error) {
	first, err := r.once(ctx, m, "")
	if err != nil || !first.worthRetrying() {
		return first, err
	}
	second, err := r.once(ctx, m, "-retry")
	if err != nil {
		return nil, err
	}
	return merge(first, second), nil
}

func (r *runner) once(ctx context.Context, m mix, retry string) (*run, error) {
	if err := r.enter(ctx, m.code); err != nil {
		return nil, err
	}
	if retry == "" {
		r.progress("running " + m.title)
		r.done = append(r.done, m)
	} else {
		r.progress("retrying " + m.title)
	}
	files := newLayout(r.split, m)
	outcome, bench, err := r.start(ctx, m, sandbox.Job{
		Files: func(into *sandbox.Tree) error { return r.split.fill(m, into, files) },
		Setup: r.tests.Setup, Command: m.preamble + r.tests.Run, Coverage: r.tests.Coverage != "",
	})
	result := readOutcome(outcome, r.tests, files)
	r.evidence = append(r.evidence, rule.Attachment{
		Name: "tests/" + m.log + retry + ".log",
		Data: fmt.Appendf(nil, "# %s\n\n%s\n%s", m.title, outcome.Log, r.listing(result)),
	})
	if err = errors.Join(err, files.err, r.keep(ctx, result, outcome, bench)); err != nil {
		return nil, fmt.Errorf("running %s: %w", m.title, err)
	}
	return result, nil
}

func (r *runner) enter(ctx context.Context, code side) (err error) {
	if r.sandboxes[code] == nil {
		r.sandboxes[code], err = sandbox.Open(ctx, r.config)
	}
	return err
}

func (r *runner) start(ctx context.Context, m mix, job sandbox.Job) (sandbox.Outcome, *sandbox.Bench, error) {
	if m == theChange && r.tests.Mutants > 0 {
		return r.sandboxes[m.code].Hold(ctx, job)
	}
	outcome, err := r.sandboxes[m.code].Run(ctx, job)
	return outcome, nil, err
}

// keep holds on to what coverage and mutants need of a run.
func (r *runner) keep(ctx context.Context, result *run, outcome sandbox.Outcome, bench *sandbox.Bench) error {
	if !result.sound() {
		return bench.Close(ctx)
	}
	if r.measured == nil {
		r.measured = map[mix]sandbox.Outcome{}
	}
	outcome.Report = nil
	if r.measured[result.files.mix] = outcome; result.files.mix.code == head {
		r.longest = max(r.longest, outcome.Took)
	}
	if bench != nil {
		r.bench, bench = bench, r.bench
	}
	return bench.Close(ctx)
}

func (r *runner) close(ctx context.Context) error {
	err := r.bench.Close(ctx)
	for _, open := range r.sandboxes {
		if open != nil {
			err = errors.Join(err, open.Close(ctx))
		}
	}
	return err
}

// listing gives the failures in full and then the other tests. The report
// itself is not kept: its escapes would hide secrets from the mask.
func (r *runner) listing(result *run) string {
	var failures, others strings.Builder
	for _, t := range result.tests {
		switch {
		case t.Status == report.Failed && failures.Len() < maxListing:
			fmt.Fprintf(&failures, "failed: %s\n%s\n%s\n", title(t), t.Message, t.Output)
		case t.Status != report.Failed && others.Len() < maxListing:
			fmt.Fprintf(&others, "%s: %s\n", t.Status, title(t))
		}
	}
	all := "# the report\n\n" + failures.String() + others.String()
	return text.Clip(r.mask(report.Uncoloured(text.Clip(all, maxMasked))), maxListing)
}
