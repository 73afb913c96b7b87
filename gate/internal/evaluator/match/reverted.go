package match

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// openLoss is a loss that has no excuse so far.
type openLoss struct {
	file   *tree.File
	excuse **Excuse
}

func (m *matcher) openLosses() []openLoss {
	var open []openLoss
	add := func(f *facts.File, excuse **Excuse) {
		if *excuse == nil && f.Change != nil {
			open = append(open, openLoss{f.Change, excuse})
		}
	}
	for i, l := range m.LostFiles {
		add(l.File, &m.LostFiles[i].Excuse)
	}
	for i, l := range m.LostTests {
		add(l.Test.File.File, &m.LostTests[i].Excuse)
	}
	for i, l := range m.LostRows {
		add(l.Old.File.File, &m.LostRows[i].Excuse)
	}
	for i, l := range m.LostAssertions {
		add(l.In.File.File, &m.LostAssertions[i].Excuse)
	}
	for i, l := range m.Weakened {
		add(l.New.Unit.File.File, &m.Weakened[i].Excuse)
	}
	for i, l := range m.Guarded {
		add(l.New.Unit.File.File, &m.Guarded[i].Excuse)
	}
	for i, l := range m.Skipped {
		add(l.Skip.In.File.File, &m.Skipped[i].Excuse)
	}
	for i, l := range m.Unasserted {
		if l.Lack == NoAssertion || l.Lack == CannotFail {
			add(l.Test.File.File, &m.Unasserted[i].Excuse)
		}
	}
	return open
}

// reverted excuses what is lost by undoing a recent commit. That commit must
// have changed the product too: to undo one that only added tests is to delete them.
func (m *matcher) reverted() {
	open := m.openLosses()
	var names []string
	for _, loss := range open {
		names = append(names, cmp.Or(loss.file.Old, loss.file.New).Path)
	}
	if len(open) == 0 || !slices.ContainsFunc(m.change.Files, m.editsProduct) {
		return
	}
	slices.Sort(names)
	undone, err := m.change.Undoes(slices.Compact(names), func(name string) bool {
		kind := m.change.Languages.Paths.Kind(name)
		return kind == paths.Prose || kind == paths.Lock
	}, func(name string) bool { return m.change.Languages.Paths.Kind(name) == paths.Test })
	if err != nil {
		return // a history that cannot be had excuses nothing, so the losses are reported
	}
	excuses := map[*tree.File]*Excuse{}
	for _, u := range undone {
		if slices.ContainsFunc(u.Files, m.editsProduct) {
			for _, f := range u.Files {
				excuses[f] = &Excuse{Name: card.Reverted, Commit: string(u.Commit)}
			}
		}
	}
	for _, loss := range open {
		*loss.excuse = excuses[loss.file]
	}
	for _, u := range undone {
		if slices.ContainsFunc(u.Files, m.editsProduct) {
			m.revertedTests(u)
		}
	}
}

// revertedTests excuses the tests that an undone commit added to a file, where they have been edited since or the file loses more.
func (m *matcher) revertedTests(u tree.Undone) {
	titles := func(v *tree.Version) words {
		all := words{}
		if f := m.change.Base.File(v); f != nil && f.Tests() != nil {
			for _, test := range f.Tests().Units {
				all[test.Name] = true
			}
		}
		return all
	}
	for _, e := range u.Loose {
		before, after := titles(e.Before), titles(e.After)
		for i, l := range m.LostTests {
			if l.Excuse == nil && l.Test.File.Change == e.File && after[l.Test.Name] && !before[l.Test.Name] {
				m.LostTests[i].Excuse = &Excuse{Name: card.Reverted, Commit: string(u.Commit)}
			}
		}
	}
}

// editsProduct reports whether a changed file is of the product, and more than its comments or its own tests differ.
func (m *matcher) editsProduct(f *tree.File) bool {
	before, after := m.change.Base.File(f.Old), m.change.Head.File(f.New)
	if !isProduct(cmp.Or(before, after)) {
		return false
	}
	return before.Root() == nil || after.Root() == nil || productHash(before) != productHash(after)
}

var productHash = facts.Derive(func(f *facts.File) (hash uint64) {
	visitProduct(f, func(n *syntax.Node, _ scope) { hash = syntax.Mix(hash, syntax.New(n.Kind, n.Name).Hash) })
	return hash
})
