package review

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/internal/text"
)

// maxContextLine is where an unchanged line is cut. A changed one never is.
const maxContextLine = 400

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

// printable spells out whatever could start a line of its own, hide text, or
// drive a terminal or a CI runner. Tabs stay.
func printable(code string) string {
	cells := strings.Split(code, "\t")
	for i, cell := range cells {
		cells[i] = text.Line(cell)
	}
	return text.Defuse(strings.Join(cells, "\t"), `\x5b`)
}

// heading introduces a file's rows.
func heading(f *file, rows []row) string {
	facts := []string{string(f.status)}
	if f.status == card.Renamed || f.status == card.Copied {
		facts[0] += " from " + jsonString(f.oldName)
	}
	if f.oldMode != 0 && f.newMode != 0 && f.oldMode != f.newMode {
		facts = append(facts, fmt.Sprintf("mode %o to %o", f.oldMode, f.newMode))
	}
	if len(rows) == 0 {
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
	return `"` + text.Defuse(b.String(), `\u005b`) + `"`
}
