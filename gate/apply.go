package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/apply"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

const applyCheck = "apply"

// Apply checks o.Change.Diff as Check does, and then as Evaluate does without
// the tests and the review. Only if both pass does it apply the same bytes to
// the index and the work tree. It never commits. Unless the card passes, both
// are as they were; cancelling ctx rolls the diff back. The detail of the
// card's check "apply" has the command that undoes it.
func Apply(ctx context.Context, o Options) card.Card {
	r := newRun(card.CommandApply)
	return r.judge(ctx, append(slices.Clip(gateChecks), applyCheck), func() { r.apply(ctx, o) })
}

func (r *run) apply(ctx context.Context, o Options) {
	if o.Change.Diff == nil {
		r.failed(changeCheck, errors.New("apply needs a saved diff: give one with --diff"))
		return
	}
	proposal, err := apply.Receive(o.Change.Diff)
	if r.failed(changeCheck, err) {
		return
	}
	defer proposal.Close()
	// Until the diff is being written, an interrupt may leave this function behind.
	claim := context.AfterFunc(ctx, proposal.Close)
	defer claim()
	o.Change.Diff = proposal.Saved()
	r.wantDiff(o.ShowDiff, &o.Change)
	if r.check(ctx, o); !r.seal().Pass {
		r.Record(applyCheck, rule.Skip("nothing was applied, because the gate did not pass"), nil)
		return
	}
	// The gate's handle stops with ctx, and a rollback must not.
	repo, err := git.Open(context.WithoutCancel(ctx), o.Change.Dir)
	if errors.Is(err, git.ErrNoRepository) {
		err = errors.New("this folder is not in a git repository, so there is nothing to apply the diff to; `diffledger check --diff` needs none")
	}
	if r.failed(applyCheck, err) {
		return
	}
	defer repo.Close()
	plan, result, err := apply.Prepare(ctx, repo, proposal)
	if plan == nil {
		r.Record(applyCheck, result, err)
		return
	}
	if r.evaluateTree(ctx, plan.Tree()); !r.seal().Pass {
		r.Record(applyCheck, rule.Skip("nothing was applied, because the evaluator did not pass"), nil)
		return
	}
	r.allow(rollbackGrace)
	if !claim() {
		r.failed(applyCheck, errInterrupted)
		return
	}
	result, err = plan.Perform(ctx)
	r.Record(applyCheck, result, err)
}

// evaluateTree runs the evaluator's static checks on the change from HEAD to a tree.
func (r *run) evaluateTree(ctx context.Context, after git.OID) {
	const step = "evaluate"
	var err error
	if r.span, err = r.repo.Span("HEAD", "", true); r.failed(step, err) {
		return
	}
	r.span.New = after
	e := &evaluation{run: r, options: EvaluateOptions{Static: true}}
	if e.change, err = tree.Load(r.repo, r.span, masks, lang.All().Format); errors.Is(err, tree.ErrTooLarge) {
		r.Record(step, tooLargeToEvaluate(err), nil)
		return
	} else if r.failed(step, err) {
		return
	}
	e.facts = facts.New(ctx, e.change, lang.All())
	// There is no other card to drift from: the index is held to this one.
	e.runAll(ctx, slices.DeleteFunc(e.checks(ctx), func(c evaluatorCheck) bool { return c.slow || c.name == "drift" }))
}

func tooLargeToEvaluate(err error) (result rule.Result) {
	result.Report(rule.InputTooLarge, rule.Hit{Message: err.Error(), Fix: "split the change, and leave generated files and data out of it."})
	return result
}
