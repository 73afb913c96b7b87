package pull

import (
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// document is what a reader of some Markdown sees as its author's own words:
// neither what is hidden in an HTML comment, nor what is shown as an example.
type document struct {
	// blocks holds the inside of each fenced diffledger block.
	blocks []string
	// prose holds the lines outside every fence.
	prose []string
}

var opening = lazy.Compile("^( {0,3})(```+|~~~+)([^`]*)$")

func parse(markdown string) document {
	var d document
	lines := strings.Split(strings.ReplaceAll(strings.TrimPrefix(markdown, "\ufeff"), "\r\n", "\n"), "\n")
	hidden := false
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		fence := opening.FindStringSubmatch(line)
		switch {
		case hidden:
			_, after, closed := strings.Cut(line, "-->")
			hidden = !closed || opensComment(after)
		case fence != nil:
			var inside string
			if inside, lines = fenced(lines, len(fence[1]), fence[2]); strings.EqualFold(strings.TrimSpace(fence[3]), "diffledger") {
				d.blocks = append(d.blocks, inside)
			}
		default:
			d.prose, hidden = append(d.prose, line), opensComment(line)
		}
	}
	return d
}

func opensComment(line string) bool {
	_, opens := visible(line)
	return opens
}

// visible returns a line with a NUL in place of each code span and comment, up
// to a comment that stays open. It is no regular expression, which would read
// to the line's end again for each span that follows an open comment.
func visible(line string) (shown string, opensComment bool) {
	var b strings.Builder
	for line != "" {
		if comment, ok := strings.CutPrefix(line, "<!--"); ok {
			if _, line, ok = strings.Cut(comment, "-->"); !ok {
				return b.String(), true
			}
			b.WriteByte(0)
			continue
		}
		next, rest := line[0], line[1:]
		if next == '`' && strings.Contains(rest, "`") {
			next, rest = 0, rest[strings.IndexByte(rest, '`')+1:]
		}
		b.WriteByte(next)
		line = rest
	}
	return b.String(), false
}

// fenced takes lines up to the closing fence or, with none, to the end.
func fenced(lines []string, indent int, fence string) (inside string, rest []string) {
	var b strings.Builder
	for i, line := range lines {
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" && !strings.HasPrefix(line, "    ") {
			return b.String(), lines[i+1:]
		}
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		b.WriteString(line[min(spaces, indent):] + "\n")
	}
	return b.String(), nil
}
