package backtest

import (
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestAuthorsAndTheEditForABot(t *testing.T) {
	const ci, workflow = ".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - uses: actions/checkout@"
	repo := gittest.New(t)
	repo.Commit(gittest.Files{ci: workflow + "v4\n"})
	repo.Git("checkout", "-qb", "bump")
	repo.Write(gittest.Files{ci: workflow + "v5\n"})
	repo.Git("commit", "-qam", "Bump", "--author", "dependabot[bot] <a@example.com>")
	repo.Git("checkout", "-q", "main")
	repo.Git("merge", "-q", "--no-ff", "-m", "Merge", "bump")
	commitAt(t, repo, 0, 0, "Add\n\nCo-Authored-By: Claude <noreply@anthropic.com>", "a")
	commitAt(t, repo, 9, 9, "Thank Claude", "b")
	r := replay(t, repo.Dir, 3)
	for i, blocked := range []int{0, 1, 0} {
		if g := r.Authors[i]; g.Replayed != 1 || g.Blocked != blocked {
			t.Errorf("got %+v", g)
		}
	}
	if want := (Edit{"version-bumps", "add \"dependabot[bot]\" to `version-bumps`", 1}); r.BestEdit == nil || *r.BestEdit != want {
		t.Errorf("got %+v", r.BestEdit)
	}
	repo.Write(gittest.Files{checkout.PolicyPath: `version-bumps: ["dependabot[bot]"]`})
	if r := replay(t, repo.Dir, 3); r.Blocked != 0 || r.BestEdit != nil {
		t.Errorf("after the edit: %q", outline(r))
	}
}

func TestBestEdit(t *testing.T) {
	skip := func(path string) stop { return stop{"test-skipped", path} }
	size, secret := stop{rule: "file-count-over-budget"}, stop{"secret-pattern", "a/key"}
	for want, stopped := range map[string][][]stop{
		"add `{paths: [\"a/b/**\"], rules: {test-skipped: warn}}` to the end of `overrides`": {{skip("a/b/c/d")}, {skip("a/b/e")}, {size}},
		"set `test-skipped: warn` under `rules`":                                             {{skip("a/b")}, {skip("c/d")}},
		"set `budget.files` to 31":                                                           {{size}, {size}, {size, skip("a")}},
		"":                                                                                   {{secret}, {secret, size}, {{"protected-path", ".github/workflows/a.yml"}}},
	} {
		var changes []Change
		for i, stops := range stopped {
			changes = append(changes, Change{Files: 30 + i, stops: stops})
		}
		if got := bestEdit(changes, policy{}); (got == nil) != (want == "") || got != nil && (got.Words != want || got.Passes != 2) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}
