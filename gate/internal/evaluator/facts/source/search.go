package source

import (
	"iter"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// A long line is searched in pieces of maxPiece bytes, which overlap by more than any match takes.
const (
	maxPiece = 2000
	overlap  = 300
)

func pieces(line syntax.Span) iter.Seq[syntax.Span] {
	return func(yield func(syntax.Span) bool) {
		for start := line.Start; ; start += maxPiece - overlap {
			end := min(start+maxPiece, line.End)
			if !yield(syntax.Span{Start: start, End: end}) || end == line.End {
				return
			}
		}
	}
}

// A pattern is a facts.Pattern, or one that is put together from data.
type pattern struct {
	hint string
	find func(s string, n int) [][]int
}

// patterns returns the common patterns and those of the file's language. A file
// without a grammar, such as a component with a script in it, gets every language's.
func (o *outline) patterns(of func(facts.Source) []facts.Pattern, common ...facts.Pattern) []pattern {
	own := of(o.language)
	if !o.HasGrammar() {
		own = nil
		for _, l := range o.Side.Change.Languages.All {
			for _, p := range of(l.Source) {
				if !slices.Contains(own, p) {
					own = append(own, p)
				}
			}
		}
	}
	var all []pattern
	for _, p := range slices.Concat(own, common) {
		all = append(all, pattern{p.Hint, p.FindAllStringIndex})
	}
	return all
}

// find yields the first match on each edited line, or piece of one, that starts
// in code: outside comments, and outside strings unless on the opening quote.
func (o *outline) find(patterns []pattern) iter.Seq[syntax.Span] {
	return func(yield func(syntax.Span) bool) {
		if !o.holdsCode() {
			return
		}
		last := -1
		for line := range o.editedLines() {
			for piece := range pieces(line) {
				if at, ok := o.match(piece, patterns); ok && at.Start > last {
					if last = at.Start; !yield(at) {
						return
					}
				}
			}
		}
	}
}

func (o *outline) holdsCode() bool {
	if o.HasGrammar() {
		return true
	}
	l := lexerOf(o.Path)
	return l != nil && !l.Inert
}

func (o *outline) match(piece syntax.Span, patterns []pattern) (syntax.Span, bool) {
	code := o.text(piece)
	lower := strings.ToLower(code)
	for _, p := range patterns {
		if !strings.Contains(lower, p.hint) {
			continue
		}
		for _, m := range p.find(code, -1) {
			if at := (syntax.Span{Start: piece.Start + m[0], End: piece.Start + m[1]}); o.isCode(at.Start) {
				return at, true
			}
		}
	}
	return syntax.Span{}, false
}

// A remark is one line of a comment.
type remark struct {
	syntax.Span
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
			whole, start := o.text(c), c.Start
			doc := strings.HasPrefix(whole, "/**") || strings.HasPrefix(whole, "///") ||
				strings.HasPrefix(whole, "//!") || strings.HasPrefix(whole, "/*!")
			for line := range strings.Lines(whole) {
				at := syntax.Span{Start: start, End: start + len(line)}
				start = at.End
				words := strings.TrimRight(strings.TrimLeft(line, "/*#!<- \t"), "/*->} \t\n")
				if words != "" && o.nearEdit(at) && !yield(remark{at, words, doc}) {
					return
				}
			}
		}
	}
}
