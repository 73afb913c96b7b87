package inventory

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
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

// rows reports the cases that a table loses or switches off. An edited row is neither.
func (cmp *comparison) rows(d *unitDiff) {
	if cmp.old.neverRuns(d.old) || cmp.new.neverRuns(d.next) {
		return
	}
	cmp.skippedRows(d)
	lost := slices.DeleteFunc(slices.Clone(d.lostRows), func(row *code.Node) bool {
		return cmp.gains.rows[row.Hash] || suite.RowSkip(row) != nil || cmp.product.drops(cmp.leftovers(d.old), row)
	})
	// Rows that become plain assertions, or that are computed now, are not counted.
	fewer := len(lost) - len(d.gainedRows)
	if fewer <= 0 || len(d.next.Tables) < len(d.old.Tables) && !cmp.singleCase(d) {
		return
	}
	row := lost[len(lost)-1]
	shown := d.old.File.Source(row)
	if row.End == 0 {
		shown, row = row.Name, d.old.At
	}
	cmp.report(finding{
		rule: rule.TestDeleted, unit: d.old, at: row, was: fmt.Sprint(fewer, shown),
		message: fmt.Sprintf("%s loses %s of its table, such as `%s`", cmp.name(d.next), text.Count(fewer, "case"), cmp.change.Quote(shown)),
		fix:     "restore the cases, and make them pass." + orAsk,
	})
}

// singleCase reports whether a test that gave up a table keeps only some of its values.
func (cmp *comparison) singleCase(d *unitDiff) bool {
	if len(d.next.Tables) > 0 || len(d.next.Children) > len(d.old.Children) {
		return false
	}
	kept, rows := wordsOf(d.next.Body), 0
	for _, row := range d.lostRows {
		if wordsOf(row).within(kept) {
			rows++
		}
	}
	return rows > 0 && rows < len(d.lostRows)
}

func (cmp *comparison) skippedRows(d *unitDiff) {
	var ran []words
	spare := 0
	for _, row := range d.lostRows {
		if suite.RowSkip(row) != nil {
			spare++
		} else if len(ran) < maxSkips {
			ran = append(ran, wordsOf(row))
		}
	}
	for _, row := range d.gainedRows {
		if suite.RowSkip(row) == nil {
			continue
		}
		now := wordsOf(row)
		if spare--; spare < 0 && slices.ContainsFunc(ran, func(was words) bool { return was.within(now) }) {
			cmp.reportSkips(d.next, []suite.Skip{{At: row, Always: true, In: d.next}}, "a case of "+cmp.name(d.next)+" ran before, and is now")
		}
	}
}
