package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Diff holds the lines of a masked diff by the path that the card gives each file. A nil Diff is an empty one.
type Diff map[string][]diffLine

// lineKind is the first character of a line of a hunk.
type lineKind byte

const (
	hunkLine    lineKind = '@'
	contextLine lineKind = ' '
	removedLine lineKind = '-'
	addedLine   lineKind = '+'
)

type diffLine struct {
	kind lineKind
	// old and new are the line's numbers or, on the side that lacks it, that of the next line there.
	old, new int
	text     string
}

func (l diffLine) changed() bool { return l.kind == removedLine || l.kind == addedLine }

var hunkHeader = lazy.Compile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// ParseDiff reads what package gate's ShowDiff gives. That may end a file in the
// middle of a hunk and has no binary data, so a strict parser would refuse it.
func ParseDiff(masked string) Diff {
	diff := Diff{}
	var path string
	var at diffLine
	var oldLeft, newLeft int
	for line := range strings.Lines(masked) {
		line = strings.TrimRight(line, "\r\n")
		if oldLeft > 0 || newLeft > 0 {
			line = cmp.Or(line, " ")
			if at.kind, at.text = lineKind(line[0]), line[1:]; at.changed() || at.kind == contextLine {
				diff[path] = append(diff[path], at)
				if at.kind != addedLine {
					at.old, oldLeft = at.old+1, oldLeft-1
				}
				if at.kind != removedLine {
					at.new, newLeft = at.new+1, newLeft-1
				}
				continue
			}
			if line[0] != '\\' {
				oldLeft, newLeft = 0, 0
			}
		}
		if strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
			path = cmp.Or(headerPath(line[len("--- "):]), path)
		} else if m := hunkHeader.FindStringSubmatch(line); m != nil {
			at.old, oldLeft = hunkRange(m[1], m[2])
			at.new, newLeft = hunkRange(m[3], m[4])
			diff[path] = append(diff[path], diffLine{kind: hunkLine, old: at.old, new: at.new, text: line})
		}
	}
	return diff
}

// hunkRange reads one side of a hunk's header. An empty side names the line before it.
func hunkRange(start, count string) (first, lines int) {
	first, _ = strconv.Atoi(start)
	if lines, _ = strconv.Atoi(cmp.Or(count, "1")); lines == 0 {
		first++
	}
	return first, lines
}

// headerPath gives the path of a "---" or "+++" line as a card spells it.
func headerPath(name string) string {
	if name, _, _ = strings.Cut(name, "\t"); name == "/dev/null" {
		return ""
	}
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if _, rest, prefixed := strings.Cut(name, "/"); prefixed {
		name = rest
	}
	if !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return name
}

// edit is a run of removed lines and the added ones that replace them, as indexes into a file's lines.
type edit struct{ start, added, end int }

// editAt finds the edit that adds the head's line, or that removes what stood at it. Line 0 asks for the first.
func editAt(lines []diffLine, line int) (edit, bool) {
	i, _ := slices.BinarySearchFunc(lines, line, func(l diffLine, line int) int { return l.new - line })
	for i < len(lines) && !lines[i].changed() && (line == 0 || lines[i].new == line) {
		i++
	}
	// What is removed from a file's end is reported at its last line.
	if i == len(lines) || !lines[i].changed() || line > 0 && lines[i].new != line && (lines[i].new != line+1 || lines[i].kind != removedLine) {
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
	return len(lines) > 0 && strings.Contains(lines[0].text, " +0,0 @@")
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

// excerpt gives a few lines of what stood at a finding's place, and of what stands there now.
func (d Diff) excerpt(f card.Finding) []diffLine {
	const most = 3
	lines := d[f.Path]
	e, found := editAt(lines, f.Line)
	if deletesAll(lines) {
		e, found = edit{min(max(f.Line, 1), len(lines)), len(lines), len(lines)}, true
	}
	// A failure of a whole file is not about any one edit, and a masked secret shows nothing.
	if !found || f.Line == 0 && f.Level != card.LevelNeedsHuman || strings.HasPrefix(string(f.Rule), "secret-") {
		return nil
	}
	before, after := lines[e.start:e.added], lines[e.added:e.end]
	offset := max(slices.IndexFunc(after, func(l diffLine) bool { return l.new == f.Line }), 0)
	if i := quotedIn(before, f.Message); i >= 0 {
		before = before[i:]
	} else if len(before) == len(after) {
		before = before[offset:]
	}
	return slices.Concat(firstLines(before, most), firstLines(after[offset:], most))
}

// firstLines passes over blank lines.
func firstLines(lines []diffLine, most int) (first []diffLine) {
	for _, l := range lines {
		if strings.TrimSpace(l.text) == "" {
			continue
		}
		if first = append(first, l); len(first) == most {
			break
		}
	}
	return first
}
