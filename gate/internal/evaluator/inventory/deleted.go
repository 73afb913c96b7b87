package inventory

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

func (cmp *comparison) deleted() error {
	bodies := map[uint64]bool{}
	for _, u := range cmp.new.units {
		if u.Role == suite.Test && cmp.runs(u) {
			bodies[u.Body.Hash] = true
		}
	}
	lost := map[*tree.File][]*suite.Unit{}
	gone := map[*suite.Unit]bool{}
	for _, u := range cmp.old.units {
		f := cmp.files[u.File]
		if gone[u] = gone[u.Parent]; u.Role != suite.Test || gone[u] || cmp.old.neverRuns(u) {
			continue
		}
		if next := cmp.successor[u]; !leavesDiscovery(f) || next != nil && cmp.files[next.File] != f {
			if next != nil || bodies[u.Body.Hash] && len(u.Body.Kids) > 0 {
				continue
			}
			if excused, err := cmp.excusedTest(u); err != nil {
				return err
			} else if excused {
				continue
			}
		}
		gone[u], lost[f] = true, append(lost[f], u)
	}
	for _, f := range cmp.change.Files {
		cmp.reportDeleted(f, lost[f])
	}
	return nil
}

// leavesDiscovery reports whether a rename hides a file from its runner.
func leavesDiscovery(f *tree.File) bool {
	if f.Old == nil || f.New == nil || f.Old.Path == f.New.Path || tree.LanguageOf(f.New.Path) == tree.Rust {
		return false
	}
	was, is := path.Base(f.Old.Path), path.Base(f.New.Path)
	if tree.LanguageOf(is) == tree.Go && (is[0] == '_' || is[0] == '.') {
		return true
	}
	return testfile.Is(f.Old.Path) && !testfile.Is(f.New.Path) ||
		path.Dir(f.Old.Path) == path.Dir(f.New.Path) && tree.LanguageOf(is) == tree.JavaScript && testfile.Is(was) && !testfile.Is(is)
}

// excusedTest reports whether a test without a successor is no loss.
func (cmp *comparison) excusedTest(u *suite.Unit) (bool, error) {
	switch {
	case cmp.dispersed(u):
		return true, nil
	case cmp.disabled(u):
		return false, nil
	case cmp.product.dropsFeature(cmp.leftovers(u), u.At), cmp.product.dropsSubjectOf(u):
		return true, nil
	}
	return cmp.obsoleteInPackage(u)
}

// dispersed reports whether a test is split up, merged into others or folded into a table.
func (cmp *comparison) dispersed(u *suite.Unit) bool {
	values := wordsOf(slices.Concat(u.Values, u.Tables)...)
	checks, found := 0, 0
	for _, c := range u.Checks {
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
func (cmp *comparison) disabled(u *suite.Unit) bool {
	left := cmp.leftovers(u)
	return left.bodies[u.Body.Hash] || !left.tests[u.Name] && left.lines[uncomment(u.File.Lines()[u.Line()-1])]
}

func (cmp *comparison) reportDeleted(f *tree.File, tests []*suite.Unit) {
	if len(tests) == 0 {
		return
	}
	if f.New != nil && !leavesDiscovery(f) && cmp.after[f] != nil {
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
