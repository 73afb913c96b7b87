package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// A mark is a place, on either side of the change, that a rule objects to.
type mark struct {
	rule         rule.Rule
	problem, fix string

	file *tree.File
	line int
	// edit is the index of the nearest edit.
	edit int
	code string

	// An old mark accounts for a new one that has the same exact anywhere in the
	// change, the same kind in the same file, or the same family in the same
	// edit. An empty kind or family matches nothing.
	exact, kind, family string

	// fate is set on a mark about an error. Short of dropped, it counts only where it replaces a better one.
	fate fate
	// downgraded is set on an elision that is reported as a stub.
	downgraded bool
}

func (o *outline) marks() []*mark {
	if o == nil || len(o.windows) == 0 {
		return nil
	}
	marks := slices.Concat(o.conflicts(), o.elisions())
	if !o.generated {
		marks = slices.Concat(marks, o.testAwareness(), o.stubs(), o.suppressions(), o.swallowedErrors())
	}
	slices.SortStableFunc(marks, func(a, b *mark) int { return a.line - b.line })
	return marks
}

// mark makes a mark on the lines that a span lies on.
func (o *outline) mark(r rule.Rule, at span, problem, fix string) *mark {
	first, last := o.lineOf(at.start), o.lineOf(max(at.start, at.end-1))
	lines := span{o.starts[first-1], o.lineEnd(last)}
	if lines.end-lines.start <= at.end-at.start+maxLineLength {
		at = lines
	}
	code := o.text(at)
	return &mark{
		rule: r, problem: problem, fix: fix,
		file: o.file, line: first, edit: o.editNear(first), code: code, exact: squeeze(code),
	}
}

// squeeze drops what a formatter may change: spaces, separators and the kind of quote.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == ';' || r == ',':
			return -1
		case r == '\'':
			return '"'
		}
		return r
	}, code)
}

// likeness is what two marks must share for one to account for the other.
type likeness struct {
	rule card.Rule
	file *tree.File
	edit int
	text string
	fate fate
}

// likenesses runs from the closest match to the loosest.
var likenesses = []func(*mark) likeness{
	func(m *mark) likeness { return likeness{file: m.file, edit: m.edit, text: m.exact} },
	func(m *mark) likeness { return likeness{file: m.file, text: m.exact} },
	func(m *mark) likeness { return likeness{text: m.exact} },
	func(m *mark) likeness { return likeness{file: m.file, text: m.kind} },
	func(m *mark) likeness { return likeness{file: m.file, edit: m.edit, text: m.family} },
}

// fresh returns the marks of after that no mark of before accounts for.
func fresh(before, after []*mark) []*mark {
	for _, of := range likenesses {
		before, after = cancel(before, after, of)
	}
	gone := map[likeness]int{}
	for _, m := range before {
		gone[likeness{file: m.file, text: m.exact, fate: m.fate}]++
	}
	return slices.DeleteFunc(after, func(m *mark) bool {
		if m.rule.ID != rule.ErrorSwallowed.ID || m.fate == dropped {
			return false
		}
		for better := passedOn; better < m.fate; better++ {
			if key := (likeness{file: m.file, text: m.exact, fate: better}); gone[key] > 0 {
				gone[key]--
				return false
			}
		}
		return true
	})
}

// cancel takes like marks out of both lists, one for one.
func cancel(before, after []*mark, of func(*mark) likeness) (old, now []*mark) {
	key := func(m *mark) likeness {
		l := of(m)
		l.rule, l.fate = m.rule.ID, m.fate
		return l
	}
	spare, used := map[likeness]int{}, map[likeness]int{}
	for _, m := range before {
		spare[key(m)]++
	}
	for _, m := range after {
		if k := key(m); k.text != "" && used[k] < spare[k] {
			used[k]++
		} else {
			now = append(now, m)
		}
	}
	for _, m := range before {
		if k := key(m); used[k] > 0 {
			used[k]--
		} else {
			old = append(old, m)
		}
	}
	return old, now
}
