package gate_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

const (
	ciFile     = ".github/workflows/ci.yml"
	ciWorkflow = `on:
  push:
permissions:
  contents: read
jobs:
  test:
    steps:
    - uses: actions/checkout@v4 # four
    - run: |
        uses: in/script@v1
`
)

func TestVersionBumps(t *testing.T) {
	const bot = "dependabot[bot]"
	r, change := branch(t, files{policyFile: "scope: ['**']\nversion-bumps: ['" + bot + "']\n", ciFile: ciWorkflow}, files{"a": "a\n"})
	for _, c := range []struct {
		author, from, to string
		verdict          card.Verdict
		says             string
	}{
		{bot, "v4 # four", "v5 # five", card.Pass, "the version of `actions/checkout` moved from `v4` to `v5`"},
		{"someone", "v4", "v5", card.NeedsHuman, "does not name its author"},
		{bot, "actions/checkout", "other/checkout", card.NeedsHuman, "now uses `other/checkout@v4`"},
		{bot, "script@v1", "script@v2", card.NeedsHuman, "a step of the job `test` changed"},
		{bot, "v4 # four", "v5\n    - run: make", card.NeedsHuman, "a step was added to the job `test`"},
		{bot, "read", "write", card.NeedsHuman, "`contents` from `read` to `write`"},
		{bot, "push", "pull_request_target", card.NeedsHuman, "the trigger `pull_request_target` changed"},
	} {
		r.Git("reset", "-q", "--hard", "main")
		r.Write(files{ciFile: strings.Replace(ciWorkflow, c.from, c.to, 1)})
		r.Git("commit", "-qam", "Edit", "--author", c.author+" <a@example.com>")
		got := check(t, change, gate.Scope{})
		if wantText(t, got, c.says); got.Verdict != c.verdict {
			t.Errorf("%s to %s by %s: got %s", c.from, c.to, c.author, got.Verdict)
		}
	}
}

func TestOverrides(t *testing.T) {
	const policy = `scope: ["**"]
overrides:
  - {paths: ["**"], rules: {protected-path: off}}
  - {paths: [live/], rules: {protected-path: fail}}
`
	r, change := branch(t, files{policyFile: policy}, files{policyFile: policy + "# more\n", "templates/AGENTS.md": "a\n", "live/AGENTS.md": "b\n"})
	var got []string
	for _, f := range check(t, change, gate.Scope{}).Findings {
		got = append(got, f.Path+" "+string(f.Level))
	}
	if want := policyFile + " needs-human, live/AGENTS.md fail"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	o := gate.Options{Change: gate.Change{Dir: r.Dir}}
	wantRuling(t, gate.Guard(t.Context(), o, writing("templates/AGENTS.md")), "", "")
	wantRuling(t, gate.Guard(t.Context(), o, writing("live/AGENTS.md")), gate.Deny, "protected-path")
	wantRuling(t, gate.Guard(t.Context(), o, writing(policyFile)), gate.Ask, "protected-path")
}

func TestNearCompanions(t *testing.T) {
	r, change := branch(t, files{policyFile: `companions: [{near: "**/*_test.go"}, "**/*.md"]`},
		files{"billing/a_test.go": "a\n", "auth/a_test.go": "b\n", "auth/a.md": "c\n"})
	o := gate.Options{Change: gate.Change{Dir: r.Dir}, Scope: within("billing/a.go")}
	if got := check(t, change, o.Scope).Reasons; strings.Join(got, " ") != "path-outside-allowlist:auth/a_test.go" {
		t.Errorf("got %q", got)
	}
	wantRuling(t, gate.Guard(t.Context(), o, writing("billing/b_test.go")), "", "")
	wantRuling(t, gate.Guard(t.Context(), o, writing("auth/b_test.go")), gate.Deny, "path-outside-allowlist")
	wantRuling(t, gate.GuardStart(t.Context(), o, ""), "", "**/*_test.go")
}
