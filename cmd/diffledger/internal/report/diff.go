package report

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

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
