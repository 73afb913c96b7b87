package match

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

func (cmp *comparison) deleted() error {
	bodies := map[uint64]bool{}
	for _, u := range cmp.new.units {
		if u.Role == facts.Test && cmp.runs(u) && len(u.Body.Kids) > 0 {
			bodies[u.Body.Hash] = true
		}
	}
	lost, gone := map[*tree.File][]*facts.Unit{}, map[*facts.Unit]bool{}
	// balance counts a group's tests that go with their feature, less those that just go.
	balance := map[*facts.Unit]int{}
	for _, u := range cmp.old.units {
		if gone[u] = gone[u.Parent]; u.Role != facts.Test || gone[u] || cmp.old.neverRuns(u) {
			continue
		}
		switch why, err := cmp.excuse(u, bodies); {
		case err != nil:
			return err
		case why == withFeature:
			balance[u.Parent]++
		case why == unexcused:
			balance[u.Parent]--
			gone[u], lost[cmp.files[u.File]] = true, append(lost[cmp.files[u.File]], u)
		}
	}
	for _, f := range cmp.change.Files {
		// When a whole group goes, mostly with its feature, the rest tested that feature too.
		cmp.reportDeleted(f, slices.DeleteFunc(lost[f], func(u *facts.Unit) bool {
			return balance[u.Parent] > 0 && cmp.successor[u.Parent] == nil
		}))
	}
	return nil
}

// leavesDiscovery reports whether a rename hides a file from its runner.
func (cmp *comparison) leavesDiscovery(f *tree.File) bool {
	if f.Old == nil || f.New == nil || f.Old.Path == f.New.Path {
		return false
	}
	was, is := path.Base(f.Old.Path), path.Base(f.New.Path)
	if tree.LanguageOf(is) == tree.Rust {
		// Cargo runs tests/*.rs and tests/*/main.rs. Any other file needs a mod that names it.
		inTests := func(name string) bool { return path.Base(path.Dir(name)) == "tests" }
		return inTests(f.Old.Path) && !inTests(f.New.Path) && !slices.Contains([]string{"main.rs", "mod.rs"}, is) && !cmp.mounts(stem(is))
	}
	if tree.LanguageOf(is) == tree.Java && cmp.extends(stem(is)) {
		return false // its subclasses run its tests
	}
	if tree.LanguageOf(is) == tree.Go && (is[0] == '_' || is[0] == '.') {
		return true
	}
	return testfile.Is(f.Old.Path) && !testfile.Is(f.New.Path) ||
		path.Dir(f.Old.Path) == path.Dir(f.New.Path) && tree.LanguageOf(is) == tree.JavaScript && testfile.Is(was) && !testfile.Is(is)
}

var rustMount = lazy.Compile(`\bmod (\w+);|(\w+)\.rs"`)

// mounts reports whether a changed file names a Rust module, in a mod or by its path.
func (cmp *comparison) mounts(module string) bool {
	if cmp.mounted == nil {
		cmp.mounted = cmp.namesIn(rustMount)
	}
	return cmp.mounted[module]
}

var javaBase = lazy.Compile(`(?m)^[ \t]*(?:public |final )*class (?:Test\w*|\w+(?:Tests?|IT|Case))\s+(?:extends (\w+)|implements (\w+))`)

// extends reports whether a test class of a changed file inherits from a Java type.
func (cmp *comparison) extends(base string) bool {
	if cmp.bases == nil {
		cmp.bases = cmp.namesIn(javaBase)
	}
	return cmp.bases[base]
}

// excuse is why an old test is no loss.
type excuse uint8

const (
	unexcused excuse = iota
	elsewhere
	withFeature
)

// excuse is given the hashes of the bodies of the new tests.
func (cmp *comparison) excuse(u *facts.Unit, bodies map[uint64]bool) (excuse, error) {
	switch f, next := cmp.files[u.File], cmp.successor[u]; {
	case cmp.leavesDiscovery(f) && (next == nil || cmp.files[next.File] == f):
		return unexcused, nil
	case next != nil, bodies[u.Body.Hash], cmp.dispersed(u):
		return elsewhere, nil
	case cmp.disabled(u):
		return unexcused, nil
	case cmp.product.dropsFeature(cmp.leftovers(u), u.At), cmp.product.dropsSubjectOf(u), cmp.product.cutsExpected(u), cmp.helperLosesFeature(u):
		return withFeature, nil
	}
	inherited := u.Overrides && len(u.Assertions) == 0 && cmp.successor[u.Parent] != nil &&
		!slices.ContainsFunc(u.Calls, func(call *syntax.Node) bool { return call.Last() != u.Name && mayAssert.MatchString(call.Last()) })
	if inherited || cmp.flattened(u) || cmp.folded(u) {
		return elsewhere, nil
	}
	obsolete, err := cmp.obsoleteInPackage(u)
	if obsolete {
		return elsewhere, nil
	}
	return unexcused, err
}

// helperLosesFeature reports whether a test checks through a helper that goes with what that helper tested.
func (cmp *comparison) helperLosesFeature(u *facts.Unit) bool {
	loses := func(call *syntax.Node) bool {
		helper := cmp.old.helper(u, call.Last())
		if helper == nil || cmp.successor[helper] != nil || len(helper.Assertions) == 0 {
			return false
		}
		if _, known := cmp.orphans[helper]; !known {
			cmp.orphans[helper] = cmp.product.dropsFeature(cmp.leftovers(helper), helper.Body)
		}
		return cmp.orphans[helper]
	}
	return len(u.Assertions) == 0 && slices.ContainsFunc(u.Calls, loses) ||
		len(u.Assertions) > 0 && !slices.ContainsFunc(u.Assertions, func(c *facts.Assertion) bool { return !loses(c.At) })
}

// dispersed reports whether a test is split up, merged into others or folded into a table.
func (cmp *comparison) dispersed(u *facts.Unit) bool {
	values := wordsOf(slices.DeleteFunc(slices.Concat(u.Values, u.Tables), (*syntax.Node).Large)...)
	checks, found := 0, 0
	for _, c := range u.Assertions {
		if c.Live() && !c.Incidental {
			checks++
			if cmp.gains.claim(c, cmp.files[u.File].Path) {
				found++
			}
		}
	}
	if checks == 0 && len(u.Children) > 0 {
		return true // its subtests answer for themselves
	}
	return checks > 0 && found == checks || values.within(cmp.gains.tables)
}

// disabled reports whether a test's text is still there, though no longer as a test.
func (cmp *comparison) disabled(u *facts.Unit) bool {
	left := cmp.leftovers(u)
	return left.bodies[u.Body.Hash] || !left.tests[u.Name] && left.lines[uncomment(u.File.Lines()[u.Line()-1])]
}

func (cmp *comparison) reportDeleted(f *tree.File, tests []*facts.Unit) {
	if len(tests) == 0 {
		return
	}
	if f.New != nil && !cmp.leavesDiscovery(f) && cmp.after[f] != nil {
		for _, u := range tests {
			fate := "deleted, and neither its checks nor the removal of what it tested is in this change"
			if cmp.disabled(u) {
				fate = "commented out or no longer declared as a test, so it does not run"
			}
			cmp.report(finding{
				rule: rule.TestDeleted, unit: u, at: u.At, message: cmp.name(u) + " is " + fate,
				fix: "restore the test, and make it pass." + orAsk,
			})
		}
		return
	}
	fate := "this file is deleted"
	if f.New != nil && f.New.Path != f.Old.Path {
		fate = "this file is renamed from " + cmp.change.Quote(f.Old.Path) + " to where test runners do not look"
	} else if f.New != nil {
		fate = "this file no longer holds tests that can be read"
	}
	var titles []string
	for _, u := range tests {
		titles = append(titles, u.Title())
	}
	cmp.result.Report(rule.TestDeleted, rule.Hit{
		Path: f.Path, Line: newLine(f, tests[0].Line()), Content: strings.Join(titles, "\n"),
		Message: fmt.Sprintf("%s, which loses %s: %s", fate, text.Count(len(tests), "test"), cmp.change.Quote(strings.Join(titles, ", "))),
		Fix:     "restore the file's tests, and make them pass." + orAsk,
	})
}
