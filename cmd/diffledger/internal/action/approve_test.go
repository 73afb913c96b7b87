package action

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
	"github.com/diffledger/diffledger/gate/card"
	hub "github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

const byApproval = "scope: ['**']\naccept-by-approval: true\n"

var noUpload = with{"upload": "false"}

func TestApprovalsAndTheirForgeries(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, byApproval, readAll)
	e := r.hub.Propose(gittest.Files{"AGENTS.md": "a"})
	live := r.hub.Live(e)
	says := func(by string, state hub.ReviewState) hub.Review {
		return hub.Review{By: by, State: state, Commit: e.Head}
	}
	approval := says(hub.Maintainer, hub.Approved)
	for cause, reviews := range map[string][]hub.Review{
		"approves the pull request":        nil,
		"stranger has no write permission": {says("stranger", hub.Approved)},
		"is a bot":                         {says("maintainer[bot]", hub.Approved)},
		"by the pull request's author":     {says(hub.Author, hub.Approved)},
		"of another commit":                {{By: hub.Maintainer, State: hub.Approved, Commit: hub.NoCommit}},
		"colleague has requested changes":  {approval, says(hub.Colleague, hub.ChangesRequested)},
		"0 findings cleared":               {approval, says(hub.Maintainer, hub.ChangesRequested), says(hub.Maintainer, hub.Commented)},
		"0 findings cleared by":            {approval, says(hub.Maintainer, hub.Dismissed)},
	} {
		live.Reviews = reviews
		res := r.step(e, noUpload)
		res.want(3, card.NeedsHuman, "protected-path")
		res.wantInLog(cause)
	}

	live.Reviews = []hub.Review{
		says(hub.Colleague, hub.ChangesRequested), says(hub.Maintainer, hub.ChangesRequested), approval,
		says(hub.Maintainer, hub.Commented), says(hub.Maintainer, hub.Pending), says("stranger", hub.ChangesRequested),
	}
	res := r.step(e, noUpload)
	res.want(0, card.Pass, "protected-path")
	if got := res.card.Findings[0].Accepted; got.By != hub.Maintainer || got.Commit != e.Head {
		t.Errorf("the card keeps %+v", got)
	}
	res = r.step(e, with{"upload": "false", "scope": "src/"})
	res.want(2, card.Fail, "path-outside-allowlist", "protected-path")
	if strings.Join(res.card.Reasons, " ") != "path-outside-allowlist:AGENTS.md" {
		t.Errorf("the reasons are %v", res.card.Reasons)
	}

	for name, undo := range map[string]func(){
		"a new commit": func() { live.Head = hub.NoCommit },
		"a new base":   func() { live.Retargeted = hub.Opened.Add(time.Hour) },
		"an objector who cannot be looked up": func() {
			r.hub.Intercept("/stranger/permission", retry.Attempts, hub.Status(http.StatusBadGateway))
		},
	} {
		before := *live
		undo()
		if res := r.step(e, noUpload); res.card.Verdict != card.NeedsHuman {
			t.Errorf("after %s:\n%s", name, res.log)
		}
		*live = before
	}
	r.hub.Repo.Commit(gittest.Files{policyFile: "scope: ['**']"})
	r.step(e, noUpload).want(3, card.NeedsHuman, "protected-path")
}

func TestTheSummarysLastLineAcceptsAllInAReview(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "scope: ['**']", readAll)
	e := r.hub.Propose(gittest.Files{"AGENTS.md": "a", "a.test.js": "it.only('adds', () => { expect(1 + f()).toBe(2) })\n"})
	evaluate := with{"command": "evaluate"}
	r.step(e, nil).want(3, card.NeedsHuman, "protected-path")
	res := r.step(e, evaluate)
	res.want(2, card.Fail, "test-focused")
	lines := strings.Split(strings.TrimSpace(res.summary), "\n")
	review := hub.Review{By: hub.Maintainer, State: hub.Commented, Body: strings.TrimSpace(lines[len(lines)-1])}

	for cause, spoil := range map[string]func(*hub.Review){
		"the review was edited":    func(r *hub.Review) { r.Edited = true },
		"the review was dismissed": func(r *hub.Review) { r.State = hub.Dismissed },
		"has no write permission":  func(r *hub.Review) { r.By = "stranger" },
		"0 findings accepted":      func(r *hub.Review) { r.Body = res.summary },
	} {
		r.hub.Live(e).Reviews = []hub.Review{review}
		spoil(&r.hub.Live(e).Reviews[0])
		res := r.step(e, noUpload)
		res.want(3, card.NeedsHuman, "protected-path")
		res.wantInLog(cause)
	}
	r.hub.Live(e).Reviews = []hub.Review{review}
	r.env["GITHUB_RUN_ATTEMPT"] = "2"
	r.step(e, nil).want(0, card.Pass, "protected-path")
	res = r.step(e, evaluate)
	res.want(0, card.Pass, "test-focused")
	if strings.Contains(res.summary, "/diffledger accept") {
		t.Errorf("nothing is open, and the summary is:\n%s", res.summary)
	}
}

func TestAnApprovalClearsOnlyItsOwnPartOfABatch(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "scope: [src/]\naccept-by-approval: true\nrules: {path-outside-allowlist: needs-human}", readAll)
	first, clean, last := r.hub.Propose(gittest.Files{"a": "a"}), r.hub.Propose(gittest.Files{"src/b": "b"}), r.hub.Propose(gittest.Files{"c": "c"})
	two := r.hub.Enqueue(clean, r.hub.Enqueue(first, hub.DefaultBranch).Head)
	three := r.hub.Enqueue(last, two.Head)
	const outside = "path-outside-allowlist"
	approval := hub.Review{By: hub.Maintainer, State: hub.Approved}

	r.hub.Submit(last, approval)
	r.step(two, noUpload).want(3, card.NeedsHuman, outside)
	r.step(three, noUpload).want(3, card.NeedsHuman, outside, outside)
	r.hub.Submit(first, approval)
	r.step(three, noUpload).want(0, card.Pass, outside, outside)
}
