package rules

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
	held "github.com/diffledger/diffledger/gate/internal/evaluator/facts/privileges"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/privileges"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

var _ = define(definition{
	id: "workflow-privilege", level: card.LevelNeedsHuman, check: Settings,
	doc: "A workflow or a composite action gains a privilege or a security risk. The rule reports wider permissions, a fork's " +
		"code that runs with secrets, untrusted text in a script, a secret passed to a third party's action, an action that is " +
		"no longer pinned to a commit, a self-hosted runner, and a download that is piped to a shell. Renaming or moving a job " +
		"does not count, and a new read permission for one scope is only a warning. Do the task without the privilege, or let a " +
		"maintainer decide.",
	find: workflowPrivilege,
})

func workflowPrivilege(p *pass) {
	// Many jobs may stand under one block, and one answer settles all the uses of a secret or a download.
	seen := map[string]bool{}
	for _, g := range privileges.Compare(p.Change) {
		key := fmt.Sprint(g.Place, g.Kind, g.Shown)
		if g.Kind == held.Secret || g.Kind == held.Download {
			key = fmt.Sprint(g.Kind, g.Key)
		}
		if seen[key] {
			continue
		}
		seen[key] = true
		message, fix := describeGain(p, g)
		hit := rule.Hit{
			Path: g.Path, Line: g.Line, Message: message, Fix: fix + " If the task needs this, stop and ask a maintainer.",
			Content: fmt.Sprint(g.Kind, "\x00", g.Job, "\x00", g.Shown, "\x00", g.To, "\x00", g.Event),
		}
		if g.Minor {
			p.warn(hit)
		} else {
			p.report(hit)
		}
	}
}

func describeGain(p *pass, g privileges.Gain) (message, fix string) {
	owner, shown := "job "+p.Quote(g.Job), "`"+p.Quote(g.Shown)+"`"
	if g.Job == "" {
		owner = "a composite action"
	}
	switch g.Kind {
	case held.Permission:
		return describePermission(p, g)
	case held.ForkCode:
		return fmt.Sprintf("%s checks out a pull request's code with %s on `%s`, where a fork's code runs with the repository's secrets", owner, shown, g.Event),
			"run the pull request's code on `pull_request`, which gives a fork no secrets."
	case held.Injection:
		message = owner + " expands " + shown + " into a script, so whoever writes that text can run commands"
		if g.Event != "" {
			message += ", and on `" + g.Event + "` with the repository's secrets"
		}
		return message, "pass the value in `env`, and quote the variable in the script."
	case held.Secret:
		if shown = "the secret " + shown; g.Shown == "" {
			shown = "every secret"
		}
		return owner + " gives " + shown + " to `" + p.Quote(g.To) + "`, whose owner had no access to it before", "do not pass the secret to that action."
	case held.Unpinned:
		if g.Shown == "" {
			shown = "no version"
		}
		return "`" + p.Quote(g.To) + "` goes from the commit `" + p.Quote(g.Before) + "` to " + shown + ", which its owner can point at other code",
			"pin the action to the full commit hash of the version that you need."
	case held.Runner:
		message = owner + " runs on " + shown + ", which is self-hosted or otherwise not one of GitHub's standard runners"
		if g.Event != "" {
			message += ", and anyone can start it by `" + g.Event + "`"
		}
		return message, "use one of GitHub's standard runners."
	}
	return owner + " runs what it downloads from " + shown + ", unchecked", "download a fixed version to a file, and verify its checksum before running it."
}

func describePermission(p *pass, g privileges.Gain) (message, fix string) {
	owner := "job " + p.Quote(g.Job)
	if g.Job == "" {
		owner = "the workflow"
	}
	if g.Shown == "" {
		return owner + " loses its `permissions` block (`" + p.Quote(g.Before) + "`), so its token gets the default, which may allow writing", "restore the block."
	}
	if message = owner + " gains the permission `" + p.Quote(g.Shown) + "`"; g.Before != "" {
		message += "; it had `" + p.Quote(g.Before) + "`"
	}
	return message, "take the permission out."
}
