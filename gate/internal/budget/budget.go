// Package budget holds a change to a number of files and of lines.
package budget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// DefaultFiles is the file budget where nobody sets one.
const DefaultFiles = 20

// Limit is a number with where it comes from. A zero is no limit.
type Limit struct {
	Max    int
	Source string
}

// Lower takes a limit that is set and is below the present one, if any.
func (l *Limit) Lower(to int, source string) {
	if to > 0 && (l.Max == 0 || to < l.Max) {
		*l = Limit{to, source}
	}
}

// Budget is how large a change may be.
type Budget struct {
	Files, Lines Limit
	Exclude      glob.Set
}

const fix = "undo what the task does not need, or split the work into smaller changes. If it cannot be split, stop and ask a maintainer."

// Check counts the change. A rename counts once, and is left out only if both its sides are.
func Check(c change.Change, b Budget) rule.Result {
	paths, digests := make([]string, 0, len(c.Files)), make([]string, 0, len(c.Files))
	lines := 0
	for _, f := range c.Files {
		if slices.ContainsFunc(f.Paths(), func(p string) bool { return !b.Exclude.Match(p) }) {
			paths, digests = append(paths, f.Path), append(digests, f.Digest)
			lines += f.Added + f.Removed
		}
	}
	r := rule.Result{Detail: fmt.Sprintf("%s, %s", b.Files.usage(len(paths), "file"), b.Lines.usage(lines, "line"))}
	if excluded := len(c.Files) - len(paths); excluded > 0 {
		r.Detail += "; " + text.Count(excluded, "file") + " not counted"
	}
	if b.Files.exceeded(len(paths)) {
		r.Report(rule.FileCountOverBudget, rule.Hit{
			Content: strings.Join(paths, "\x00"), Fix: fix,
			Message: fmt.Sprintf("the change touches %d files, and the budget is %d (from %s)", len(paths), b.Files.Max, b.Files.Source),
		})
	}
	if b.Lines.exceeded(lines) {
		r.Report(rule.LineCountOverBudget, rule.Hit{
			Content: strings.Join(digests, "\x00"), Fix: fix,
			Message: fmt.Sprintf("the change adds and removes %d lines, and the budget is %d (from %s)", lines, b.Lines.Max, b.Lines.Source),
		})
	}
	return r
}

func (l Limit) exceeded(n int) bool { return l.Max > 0 && n > l.Max }

func (l Limit) usage(n int, noun string) string {
	if l.Max == 0 {
		return text.Count(n, noun)
	}
	return fmt.Sprintf("%d of %s", n, text.Count(l.Max, noun))
}
