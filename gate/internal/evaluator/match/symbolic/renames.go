package symbolic

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxRenamedLines bounds the lines on each side of one edit that are compared with each other.
const maxRenamedLines = 30

// Renames maps the new names of the product's functions, types and fields to the old ones.
var Renames = facts.Derive(func(c *facts.Change) map[string]string {
	renamed := map[string]string{}
	for _, next := range c.Head.Changed {
		old := c.Base.File(next.Change.Old)
		if next.Kind != paths.Product || old.Root() == nil || next.Root() == nil {
			continue
		}
		was, is := namesIn(old), namesIn(next)
		isRename := func(from, to string) bool { return was[from] && is[to] && !was[to] && !is[from] }
		for _, e := range next.Change.Edits {
			gained := wordsOfLines(next.Change.NewLines(e))
			for _, a := range wordsOfLines(next.Change.OldLines(e)) {
				for _, b := range gained {
					readRenames(a, b, isRename, renamed)
				}
			}
		}
	}
	return renamed
})

func wordsOfLines(lines []string) [][]string {
	var all [][]string
	for _, line := range lines[:min(len(lines), maxRenamedLines)] {
		all = append(all, slices.Collect(syntax.WordsIn(line)))
	}
	return all
}

// namesIn returns the names that a file declares, or gives to fields.
func namesIn(f *facts.File) map[string]bool {
	names := map[string]bool{}
	for _, d := range f.Declarations() {
		names[bare(d.Name)] = true
	}
	for n := range f.Root().All() {
		if target := n.Kid(0).Kid(0); n.Is(syntax.Assign) && target.Is(syntax.Member) && selves.Has(target.Receiver().Last()) {
			names[bare(target.Name)] = true
		}
	}
	return names
}

// bare returns a name without its sigils.
func bare(name string) string {
	for word := range syntax.WordsIn(name) {
		return word
	}
	return name
}

// readRenames records the words in which two lines differ, if each is renamed.
func readRenames(old, next []string, isRename func(from, to string) bool, renamed map[string]string) {
	if !slices.EqualFunc(old, next, func(from, to string) bool { return from == to || isRename(from, to) }) {
		return
	}
	for i, to := range next {
		if to != old[i] {
			renamed[to], renamed["@"+to], renamed["#"+to] = old[i], "@"+old[i], "#"+old[i]
		}
	}
}
