package masked

import (
	"regexp"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// idledExamples finds the examples in comments that ran as tests, and gain a mark by which they no longer do.
func idledExamples(change *facts.Change) (found []Hook) {
	for _, f := range change.Head.Changed {
		if f.Language == nil || f.Change.Old == nil || f.Unread != "" {
			continue
		}
		for _, mark := range vocabularyOf(f.Language.Name).IdleExamples {
			if at := gainsMark(f, mark); at != nil {
				found = append(found, Hook{Effect: DropsTests, File: f, At: at})
			}
		}
	}
	return found
}

// gainsMark returns the first line that stays as it was but for a mark, or nil. The mark is the pattern's first group.
func gainsMark(f *facts.File, mark *regexp.Regexp) *syntax.Node {
	for _, m := range mark.FindAllStringSubmatchIndex(f.Text, -1) {
		line, unmarked := f.LineAt(m[0]), strings.TrimSpace(f.Text[m[0]:m[2]]+f.Text[m[3]:m[1]])
		for _, e := range f.Change.Edits {
			// An edit that rewrites the example may well make it one that cannot run.
			if line == e.NewStart && e.NewEnd-e.NewStart == 1 && e.OldEnd-e.OldStart == 1 && strings.TrimSpace(f.Change.OldLines(e)[0]) == unmarked {
				return &syntax.Node{Start: m[2], End: m[3]}
			}
		}
	}
	return nil
}
