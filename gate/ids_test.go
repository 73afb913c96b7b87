package gate_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestASavedDiffAndARangeGiveTheSameIDs(t *testing.T) {
	r, change := branch(t,
		files{"text": "a\n", "binary": "\x00a", "gone": "b\n", "gone.bin": "\x00b", "from": paragraphs, "link": "c\n"},
		files{"text": "z", "binary": "\x00z", "gone": gittest.Gone, "gone.bin": gittest.Gone, "from": gittest.Gone, "to": paragraphs + "d\n", "link": gittest.Gone})
	if err := os.Symlink("text", filepath.Join(r.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	r.Commit(nil)
	ids := func(c gate.Change) map[string]string {
		found := map[string]string{}
		for _, f := range check(t, c, gate.Scope{Patterns: []string{"other"}, MaxFiles: 1, MaxLines: 1}).Findings {
			found[string(f.Rule)+" "+f.Path] = f.ID
		}
		return found
	}
	fromGit := ids(change)
	saved := ids(gate.Change{Dir: r.Dir, Diff: strings.NewReader(r.Output("diff", "--binary", "main", "task"))})
	if len(fromGit) != 10 || !maps.Equal(fromGit, saved) {
		t.Errorf("from git: %v\nfrom the diff: %v", fromGit, saved)
	}
}
