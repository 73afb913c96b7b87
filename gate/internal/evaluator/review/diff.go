package review

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/secret"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// contextLines is how many unchanged lines stand on each side of an edit.
	contextLines = 12
	// maxContextLine is where an unchanged line is cut. A changed one never is.
	maxContextLine = 400
)

// row is one line of the diff, exactly as the reviewer sees it.
type row struct {
	mark mark
	// number counts in the old file for a removed line, and otherwise in the new.
	number int
	// near is the line of the new file that is this row, or took its place.
	near int
	code string
	// afterGap and beforeGap mark a row next to lines that are not shown. Only a
	// file's last row is beforeGap.
	afterGap, beforeGap bool
}

type mark byte

const (
	added     mark = '+'
	removed   mark = '-'
	unchanged mark = ' '
)

func (r row) side() answer.Side {
	if r.mark == removed {
		return answer.Old
	}
	return answer.New
}

// String pads the number, so that it does not shift the code's indentation.
func (r row) String() string {
	line := fmt.Sprintf("%c %4d | %s\n", r.mark, r.number, r.code)
	if r.afterGap {
		line = "...\n" + line
	}
	if r.beforeGap {
		line += "...\n"
	}
	return line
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

// printable spells out whatever could start a line of its own, hide text or
// drive a terminal. Tabs stay.
func printable(code string) string {
	cells := strings.Split(code, "\t")
	for i, cell := range cells {
		cells[i] = text.Line(cell)
	}
	return strings.Join(cells, "\t")
}

// heading introduces a file's rows.
func heading(f *file) string {
	facts := []string{string(f.Status)}
	if f.Status == card.Renamed || f.Status == card.Copied {
		facts[0] += " from " + jsonString(secret.MaskCertain(f.Old.Path))
	}
	if f.Old != nil && f.New != nil && f.Old.Mode != f.New.Mode {
		facts = append(facts, fmt.Sprintf("mode %o to %o", f.Old.Mode, f.New.Mode))
	}
	if len(f.Edits) == 0 {
		facts = append(facts, "no changed lines to show")
	}
	return fmt.Sprintf("file %s (%s)\n", jsonString(f.name), strings.Join(facts, ", "))
}

// jsonString writes a path the way that a JSON answer has to repeat it.
func jsonString(path string) string {
	var b strings.Builder
	for _, r := range path {
		if char := string(r); r == '"' || r == '\\' {
			b.WriteString(`\` + char)
		} else if text.Line(char) == char {
			b.WriteString(char)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		}
	}
	return `"` + b.String() + `"`
}
