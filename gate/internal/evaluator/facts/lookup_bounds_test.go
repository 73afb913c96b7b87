package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/python"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestLookupWithoutAnImportReader(t *testing.T) {
	bare := python.Language()
	bare.Importing = facts.Importing{}
	change := treetest.Change(t, gittest.Files{
		"a/lib/shopping_cart.py": "class ShoppingCart:\n    def total(self): pass\n",
		"b/lib/shopping_cart.py": "class ShoppingCart:\n    def total(self): pass\n",
		"b/lib/pricing.py":       "def rounded(): pass\n",
		"b/lib/far.py":           "def vanished(): pass\n",
		"b/tests/support/any.py": "def check(): pass\n",
		"b/tests/test_cart.py":   "ShoppingCart().total()\npricing.rounded()\ncheck()\nvanished()\n",
	}, gittest.Files{"README": "changed\n"})
	f := facts.New(t.Context(), change, facts.NewLanguages([]*facts.Language{bare})).Head.Open("b/tests/test_cart.py")
	for question, want := range map[string]string{
		"ShoppingCart().total()":      "b/lib/shopping_cart.py:ShoppingCart.total",
		"pricing.rounded()":           "b/lib/pricing.py:rounded",
		"check()":                     "b/tests/support/any.py:check",
		"vanished()":                  "unknown",
		"sees b/lib/shopping_cart.py": "true",
		"sees b/lib/far.py":           "false",
	} {
		if got := ask(f, question); got != want {
			t.Errorf("%s => %s, want %s", question, got, want)
		}
	}
}

func TestNamespaceFindsItsFilesAmongMany(t *testing.T) {
	files := gittest.Files{"z/Shop.Billing/Invoice.java": "package Shop.Billing;", "z/Shop.Billing/Tax/Rate.java": "package Shop.Billing.Tax;"}
	for i := range 500 {
		files[fmt.Sprintf("a/C%d.java", i)] = "package a;"
	}
	side := untouched(t, files)
	got := side.Finder().Namespace(side.Open("a/C0.java"), []string{"Shop", "Billing"}, func(text string) bool { return text == "package Shop.Billing;" })
	if want := []string{"z/Shop.Billing/Invoice.java"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// unbatched counts the files that are read without having been asked for in a batch.
type unbatched struct {
	tree.Snapshot
	fetched map[string]bool
	count   int
}

func (u *unbatched) Prefetch(paths []string) error {
	for _, path := range paths {
		u.fetched[path] = true
	}
	return u.Snapshot.Prefetch(paths)
}

func (u *unbatched) Read(path string) (*tree.Version, error) {
	if !u.fetched[path] {
		u.fetched[path] = true
		u.count++
	}
	return u.Snapshot.Read(path)
}

func TestPackagesAndWorkspacesAreFetchedInBatches(t *testing.T) {
	files := gittest.Files{
		"package.json": `{"workspaces": ["libs/*"]}`, "libs/p7/index.js": "export function check() {}",
		"a.test.js": "import { check } from 'p7'\ncheck()", "p/a_test.go": "package p\nfunc f() { check7() }",
	}
	for i := range 50 {
		files[fmt.Sprintf("libs/p%d/package.json", i)] = fmt.Sprintf(`{"name": "p%d"}`, i)
		files[fmt.Sprintf("p/f%d.go", i)] = fmt.Sprintf("package p\nfunc check%d() {}", i)
	}
	change := treetest.Change(t, files, gittest.Files{"README": "changed\n"})
	reads := &unbatched{Snapshot: change.New, fetched: map[string]bool{}}
	change.New = reads
	side := treetest.Facts(t, change).Head
	got := ask(side.Open("a.test.js"), "check()") + " " + ask(side.Open("p/a_test.go"), "check7()")
	if got != "libs/p7/index.js:check p/f7.go:check7" || reads.count > 4 {
		t.Errorf("got %s, with %d files read one by one", got, reads.count)
	}
}

// A name that may lie in a file past the bound must not be taken for a dependency's.
func TestLookupPastItsBoundIsUnknown(t *testing.T) {
	side := untouched(t, gittest.Files{
		"helpers.py": "def check(): pass\n#" + strings.Repeat("x", 3<<20),
		"test_a.py":  "from library import *\nfrom helpers import *\ncheck()\n",
	})
	if got := ask(side.Open("test_a.py"), "check()"); got != "unknown" {
		t.Errorf("got %s", got)
	}
}
