package syntax

import (
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Grammar is a tree-sitter grammar with the way to lower its trees.
type Grammar struct {
	// Language is the function of that name in the grammar's Go binding.
	Language func() unsafe.Pointer
	// Leaves lowers the kinds of node that are read from their text alone, and
	// Shapes those that are made from their lowered children. A kind in neither,
	// or whose Shape returns nil, becomes an Other.
	Leaves, Shapes Shapes
	// Literals names the kinds of node that are strings or patterns.
	Literals []string
	// Heredoc names the kind of node that opens a here-document, and that of its
	// text, where a grammar leaves the text wherever the line happens to end. The
	// opening's node gets the Name and the Kids of the text's.
	Heredoc struct{ Opening, Body string }
	// Prepare, if set, rewrites a text before it is parsed, and Repair one that
	// did not parse, for a second try. Both keep every offset.
	Prepare, Repair func(text string) string
}

// Shape makes the node for a construct.
type Shape func(*Construct) *Node

// Shapes maps a grammar's kinds of node to their shapes.
type Shapes map[string]Shape

// With returns the shapes of s and more. A key of more may list several kinds, with spaces between.
func (s Shapes) With(more Shapes) Shapes {
	all := make(Shapes, len(s)+len(more))
	for _, table := range []Shapes{s, more} {
		for kinds, shape := range table {
			for kind := range strings.FieldsSeq(kinds) {
				all[kind] = shape
			}
		}
	}
	return all
}

// Lower is the grammar's Lower.
func (g *Grammar) Lower(p *Parser, text string) (*Tree, error) {
	l := newLowering(p, g, text)
	err := g.Concrete(p, text, func(root *sitter.Node) {
		if root.HasError() {
			l.findErrors(root)
		}
		if l.tree.Root = l.root(root); !l.tree.Root.Is(Block) {
			l.tree.Root = New(Block, "", l.tree.Root)
		}
	})
	if err != nil {
		return nil, err
	}
	return l.tree, l.err
}

// Concrete lends tree-sitter's own tree of a text to read, for what the
// lowered tree leaves out. Go by its offsets: Prepare may have moved its rows.
func (g *Grammar) Concrete(p *Parser, text string, read func(root *sitter.Node)) error {
	if g.Prepare != nil {
		text = g.Prepare(text)
	}
	parsed, err := g.parse(p, text)
	if err == nil && g.Repair != nil && parsed.RootNode().HasError() {
		if repaired := g.Repair(text); repaired != text {
			parsed.Close()
			parsed, err = g.parse(p, repaired)
		}
	}
	if err != nil {
		return err
	}
	defer parsed.Close()
	read(parsed.RootNode())
	return nil
}

const (
	// chunk is how much text the parser gets at a time. The binding copies each
	// chunk, and keeps the copies until the parse ends.
	chunk = 4 << 10
	// rereads is how often a text may be read over, as a scanner that looks far ahead does.
	rereads = 16
	// maxReports bounds the parser's memory. It reports progress once in a hundred steps.
	maxReports = 25_000
)

func (g *Grammar) parse(p *Parser, text string) (*sitter.Tree, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(g.Language())); err != nil {
		return nil, err
	}
	var refusal error
	allowed := len(text)/10 + 1000
	source, unread, reports := []byte(text), rereads*len(text)+16<<20, 0
	read := func(offset int, _ sitter.Point) []byte {
		part := source[min(offset, len(source)):min(offset+chunk, len(source))]
		if unread -= len(part); unread < 0 {
			if refusal != nil {
				return nil
			}
			refusal = ErrTooCostly
			return []byte("\n") // a scanner may wait for the end of its line for ever
		}
		return part
	}
	stop := func(sitter.ParseState) bool {
		switch reports++; {
		case refusal != nil:
		case reports > maxReports:
			refusal = ErrTooLarge
		case reports > allowed:
			refusal = ErrTooCostly
		default:
			refusal = p.ctx.Err()
		}
		return refusal != nil
	}
	parsed := parser.ParseWithOptions(read, nil, &sitter.ParseOptions{ProgressCallback: stop})
	if refusal != nil && parsed != nil {
		parsed.Close()
	}
	return parsed, refusal
}
