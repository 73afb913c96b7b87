// Package task works out the scope and the budget in force from all that sets them.
package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/budget"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/internal/request"
	"github.com/diffledger/diffledger/internal/text"
)

// Given is what the command line or the action's inputs set.
type Given struct {
	// Scope is nil where they set none.
	Scope *scope.Limit
	// Source names them in messages.
	Source             string
	Named              string
	MaxFiles, MaxLines int
	Strict             bool
}

// Task is what a change is held to.
type Task struct {
	Scope  scope.Scope
	Budget budget.Budget
	// Grants records every claim to a scope, counted or not.
	Grants []card.Grant
}

const fromPolicy = "the policy"

// Resolve combines the policy, what was given, and the request's grants.
func Resolve(p policy.Policy, given Given, req request.Request) (Task, error) {
	t := Task{Scope: scope.Scope{
		Ceiling:    scope.Limit{Source: fromPolicy, Patterns: p.Scope, Unlocks: p.Scope},
		Companions: p.Companions, NearCompanions: p.NearCompanions, Protect: p.Protect,
	}}
	if given.MaxFiles < 0 || given.MaxLines < 0 {
		return t, errors.New("a budget must be 1 or more")
	}
	if req.Batch {
		return t, nil
	}
	t.Scope.Strict = given.Strict
	if given.Scope != nil {
		t.Scope.Tasks = append(t.Scope.Tasks, *given.Scope)
	}
	g := grants{policy: p}
	if given.Named != "" {
		if err := g.pick(request.Grant{Source: "--named-scope " + given.Named, Named: given.Named}); err != nil {
			return t, err
		}
	}
	outage := g.collect(req)
	t.Grants = g.records
	t.Scope.Tasks = append(t.Scope.Tasks, g.limits()...)
	t.Budget = g.budget(given)
	// A scope that could not be looked up may be narrower than those in force.
	if t.Scope.Missing, t.Scope.Remedy = g.missing(t.Scope, req); t.Scope.Missing == "" && outage != nil {
		return t, fmt.Errorf("the task's scope could not be looked up: %w", outage)
	}
	return t, nil
}

// budget starts from the policy's or a named scope's, which the rest can only lower.
func (g *grants) budget(given Given) budget.Budget {
	b := budget.Budget{Exclude: g.policy.Budget.Exclude}
	var files, lines []int
	for _, named := range g.named {
		files = append(files, cmp.Or(named.Budget.Files, g.policy.Budget.Files, budget.DefaultFiles))
		lines = append(lines, cmp.Or(named.Budget.Lines, g.policy.Budget.Lines))
		b.Exclude = slices.Concat(b.Exclude, named.Budget.Exclude)
	}
	namedFiles := slices.ContainsFunc(g.named, func(s policy.NamedScope) bool { return s.Budget.Files > 0 })
	if namedFiles {
		b.Files.Lower(slices.Max(files), g.named.source())
	} else {
		b.Files.Lower(g.policy.Budget.Files, fromPolicy)
	}
	// A zero is no limit, and so the largest of all.
	if len(lines) > 0 && slices.Min(lines) > 0 && slices.Max(lines) != g.policy.Budget.Lines {
		b.Lines.Lower(slices.Max(lines), g.named.source())
	} else {
		b.Lines.Lower(g.policy.Budget.Lines, fromPolicy)
	}
	// An issue that sets no number brings what it would have had alone.
	usual := cmp.Or(b.Files.Max, given.MaxFiles, budget.DefaultFiles)
	if given.Strict && !namedFiles && given.MaxFiles == 0 {
		usual = 1
	}
	b.Files.Lower(given.MaxFiles, given.Source)
	b.Lines.Lower(given.MaxLines, given.Source)
	issueFiles := g.issues.files(usual)
	b.Files.Lower(issueFiles, g.issues.source())
	if given.Strict && !namedFiles && given.MaxFiles == 0 && issueFiles == 0 {
		b.Files.Lower(1, "strict mode")
	}
	if b.Files.Max == 0 {
		b.Files = budget.Limit{Max: budget.DefaultFiles, Source: "the default"}
	}
	// The author's own number comes after the default, which it must not raise.
	b.Files.Lower(g.own.files(b.Files.Max), g.own.source())
	b.Files.Lower(g.ownNamed.loosest(func(b policy.Budget) int { return b.Files }), g.ownNamed.source()+byOwnLabel)
	b.Lines.Lower(g.ownNamed.loosest(func(b policy.Budget) int { return b.Lines }), g.ownNamed.source()+byOwnLabel)
	return b
}

// missing says why the scopes in force are not enough, if they are not, and
// what a maintainer does about it.
func (g *grants) missing(s scope.Scope, req request.Request) (cause, remedy string) {
	task, ok := s.Task()
	agents := g.policy.RequireTaskScope
	switch {
	case ok && len(task.Patterns) == 0:
		return task.Source + " lists no path", "lists there the paths that the task may touch."
	case g.broken != "":
		return g.broken, "corrects the block, or replaces the comment that holds it, and re-runs the jobs."
	case !g.hasScope() && isOneOf(req.Author, agents.Authors):
		return "the policy requires a scope granted for the task from the author " + req.Author + ", and there is none", g.howToGrant()
	case !g.hasScope() && req.Branch != "" && agents.Branches.Match(req.Branch):
		return "the policy requires a scope granted for the task on the branch " + req.Branch + ", and there is none", g.howToGrant()
	case !ok && len(s.Ceiling.Patterns) == 0:
		return "nothing says which paths this change may touch: the task has no scope, and no policy committed at the base sets one",
			"sets the scope: with --scope or the action's `scope` input, in the policy, or in the issue that the change closes. " +
				"The pattern \"**\" allows every path."
	default:
		return "", ""
	}
}

// howToGrant names just the ways that satisfy require-task-scope.
func (g *grants) howToGrant() string {
	how := "is not the pull request's author. They put a `diffledger` block with a `scope` in a new comment on an open issue " +
		"that the pull request closes, or in such an issue of their own, and re-run the jobs"
	if names := namedScopes(g.policy.Scopes).names(); len(names) > 0 {
		how += "; or they apply the label " + text.Clip("scope:"+strings.Join(names, " or scope:"), 300)
	}
	return how + "."
}

// isOneOf compares logins, which have no case.
func isOneOf(login string, logins []string) bool {
	return slices.ContainsFunc(logins, func(l string) bool { return strings.EqualFold(l, login) })
}

func unknownScope(name string, p policy.Policy) error {
	return errors.New(text.Unknown("named scope", name, namedScopes(p.Scopes).names()))
}

func trusted(source string, patterns glob.Set) scope.Limit {
	return scope.Limit{Source: source, Patterns: patterns, Unlocks: patterns}
}
