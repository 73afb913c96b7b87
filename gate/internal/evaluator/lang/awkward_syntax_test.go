package lang_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Each sample parses whole. Cut short, or with a piece cut out, it still gives a tree.
func TestAwkwardSyntax(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/awkward-syntax.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		parse := func(text string) *syntax.Tree {
			tree, err := syntax.NewParser(t.Context()).Parse(lang.All().Of(f.Name).Lower(f.Name), text)
			if err != nil {
				t.Fatalf("%s: %q: %v", f.Name, text, err)
			}
			return tree
		}
		text := string(f.Data)
		if tree := parse(text); tree.Broken() {
			t.Errorf("%s does not parse at %q", f.Name, text[tree.Errors[0].Start:])
		}
		const step = 7
		for i := 1; i+step < len(text); i += step {
			parse(text[:i])
			parse(text[:i] + text[i+step:])
		}
	}
}
