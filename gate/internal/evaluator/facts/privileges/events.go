package privileges

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/checks"
	"github.com/diffledger/diffledger/internal/lazy"
)

// The events that a stranger can cause. The first come with a fork's code, and all but the last with secrets.
var (
	withForkCode = []string{"pull_request_target", "workflow_run", "issue_comment"}
	withSecrets  = append(slices.Clip(withForkCode), "issues", "discussion", "discussion_comment")
	fromAnyone   = append(slices.Clip(withSecrets), "pull_request", "pull_request_review", "pull_request_review_comment")
)

func triggerNames(workflow *document.Node) (names []string) {
	for name := range checks.Triggers(workflow.Get("on")) {
		names = append(names, name)
	}
	return names
}

func isCalledOnly(workflow *document.Node) bool {
	return slices.Equal(triggerNames(workflow), []string{"workflow_call"})
}

// openEvents returns the events by which a stranger can start a workflow.
func (s *Survey) openEvents(workflow *document.Node) []string {
	events := triggerNames(workflow)
	return slices.DeleteFunc(slices.Clone(fromAnyone), func(event string) bool {
		if event != "workflow_run" || !slices.Contains(events, event) {
			return !slices.Contains(events, event)
		}
		// A filter on branches does not keep forks out, since a fork's branch can have any name.
		followed := workflow.Get("on", event, "workflows").Texts()
		return followed != nil && !slices.ContainsFunc(followed, func(name string) bool {
			open, found := s.forForks[name]
			return open || !found
		})
	})
}

const headRepository = `github\.event\.(?:pull_request\.head\.repo|workflow_run\.head_repository)\.(?:full_name|id|owner\.login)`

var sameRepository = lazy.Compile(`(?i)` + headRepository + `\s*([=!])=\s*(?:github\.[\w.]+|'[^']*')|(?:github\.[\w.]+|'[^']*')\s*([=!])=\s*` + headRepository)

// passing returns the events that get past a condition when they come from a fork.
func passing(events []string, condition string) []string {
	if condition == "" || len(events) == 0 {
		return events
	}
	condition = sameRepository.ReplaceAllString(condition, "('fork' $1$2= 'base')")
	// How an earlier step ended keeps no one out.
	condition = status.ReplaceAllString(condition, "job.status")
	return slices.DeleteFunc(slices.Clone(events), func(event string) bool {
		return checks.RulesOut(condition, func(name string) (string, bool) {
			switch name {
			case "github.event_name":
				return event, true
			case "github.event.workflow_run.event":
				return "pull_request", event == "workflow_run"
			case "github.event.pull_request.user.login", "github.event.pull_request.author_association":
				return "a stranger", true
			}
			return "true", strings.HasSuffix(name, ".head.repo.fork") || strings.HasSuffix(name, ".head_repository.fork")
		})
	})
}

var status = lazy.Compile(`(?i)\b(?:success|failure|cancelled)\(\)`)

// firstOf returns the first of some events that is of a kind, or "".
func firstOf(events, kind []string) string {
	if i := slices.IndexFunc(events, func(event string) bool { return slices.Contains(kind, event) }); i >= 0 {
		return events[i]
	}
	return ""
}
