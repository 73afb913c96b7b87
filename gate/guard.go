package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/guard"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/secret"
)

// Decision is the answer to an agent. The empty one is no objection, which
// leaves the matter to the agent's host; Allow also skips the host's own prompt.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
)

// Ruling is a decision with its reason, which is safe to show.
type Ruling struct {
	Decision Decision
	Reason   string
}

// ToolCall is what an agent is about to do.
type ToolCall struct {
	// Writes lists files, by paths that are absolute or start at Change.Dir.
	Writes []string
	// Command is a line of shell.
	Command string
	// Unreadable is why the call could not be made out, if it could not.
	Unreadable error
}

// Guard rules on a call before it runs, under the committed policy and
// o.Scope. It denies what it cannot judge, and with neither it says nothing.
// Of o.Change it reads only Dir.
func Guard(ctx context.Context, o Options, call ToolCall) Ruling {
	r := newRun(card.CommandCheck)
	defer r.close()
	go secret.Prepare() // while git answers, in case there is a reason to mask
	var ruling guard.Ruling
	err := contain(func() error {
		trusted, err := r.openGuard(ctx, o, call.Writes...)
		if err == nil {
			ruling, err = r.guard(o, call, trusted)
		}
		return err
	})
	if err != nil && !errors.Is(err, errUnguarded) {
		ruling = guard.CannotJudge(err)
	}
	return publish(ruling)
}

// GuardStop rules on an agent's wish to stop, by the gate and the evaluator's
// static checks on the work tree. Deny sends the agent back to what it can fix,
// at most max-rounds times in a conversation. A reason with no decision is for
// the user.
func GuardStop(ctx context.Context, o Options, conversation string) Ruling {
	r := newRun(card.CommandCheck)
	defer r.close()
	var ruling guard.Ruling
	err := contain(func() error {
		if _, err := r.openGuard(ctx, o); err != nil {
			return err
		}
		o.Change = Change{Dir: cmp.Or(r.repo.Root, o.Change.Dir), Base: cmp.Or(string(r.span.Base), "HEAD")}
		cards := []card.Card{Check(ctx, o), Evaluate(ctx, EvaluateOptions{Change: o.Change, Policy: o.Policy, Static: true})}
		ruling = guard.Stop(cards, guard.Rounds{GitDir: r.repo.GitDir, Conversation: conversation, Limit: r.policy.MaxRounds})
		return nil
	})
	if err != nil && !errors.Is(err, errUnguarded) {
		ruling = guard.Unjudged(err)
	}
	return publish(ruling)
}

// CommandRule is one of a policy's rules for shell commands.
type CommandRule struct {
	Pattern  string
	Decision Decision
}

// CommandRules reads a policy file and returns its commands in order, for a
// host that enforces them itself. The last rule that matches wins.
func CommandRules(policyFile io.Reader) ([]CommandRule, error) {
	p, err := policy.Parse(policyFile)
	var rules []CommandRule
	for _, c := range p.Commands {
		rules = append(rules, CommandRule{c.Pattern, Decision(c.Decision)})
	}
	return rules, err
}

func publish(r guard.Ruling) Ruling {
	if r.Reason != "" {
		r.Reason = secret.MaskCertain(r.Reason)
	}
	return Ruling{Decision(r.Decision), r.Reason}
}

var errUnguarded = errors.New("there is no policy and no scope")

// openGuard opens the first folder's repository that has a policy or, where
// flags ask for a guard, the first of all. trusted is false for a policy that
// only the agent's own branch has.
func (r *run) openGuard(ctx context.Context, o Options, writes ...string) (trusted bool, err error) {
	s := o.Scope
	asked := o.Policy.Path != "" || len(s.Patterns) > 0 || s.Allow.Path != "" || s.Named != "" || s.MaxFiles > 0 || s.MaxLines > 0
	for _, dir := range guard.Folders(o.Change.Dir, writes) {
		r.close()
		if r.repo, err = git.Open(ctx, dir); errors.Is(err, git.ErrNoRepository) {
			continue
		} else if err != nil {
			return false, err
		}
		if trusted, err = r.guardBase(); err == nil {
			err = r.loadPolicy(o.Policy)
		}
		if err != nil || asked || r.Card.Policy.SHA256 != "" {
			return trusted || o.Policy.Path != "", err
		}
	}
	if asked {
		return false, errors.New("the agent's folder is not in a git repository")
	}
	return false, errUnguarded
}

// guardBase takes the default branch, as Check does. Where that is unknown, or
// HEAD has a first policy that has not reached it yet, it takes HEAD.
func (r *run) guardBase() (trusted bool, err error) {
	hasPolicy := func(commit git.OID) bool {
		_, err := r.readAt(commit, policy.DefaultPath)
		return !errors.Is(err, fs.ErrNotExist)
	}
	base, unknown := r.repo.Base("")
	if r.span.Base = base; unknown == nil && hasPolicy(base) {
		return true, nil
	}
	head, err := r.repo.Base("HEAD")
	if unknown != nil || hasPolicy(head) {
		r.span.Base = head
	}
	return false, err
}

func (r *run) guard(o Options, call ToolCall, trusted bool) (guard.Ruling, error) {
	if call.Unreadable != nil {
		return guard.Ruling{}, call.Unreadable
	}
	if r.brokenPolicy != nil {
		return guard.Ruling{}, fmt.Errorf("%w. A maintainer repairs the committed policy", r.brokenPolicy)
	}
	t, err := r.loadTask(o.Scope)
	if err != nil {
		return guard.Ruling{}, err
	}
	writes, err := guard.Fence{Root: r.repo.Root, Scope: t.Scope, Levels: r.policy.Rules}.Writes(o.Change.Dir, call.Writes)
	if err != nil {
		return guard.Ruling{}, err
	}
	line := guard.Command(call.Command, r.policy.Commands)
	// A policy that the agent could have committed may refuse, and not approve.
	if line.Decision == policy.Allow && (!trusted || len(call.Writes) > 0) {
		return writes, nil
	}
	return guard.Worst(writes, line), nil
}
