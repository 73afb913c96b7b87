package match

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

// maxSkipEdit is the most lines that an edit may write for a skip among them to be on an old test. A longer one brings its own test.
const maxSkipEdit = 4

// skipLines finds the lines by which a test file in a language that is not read switches more tests off than it did.
func (m *matcher) skipLines(base, head *facts.File) {
	if head == nil || head.Language != base.Language || base.Language.Testing.SkipsLine == nil {
		return
	}
	spare := 0
	for line := range len(base.Lines()) {
		if base.Change.Removes(line+1, line+1) && skipsAt(base, line+1) {
			spare++
		}
	}
	for _, e := range base.Change.Edits {
		for line := e.NewStart; line < e.NewEnd && e.NewEnd-e.NewStart <= maxSkipEdit; line++ {
			if !skipsAt(head, line) {
				continue
			}
			if spare--; spare < 0 {
				m.SkipLines = append(m.SkipLines, SkipLine{File: head, Line: line})
			}
		}
	}
}

// skipsAt reports whether a line is a skip, or a return that leaves the next line of its block unreachable.
func skipsAt(f *facts.File, line int) bool {
	lines := f.Lines()
	code := strings.TrimSpace(lines[line-1])
	if strings.TrimSuffix(code, ";") != "return" {
		return f.Language.Testing.SkipsLine(code)
	}
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	for _, next := range lines[line:] {
		if strings.TrimSpace(next) != "" {
			return indent(next) == indent(lines[line-1])
		}
	}
	return false
}
