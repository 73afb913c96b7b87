package match

import (
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// product is what a change takes out of the code under test. It is read on
// first use, since most changes lose no test.
type product struct {
	change *facts.Change
	// remains is what the head keeps of a unit's file.
	remains func(*facts.Unit) *remains

	languages map[*facts.Language]*removals
	texts     *texts
	tested    map[*facts.Unit]*Excuse
	runsGains map[*facts.Unit]bool
	edits     map[*facts.Unit]bool
	near      map[unitAndCut]reach.Nearness
}

func newProduct(c *facts.Change, remains func(*facts.Unit) *remains) *product {
	return &product{
		change: c, remains: remains, languages: map[*facts.Language]*removals{}, near: map[unitAndCut]reach.Nearness{}, runsGains: map[*facts.Unit]bool{},
		tested: map[*facts.Unit]*Excuse{}, edits: map[*facts.Unit]bool{},
	}
}

// isProduct reports whether a file can hold what tests test.
func isProduct(f *facts.File) bool {
	return !f.Kind.IsForTests() && f.Kind != paths.Prose && f.Kind != paths.Lock
}

// scope is where in a file a node stands.
type scope struct {
	// owner is the outermost named function or variable round it, or is the node itself. It may be nil.
	owner *syntax.Node
	// class is the innermost type round it that is in no function, or is the node itself. It may be nil.
	class *syntax.Node
	// local marks a node inside a function.
	local bool
}

// visitProduct visits a file's code, less the tests that it may hold.
func visitProduct(f *facts.File, visit func(*syntax.Node, scope)) {
	var walk func(n *syntax.Node, in scope)
	walk = func(n *syntax.Node, in scope) {
		if isTestCode := f.Language.Testing.IsTestCode; isTestCode != nil && isTestCode(n) {
			return
		}
		if in.owner == nil && (n.Is(syntax.Func) || n.Is(syntax.Assign)) && nameOf(n) != "" {
			in.owner = n
		}
		if in.owner == nil && n.Is(syntax.Class) {
			in.class = n
		}
		visit(n, in)
		in.local = in.local || n.Is(syntax.Func)
		for _, kid := range n.Kids {
			walk(kid, in)
		}
	}
	if f != nil && f.Root() != nil {
		walk(f.Root(), scope{})
	}
}

// nameOf returns the name that a function, a class or an assignment declares.
func nameOf(n *syntax.Node) string {
	if n.Is(syntax.Assign) {
		return n.Kids[0].Kid(0).Last()
	}
	if n == nil {
		return ""
	}
	return n.Name
}

// site is code of the base's product.
type site struct {
	file *facts.File
	at   *syntax.Node
}

func (s site) excuse() *Excuse { return excuseAt(card.FeatureRemoved, s.file, s.at) }

// removesSubjectOf finds that the file which a test file is named after is deleted, and its functions with it.
func (p *product) removesSubjectOf(test *facts.File) *Excuse {
	for _, f := range p.of(test.Language).deleted[reach.SubjectOf(test)] {
		if reach.ToFile(test, f) != reach.Unreached {
			return &Excuse{Name: card.FeatureRemoved, File: f}
		}
	}
	return nil
}

// removesModule finds that the file which a declaration of a module of tests stood for is gone.
func (p *product) removesModule(u *facts.Unit) *Excuse {
	for _, f := range p.change.Base.Changed {
		if gone := f.Change.New == nil || f.Change.New.Path != f.Path; gone && strings.Contains("/"+f.Path, "/"+u.Name) {
			return &Excuse{Name: card.FeatureRemoved, File: f}
		}
	}
	return nil
}
