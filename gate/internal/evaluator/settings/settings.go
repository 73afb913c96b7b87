// Package settings finds CI, lint, type-check and coverage settings that catch
// less after a change than before it.
//
// Each version of a file is read into facts, which have a strength, and runs,
// which are the checking commands. Both are compared across the whole change, so
// that what moved is not lost.
package settings

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxListed is how many files the notes name.
const maxListed = 20

// Check reports each setting that a change weakens.
func Check(c *tree.Change) (rule.Result, error) {
	j := newJudge(c)
	var before, after []*sheet
	compared := 0
	for _, f := range c.Files {
		old, oldErr := read(f, f.Old)
		now, newErr := read(f, f.New)
		switch {
		case newErr != nil && old != nil && len(old.facts)+len(old.runs) > 0:
			j.report(f, clue{}, fmt.Sprintf("this file sets up checks and can no longer be read (%s)", c.Quote(newErr.Error())), string(f.New.OID))
		case oldErr != nil || newErr != nil:
			j.uncompared = append(j.uncompared, f.Path)
		case old != nil || now != nil:
			compared++
			before, after = append(before, old), append(after, now)
		}
	}
	isNil := func(s *sheet) bool { return s == nil }
	j.compare(slices.DeleteFunc(before, isNil), slices.DeleteFunc(after, isNil))
	if j.err != nil {
		return rule.Result{}, fmt.Errorf("comparing settings: %w", j.err)
	}
	j.result.Detail = text.Count(compared, "file") + " of settings compared"
	for _, name := range j.uncompared[:min(len(j.uncompared), maxListed)] {
		j.result.Notes = append(j.result.Notes, "not compared, a version cannot be read: "+name)
	}
	if more := len(j.uncompared) - maxListed; more > 0 {
		j.result.Notes = append(j.result.Notes, fmt.Sprintf("not compared: %d more", more))
	}
	return j.result, nil
}
