package action

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	hub "github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

func accept(by string, findings ...card.Finding) hub.Comment {
	body := "/diffledger accept"
	for _, f := range findings {
		body += " " + f.ID
	}
	return hub.Comment{By: by, Body: body + " it is meant"}
}

func TestAcceptancesAndTheirForgeries(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "scope: ['**']", readAll)
	e := r.hub.Propose(gittest.Files{"AGENTS.md": "a", "CODEOWNERS": "b"})
	res := r.step(e, nil)
	res.want(3, card.NeedsHuman, "protected-path", "protected-path")
	res.wantInLog("`/diffledger accept "+res.card.Findings[0].ID+" REASON`", "Re-run")
	findings := res.card.Findings
	good := accept(hub.Maintainer, findings...)
	for cause, comment := range map[string]hub.Comment{
		"has no write permission":   accept("stranger", findings...),
		"is a bot":                  accept("maintainer[bot]", findings...),
		"the pull request's author": accept(hub.Author, findings...),
		"was edited":                {By: good.By, Body: good.Body, Edited: true},
		"the app agent":             {By: good.By, Body: good.Body, Via: "agent"},
		"gives no reason":           {By: good.By, Body: strings.TrimSuffix(good.Body, "it is meant")},
		"names no id":               {By: good.By, Body: "/diffledger accept " + findings[0].ID[1:] + " it is meant"},
		"0 findings accepted":       {By: good.By, Body: "> " + good.Body + "\n```\n" + good.Body + "\n```\nNo: " + good.Body},
	} {
		r.hub.Live(e).Comments = []hub.Comment{comment}
		res = r.step(e, nil)
		res.want(3, card.NeedsHuman, "protected-path", "protected-path")
		res.wantInLog(cause)
	}
	asCode := strings.Replace(good.Body, findings[1].ID, "`"+findings[1].ID+"`", 1)
	r.hub.Live(e).Comments = []hub.Comment{{By: "a"}, {By: "b"}, {By: good.By, Body: asCode, Touched: true}}
	res = r.step(e, nil)
	res.want(0, card.Pass, "protected-path", "protected-path")
	if got := *res.card.Findings[1].Accepted; got != (card.Acceptance{By: hub.Maintainer, Reason: "it is meant"}) {
		t.Errorf("the card keeps %+v", got)
	}

	r.hub.Repo.Commit(gittest.Files{policyFile: "scope: ['**']\nself-accept: true"})
	rebased := r.hub.Propose(gittest.Files{"AGENTS.md": "a", "CODEOWNERS": "b"}, gittest.Files{"other": "c"})
	r.hub.Live(rebased).Comments = []hub.Comment{accept(hub.Author, findings...)}
	r.step(rebased, nil).want(0, card.Pass, "protected-path", "protected-path")

	edited := r.hub.Propose(gittest.Files{"AGENTS.md": "something else"})
	r.hub.Live(edited).Comments = []hub.Comment{good}
	res = r.step(edited, nil)
	res.want(3, card.NeedsHuman, "protected-path")
	res.wantInLog("no blocking finding here has 2 ids that comments accept")
}

func TestTheEvaluatorTakesAcceptancesButNotOfDrift(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "scope: ['**']", readAll)
	e := r.hub.Propose(gittest.Files{"a.test.js": "it.only('adds', () => { expect(1 + f()).toBe(2) })\n"})
	evaluate := with{"command": "evaluate"}
	res := r.step(e, evaluate)
	res.want(2, card.Fail, "card-missing", "test-focused")
	r.hub.Live(e).Comments = []hub.Comment{accept(hub.Maintainer, res.card.Findings...)}
	res = r.step(e, evaluate)
	res.want(2, card.Fail, "card-missing", "test-focused")
	res.wantInLog("card-missing cannot be accepted")
	r.step(e, nil).want(0, card.Pass)
	r.step(e, evaluate).want(0, card.Pass, "test-focused")
}

func TestRounds(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "max-rounds: 2", readAll)
	r.hub.Live(r.hub.Propose(gittest.Files{"earlier": "a"})).FailedHeads = []string{"x", "y", "z"}
	e := r.hub.Propose(gittest.Files{"a": "a"})
	narrow := with{"scope": "b"}
	r.hub.Live(e).FailedHeads = []string{"1", "1", "2", e.Head}
	r.step(e, narrow).want(2, card.Fail, "path-outside-allowlist")
	r.hub.Live(e).FailedHeads = []string{"1", "2", "3"}
	r.step(e, narrow).want(2, card.Fail, "path-outside-allowlist", "rounds-exhausted")
	r.step(e, with{"scope": "a"}).want(0, card.Pass)

	r.env["INPUT_TOKEN"] = r.hub.Token(hub.Permissions{"contents": hub.Read})
	res := r.step(e, narrow)
	res.want(2, card.Fail, "path-outside-allowlist")
	res.wantInLog("earlier runs could not be read: the job lacks the permission `actions: read`")
}

func TestMergeQueue(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "scope: [src/, .github/]\nbudget: {files: 1}\nrequire-task-scope: {authors: [author]}", readAll)
	token := "ghp" + "_" + fmt.Sprintf("Zq%x", sha256.Sum256([]byte("queue")))[:36]
	first := r.hub.Propose(gittest.Files{"src/a": token + "\n"})
	second := r.hub.Propose(gittest.Files{"src/b": "b", policyFile: "scope: ['**']"})
	stray := r.hub.Propose(gittest.Files{"stray": "c"})
	batch := r.hub.Enqueue(second, r.hub.Enqueue(first, hub.DefaultBranch).Head)
	ofOnePull := with{"scope": "src/b", "max-files": "1"}
	r.step(batch, ofOnePull).want(2, card.Fail, "secret-pattern")

	res := r.step(first, nil)
	res.want(2, card.Fail, "no-scope", "secret-pattern")
	r.hub.Live(first).Comments = []hub.Comment{accept(hub.Maintainer, res.card.Findings...)}
	r.step(batch, ofOnePull).want(0, card.Pass, "secret-pattern")
	r.step(batch, with{"command": "evaluate"}).want(0, card.Pass)
	// The policy that an entry ahead has loosened is not yet in force.
	r.step(r.hub.Enqueue(stray, batch.Head), nil).want(2, card.Fail, "path-outside-allowlist", "secret-pattern")
}

func TestMergeQueueOfTwoEditsToOneFile(t *testing.T) {
	t.Parallel()
	const middle = "1\n2\n3\n4\n"
	r := newRun(t, gittest.Files{policyFile: "scope: [src/]", "stray": middle})
	r.env["INPUT_TOKEN"] = r.hub.Token(readAll)
	first := r.hub.Propose(gittest.Files{"stray": "top\n" + middle})
	second := r.hub.Propose(gittest.Files{"stray": middle + "end\n"})
	batch := r.hub.Enqueue(second, r.hub.Enqueue(first, hub.DefaultBranch).Head)
	const outside = "path-outside-allowlist"

	r.hub.Live(first).Comments = []hub.Comment{accept(hub.Maintainer, r.step(first, nil).card.Findings...)}
	r.step(batch, nil).want(2, card.Fail, outside, outside)
	r.hub.Live(second).Comments = []hub.Comment{accept(hub.Maintainer, r.step(second, nil).card.Findings...)}
	r.step(batch, nil).want(0, card.Pass, outside, outside)
}
