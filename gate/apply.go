package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/apply"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

const applyCheck = "apply"

// Apply checks o.Change.Diff and, only if that passes, applies the same bytes
// to the index and the work tree. It never commits. Unless the card passes,
// both are as they were; cancelling ctx rolls the diff back. The detail of the
// card's check "apply" has the command that undoes it.
func Apply(ctx context.Context, o Options) card.Card {
	r := newRun(card.CommandApply)
	return r.judge(append(slices.Clip(gateChecks), applyCheck), func() { r.apply(ctx, o) })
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
	o.Change.Diff = proposal.Saved()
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
	result, err := apply.Run(ctx, repo, proposal)
	r.Record(applyCheck, result, err)
}
