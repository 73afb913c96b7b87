// Package testrun runs a project's tests in the sandbox, on both sides of a
// change and with the test files of both, and judges what they report.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Check runs the tests. Its error wraps rule.ErrUnavailable where Docker or the
// image is not to be had. With any error, the result still holds the logs.
func Check(ctx context.Context, c *facts.Change, tests *policy.Tests, progress func(string)) (rule.Result, error) {
	if tests == nil {
		return rule.Skip("the policy has no `tests` block"), nil
	}
	r, j := prepare(c, tests, progress)
	err := evaluate(ctx, r, j)
	if err == nil {
		err = probe(ctx, r, j)
	}
	if err = errors.Join(err, r.close(ctx)); err == nil {
		err = errors.Join(j.err, c.Err())
	}
	if errors.Is(err, rule.ErrUnavailable) && len(r.evidence) > 0 {
		// The policy may skip a check that is unavailable, and this one has seen failures.
		err = fmt.Errorf("the sandbox was lost between two runs: %s", err.Error())
	}
	if err != nil {
		return rule.Result{Evidence: r.evidence}, err
	}
	result := j.result()
	result.Detail, result.Evidence = detail(j.change, r.done), r.evidence
	result.Coverage, result.Mutants = j.coverage, j.mutants
	result.Detail += j.probed()
	return result, nil
}

func prepare(c *facts.Change, tests *policy.Tests, progress func(string)) (*runner, *judge) {
	if progress == nil {
		progress = func(string) {}
	}
	env := sandbox.Pass(tests.Env)
	mask := func(s string) string { return c.Mask(env.Mask(s)) }
	split := splitChange(c, tests)
	r := &runner{
		split: split, tests: tests, mask: mask, progress: progress,
		config: sandbox.Config{Image: tests.Image, Env: env, Timeout: tests.Timeout, Mask: c.Mask, Progress: progress},
	}
	return r, &judge{split: split, tests: tests, mask: mask, notes: slices.Clone(env.Withheld)}
}

// evaluate makes the runs that the verdict needs. On either side's code, the
// base's test files go first, so that the change's cannot taint their cache.
func evaluate(ctx context.Context, r *runner, j *judge) (err error) {
	if r.split.changesTests() && r.split.changesCode() {
		if j.baseTests, err = r.confirm(ctx, baseTestsOnChange); err != nil {
			return err
		}
	}
	if j.change, err = r.confirm(ctx, theChange); err != nil {
		return err
	}
	if !r.split.changesTests() {
		j.baseTests = j.change
	}
	if j.needsBase() {
		if err := compareWithBase(ctx, r, j); err != nil {
			return err
		}
	}
	if j.change.inSetup && j.base.inSetup {
		return fmt.Errorf("the tests' setup fails on the base too, so the change is not at fault: %s", j.base.trouble)
	}
	j.judgeRuns()
	if fresh := j.newTests(); len(fresh) > 0 && !j.refuses() {
		proof, err := r.once(ctx, newTestsOnBase, "")
		if err != nil {
			return err
		}
		j.judgeProof(fresh, proof)
	}
	return nil
}

// compareWithBase makes the base's run, and what further runs it shows to be needed.
func compareWithBase(ctx context.Context, r *runner, j *judge) (err error) {
	if j.base, err = r.wholeBase(ctx, ""); err != nil {
		return err
	}
	for _, cut := range slices.Compact([]*run{j.baseTests, j.change}) {
		wasRed := func(t report.Test) bool { return j.wasRed(t, cut) }
		if err := r.resume(ctx, cut, "", wasRed, r.confirm); err != nil {
			return err
		}
	}
	if !j.restsOnBaseAlone() {
		return nil
	}
	// A flake on the base must not pass for a red test that the change silenced.
	again, err := r.wholeBase(ctx, "-retry")
	if err == nil {
		j.base = merge(j.base, again)
	}
	return err
}

func (j *judge) refuses() bool {
	return slices.ContainsFunc(j.findings, func(f rule.Finding) bool { return f.Level == card.LevelFail })
}

func detail(change *run, done []mix) string {
	var runs []string
	for _, m := range done {
		runs = append(runs, m.title)
	}
	return fmt.Sprintf("%s ran on the change; runs: %s", text.Count(change.executed, "test"), strings.Join(runs, "; "))
}
