package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/internal/request"
)

func (r *Reader) grants(p github.Pull) []request.Grant {
	grants := append(r.issueGrants(p), r.labelGrants(p)...)
	for _, block := range parse(p.Body).blocks {
		grants = append(grants, request.Grant{Source: "the pull request's body", By: p.Author, Block: block, SelfDeclared: true})
	}
	return grants
}

func (r *Reader) issueGrants(p github.Pull) (grants []request.Grant) {
	author, issues, err := r.client.ClosingIssues(r.ctx, p.Number)
	if err != nil {
		return []request.Grant{{Source: "the issues that the pull request closes", Ignored: err.Error()}}
	}
	for _, issue := range issues {
		source := fmt.Sprintf("issue #%d", issue.Number)
		if !issue.Local {
			source = fmt.Sprintf("issue %s#%d", issue.Repository.NameWithOwner, issue.Number)
		}
		for _, block := range parse(issue.Body).blocks {
			grants = append(grants, request.Grant{
				Source: source, By: cmp.Or(issue.Editor.Login, issue.Author.Login), Block: block,
				Ignored: r.distrustIssue(issue, author, p.Opened),
			})
		}
	}
	return grants
}

func (r *Reader) distrustIssue(issue github.Issue, pullAuthor github.Actor, opened time.Time) string {
	// Writing the issue counts as an edit: either way the scope follows the work.
	edits := append(slices.Clone(issue.UserContentEdits.Nodes),
		github.Edit{Editor: issue.Author, EditedAt: issue.CreatedAt}, github.Edit{Editor: issue.Editor, EditedAt: issue.LastEditedAt})
	switch {
	case !issue.Local:
		return "it is in another repository"
	case issue.State != "OPEN":
		return "it is closed"
	case slices.ContainsFunc(edits, func(e github.Edit) bool { return e.Editor == pullAuthor && !e.EditedAt.Before(opened) }):
		return "the pull request's author wrote or edited it after opening the pull request"
	}
	if doubt := r.distrust(issue.Author, nil); doubt != "" {
		return "its author's word does not count: " + doubt
	}
	if issue.LastEditedAt.IsZero() {
		return ""
	}
	if doubt := r.distrust(issue.Editor, nil); doubt != "" {
		return "its last editor's word does not count: " + doubt
	}
	return ""
}

func (r *Reader) labelGrants(p github.Pull) (grants []request.Grant) {
	const prefix = "scope:"
	labels := slices.DeleteFunc(slices.Sorted(slices.Values(p.Labels)), func(label string) bool {
		label = strings.ToLower(strings.TrimSpace(label))
		return !strings.HasPrefix(label, prefix) || label == prefix
	})
	if len(labels) == 0 {
		return nil
	}
	events, err := r.client.Events(r.ctx, p.Number)
	for _, label := range labels {
		_, name, _ := strings.Cut(label, ":")
		grant := request.Grant{Source: "the label " + label, Named: strings.TrimSpace(name)}
		switch last := lastChange(events, label); {
		case err != nil:
			grant.Ignored = "who applied it could not be read: " + err.Error()
		case last.Kind != "labeled":
			grant.Ignored = "the pull request's history does not show who applied it"
		default:
			grant.By, grant.Ignored = last.Actor.Login, r.distrust(last.Actor, last.Via)
		}
		grants = append(grants, grant)
	}
	return grants
}

// lastChange finds the latest event that applied or removed a label.
func lastChange(events []github.Event, label string) (last github.Event) {
	for _, e := range events {
		if e.Label.Name == label && e.ID >= last.ID {
			last = e
		}
	}
	return last
}
