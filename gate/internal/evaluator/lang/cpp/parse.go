package cpp

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// lower parses a file. Its only syntax error is a bracket without a partner: whatever
// else the grammar rejects, a macro that is defined elsewhere may make valid.
func lower(p *syntax.Parser, text string) (*syntax.Tree, error) {
	s, err := preprocess(text)
	if err != nil {
		return nil, err
	}
	tokens, unpaired, err := nest(s.code)
	if err != nil {
		return nil, err
	}
	tree, w, err := parse(p, tokens, s.defines)
	if err != nil {
		return nil, err
	}
	root, arms := tree.Root, map[*syntax.Node]*arm{}
	w.restore(root, arms)
	for _, line := range s.includes {
		root.Kids = append(root.Kids, syntax.New(syntax.Other, syntax.Import).At(line[0].start, line[len(line)-1].end))
	}
	slices.SortStableFunc(root.Kids, func(a, b *syntax.Node) int { return cmp.Compare(a.Start, b.Start) })
	reshape(root, nil, arms)
	tree = &syntax.Tree{Root: root.At(0, len(text)), Comments: s.comments, Literals: s.literals}
	if unpaired != nil {
		tree.Errors.Add(syntax.Span{Start: unpaired.start, End: unpaired.start + 1})
	}
	return tree, nil
}

// parse rewrites a file and lowers that. Where it does not parse, it tries each statement near
// an error on its own, and then each of the file, and writes those that fail as their words.
func parse(p *syntax.Parser, tokens []token, defines [][]token) (*syntax.Tree, *writer, error) {
	const (
		attempts = 3
		// smallError is the length of one that is too short to hide a statement, and not worth the last attempt.
		smallError = 40
	)
	g := sharedGrammar()
	parses := func(text string) (ok bool) {
		err := g.Concrete(p, text, func(root *sitter.Node) { ok = !root.HasError() })
		return ok && err == nil
	}
	var suspect func(start int) bool
	for attempt := 1; ; attempt++ {
		w := &writer{suspect: suspect, parses: parses}
		w.add("namespace {")
		w.statements(tokens, scope{})
		for _, line := range defines {
			if err := w.define(line); err != nil {
				return nil, nil, err
			}
		}
		w.add("}")
		p.Discard()
		tree, err := g.Lower(p, string(w.text))
		switch {
		case err == nil && !slices.ContainsFunc(tree.Errors, func(s syntax.Span) bool { return attempt == 1 || s.End-s.Start > smallError }),
			err != nil && !errors.Is(err, syntax.ErrTooCostly), attempt == attempts:
			return tree, w, err
		case err == nil && attempt == 1:
			suspect = w.near(tree.Errors)
		default:
			suspect = func(int) bool { return true }
		}
	}
}

// from returns the index of the first piece that starts at an offset of the rewritten text, or after it.
func (w *writer) from(offset int) int {
	return sort.Search(len(w.pieces), func(i int) bool { return w.pieces[i].offset >= offset })
}

// near returns a test for the tokens in some spans of the rewritten text, and beside them.
func (w *writer) near(spans syntax.Spans) func(start int) bool {
	starts := map[int]bool{}
	for _, span := range spans {
		for _, p := range w.pieces[max(w.from(span.Start)-1, 0):min(w.from(span.End)+1, len(w.pieces))] {
			starts[p.start] = true
		}
	}
	return func(start int) bool { return starts[start] }
}

// restore places each node in the file's own text, and notes the arm that it lies in.
func (w *writer) restore(n *syntax.Node, arms map[*syntax.Node]*arm) {
	if first, last := w.from(n.Start), w.from(n.End)-1; first <= last {
		n.At(w.pieces[first].start, max(w.pieces[last].end, w.pieces[first].start))
		if a := shared(w.pieces[first].arm, w.pieces[last].arm); a != nil {
			arms[n] = a
		}
	} else {
		n.At(0, 0)
	}
	for _, mark := range n.Marks {
		w.restore(mark, arms)
	}
	for _, kid := range n.Kids {
		w.restore(kid, arms)
	}
}

// reshape gives conditionals and the frameworks' macros their shapes, in code that lies in an arm.
func reshape(n *syntax.Node, outer *arm, arms map[*syntax.Node]*arm) {
	for i, kid := range n.Kids {
		inner := cmp.Or(arms[kid], outer)
		reshape(kid, inner, arms)
		if shaped := testMacro(kid); shaped != nil {
			n.Kids[i], arms[shaped] = shaped.At(kid.Start, kid.End), arms[kid]
		}
	}
	if n.Is(syntax.Block) {
		decorateSuites(n.Kids)
		n.Kids = branches(n.Kids, outer, arms)
	}
}
