package review

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/text"
)

// contextLines is how many unchanged lines stand on each side of an edit.
const contextLines = 12

// FromTrees plans the review of a change that git holds.
func FromTrees(c *tree.Change) *Plan {
	p := newPlan(c.Masks)
	for _, changed := range c.Files {
		f := &file{name: p.nameOf(changed.Path), status: changed.Status, unread: unreadable(changed)}
		if v := changed.Old; v != nil {
			f.oldName, f.oldMode = p.nameOf(v.Path), v.Mode
		}
		if v := changed.New; v != nil {
			f.newMode, f.digest = v.Mode, string(v.OID)
		}
		rows := diffRows(changed, &p.masker)
		if f.unread == "" {
			f.digest = digest(rows)
		}
		p.add(f, rows)
	}
	return p
}

// digest leaves out the unchanged lines and all numbers, which a rebase alters.
func digest(rows []row) string {
	sum := sha256.New()
	for _, r := range rows {
		if r.mark != unchanged {
			fmt.Fprintf(sum, "%c%s\n", r.mark, r.code)
		}
	}
	return string(sum.Sum(nil))
}

// unreadable says why the content that a file brings has no lines to show. A
// deletion or a plain move brings none, so its heading says all.
func unreadable(f *tree.File) string {
	switch {
	case f.New == nil, f.Old != nil && f.Old.OID == f.New.OID:
		return ""
	case f.New.Unread != "":
		return "the content is " + f.New.Unread
	case f.Old != nil && f.Old.Unread != "":
		return "the former content is " + f.Old.Unread
	}
	return ""
}

// diffRows lays out a file's edits.
func diffRows(f *tree.File, m *masker) []row {
	if len(f.Edits) == 0 {
		return nil
	}
	before, after := m.lines(f.Old), m.lines(f.New)
	var rows []row
	next := 1 // the first line of the new file that is not yet shown
	keep := func(from, to int) {
		for n := max(from, next); n < min(to, len(after)+1); n++ {
			code := text.Clip(printable(after[n-1]), maxContextLine)
			rows = append(rows, row{mark: unchanged, number: n, near: n, code: code, afterGap: n > next})
			next = n + 1
		}
	}
	for i, e := range f.Edits {
		for _, n := range enclosing(after, next, e.NewStart-contextLines) {
			keep(n, n+1)
		}
		keep(e.NewStart-contextLines, e.NewStart)
		for n := e.OldStart; n < e.OldEnd; n++ {
			rows = append(rows, row{mark: removed, number: n, near: min(e.NewStart, len(after)), code: printable(before[n-1])})
		}
		for n := e.NewStart; n < e.NewEnd; n++ {
			rows = append(rows, row{mark: added, number: n, near: n, code: printable(after[n-1])})
		}
		next = e.NewEnd
		end := next + contextLines
		if i+1 < len(f.Edits) {
			end = min(end, f.Edits[i+1].NewStart)
		}
		keep(next, end)
	}
	rows[len(rows)-1].beforeGap = next <= len(after)
	return rows
}

// enclosing picks, from the lines [from, to), those that open the blocks which
// line to is in, going by indentation: its function, say, and that one's class.
func enclosing(lines []string, from, to int) []int {
	var openers []int
	depth := math.MaxInt
	for n := to; n >= from && depth > 0; n-- {
		code := strings.TrimLeft(lines[n-1], " \t")
		indent := len(lines[n-1]) - len(code)
		if first, _ := utf8.DecodeRuneInString(code); !unicode.IsLetter(first) || indent >= depth {
			continue
		}
		if depth = indent; n < to {
			openers = append(openers, n)
		}
	}
	slices.Reverse(openers)
	return openers
}
