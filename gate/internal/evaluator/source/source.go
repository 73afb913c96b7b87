// Package source finds what a change leaves in place of working code: elisions,
// conflict markers, stubs, scratch files, suppressions, swallowed errors and
// source that knows when it is under test.
//
// An adapter turns a version of a file into an outline, the rules find marks in
// outlines, and a mark is reported unless the old side of the change has it too.
package source

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxListed is how many paths one note names.
const maxListed = 20

// Check applies the rules on source to a change.
func Check(c *tree.Change) (rule.Result, error) {
	var (
		result        rule.Result
		before, after []*mark
		read          coverage
	)
	for _, f := range c.Files {
		if err := checkScratch(c, f, &result); err != nil {
			return rule.Result{}, err
		}
		if f.New != nil && f.New.Unread != "" {
			read.unread = append(read.unread, fmt.Sprintf("%s (%s)", f.Path, f.New.Unread))
			continue
		}
		old, now := outlines(f)
		read.add(now)
		before = append(before, old.marks()...)
		after = append(after, now.marks()...)
	}
	report(c, fresh(before, after), &result)
	result.Detail, result.Notes = read.detail(), read.notes()
	return result, nil
}

func report(c *tree.Change, marks []*mark, result *rule.Result) {
	seen := map[string]int{}
	for _, m := range marks {
		if m.downgraded {
			m.rule = rule.StubAdded
		}
		// Equal marks in one file are numbered, so that each has an id of its own.
		identity := m.file.Path + "\x00" + m.exact
		seen[identity]++
		result.Report(m.rule, rule.Hit{
			Path: m.file.Path, Line: m.line, Content: fmt.Sprintf("%s\x00%d", m.exact, seen[identity]),
			Message: m.problem + ": " + c.Quote(m.code), Fix: m.fix,
		})
	}
}

// coverage records how each file was read.
type coverage struct {
	parsed                int
	other, broken, unread []string
}

func (c *coverage) add(o *outline) {
	switch {
	case o == nil:
	case o.parsed:
		c.parsed++
	case o.language == "":
		c.other = append(c.other, o.version.Path)
	default:
		c.broken = append(c.broken, o.version.Path)
	}
}

func (c *coverage) detail() string {
	return fmt.Sprintf("%s read as syntax trees, %d as text", text.Count(c.parsed, "file"), len(c.other)+len(c.broken))
}

func (c *coverage) notes() []string {
	var notes []string
	list := func(title string, paths []string) {
		if len(paths) == 0 {
			return
		}
		note := title + ": " + strings.Join(paths[:min(len(paths), maxListed)], ", ")
		if len(paths) > maxListed {
			note += fmt.Sprintf(" and %d more", len(paths)-maxListed)
		}
		notes = append(notes, note)
	}
	list("text rules only, in another language", c.other)
	list("text rules only, does not parse", c.broken)
	list("not read", c.unread)
	return notes
}
