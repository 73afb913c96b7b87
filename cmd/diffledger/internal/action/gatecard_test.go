package action

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/artifact"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

var evaluate = with{"command": "evaluate"}

// otherJobStores adds an artifact of one file to the run.
func (r *workflowRun) otherJobStores(name, file, content string) {
	r.t.Helper()
	client, err := artifact.New(r.artifacts.URL, r.artifacts.JobToken())
	if err == nil {
		_, err = client.Upload(r.t.Context(), artifact.Upload{Name: name, Lead: file, Files: fstest.MapFS{file: {Data: []byte(content)}}})
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

func TestEvaluatorFindsTheGatesCard(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before func(r *workflowRun, e fakegithub.Event)
		from   string
	}{
		"after the gate":      {func(r *workflowRun, e fakegithub.Event) { r.step(e, srcOnly) }, "diffledger-gate"},
		"after a gate's fail": {func(r *workflowRun, e fakegithub.Event) { r.step(e, with{"scope": "docs/"}) }, "diffledger-gate"},
		"after the base moved": {func(r *workflowRun, e fakegithub.Event) {
			r.step(e, srcOnly)
			r.hub.Repo.Commit(stray)
		}, "diffledger-gate"},
		"under another name, among other artifacts": {func(r *workflowRun, e fakegithub.Event) {
			r.otherJobStores("coverage", "index.html", "<p>")
			r.step(e, with{"scope": "src/", "artifact-name": "ledger"})
		}, "ledger"},
		"re-run alone": {func(r *workflowRun, e fakegithub.Event) {
			r.step(e, srcOnly)
			r.step(e, evaluate)
			r.env["GITHUB_RUN_ATTEMPT"] = "2"
		}, "diffledger-gate"},
		"re-run with the gate": {func(r *workflowRun, e fakegithub.Event) {
			for _, attempt := range []string{"1", "10", "9"} {
				r.env["GITHUB_RUN_ATTEMPT"] = attempt
				r.step(e, srcOnly)
			}
		}, "diffledger-gate-attempt-10"},
		"in a matrix with a broken job": {func(r *workflowRun, e fakegithub.Event) {
			r.step(e, with{"max-files": "many", "artifact-name": "a"})
			r.step(r.hub.Propose(stray), with{"scope": "**", "artifact-name": "b"})
			r.step(e, with{"scope": "src/", "artifact-name": "c"})
		}, "c"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, project)
			e := r.hub.Propose(inScope)
			c.before(r, e)
			res := r.step(e, with{"command": "evaluate", "artifact-name": "second"})
			res.want(0, card.Pass)
			res.wantInLog("the gate's card is in the artifact " + c.from + "\n")
		})
	}
}

func TestEvaluatorWithoutTheRightCard(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	e := r.hub.Propose(inScope)
	res := r.step(e, evaluate)
	res.want(2, card.Fail, "card-missing")
	res.wantInLog("with `needs`", "diffledger evaluate --base ")
	if c := parseCard(t, r.stored()["diffledger-evaluation"]["evaluation-card.json"]); c.Command != card.CommandEvaluate {
		t.Errorf("the stored card is that of %q", c.Command)
	}

	r.otherJobStores("broken", "scope-card.json", "{")
	res = r.step(e, evaluate)
	res.want(2, card.Fail, "card-missing")
	res.wantInLog(`cannot read the artifact "broken"`)

	r.step(r.hub.Propose(gittest.Files{"src/a.txt": "another head\n"}), srcOnly)
	r.step(e, evaluate).want(2, card.Fail, "card-drift")
}

func TestTheLogDoesNotRepeatTheGate(t *testing.T) {
	shared, own := card.Finding{ID: "aa", Rule: "empty-diff"}, card.Finding{ID: "bb", Rule: "test-deleted"}
	var log strings.Builder
	s := &step{stdout: &log, gateFindings: []card.Finding{shared}}
	c := card.Card{Findings: []card.Finding{shared, own}}
	if got := s.withoutGateFindings(c).Findings; len(got) != 1 || got[0] != own || c.Findings[0] != shared || !strings.Contains(log.String(), "1 finding") {
		t.Errorf("%+v, and the log: %s", got, &log)
	}
}
