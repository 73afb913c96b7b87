package apply

import (
	"fmt"
	"math"

	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
)

// unlimited is the limit with which git.Repo.Changed lists every path.
const unlimited = math.MaxInt

// drift reports each path at which the index is not what the card accounts for.
// A path that is on the card counts too: the gate has not seen that content.
func (a *Plan) drift(expected, staged git.OID, how, outcome string) (rule.Result, error) {
	r := rule.Result{Detail: outcome}
	entries, err := a.repo.Changed(expected, staged, unlimited)
	for _, e := range entries {
		r.Report(rule.StagedDrift, rule.Hit{
			Path: e.Path, Content: string(e.New),
			Message: fmt.Sprintf("a change that the gate has not checked %s, so %s", how, outcome),
			Fix:     "commit that change, or " + scope.Unstage("", git.TreeEntry{Name: e.Path, Mode: e.NewMode, ID: e.New}) + ", and apply again.",
		})
	}
	return r, err
}

// covers holds what git would stage to what the gate read.
func (p *Proposal) covers(entries []git.Entry) rule.Result {
	r := rule.Result{Detail: "nothing was applied"}
	if len(entries) == 0 {
		r.Report(rule.StagedDrift, rule.Hit{
			Message: "the diff leaves every file as it is, so nothing would be staged",
			Fix:     "make the diff again from the files that were meant to change.",
		})
	}
	for _, e := range entries {
		mode, listed := p.modes[e.Path]
		hit := rule.Hit{Path: e.Path, Content: string(e.New)}
		switch {
		case !listed:
			hit.Message, hit.Fix = "git would stage this path, which the gate has not checked", "make the diff again with `git diff`."
		case e.New != "" && !e.NewMode.IsFile() && e.NewMode != mode:
			hit.Message = "git would stage a symlink or a submodule here, which the diff does not declare"
			hit.Fix = "take this file's section out of the diff. If the task needs it, stop and ask a maintainer."
		default:
			continue
		}
		r.Report(rule.StagedDrift, hit)
	}
	return r
}
