package tree_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestUndoesFindsARevertPastLaterEditsInAnyClone(t *testing.T) {
	r := gittest.New(t)
	r.Commit(gittest.Files{"code": "one\ntwo\n", "test": "first\n", "notes": "a\n"})
	feature := r.Commit(gittest.Files{"code": "one\nround\n", "test": "first\nsecond\n", "notes": "b\n", "data": "x\n"})
	base := r.Commit(gittest.Files{"code": "zero\none\nround\n", "test": "first\nsecond\nthird\n"})
	exact := r.Commit(gittest.Files{"code": "zero\none\ntwo\n", "test": "first\nthird\n", "data": gittest.Gone, "other": "y\n"})
	greedy := r.Commit(gittest.Files{"test": "first\n"})
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	for name, c := range map[string]struct {
		flags []string
		head  string
		found bool
	}{
		"whole":              {nil, exact, true},
		"one more line goes": {nil, greedy, false},
		"partial":            {[]string{"--filter=blob:none", "--depth=5"}, exact, true},
		"treeless":           {[]string{"--filter=tree:0"}, exact, true},
		"too shallow":        {[]string{"--depth=4"}, exact, false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "clone")
			r.Git(append(append([]string{"clone", "--quiet", "--bare"}, c.flags...), "file://"+r.Dir, dir)...)
			undone, err := treetest.Load(t, dir, base, c.head).Undoes([]string{"test"}, func(path string) bool { return path == "notes" })
			undone = slices.DeleteFunc(undone, func(u tree.Undone) bool { return len(u.Others) > 0 })
			if err != nil || c.found != (len(undone) == 1) || c.found && (string(undone[0].Commit) != feature || len(undone[0].Files) != 3) {
				t.Errorf("got %+v, %v", undone, err)
			}
		})
	}
}
