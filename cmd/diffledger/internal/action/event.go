package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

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

// maxEvent is above the 25 MB at which GitHub drops an event.
const maxEvent = 32 << 20

// payload holds the few fields of an event that are used, so that no other can fail its decoding.
type payload struct {
	Pull       github.Pull `json:"pull_request"`
	MergeGroup struct {
		Head    string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`
	Ref, Before, After string
	Repository         struct {
		DefaultBranch string `json:"default_branch"`
	}
}

func readEvent(name, path string) (event, error) {
	var read func(payload) (event, error)
	switch name {
	case "pull_request", "pull_request_target":
		read = pullRequestEvent
	case "push":
		read = pushEvent
	case "merge_group":
		read = mergeGroupEvent
	default:
		return event{}, fmt.Errorf("the event %q has no change to judge: run diffledger on pull_request, merge_group or push", name)
	}
	p, err := readPayload[payload](path)
	if err != nil {
		return event{}, err
	}
	return read(p)
}

func readPayload[Payload any](path string) (p Payload, err error) {
	file, err := os.Open(path)
	if err != nil {
		return p, fmt.Errorf("cannot read GITHUB_EVENT_PATH: %w", err)
	}
	defer file.Close()
	data, err := text.Read(file, maxEvent)
	if err == nil {
		err = json.Unmarshal([]byte(data), &p)
	}
	if err != nil {
		return p, fmt.Errorf("GITHUB_EVENT_PATH does not hold an event: %w", err)
	}
	return p, nil
}

// pullRequestEvent does not use the payload's base.sha, which goes stale.
func pullRequestEvent(p payload) (event, error) {
	e := event{head: p.Pull.Head, baseBranch: p.Pull.BaseBranch, pull: p.Pull}
	if e.head == "" || e.baseBranch == "" {
		return event{}, errors.New("the event names no pull request with a head commit and a base branch")
	}
	return e, nil
}

// mergeGroupEvent does not use the payload's base_sha, which is the entry ahead
// in the queue: its policy is not merged yet.
func mergeGroupEvent(p payload) (event, error) {
	group := p.MergeGroup
	e := event{head: group.Head, baseBranch: strings.TrimPrefix(group.BaseRef, "refs/heads/"), queued: github.QueuedPull(group.HeadRef)}
	if e.head == "" || e.baseBranch == "" || e.queued == 0 {
		return event{}, errors.New("the event names no merge group with a head commit, a base branch and a pull request")
	}
	return e, nil
}

// pushEvent compares any branch but the default with the default branch. Its
// own previous tip will not do as a base: one push could loosen the policy for the next.
func pushEvent(p payload) (event, error) {
	branch, isBranch := strings.CutPrefix(p.Ref, "refs/heads/")
	defaultBranch := p.Repository.DefaultBranch
	switch {
	case !isBranch:
		return event{}, fmt.Errorf("the push of %q has no change to judge: limit the workflow with `on.push.branches`", p.Ref)
	case noCommit(p.After):
		return event{}, errors.New("the push deleted the branch, so there is no change to judge: give the job `if: ${{ !github.event.deleted }}`")
	case defaultBranch == "":
		return event{}, errors.New("the event does not name the repository's default branch")
	case branch != defaultBranch:
		return event{head: p.After, baseBranch: defaultBranch}, nil
	case noCommit(p.Before):
		return event{}, errors.New("the push created the default branch, so there is no base to compare with; later pushes have one")
	}
	return event{head: p.After, baseCommit: p.Before}, nil
}

func noCommit(id string) bool { return strings.Trim(id, "0") == "" }
