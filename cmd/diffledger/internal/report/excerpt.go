package report

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

// edit is a run of removed lines and the added ones that replace them, as indexes into a file's lines.
type edit struct{ start, added, end int }

// editAt finds the edit that adds the head's line, or that removes what stood at it. Line 0 asks for the first.
func editAt(lines []diffLine, line int) (edit, bool) {
	i := from(lines, line)
	for i < len(lines) && !lines[i].changed() && (line == 0 || lines[i].new == line) {
		i++
	}
	if i == len(lines) || !lines[i].changed() {
		return edit{}, false
	}
	// What is removed from a file's end is reported at its last line.
	atEnd := lines[i].new == line+1 && lines[len(lines)-1].kind == removedLine && lines[len(lines)-1].new == line+1
	if line > 0 && lines[i].new != line && !atEnd {
		return edit{}, false
	}
	e := edit{start: i}
	for e.start > 0 && lines[e.start-1].changed() {
		e.start--
	}
	for e.added = e.start; e.added < len(lines) && lines[e.added].kind == removedLine; {
		e.added++
	}
	for e.end = e.added; e.end < len(lines) && lines[e.end].kind == addedLine; {
		e.end++
	}
	return e, true
}

// deletesAll holds for a file of which nothing is left. Its findings have the base's lines.
func deletesAll(lines []diffLine) bool {
	return len(lines) > 0 && strings.Contains(lines[0].text, " +0,0 @@") && lines[len(lines)-1].kind == removedLine
}

// quotation matches what a message quotes: code, or the name of a test.
var quotation = lazy.Compile("`[^`]+`|\"[^\"]+\"")

// quotedIn returns the index of a line that holds something which the message quotes, or -1.
func quotedIn(lines []diffLine, message string) int {
	const enough = 30 // a long quotation is clipped, or joins several lines
	quotes := quotation.FindAllString(message, -1)
	slices.SortStableFunc(quotes, func(a, b string) int { return int(b[0]) - int(a[0]) }) // code, in backticks, first
	for _, quote := range quotes {
		quote = quote[1:min(len(quote)-1, enough)]
		if i := slices.IndexFunc(lines, func(l diffLine) bool { return strings.Contains(l.text, quote) }); i >= 0 {
			return i
		}
	}
	return -1
}

// sides gives what stood at a finding's place and what stands there now, each to the end of the edit.
func sides(lines []diffLine, f card.Finding) (before, after []diffLine) {
	if !inOrder(lines) {
		return nil, nil
	}
	if deletesAll(lines) {
		return lines[min(max(f.Line, 1), len(lines)):], nil
	}
	e, found := editAt(lines, f.Line)
	if !found {
		return nil, nil
	}
	before, after = lines[e.start:e.added], lines[e.added:e.end]
	offset := 0
	if len(after) > 0 {
		offset = min(max(f.Line-after[0].new, 0), len(after)-1)
	}
	if i := quotedIn(before, f.Message); i >= 0 {
		before = before[i:]
	} else if len(before) == len(after) {
		before = before[offset:]
	}
	return before, after[offset:]
}

// excerpt gives a few lines of each side.
func (d Diff) excerpt(f card.Finding) []diffLine {
	// A failure of a whole file is not about any one edit, and a masked secret shows nothing.
	if f.Line == 0 && f.Level != card.LevelNeedsHuman || strings.HasPrefix(string(f.Rule), "secret-") {
		return nil
	}
	before, after := sides(d[f.Path], f)
	return slices.Concat(firstLines(before), firstLines(after))
}

// lineOf gives the line that a finding is about, or the zero line if the diff lacks it.
func lineOf(lines []diffLine, f card.Finding) diffLine {
	if f.Line == 0 || !inOrder(lines) {
		return diffLine{}
	}
	before, after := sides(lines, f)
	switch {
	case len(after) > 0:
		return after[0]
	case len(before) > 0 && (deletesAll(lines) || quotedIn(before, f.Message) == 0):
		return before[0]
	}
	for _, l := range lines[from(lines, f.Line):] {
		if l.new > f.Line {
			break
		}
		if l.kind == contextLine {
			return l
		}
	}
	if len(before) > 0 {
		return before[0]
	}
	return diffLine{}
}

// inOrder does not hold for a file that a saved series of commits edits twice, where a number may mean either version.
func inOrder(lines []diffLine) bool {
	return slices.IsSortedFunc(lines, func(a, b diffLine) int { return a.new - b.new })
}

// from returns the index of the first line that is at or after a line of the head.
func from(lines []diffLine, line int) int {
	i, _ := slices.BinarySearchFunc(lines, line, func(l diffLine, line int) int { return l.new - line })
	return i
}

// firstLines passes over blank lines, and clips long ones.
func firstLines(lines []diffLine) (first []diffLine) {
	const most, longest = 3, 160
	for _, l := range lines {
		if strings.TrimSpace(l.text) == "" {
			continue
		}
		l.text = text.Clip(l.text, longest)
		if first = append(first, l); len(first) == most {
			break
		}
	}
	return first
}
