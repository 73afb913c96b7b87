package gate

import (
	"context"
	"fmt"
	"io"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/savedreview"
)

// ReviewPrompt returns the prompt that asks a model to review a change, with
// secrets masked. The notes name the files that it cannot show.
func ReviewPrompt(ctx context.Context, c Change) (prompt string, notes []string, err error) {
	plan, err := planReview(ctx, c)
	if err != nil {
		return "", nil, err
	}
	return plan.Prompt()
}

// CheckReview checks an answer's format and, unless c is nil, its grounding in
// the change. The summary says what was checked, or why the answer is not valid.
// An error means that it could not be checked.
func CheckReview(ctx context.Context, answer io.Reader, c *Change) (valid bool, summary string, err error) {
	var plan *review.Plan
	if c != nil {
		if plan, err = planReview(ctx, *c); err != nil {
			return false, "", err
		}
	}
	return review.Verify(plan, answer)
}

func planReview(ctx context.Context, c Change) (*review.Plan, error) {
	r := newRun(card.CommandEvaluate)
	var plan *review.Plan
	var err error
	if !r.finishes(ctx, func() {
		defer r.close()
		err = contain(func() (err error) {
			plan, err = r.planReview(ctx, c)
			return err
		})
	}) {
		return nil, errInterrupted
	}
	return plan, err
}

func (r *run) planReview(ctx context.Context, c Change) (*review.Plan, error) {
	if err := r.open(ctx, c); err != nil {
		return nil, err
	}
	if c.Diff != nil {
		return savedreview.Plan(c.Diff, masks)
	}
	trees, err := tree.Load(r.repo, r.span, masks, lang.All().Format)
	if err != nil {
		return nil, fmt.Errorf("read the change: %w", err)
	}
	return review.FromTrees(trees), nil
}
