package source

import (
	"iter"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxLineLength is the length past which a line is taken for minified code or
// data, and no pattern is tried on it.
const maxLineLength = 2000

// A span is the bytes [start, end) of a version's text.
type span struct{ start, end int }

// spans is in order, and none overlaps another.
type spans []span

// add appends a span, unless it lies in the last one.
func (s *spans) add(at span) {
	if n := len(*s); n == 0 || (*s)[n-1].end <= at.start {
		*s = append(*s, at)
	}
}

func (s spans) hold(offset int) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].end > offset })
	return i < len(s) && s[i].start <= offset
}

// An outline is all that the rules know of one version of a file. It is
// complete only near the edits.
type outline struct {
	file     *tree.File
	version  *tree.Version
	language tree.Language
	// parsed is false where the text rules stand in for a syntax tree.
	parsed, isNew, isTest, generated bool
	// starts holds the offset of each line.
	starts []int
	// windows holds, for each edit, its lines and one more on either side.
	windows []window

	comments, literals spans
	// tests is test code inside a source file, and abstract is code that is
	// there to be overridden.
	tests, abstract spans
	sites           []errorSite
}

// A window is the lines first to last.
type window struct{ first, last int }

// outlines reads both versions of a file. Both are read as text if the new one
// does not parse, so that they stay comparable.
func outlines(f *tree.File) (old, now *outline) {
	asText := false
	if s := f.New.Syntax(); s != nil {
		asText = s.Broken
	}
	old, now = newOutline(f, f.Old, asText), newOutline(f, f.New, asText)
	// Only the old version can vouch for a file: a marker in the change loosens nothing.
	if old != nil && now != nil && generatedHeader.MatchString(f.Old.Text[:min(len(f.Old.Text), 1000)]) {
		old.generated, now.generated = true, true
	}
	return old, now
}

var generatedHeader = lazy.Compile(`(?i)@generated|generated\b.*\bdo not (edit|modify)|\bauto-?generated (file|by)`)

func newOutline(f *tree.File, v *tree.Version, asText bool) *outline {
	if v == nil || v.Unread != "" {
		return nil
	}
	o := &outline{
		file: f, version: v, language: tree.LanguageOf(v.Path),
		isNew: v == f.New, isTest: supportsTests(v.Path), starts: []int{0},
	}
	for line := range strings.Lines(v.Text) {
		o.starts = append(o.starts, o.starts[len(o.starts)-1]+len(line))
	}
	o.findWindows()
	switch s := v.Syntax(); {
	case s == nil || asText:
		o.readText()
	case s.Language == tree.Go:
		o.parsed = true
		o.readGo(s)
	default:
		o.parsed = true
		o.readTree(s.Root, adapters[s.Language])
	}
	return o
}

func (o *outline) findWindows() {
	if f := o.file; f.Old == nil || f.New == nil || f.Old.Unread != "" {
		o.windows = []window{{1, len(o.starts) - 1}}
		return
	}
	for _, e := range o.file.Edits {
		start, end := e.OldStart, e.OldEnd
		if o.isNew {
			start, end = e.NewStart, e.NewEnd
		}
		o.windows = append(o.windows, window{max(start-1, 1), min(end, len(o.starts)-1)})
	}
}

func (o *outline) text(at span) string { return o.version.Text[at.start:at.end] }

func (o *outline) lineOf(offset int) int {
	return min(sort.SearchInts(o.starts, offset+1), len(o.starts)-1)
}

// lineEnd is the offset at which a line ends, short of its line break.
func (o *outline) lineEnd(line int) int { return o.starts[line-1] + len(o.version.Lines()[line-1]) }

// editNear returns the index of the first window that does not end above a line.
func (o *outline) editNear(line int) int {
	return sort.Search(len(o.windows), func(i int) bool { return o.windows[i].last >= line })
}

func (o *outline) nearEdit(at span) bool {
	i := o.editNear(o.lineOf(at.start))
	return i < len(o.windows) && o.windows[i].first <= o.lineOf(max(at.start, at.end-1))
}

// editedLines yields each line of the windows once.
func (o *outline) editedLines() iter.Seq[span] {
	return func(yield func(span) bool) {
		line := 1
		for _, w := range o.windows {
			for line = max(line, w.first); line <= w.last; line++ {
				at := span{o.starts[line-1], o.lineEnd(line)}
				if at.end-at.start <= maxLineLength && !yield(at) {
					return
				}
			}
		}
	}
}

// A remark is one line of a comment.
type remark struct {
	span
	// words is the line without the comment's delimiters.
	words string
	// doc marks a documentation comment, in which code is an example.
	doc bool
}

// remarks yields the lines of comments near the edits.
func (o *outline) remarks() iter.Seq[remark] {
	return func(yield func(remark) bool) {
		for _, c := range o.comments {
			if !o.nearEdit(c) {
				continue
			}
			whole, start := o.text(c), c.start
			doc := strings.HasPrefix(whole, "/**") || strings.HasPrefix(whole, "///") ||
				strings.HasPrefix(whole, "//!") || strings.HasPrefix(whole, "/*!")
			for line := range strings.Lines(whole) {
				at := span{start, start + len(line)}
				start = at.end
				words := strings.TrimRight(strings.TrimLeft(line, "/*#!<- \t"), "/*->} \t\n")
				if len(line) <= maxLineLength && o.nearEdit(at) && !yield(remark{at, words, doc}) {
					return
				}
			}
		}
	}
}

// A pattern is a piece of code, in one language or, if that is empty, in all.
type pattern struct {
	language tree.Language
	// hint is a word that every match holds, in lower case. It spares most lines the expression.
	hint string
	*lazy.Regexp
}

func code(language tree.Language, hint, expression string) pattern {
	return pattern{language, hint, lazy.Compile(expression)}
}

// find yields the first match on each edited line that starts in code: outside
// comments, and outside strings unless on the opening quote.
func (o *outline) find(patterns []pattern) iter.Seq[span] {
	return func(yield func(span) bool) {
		if o.language == "" && commentSyntax(o.version.Path) == nil {
			return
		}
		for line := range o.editedLines() {
			if at, ok := o.match(line, patterns); ok && !yield(at) {
				return
			}
		}
	}
}

func (o *outline) match(line span, patterns []pattern) (span, bool) {
	lower := strings.ToLower(o.text(line))
	for _, p := range patterns {
		if p.language != "" && p.language != o.language || !strings.Contains(lower, p.hint) {
			continue
		}
		for _, m := range p.FindAllStringIndex(o.text(line), -1) {
			if at := (span{line.start + m[0], line.start + m[1]}); o.isCode(at.start) {
				return at, true
			}
		}
	}
	return span{}, false
}

func (o *outline) isCode(offset int) bool {
	inside := o.literals.hold(offset) && o.literals.hold(offset-1)
	return !inside && !o.comments.hold(offset)
}

// inTest reports whether an offset lies in test code.
func (o *outline) inTest(offset int) bool { return o.isTest || o.tests.hold(offset) }
