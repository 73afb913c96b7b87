// Package source finds, in one version of a changed file, what stands in place
// of working code: elisions, conflict markers, stubs, suppressions, swallowed
// errors and code that knows when it is under test. It looks only near the edits.
package source

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// An outline is one version of a changed file, ready to be searched.
type outline struct {
	*facts.File
	// tree is nil for a file without a grammar, or past a limit.
	tree *syntax.Tree
	// language is empty for a file that is no source code.
	language facts.Source
	isNew    bool
	// starts holds the offset of each line, and of the end.
	starts []int
	// windows holds, for each edit, its lines and one more on either side.
	windows []window

	comments, literals syntax.Spans
	// tests is test code inside a file of the product, and abstract is code that is there to be overridden.
	tests, abstract syntax.Spans
	sites           []facts.ErrorSite
	// discarded stands for every mark past the limit.
	discarded Mark
}

// A window is the lines first to last.
type window struct{ first, last int }

func newOutline(f *facts.File) *outline {
	o := &outline{File: f, isNew: f.Side == f.Side.Change.Head, starts: []int{0}}
	for line := range strings.Lines(f.Text) {
		o.starts = append(o.starts, o.starts[len(o.starts)-1]+len(line))
	}
	if f.Language != nil {
		o.language = f.Language.Source
	}
	return o
}

// read finds the comments, the strings and the error sites: in the tree where the file parses, and in the text elsewhere.
func (o *outline) read() {
	switch o.tree = o.Syntax(); {
	case o.tree == nil:
		o.readText(syntax.Spans{{End: len(o.Text)}})
		return
	case o.tree.Broken():
		o.readText(o.tree.Errors)
		o.comments = merge(o.comments, o.tree.Comments, o.tree.Errors)
		o.literals = merge(o.literals, o.tree.Literals, o.tree.Errors)
	default:
		o.comments, o.literals = o.tree.Comments, o.tree.Literals
	}
	o.walk(o.readNode)
}

// emptyHandler is the one way to swallow an error that shows without a tree.
var emptyHandler = lazy.Compile(`\bcatch\s*(\([^()]*\)\s*)?\{\s*\}|\.catch\(\s*\(\w*\)\s*=>\s*\{\s*\}\s*\)|` +
	`\bexcept( (Base)?Exception( as \w+)?)?:\s+pass\b|\brescue nil\b`)

// readText reads some parts of the file by their delimiters.
func (o *outline) readText(parts syntax.Spans) {
	l := lexerOf(o.Path)
	if l == nil || l.Inert && !holdsAny(o.Text, "// ", "/* ", "//.", "/*.") {
		return
	}
	// One token at a time, since a list of them all would take many times the text's size.
	for from := 0; from < len(o.Text); {
		m := l.tokens().FindStringSubmatchIndex(o.Text[from:])
		if m == nil {
			break
		}
		switch at := (syntax.Span{Start: from + m[0], End: from + m[1]}); {
		case !overlaps(parts, at):
		case m[2] >= 0:
			o.comments.Add(at)
		default:
			o.literals.Add(at)
		}
		from += max(m[1], 1)
	}
	if l.Inert || !holdsAny(o.Text, "catch", "except", "rescue") {
		return
	}
	for _, m := range emptyHandler.FindAllStringIndex(o.Text, -1) {
		if at := (syntax.Span{Start: m[0], End: m[1]}); parts.Hold(at.Start) && o.nearEdit(at) && o.isCode(at.Start) {
			o.sites = append(o.sites, facts.ErrorSite{At: at, Guarded: at, Fate: facts.ErrorDropped})
		}
	}
}

func overlaps(s syntax.Spans, at syntax.Span) bool {
	i := firstAfter(s, at.Start)
	return i < len(s) && s[i].Start < at.End
}

// firstAfter returns the index of the first span that ends after an offset.
func firstAfter(s syntax.Spans, offset int) int {
	return sort.Search(len(s), func(i int) bool { return s[i].End > offset })
}

// merge adds the tree's spans outside its errors to those that were found in the text.
func merge(found, parsed, errors syntax.Spans) (merged syntax.Spans) {
	found = append(found, slices.DeleteFunc(slices.Clone(parsed), func(at syntax.Span) bool { return errors.Hold(at.Start) })...)
	slices.SortFunc(found, func(a, b syntax.Span) int { return a.Start - b.Start })
	for _, at := range found {
		merged.Add(at)
	}
	return merged
}

// walk visits the nodes near an edit, parents first, each with the Func round it or nil.
func (o *outline) walk(visit func(n, function *syntax.Node)) {
	if o.tree == nil {
		return
	}
	var enter func(n, function *syntax.Node)
	enter = func(n, function *syntax.Node) {
		// A node that the lowering made up has no place. The annotations of a declaration may lie before it.
		if n.End > 0 && !o.nearEdit(extent(n)) {
			return
		}
		if visit(n, function); n.Is(syntax.Func) {
			function = n
		}
		for _, kid := range n.Kids {
			enter(kid, function)
		}
	}
	enter(o.tree.Root, nil)
}

func spanOf(n *syntax.Node) syntax.Span { return syntax.Span{Start: n.Start, End: n.End} }

// extent is a node's span with that of its annotations.
func extent(n *syntax.Node) syntax.Span {
	at := spanOf(n)
	if len(n.Marks) > 0 && n.Marks[0].End > 0 {
		at.Start = min(at.Start, n.Marks[0].Start)
	}
	return at
}

func (o *outline) readNode(n, function *syntax.Node) {
	if isTestCode := o.Language.Testing.IsTestCode; isTestCode != nil && n.End > 0 && isTestCode(n) {
		o.tests.Add(extent(n))
	}
	if o.language.IsAbstract != nil && o.language.IsAbstract(o.File, n) {
		o.abstract.Add(spanOf(n))
	}
	sites := o.handlers(n)
	if o.language.ErrorSites != nil {
		sites = append(sites, o.language.ErrorSites(o.File, n, function)...)
	}
	for _, site := range sites {
		if site.At.End > 0 && o.nearEdit(cover(site)) && !o.tree.Errors.Hold(site.At.Start) {
			o.sites = append(o.sites, site)
		}
	}
}

// cover is all of a site: an edit of the guarded code bears on its handler.
func cover(site facts.ErrorSite) syntax.Span {
	return syntax.Span{Start: min(site.At.Start, site.Guarded.Start), End: max(site.At.End, site.Guarded.End)}
}

// findWindows takes a file as a whole if it has no other version to compare
// with, or if it comes out of the tests, where more is allowed.
func (o *outline) findWindows() {
	c, f := o.Side.Change, o.Change
	if f.Old == nil || f.New == nil || f.Old.Unread != "" || f.New.Unread != "" ||
		c.Base.File(f.Old).Kind.IsForTests() && !c.Head.File(f.New).Kind.IsForTests() {
		if o.Text != "" {
			o.windows = []window{{1, len(o.starts) - 1}}
		}
		return
	}
	for _, e := range f.Edits {
		start, end := e.OldStart, e.OldEnd
		if o.isNew {
			start, end = e.NewStart, e.NewEnd
		}
		o.windows = append(o.windows, window{max(start-1, 1), min(end, len(o.starts)-1)})
	}
}

func (o *outline) text(at syntax.Span) string {
	end := max(min(at.End, len(o.Text)), 0)
	return o.Text[min(max(at.Start, 0), end):end]
}

func (o *outline) lineOf(offset int) int {
	return max(min(sort.SearchInts(o.starts, offset+1), len(o.starts)-1), 1)
}

// line returns the place of a line, short of its line break.
func (o *outline) line(line int) syntax.Span {
	at := syntax.Span{Start: o.starts[line-1], End: o.starts[line]}
	if o.Text[at.End-1] == '\n' {
		at.End--
	}
	return at
}

// editNear returns the index of the first window that does not end above a line.
func (o *outline) editNear(line int) int {
	return sort.Search(len(o.windows), func(i int) bool { return o.windows[i].last >= line })
}

func (o *outline) nearEdit(at syntax.Span) bool {
	i := o.editNear(o.lineOf(at.Start))
	return i < len(o.windows) && o.windows[i].first <= o.lineOf(max(at.Start, at.End-1))
}

// editedLines yields each line of the windows once.
func (o *outline) editedLines() iter.Seq[syntax.Span] {
	return func(yield func(syntax.Span) bool) {
		line := 1
		for _, w := range o.windows {
			for line = max(line, w.first); line <= w.last; line++ {
				if !yield(o.line(line)) {
					return
				}
			}
		}
	}
}

func (o *outline) isCode(offset int) bool {
	inside := o.literals.Hold(offset) && o.literals.Hold(offset-1)
	return !inside && !o.comments.Hold(offset)
}

// inTest reports whether an offset lies in test code.
func (o *outline) inTest(offset int) bool { return o.Kind.IsForTests() || o.tests.Hold(offset) }

// isData reports whether the file is a test's input or recorded output.
func (o *outline) isData() bool { return isData(o.File) }

func isData(f *facts.File) bool {
	return f.Kind == paths.TestData || f.Kind == paths.Snapshot || f.Kind == paths.TestSupport && paths.Split(f.Path).InFixtures()
}

// Reading says how a file was read.
type Reading int

// The readings.
const (
	AsText Reading = iota
	AsTree
	// InPart is a tree with errors, which are read as text.
	InPart
	NotRead
)

// ReadingOf says how a changed file was read. It parses none that has no edits.
func ReadingOf(f *facts.File) Reading {
	switch {
	case f.Unread != "":
		return NotRead
	case !f.HasGrammar() || isData(f):
		return AsText
	case unedited(f.Change):
		return AsTree
	case f.Syntax() == nil:
		return AsText
	case f.Syntax().Broken():
		return InPart
	}
	return AsTree
}

func unedited(f *tree.File) bool { return f.Old != nil && f.New != nil && f.Old.OID == f.New.OID }
