package action

import (
	"net/http"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	hub "github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestVersionBumpsGoByWhatGitHubVerifies(t *testing.T) {
	t.Parallel()
	const file, workflow = ".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - uses: actions/checkout@"
	r := newRunWith(t, "scope: ['**']\nversion-bumps: ["+hub.Author+"]\n", readAll)
	r.hub.Repo.Commit(gittest.Files{file: workflow + "v4\n"})
	e := r.hub.Propose(gittest.Files{file: workflow + "v5\n"})
	r.hub.Live(e)
	commit := func(id, author, committer string, verified bool) hub.Object {
		return hub.Object{
			"sha": id, "author": hub.Object{"login": author}, "committer": hub.Object{"login": committer},
			"commit": hub.Object{"verification": hub.Object{"verified": verified}},
		}
	}
	listed := make(chan hub.Object, 1)
	r.hub.Handle("GET "+hub.RepoPath+"/pulls/{number}/commits", "pull-requests", hub.Read, func(w http.ResponseWriter, _ *http.Request) {
		hub.Reply(w, http.StatusOK, []hub.Object{<-listed})
	})
	listed <- commit(e.Head, hub.Author, "web-flow", true)
	r.step(e, noUpload).want(0, card.Pass)
	for _, unvouched := range []hub.Object{
		commit(e.Head, hub.Author, "web-flow", false), commit(e.Head, hub.Author, "stranger", true),
		commit(e.Head, "stranger", "web-flow", true), commit(hub.NoCommit, hub.Author, "web-flow", true),
	} {
		listed <- unvouched
		res := r.step(e, noUpload)
		res.want(3, card.NeedsHuman, "protected-path")
		res.wantInLog("GitHub does not verify")
	}
}
