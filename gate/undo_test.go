package gate_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/gittest"
)

// Every printed fix is run as printed, for each kind of change in each place that can hold one.
func TestPrintedFixesWork(t *testing.T) {
	base := files{"src/keep": "1\n", "old/edited": "1\n", "gone/deleted": "2\n", "from/moved": paragraphs}
	edits := files{"src/keep": "wanted\n", "old/edited": "stray\n", "gone/deleted": gittest.Gone, "from/moved": gittest.Gone, "to/moved": paragraphs}
	for _, name := range []string{"*", "-rf", "it's $(touch pwned)", "a`b`", "two\nlines", ":(top)src", "caf\xe9", "##[error]", "é"} {
		edits[name] = "stray " + name
	}
	for place, tc := range map[string]struct {
		change gate.Change
		hold   func(*gittest.Repo)
	}{
		"commits":   {gate.Change{Head: "task"}, func(r *gittest.Repo) { r.Commit(nil) }},
		"index":     {gate.Change{Staged: true}, nil},
		"work tree": {gate.Change{}, func(*gittest.Repo) {}},
	} {
		t.Run(place, func(t *testing.T) {
			r, _ := branch(t, base, nil)
			r.Write(edits)
			if tc.change.Dir = r.Dir; tc.change.Staged {
				r.Git("add", "-A")
			} else {
				tc.hold(r)
			}
			before := check(t, tc.change, within("src/"))
			if len(before.Findings) != len(edits)-1 {
				t.Fatalf("want a finding for each stray path: %s", asJSON(t, before))
			}
			for _, f := range before.Findings {
				sh := exec.CommandContext(t.Context(), "bash", "-c", strings.Split(f.Fix, "`")[1])
				sh.Dir, sh.Env = r.Dir, gittest.Env()
				if out, err := sh.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", f.Fix, err, out)
				}
			}
			if !tc.change.Staged {
				tc.hold(r)
			}
			after := check(t, tc.change, within("src/"))
			if cardtest.Want(t, after, card.Pass); !slices.Equal(after.Paths, []string{"src/keep"}) {
				t.Errorf("the paths left are %q", after.Paths)
			}
		})
	}
}
