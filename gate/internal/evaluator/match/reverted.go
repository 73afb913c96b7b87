package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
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
	})
	if err != nil {
		return // a history that cannot be had excuses nothing, so the losses are reported
	}
	undone = slices.DeleteFunc(undone, func(u tree.Undone) bool { return !m.mayExcuse(u) || m.keepsSubject(u) || !m.undoesProduct(u) })
	excuses := map[*tree.File]*Excuse{}
	for _, u := range undone {
		for _, f := range u.Files {
			excuses[f] = &Excuse{Name: card.Reverted, Commit: string(u.Commit)}
		}
	}
	for _, loss := range open {
		*loss.excuse = excuses[loss.file]
	}
	for _, u := range undone {
		m.revertedTests(u)
	}
}

// mayExcuse reports, without parsing, whether a commit may have written something that is lost.
func (m *matcher) mayExcuse(u tree.Undone) bool {
	return len(u.Files) > 0 || slices.ContainsFunc(u.Others, func(e tree.Edited) bool {
		return e.After != nil && slices.ContainsFunc(m.LostTests[:min(len(m.LostTests), maxCutsTried)], func(l LostTest) bool {
			return l.Excuse == nil && l.Test.File.Change == e.File &&
				(e.Before == nil || strings.Count(e.After.Text, l.Test.Name) > strings.Count(e.Before.Text, l.Test.Name))
		})
	})
}

// keepsSubject reports whether the change leaves alone a file of the product that a commit edited, and that its tests import.
func (m *matcher) keepsSubject(u tree.Undone) bool {
	changed := slices.Clone(u.Files)
	var kept []*facts.File
	for _, e := range u.Others {
		if e.File != nil {
			changed = append(changed, e.File)
		} else if f := m.change.Base.Open(cmp.Or(e.After, e.Before).Path); f != nil && f.HasGrammar() && isProduct(f) {
			kept = append(kept, f)
		}
	}
	return slices.ContainsFunc(changed, func(f *tree.File) bool {
		test := m.change.Base.File(f.Old)
		return test != nil && test.Kind == paths.Test && test.HasGrammar() &&
			slices.ContainsFunc(kept, func(subject *facts.File) bool { return reach.ToFile(test, subject) == reach.Imported })
	})
}

// undoesProduct reports whether the change undoes what a commit did to the product: exactly, or most
// of it while it writes little else. To take out a commit's lines and write others is to rewrite them.
func (m *matcher) undoesProduct(u tree.Undone) bool {
	then, isExact := lineBalance{}, true
	for _, e := range u.Others {
		if before, after := m.change.Base.File(e.Before), m.change.Base.File(e.After); isProduct(cmp.Or(before, after)) {
			then.add(before, after)
			isExact = false
		}
	}
	if isExact {
		return slices.ContainsFunc(u.Files, m.editsProduct)
	}
	for _, f := range u.Files {
		then.add(m.change.Head.File(f.New), m.change.Base.File(f.Old))
	}
	var all, undone, written int
	now := productLines(m.change)
	for line, n := range then {
		all, undone = all+max(n, -n), undone+max(0, min(n, -now[line]), min(-n, now[line]))
	}
	for line, n := range now {
		written += max(0, n+min(0, then[line]))
	}
	return 2*undone > all && 2*written < undone
}

// lineBalance counts how much more often each line of the product's code stands after some edits than before them.
type lineBalance map[string]int

func (b lineBalance) add(before, after *facts.File) {
	for i, f := range []*facts.File{before, after} {
		if f == nil || !isProduct(f) || f.Root() == nil {
			continue
		}
		for _, line := range linesOfCode(f) {
			if strings.ContainsFunc(line, syntax.IsWordRune) {
				b[strings.Join(strings.Fields(line), "")] += 2*i - 1
			}
		}
	}
}

var productLines = facts.Derive(func(c *facts.Change) lineBalance {
	b := lineBalance{}
	for _, f := range c.Files {
		b.add(c.Base.File(f.Old), c.Head.File(f.New))
	}
	return b
})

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
	for _, e := range u.Others {
		if e.File == nil || !slices.ContainsFunc(m.LostTests, func(l LostTest) bool { return l.Excuse == nil && l.Test.File.Change == e.File }) {
			continue
		}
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
	for word := range syntax.WordsIn(strings.Join(linesOfCode(f), "\n")) { // the tree leaves out types
		hash = syntax.Mix(hash, syntax.New(syntax.Ident, word).Hash)
	}
	return hash
})
