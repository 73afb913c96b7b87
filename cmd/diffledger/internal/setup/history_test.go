package setup

import (
	"fmt"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/backtest"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestThePolicyFitsTheHistory(t *testing.T) {
	const ci, workflow = ".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - uses: actions/checkout@"
	r := gittest.New(t)
	r.Commit(gittest.Files{ci: workflow + "v4\n", ".gitattributes": "/api/** linguist-generated\r\n*.sql linguist-vendored=true\r\nown.sql -linguist-vendored\r\n"})
	large := gittest.Files{"api/a": "", "a/__snapshots__/a": "", "a/b.golden": "", "vendor/a": "", "tests/cassettes/a.yaml": "", "theirs.sql": "", "own.sql": ""}
	for i := range 24 {
		large[fmt.Sprint("src/", i)] = fmt.Sprintln(i)
	}
	r.Commit(large)
	r.Git("mv", "src", "lib")
	r.Commit(gittest.Files{"AGENTS.md": "Be brief.\n"})
	r.Write(gittest.Files{ci: workflow + "v5\n"})
	r.Git("commit", "-qam", "Bump", "--author", "dependabot[bot] <a@example.com>")

	expectAll(t, run(t, r.Dir), "stopped 1 of 3 recent changes (33.3%): 0 fail, 1 needs-human", "protected-path")
	policy := contents(t, r.Dir)[checkout.PolicyPath]
	expectAll(t, policy, "files: 25\n", `version-bumps: ["dependabot[bot]"]`, `"api/**"`, `"theirs.sql"`, "!*.sql", "!own.sql",
		`"**/__snapshots__/**"`, `"**/*.golden"`, `"vendor/**"`, `"**/cassettes/**"`)
	expectUsable(t, policy)
}

func TestOneHugeChangeDoesNotSetTheBudget(t *testing.T) {
	var r repository
	for _, files := range append(make([]int, 97), 30, 40, 900) {
		r.past = append(r.past, backtest.Past{Paths: make([]string, files)})
	}
	if got := r.budget(nil); got != 30 {
		t.Errorf("got %d", got)
	}
}
