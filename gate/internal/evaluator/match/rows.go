package match

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// rows reports the cases that a table loses or switches off. An edited row is neither.
func (cmp *comparison) rows(d *unitDiff) {
	if cmp.old.neverRuns(d.old) || cmp.new.neverRuns(d.next) {
		return
	}
	cmp.skippedRows(d)
	lost := slices.DeleteFunc(slices.Clone(d.lostRows), func(row *syntax.Node) bool {
		return cmp.gains.rows[row.Hash] || d.next.File.SkipsRow(row) || cmp.product.drops(cmp.leftovers(d.old), row)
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
	message := fmt.Sprintf("%s loses %s of its table, such as `%s`", cmp.name(d.next), text.Count(fewer, "case"), cmp.change.Quote(shown))
	if slices.ContainsFunc(d.next.Tables, func(table *syntax.Node) bool { return table.Name == facts.Part }) {
		message, row = cmp.name(d.next)+" now runs over only a part of its table", d.old.At
	}
	cmp.report(finding{
		rule: rule.TestDeleted, unit: d.old, at: row, was: fmt.Sprint(fewer, shown), message: message,
		fix: "restore the cases, and make them pass." + orAsk,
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
		if d.next.File.SkipsRow(row) {
			spare++
		} else if len(ran) < maxSkips {
			ran = append(ran, wordsOf(row))
		}
	}
	for _, row := range d.gainedRows {
		if !d.next.File.SkipsRow(row) {
			continue
		}
		now := wordsOf(row)
		if spare--; spare < 0 && slices.ContainsFunc(ran, func(was words) bool { return was.within(now) }) {
			cmp.reportSkips(d.next, []facts.Skip{{At: row, Always: true, In: d.next}}, "a case of "+cmp.name(d.next)+" ran before, and is now")
		}
	}
}
