package secret

import (
	"bytes"
	"sort"
)

// side is one side of a hunk as plain text: its context, and either its added
// or its removed lines.
type side struct {
	text []byte
	// changed lists the stretches of text that are not context, in order.
	changed []span
}

// span is a range of offsets.
type span struct{ start, end int }

// sideOf appends to buf the lines of a hunk that have mark or are context.
func sideOf(buf, hunk []byte, mark byte) side {
	s := side{text: buf}
	for line := range bytes.Lines(hunk) {
		if !onSide(line, mark) {
			continue
		}
		start, isChanged := len(s.text), line[0] == mark
		s.text = append(s.text, content(line)...)
		switch last := len(s.changed) - 1; {
		case !isChanged:
		case last >= 0 && s.changed[last].end == start:
			s.changed[last].end = len(s.text)
		default:
			s.changed = append(s.changed, span{start, len(s.text)})
		}
	}
	return s
}

func onSide(line []byte, mark byte) bool {
	return line[0] == mark || line[0] != '+' && line[0] != '-' && line[0] != '\\'
}

// content takes the mark off a line. An empty line of context may have lost its own.
func content(line []byte) []byte {
	if line[0] == '\n' {
		return line
	}
	return line[1:]
}

// measure counts the bytes and the lines that a hunk has on one side.
func measure(hunk []byte, mark byte) (size, lines int) {
	for line := range bytes.Lines(hunk) {
		if onSide(line, mark) {
			size, lines = size+len(content(line)), lines+1
		}
	}
	return size, lines
}

// hasMark reports whether any line of the hunk has the mark.
func hasMark(hunk []byte, mark byte) bool {
	// The mark is looked for first, since a hunk without it has many more newlines.
	for at := 0; ; at++ {
		i := bytes.IndexByte(hunk[at:], mark)
		if at += i; i < 0 || at == 0 || hunk[at-1] == '\n' {
			return i >= 0
		}
	}
}

// firstChange returns the first changed offset from start to end.
func (s side) firstChange(start, end int) (int, bool) {
	i := sort.Search(len(s.changed), func(i int) bool { return s.changed[i].end > start })
	if i == len(s.changed) || s.changed[i].start >= end {
		return 0, false
	}
	return max(start, s.changed[i].start), true
}

// lineCounter numbers offsets that come in roughly rising order.
type lineCounter struct {
	text     []byte
	at, line int
}

func (c *lineCounter) lineOf(offset int) int {
	if offset >= c.at {
		c.line += bytes.Count(c.text[c.at:offset], newline)
	} else {
		c.line -= bytes.Count(c.text[offset:c.at], newline)
	}
	c.at = offset
	return c.line
}

var newline = []byte("\n")

// lineAfter returns the start of the first line at or after the offset.
func lineAfter(text []byte, at int) int {
	if at <= 0 {
		return 0
	}
	if i := bytes.IndexByte(text[at-1:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}
