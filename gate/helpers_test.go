package gate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

type files = gittest.Files

const policyFile = ".github/diffledger.yml"

// branch commits base on main and edits on a branch, and returns the change.
func branch(t *testing.T, base, edits files) (*gittest.Repo, gate.Change) {
	t.Helper()
	r := gittest.New(t)
	r.Commit(base)
	r.Git("checkout", "-qb", "task")
	r.Commit(edits)
	return r, gate.Change{Dir: r.Dir, Base: "main", Head: "task"}
}

func within(patterns ...string) gate.Scope { return gate.Scope{Patterns: patterns} }

func check(t *testing.T, c gate.Change, s gate.Scope) card.Card {
	return gate.Check(t.Context(), gate.Options{Change: c, Scope: s})
}

func onDisk(t *testing.T, content string) gate.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return gate.File{Path: path}
}

func asJSON(t *testing.T, c card.Card) string {
	t.Helper()
	data, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantText(t *testing.T, c card.Card, part string) {
	t.Helper()
	if got := asJSON(t, c); !strings.Contains(got, part) {
		t.Errorf("the card lacks %q:\n%s", part, got)
	}
}

// paragraphs is long enough for git to follow through a rename.
var paragraphs = strings.Repeat("a line of some length\n", 10)
