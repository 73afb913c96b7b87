package action

import (
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestUsesAndRerunsDoNotCollide(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	checkout := gittest.New(t)
	r.env["GITHUB_WORKSPACE"] = checkout.Dir
	e := r.hub.Propose(inScope)
	first := r.step(e, srcOnly)
	r.step(e, with{"scope": "docs/"}).want(2, card.Fail, "path-outside-allowlist")
	r.step(e, with{"scope": "src/", "artifact-name": "my ledger"}).want(0, card.Pass)
	r.env["GITHUB_RUN_ATTEMPT"] = "2"
	r.step(e, srcOnly).want(0, card.Pass)

	names := strings.Join(slices.Sorted(maps.Keys(r.stored())), ",")
	if len(r.stored()) != 4 || !regexp.MustCompile(`^diffledger-gate(,diffledger-gate-(\w{6}|attempt-2)){2},my ledger$`).MatchString(names) {
		t.Errorf("artifacts: %s", names)
	}
	if c := parseCard(t, readFile(t, filepath.Join(checkout.Dir, first.outputs["card"]))); !c.Pass {
		t.Error("a later use replaced the first one's card")
	}
	if status := checkout.Git("status", "--porcelain"); status != "" {
		t.Errorf("the checkout is no longer clean:\n%s", status)
	}
}

func TestEvidenceThatCannotBeStoredIsAnError(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	e := r.hub.Propose(inScope)
	r.artifacts.Intercept("FinalizeArtifact", fakegithub.Always, fakegithub.Status(http.StatusInternalServerError))
	res := r.step(e, with{"scope": "src/", "report-only": "true"})
	res.want(1, card.Error)
	res.wantInLog("::error title=diffledger%3A upload::cannot store the evidence")
	if res.card.Pass || res.outputs["artifact-id"] != "" || !strings.Contains(res.summary, "cannot store the evidence") {
		t.Errorf("card %+v, outputs %v, summary:\n%s", res.card, res.outputs, res.summary)
	}
}

func TestAMissingWorkspaceIsAnError(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	r.env["GITHUB_WORKSPACE"] = filepath.Join(t.TempDir(), "gone")
	res := r.step(r.hub.Propose(inScope), srcOnly)
	if stored := parseCard(t, r.stored()["diffledger-gate"]["scope-card.json"]); res.status != 1 || stored.Verdict != card.Error {
		t.Errorf("status %d, stored verdict %q", res.status, stored.Verdict)
	}
}

func TestWithoutAnArtifactService(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	r.env["ACTIONS_RESULTS_URL"] = ""
	e := r.hub.Propose(inScope)
	res := r.step(e, srcOnly)
	res.want(1, card.Error)
	res.wantInLog("`upload: false`")
	r.step(e, with{"scope": "src/", "upload": "false"}).want(0, card.Pass)
	r.step(e, with{"command": "evaluate", "upload": "false"}).want(0, card.Pass)
}

func TestRetentionStaysWithinTheRepositorys(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]time.Duration{"": 0, "5": 5, "2000000000": 90} {
		r := newRun(t, project)
		r.step(r.hub.Propose(inScope), with{"scope": "src/", "retention-days": input}).want(0, card.Pass)
		const day = 24 * time.Hour
		if got := max(time.Until(r.artifacts.Stored()[0].Expires), 0).Round(day); got != want*day {
			t.Errorf("retention-days %q: expires in %v", input, got)
		}
	}
}
