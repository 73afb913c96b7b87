package gate_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestPolicyComesFromTheTipOfTheBase(t *testing.T) {
	r, change := branch(t, files{policyFile: "scope: ['**']\n"}, files{"a": ""})
	cardtest.Want(t, check(t, change, within()), card.Pass)
	r.Git("checkout", "-q", "main")
	r.Commit(files{policyFile: "scope: [src/]\n"})
	cardtest.Want(t, check(t, change, within()), card.Fail, "path-outside-allowlist a")

	own := gate.Check(t.Context(), gate.Options{Change: change, Policy: onDisk(t, "scope: [a]")})
	cardtest.Want(t, own, card.Pass)
	absent := gate.Check(t.Context(), gate.Options{Change: change, Policy: gate.File{Path: "other.yml", AtBase: true}})
	cardtest.Want(t, absent, card.Error)
}

func TestEditsOfThePolicy(t *testing.T) {
	comments := strings.Repeat("# a comment\n", 9)
	good, broken := comments+"scope: ['**']\n"+comments, comments+"scoep: ['**']\n"+comments
	protected, invalid := "protected-path "+policyFile, "policy-invalid "+policyFile
	for name, tc := range map[string]struct {
		base     string
		edits    files
		verdict  card.Verdict
		findings []string
	}{
		"edited":          {good, files{policyFile: good + "max-rounds: 1\n"}, card.NeedsHuman, []string{protected}},
		"deleted":         {good, files{policyFile: gittest.Gone}, card.NeedsHuman, []string{protected}},
		"broken":          {good, files{policyFile: broken}, card.Fail, []string{protected, invalid}},
		"loosened":        {"scope: [src/]\n", files{policyFile: good}, card.Fail, []string{protected, "path-outside-allowlist " + policyFile}},
		"repaired":        {broken, files{policyFile: good}, card.NeedsHuman, []string{invalid}},
		"still broken":    {broken, files{policyFile: broken + "#\n"}, card.Fail, []string{invalid}},
		"repair and more": {broken, files{policyFile: good, "a": ""}, card.Error, nil},
		"left broken":     {broken, files{"a": ""}, card.Error, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, change := branch(t, files{policyFile: tc.base}, tc.edits)
			cardtest.Want(t, check(t, change, within()), tc.verdict, tc.findings...)
			if tc.base == broken {
				cardtest.Want(t, gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change}), tc.verdict, tc.findings...)
			}
			r.Git("checkout", "-q", "main")
			for _, context := range []string{"-U3", "-U0"} {
				saved := gate.Change{Dir: r.Dir, Diff: strings.NewReader(r.Output("diff", context, "main", "task"))}
				cardtest.Want(t, check(t, saved, within()), tc.verdict, tc.findings...)
			}
		})
	}
}

func TestASavedDiffIsNotJudgedByThePolicyThatItWrote(t *testing.T) {
	const scope, lax = "scope: ['**']\n", "rules: {protected-path: off, policy-invalid: off}\n"
	for name, base := range map[string]files{
		"added": {"a": ""}, "appended to": {policyFile: scope}, "edited": {policyFile: "scope: [a]\n"}, "renamed": {"draft.yml": scope + lax},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			edits := files{policyFile: scope + lax}
			if name == "renamed" {
				edits["draft.yml"] = gittest.Gone
			}
			r, _ := branch(t, base, edits)
			c := check(t, gate.Change{Dir: r.Dir, Diff: strings.NewReader(r.Output("diff", "main", "task"))}, within())
			cardtest.Want(t, c, card.Error)
			wantText(t, c, "--base")
		})
	}
}
