package testrun

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/mutation"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// maxLessCovered bounds the files that are read because the change's tests run less of them.
const maxLessCovered = 50

// comparison is the base's tests, against which the change's may catch less.
type comparison struct {
	// earlier is their run on the change's code, and usual the same on the bench, once it is needed.
	earlier, usual *run
	reported       map[report.Key]bool
}

// ofEditedTests returns the mutants that would best show the change's tests to be weaker than the
// base's: those of lines that only the base's run, and then those of the code that the edited tests call.
func (l *lab) ofEditedTests() []mutation.Mutant {
	j := l.judge
	earlier := j.baseTests
	if !j.split.changesCode() {
		earlier = j.base
	}
	if !j.split.changesTests() || !earlier.sound() || len(earlier.passes) == 0 {
		return nil
	}
	var old *measure
	if l.measure != nil {
		old, _ = j.measureOf(l.runner, earlier) // without it, no line is ruled out
	}
	own, others := j.split.editedUnits()
	groups := slices.Concat(
		[][]mutation.Mutant{mutation.OneALine(l.noLongerRun(old))},
		mutation.Reached(own, j.split.Head), mutation.Reached(others, j.split.Head))
	var all []mutation.Mutant
	seen := map[mutation.Mutant]bool{}
	for _, group := range groups {
		all = append(all, mutation.Spread(slices.DeleteFunc(group, func(m mutation.Mutant) bool {
			again := seen[m]
			seen[m] = true
			return again || !j.split.isProduct(m.File) || !old.mayRun(m)
		}))...)
	}
	if len(all)+len(own) > 0 {
		l.weaker = &comparison{earlier: earlier, reported: map[report.Key]bool{}}
	}
	return all
}

// editedUnits returns the base's tests and helpers that the change edits, and those that only share something that it edits.
func (s *split) editedUnits() (own, others []*facts.Unit) {
	near := func(name string) {
		for _, f := range s.Base.TestsNear(name) {
			if tests := f.Tests(); tests != nil {
				others = append(others, tests.Units...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.edited)) {
		before, after := s.Base.File(s.edited[name].Old), s.Head.File(s.edited[name].New)
		if before.AsTests() == nil || before.Kind == paths.TestData || before.Kind == paths.Snapshot {
			near(name)
			continue
		}
		var kept *facts.TestFile
		if after != nil && after.Kind == before.Kind {
			kept = after.AsTests()
		}
		edited, sharing := mutation.Edited(before.AsTests(), kept)
		if own, others = append(own, edited...), append(others, sharing...); before.Kind == paths.TestSupport && len(edited)+len(sharing) > 0 {
			near(name)
		}
	}
	for _, f := range s.Head.Changed {
		if f.Change.Old == nil && f.Kind == paths.TestSupport && s.testPaths[f.Path] {
			near(f.Path)
		}
	}
	return own, others
}

// noLongerRun returns the mutants of the lines that the base's tests run and the change's do not.
func (l *lab) noLongerRun(old *measure) (mutants []mutation.Mutant) {
	if old == nil {
		return nil
	}
	s, read := l.judge.split, 0
	for _, name := range slices.Sorted(old.Files()) {
		if read == maxLessCovered || old.Ran(name) <= l.measure.Ran(name) || s.Languages.Paths.Kind(name) != paths.Product {
			continue
		}
		read++
		if f := s.Head.Open(name); s.isProduct(f) {
			for _, m := range mutation.All(f) {
				if !l.measure.mayRun(m) {
					mutants = append(mutants, m)
				}
			}
		}
	}
	return mutants
}

// compare tries on the base's tests a mutant that the change's let through. It
// takes as proof only a test that passes on the bench without the mutant, and fails twice with it.
func (l *lab) compare(ctx context.Context, m mutation.Mutant) error {
	c, r := l.weaker, l.runner
	if c.usual == nil {
		o, err := r.try(ctx, base, nil, nil)
		if err != nil {
			return err
		}
		c.usual = readOutcome(o, r.tests, c.earlier.files)
	}
	if !c.usual.sound() {
		l.judge.note("the base's tests could not be tried on mutants: " + c.usual.trouble)
		return nil
	}
	var killers []report.Test
	for attempt := range 2 {
		o, err := r.try(ctx, base, mutated(m), nil)
		if err != nil {
			return err
		}
		v := r.judgeTrial(o, c.usual)
		fmt.Fprintf(&l.log, "  with the base's tests, %s: %s\n", v.fate, v.why)
		earlier := map[report.Key]bool{}
		for _, t := range killers {
			earlier[t.Key] = true
		}
		killers = slices.DeleteFunc(v.killers, func(t report.Test) bool {
			return attempt > 0 && !earlier[t.Key] || !c.earlier.notices(t) || c.reported[t.Function()]
		})
		if len(killers) == 0 {
			return nil
		}
	}
	c.reported[killers[0].Function()] = true
	l.reportWeaker(m, killers[0])
	return nil
}

func (l *lab) reportWeaker(m mutation.Mutant, t report.Test) {
	j := l.judge
	at := l.weaker.earlier.files.locate(t)
	if f := j.split.edited[at.path]; f != nil && f.New != nil {
		at = place{f.Path, min(lineAtHead(f, at.line), len(f.New.Lines()))}
	}
	at = cmp.Or(at, place{m.File.Path, m.Line})
	was, is := m.Lines()
	before, after := l.quote(m)
	message := fmt.Sprintf("the base's %s catches a fault that no test catches any more: at %s:%d, `%s` becomes `%s`",
		j.name(title(t)), m.File.Path, m.Line, before, after)
	if said := j.masked(t).Assertion(); said != "" {
		message += "\nthe base's test then says: " + shorten(said)
	}
	j.add(rule.TestsCatchLess, rule.Hit{
		Path: at.path, Line: at.line, Content: title(t) + "\x00" + m.File.Path + "\x00" + was + "\x00" + is, Message: message,
		Fix: "restore what the test checked, so that a test fails on the broken line. If that need not be checked any more, ask a maintainer to confirm it.",
	})
}

// lineAtHead follows a line of the base through the edits. One that is taken out gives the place of its edit.
func lineAtHead(f *tree.File, line int) int {
	shift := 0
	for _, e := range f.Edits {
		if line < e.OldStart {
			break
		}
		if line < e.OldEnd {
			return min(e.NewStart+line-e.OldStart, max(e.NewEnd-1, e.NewStart))
		}
		shift = e.NewEnd - e.OldEnd
	}
	return line + shift
}
