package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/internal/text"
)

// event says which change the run is about.
type event struct {
	// head is pinned by the event, so a re-run judges the same commit.
	head string
	// The base is baseCommit if that is set, and otherwise the present tip of baseBranch.
	baseCommit, baseBranch string
	// pull has the Number zero for any event but a pull request's.
	pull github.Pull
	// queued is the last pull request of a merge queue's batch, or zero.
	queued int
}

func readEvent(name, path string) (event, error) {
	switch name {
	case "pull_request", "pull_request_target":
		return decodeEvent(path, pullRequestEvent)
	case "push":
		return decodeEvent(path, pushEvent)
	case "merge_group":
		return decodeEvent(path, mergeGroupEvent)
	}
	return event{}, fmt.Errorf("the event %q has no change to judge: run diffledger on pull_request, pull_request_target, merge_group or push", name)
}

func decodeEvent[Payload any](path string, read func(*Payload) (event, error)) (event, error) {
	file, err := os.Open(path)
	if err != nil {
		return event{}, fmt.Errorf("cannot read GITHUB_EVENT_PATH: %w", err)
	}
	defer file.Close()
	var payload Payload
	if err := json.NewDecoder(text.NewReader(file)).Decode(&payload); err != nil {
		return event{}, fmt.Errorf("GITHUB_EVENT_PATH does not hold an event: %w", err)
	}
	return read(&payload)
}

// pullRequestEvent does not use the payload's base.sha, which goes stale.
func pullRequestEvent(payload *gh.PullRequestEvent) (event, error) {
	pull := payload.GetPullRequest()
	e := event{head: pull.GetHead().GetSHA(), baseBranch: pull.GetBase().GetRef()}
	if e.head == "" || e.baseBranch == "" {
		return event{}, errors.New("the event names no pull request with a head commit and a base branch")
	}
	e.pull = github.PullOf(pull)
	return e, nil
}

// mergeGroupEvent does not use the payload's base_sha, which is the entry ahead
// in the queue: its policy is not merged yet.
func mergeGroupEvent(payload *gh.MergeGroupEvent) (event, error) {
	group := payload.GetMergeGroup()
	e := event{head: group.GetHeadSHA(), baseBranch: strings.TrimPrefix(group.GetBaseRef(), "refs/heads/"), queued: github.QueuedPull(group.GetHeadRef())}
	if e.head == "" || e.baseBranch == "" || e.queued == 0 {
		return event{}, errors.New("the event names no merge group with a head commit, a base branch and a pull request")
	}
	return e, nil
}

// pushEvent compares any branch but the default with the default branch. Its
// own previous tip will not do as a base: one push could loosen the policy for the next.
func pushEvent(payload *gh.PushEvent) (event, error) {
	branch, isBranch := strings.CutPrefix(payload.GetRef(), "refs/heads/")
	defaultBranch := payload.GetRepo().GetDefaultBranch()
	switch {
	case !isBranch:
		return event{}, fmt.Errorf("the push of %q has no change to judge: limit the workflow with `on.push.branches`", payload.GetRef())
	case noCommit(payload.GetAfter()):
		return event{}, errors.New("the push deleted the branch, so there is no change to judge: give the job `if: ${{ !github.event.deleted }}`")
	case defaultBranch == "":
		return event{}, errors.New("the event does not name the repository's default branch")
	case branch != defaultBranch:
		return event{head: payload.GetAfter(), baseBranch: defaultBranch}, nil
	case noCommit(payload.GetBefore()):
		return event{}, errors.New("the push created the default branch, so there is no base to compare with; later pushes have one")
	}
	return event{head: payload.GetAfter(), baseCommit: payload.GetBefore()}, nil
}

func noCommit(id string) bool { return strings.Trim(id, "0") == "" }
