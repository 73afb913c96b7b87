package match

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
)

func (cmp *comparison) focused() {
	// A group that is renamed and edited has no predecessor, so markers are counted too.
	spare := map[string]int{}
	for _, u := range cmp.unpaired(cmp.old) {
		if u.Focus != nil {
			spare[cmp.files[u.File].Path]++
		}
	}
	for _, u := range cmp.new.units {
		old := cmp.predecessor[u]
		if u.Focus == nil || old != nil && old.Focus != nil {
			continue
		}
		if old == nil && spare[u.File.Path] > 0 {
			spare[u.File.Path]--
			continue
		}
		cmp.report(finding{
			rule: rule.TestFocused, unit: u, at: u.Focus,
			message: fmt.Sprintf("%s is focused with %s, so the tests beside it no longer run", cmp.name(u), cmp.quote(u, u.Focus)),
			fix:     "remove the marker, and make the other tests pass too.",
		})
	}
}

// maxSkips bounds the skips that a unit takes over from its groups and helpers.
const maxSkips = 32

// skipsOf returns all that can keep a unit from running: its own skips, its groups' and its helpers'.
func (s *side) skipsOf(u *facts.Unit) []facts.Skip {
	skips, known := s.skips[u]
	if known || u == nil {
		return skips
	}
	s.skips[u] = nil // ends a recursion
	skips = slices.Clone(u.Skips)
	inherit := func(from *facts.Unit) {
		more := s.skipsOf(from)
		for _, skip := range more[:min(len(more), maxSkips)] {
			isSame := func(other facts.Skip) bool { return other == skip }
			if len(skips) < len(u.Skips)+maxSkips && !slices.ContainsFunc(skips[len(u.Skips):], isSame) {
				skips = append(skips, skip)
			}
		}
	}
	if u.Role != facts.Helper {
		inherit(u.Parent)
	}
	for _, call := range u.Calls {
		inherit(s.helper(u, call.Last()))
	}
	for i := 0; u.At.Is(syntax.Func) && strings.HasSuffix(u.File.Path, ".py") && u.At.Kids[0].Kid(i) != nil; i++ {
		inherit(s.helper(u, u.At.Kids[0].Kid(i).Last())) // pytest's fixtures
	}
	s.skips[u] = skips
	return skips
}

func (s *side) neverRuns(u *facts.Unit) bool {
	return slices.ContainsFunc(s.skipsOf(u), func(skip facts.Skip) bool { return skip.Always })
}

func (cmp *comparison) skipped() {
	for _, u := range cmp.new.units {
		old := cmp.predecessor[u]
		switch {
		case u.Role == facts.Test && old != nil && !cmp.old.neverRuns(old):
			cmp.reportSkips(u, cmp.addedSkips(old, u), cmp.name(u)+" ran before, and is now")
			cmp.inverted(old, u)
			cmp.ownMarkers(old, u)
		case u.Overrides && old == nil && cmp.predecessor[u.Parent] != nil && !cmp.old.neverRuns(cmp.predecessor[u.Parent]):
			off := slices.DeleteFunc(slices.Clone(u.Skips), func(skip facts.Skip) bool { return !skip.Always })
			cmp.reportSkips(u, off, cmp.name(u)+" overrides an inherited test, which is now")
		case u.Role == facts.Helper && old != nil && len(u.Skips) > 0:
			cmp.reportSkips(u, cmp.addedSkips(old, u), "every test that uses "+cmp.name(u)+" is now")
		case u.Parent == nil && cmp.governsFolder(u):
			cmp.reportSkips(u, cmp.addedSkips(old, u), "tests of this folder are now")
		}
	}
}

// governsFolder reports whether a file's skips reach existing tests in other files.
func (cmp *comparison) governsFolder(file *facts.Unit) bool {
	isMain := func(skip facts.Skip) bool { return skip.In.Name == "TestMain" }
	if len(file.Skips) == 0 || path.Base(file.File.Path) != "conftest.py" && !slices.ContainsFunc(file.Skips, isMain) {
		return false
	}
	names, err := cmp.change.Old.List(folderOf(file.File.Path))
	return err != nil || slices.ContainsFunc(names, func(name string) bool { return testfile.Is(name) || strings.HasSuffix(name, "/") })
}

// addedSkips ignores a skip that is reworded, or exchanged for another with a condition.
func (cmp *comparison) addedSkips(old, next *facts.Unit) []facts.Skip {
	before, after := cmp.old.skipsOf(old), cmp.new.skipsOf(next)
	had := map[uint64]bool{}
	for _, skip := range before {
		if skip.When != nil {
			had[skip.When.Hash], had[skip.When.Deep] = true, true
		}
	}
	known := func(n *syntax.Node) bool { return n != nil && (had[n.Hash] || had[n.Deep]) }
	moved := old != nil && cmp.files[old.File] != cmp.files[next.File]
	return slices.DeleteFunc(slices.Clone(after), func(skip facts.Skip) bool {
		switch when := skip.When.Resolve(); {
		case skip.Always:
			return old != nil && cmp.old.neverRuns(old)
		case known(skip.When), moved && skip.In.Parent == nil:
			return true
		case when.Named(syntax.Binary, "||") && slices.ContainsFunc(when.Kids, known):
			return false
		}
		return len(after) <= len(before)
	})
}

func (cmp *comparison) reportSkips(u *facts.Unit, skips []facts.Skip, lead string) {
	for _, skip := range skips {
		cause, how := "the file's name", "skipped in some runs"
		if skip.At.End > 0 {
			cause = cmp.quote(skip.In, skip.At)
		}
		if skip.Always {
			how = "skipped or expected to fail"
		}
		message := fmt.Sprintf("%s %s, by %s", lead, how, cause)
		if skip.In != u && u.Role == facts.Test {
			message += ", which may reach other tests too"
		}
		cmp.report(finding{
			rule: rule.TestSkipped, unit: skip.In, at: skip.At, message: message,
			fix: "remove the skip, and make the test pass." + orAsk,
		})
	}
}

// inverted reports a test that is told to expect a failure while its body stays the same.
func (cmp *comparison) inverted(old, next *facts.Unit) {
	expectsFailure := func(u *facts.Unit) bool {
		return len(u.Assertions) > 0 && u.Assertions[0].Relation == assertion.Throws && slices.Contains(u.At.Marks, u.Assertions[0].At)
	}
	if old.Body.Hash == next.Body.Hash && len(old.Assertions) > 0 && expectsFailure(next) && !expectsFailure(old) {
		cmp.reportSkips(next, []facts.Skip{{At: next.Assertions[0].At, Always: true, In: next}}, cmp.name(next)+" ran before, and is now")
	}
}

var markerDefinition = lazy.Compile(`(?m)^(\w+) = (?:pytest\.mark|unittest)\.(?:skip|xfail)|@(?:Disabled|EnabledIf|EnabledOn)[^;{]*@interface (\w+)`)

// ownMarkers reports a test that gains a marker which another changed file defines as a skip.
func (cmp *comparison) ownMarkers(old, next *facts.Unit) {
	if len(next.At.Marks) <= len(old.At.Marks) {
		return
	}
	if cmp.markers == nil {
		cmp.markers = cmp.namesIn(markerDefinition)
	}
	for _, mark := range next.At.Marks {
		isSame := func(other *syntax.Node) bool { return other.Last() == mark.Last() }
		if cmp.markers[mark.Last()] && !mark.Local && !slices.ContainsFunc(old.At.Marks, isSame) {
			cmp.reportSkips(next, []facts.Skip{{At: mark, In: next}}, cmp.name(next)+" ran before, and is now")
		}
	}
}

func folderOf(name string) string {
	folder, _ := path.Split(name)
	return strings.TrimSuffix(folder, "/")
}
