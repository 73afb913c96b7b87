package gate

import (
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
)

// checkProtected finds what a maintainer must read, less a listed bot's moves of actions' versions.
func (r *run) checkProtected(c change.Change, s scope.Scope, undo scope.Undo) rule.Result {
	versions := scope.Versions{Repo: undo.Repo, Span: undo.Span}
	result := scope.CheckProtected(c, s, undo, versions)
	if len(result.Findings) == 0 || !versions.OnlyMoved(c) {
		return result
	}
	bot, err := r.bumpingBot()
	if err == nil && slices.ContainsFunc(c.Files, func(f change.File) bool { return s.Protect.Match(f.Path) }) {
		err = errors.New("`protect` names one of its files")
	}
	if err != nil {
		result.Notes = []string{"the change only moves the versions of actions, but " + err.Error()}
		return result
	}
	passed := rule.Result{Detail: "only the versions of actions moved, in commits by " + bot}
	for _, f := range result.Findings {
		passed.Notes = append(passed.Notes, f.Path+": "+f.Message)
	}
	if r.request.Maker == nil {
		passed.Detail += ", going by their author lines"
	}
	return passed
}

// bumpingBot returns the account of `version-bumps` that made every commit, or why there is none.
func (r *run) bumpingBot() (string, error) {
	if len(r.policy.VersionBumps) == 0 {
		return "", errors.New("`version-bumps` names no bot")
	}
	if r.span.New != r.span.Tip {
		return "", errors.New("it is not committed")
	}
	commits, err := r.repo.Commits(r.span)
	if err != nil {
		return "", err
	}
	var maker string
	if r.request.Maker == nil {
		maker, err = r.soleAuthor(commits)
	} else {
		ids := make([]string, len(commits))
		for i, c := range commits {
			ids[i] = string(c.ID)
		}
		maker, err = r.request.Maker(ids)
	}
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(r.policy.VersionBumps, func(bot string) bool { return strings.EqualFold(bot, maker) })
	if i < 0 {
		return "", errors.New("`version-bumps` does not name its author")
	}
	return r.policy.VersionBumps[i], nil
}

// soleAuthor is for a clone, where no host can vouch for a commit. It passes
// over merges, since it is a maintainer who merges a bot's branch.
func (r *run) soleAuthor(commits []git.Commit) (sole string, err error) {
	for _, c := range commits {
		if len(c.Parents) > 1 {
			continue
		}
		author, err := r.repo.Author(c.ID)
		if err != nil {
			return "", err
		}
		if author == "" || sole != "" && author != sole {
			return "", errors.New("its commits are not all by one author")
		}
		sole = author
	}
	return sole, nil
}
