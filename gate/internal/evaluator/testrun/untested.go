package testrun

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/coverage"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxRanges bounds the untested ranges on the card.
const maxRanges = 10_000

// judgeCoverage reports the changed lines of the product that no test ran.
func (j *judge) judgeCoverage(m *measure, trouble error) *card.Coverage {
	files := j.split.writtenProduct()
	if trouble != nil && len(files) > 0 {
		j.add(rule.ChangeUntested, rule.Hit{
			Content: "no coverage", Message: "the coverage of the changed lines is unknown: " + trouble.Error(),
			Fix: "if the change keeps coverage from being measured, undo that; if not, tell a maintainer that the test command needs repair.",
		})
	}
	if trouble != nil {
		return nil
	}
	total, unlisted := &card.Coverage{}, 0
	for _, f := range files {
		if !m.knows(f) {
			j.note("the coverage does not measure " + f.Path + unmeasuredBecause(m, f))
			continue
		}
		seen := map[string]int{}
		for _, r := range untestedRanges(f, m.of(f), total) {
			if len(total.Untested) < maxRanges {
				total.Untested = append(total.Untested, r)
			}
			if len(total.Untested) > maxListed {
				unlisted++
				continue
			}
			code := strings.Join(strings.Fields(strings.Join(f.Lines()[r.First-1:r.Last], " ")), " ")
			seen[code]++
			j.reportUntested(f, r, m.of(f) != nil, fmt.Sprint(code, "\x00", seen[code]))
		}
	}
	if unlisted > 0 {
		j.add(rule.ChangeUntested, rule.Hit{
			Content: fmt.Sprint(unlisted, " more"),
			Message: fmt.Sprintf("no test runs %s of changed lines, beyond the %d that are listed", text.Count(unlisted, "more range"), maxListed),
			Fix:     "add tests that reach them. The card has them under `coverage`.",
		})
	}
	if total.Lines == 0 {
		return nil
	}
	return total
}

func unmeasuredBecause(m *measure, f *facts.File) string {
	if m.Doubts(f.Path) {
		return ": the path that it gives fits other files too"
	}
	return ", nor any file of its language"
}

func (j *judge) reportUntested(f *facts.File, r card.Range, isListed bool, content string) {
	message := fmt.Sprintf("no test runs lines %d to %d, from `%s` on", r.First, r.Last, j.split.Quote(f.Lines()[r.First-1]))
	if r.First == r.Last {
		message = fmt.Sprintf("no test runs line %d, `%s`", r.First, j.split.Quote(f.Lines()[r.First-1]))
	}
	if !isListed {
		message += ", since the coverage report does not list the file"
	}
	j.add(rule.ChangeUntested, rule.Hit{
		Path: f.Path, Line: r.First, Content: content, Message: message,
		Fix: "add a test that reaches this code and checks what it does, or remove the code if nothing needs it.",
	})
}

// untestedRanges adds a file's changed lines to the total. A range goes on over changed lines that have nothing to run.
func untestedRanges(f *facts.File, lines coverage.Lines, total *card.Coverage) (ranges []card.Range) {
	if lines == nil {
		lines = statements(f)
	}
	counts := productCode(f)
	for _, edit := range f.Change.Edits {
		open := false
		for line := edit.NewStart; line < edit.NewEnd; line++ {
			if lines.At(line) == coverage.Unlisted || !counts[line] {
				continue
			}
			switch total.Lines++; {
			case lines.At(line) == coverage.Ran:
				total.Ran, open = total.Ran+1, false
			case open:
				ranges[len(ranges)-1].Last = line
			default:
				ranges, open = append(ranges, card.Range{Path: f.Path, First: line, Last: line}), true
			}
		}
	}
	return ranges
}

// statements has as missed each line on which a statement of a function starts.
func statements(f *facts.File) coverage.Lines {
	lines := make(coverage.Lines, len(f.Lines())+1)
	mark := func(n *syntax.Node) {
		// A word alone is a placeholder, as in a method that is there to be overridden.
		if n.Start < n.End && !n.Is(syntax.Block) && (len(n.Kids) > 0 || !n.Is(syntax.Other)) {
			lines[f.Line(n)] = coverage.Missed
		}
	}
	var visit func(n *syntax.Node, inFunction bool)
	visit = func(n *syntax.Node, inFunction bool) {
		for i := 0; n.Kid(i) != nil; i++ {
			isBody := n.Is(syntax.Func) && i == 1
			if isBody || inFunction && n.Is(syntax.Block) {
				mark(n.Kids[i])
			}
			visit(n.Kids[i], inFunction || isBody)
		}
	}
	visit(f.Root(), false)
	return lines
}

// framing are the words that only open or close a block.
const framing facts.Words = "else end do try finally begin"

// productCode says of each line whether it has code of the product. Tools that
// measure by ranges also list comments, brackets, and the tests inside a file.
func productCode(f *facts.File) []bool {
	code := []byte(f.Text)
	blank := func(start, end int) { syntax.Blank(code[min(start, end, len(code)):min(end, len(code))]) }
	if tree := f.Syntax(); tree != nil {
		for _, comment := range tree.Comments {
			blank(comment.Start, comment.End)
		}
		done := 0
		for n := range tree.Root.All() {
			if isTestCode := f.Language.Testing.IsTestCode; isTestCode != nil && n.End > done && isTestCode(n) {
				for _, part := range append(slices.Clip(n.Marks), n) {
					blank(part.Start, part.End)
				}
				done = n.End
			}
		}
	}
	counts := []bool{false}
	for line := range strings.Lines(string(code)) {
		rest := strings.Trim(line, " \t\r\n{}()[];,:#")
		counts = append(counts, rest != "" && !framing.Has(rest))
	}
	return counts
}
