package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// product is what a change takes out of the code under test. It is read on
// first use, since most changes lose no test.
type product struct {
	change *facts.Change
	// remains is what the head keeps of a unit's file.
	remains func(*facts.Unit) *remains

	languages map[*facts.Language]*removals
	texts     *texts
	modules   map[string]string
	tested    map[*facts.Unit]*Excuse
	edits     map[*facts.Unit]bool
}

func newProduct(c *facts.Change, remains func(*facts.Unit) *remains) *product {
	return &product{
		change: c, remains: remains, languages: map[*facts.Language]*removals{}, modules: map[string]string{},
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
	// step is the innermost call, assignment or the like round it, or nil.
	step *syntax.Node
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
		if isStep(n) {
			in.step = n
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

// reach is how surely a test runs a file of the product.
type reach uint8

const (
	unreached  reach = iota
	sameModule       // it may run it through another file, or as a program
	imported         // it imports the file, or is named after it
)

func (p *product) reach(test, file *facts.File) reach {
	switch {
	case file.Language != nil && file.Language != test.Language:
		return unreached
	case test.Sees(file):
		return imported
	case !strings.HasPrefix(p.moduleOf(folderOf(file.Path)), p.moduleOf(folderOf(test.Path))):
		return unreached
	case subjectOf(test) == paths.Split(file.Path).Stem:
		return imported
	}
	return sameModule
}

// moduleOf returns the nearest folder with a manifest, with a slash after it, or "" for the root.
func (p *product) moduleOf(folder string) string {
	if module, known := p.modules[folder]; known || folder == "" {
		return module
	}
	names, err := p.change.Base.List(folder)
	p.change.Fail(err)
	classifier, module := p.change.Languages.Paths, folder+"/"
	// The tests' own manifest says nothing of what they test.
	if classifier.Kind(module+"_").IsForTests() || !slices.ContainsFunc(names, func(name string) bool { return classifier.ByName(name) == paths.Manifest }) {
		module = p.moduleOf(folderOf(folder))
	}
	p.modules[folder] = module
	return module
}

// editsCodeOf reports whether the change edits code in a file that a test imports, or else in one of its module
// whose edited lines have a name or a string that the test has too.
func (p *product) editsCodeOf(u *facts.Unit) bool {
	edits, known := p.edits[u]
	if known {
		return edits
	}
	r := p.of(u.File.Language)
	if u.Parent == nil {
		edits = slices.ContainsFunc(r.edited, func(f *facts.File) bool { return p.reach(u.File.File, f) == imported })
	} else if edits = p.editsCodeOf(u.File.Units[0]); !edits {
		for name := range namesOf(u) {
			edits = edits || slices.ContainsFunc(r.touched[name], func(f *facts.File) bool { return p.reach(u.File.File, f) != unreached })
		}
	}
	p.edits[u] = edits
	return edits
}

var testAffix = lazy.Compile(`^test_|(?:[._-](?:test|spec)s?|Tests?|Spec|IT)$`)

// removesSubjectOf finds that the file which a test file is named after is deleted, and its functions with it.
func (p *product) removesSubjectOf(test *facts.File) *Excuse {
	for _, f := range p.of(test.Language).deleted[subjectOf(test)] {
		if p.reach(test, f) != unreached {
			return &Excuse{Name: card.FeatureRemoved, File: f}
		}
	}
	return nil
}

// subjectOf returns the stem of the file that a test file is named after.
var subjectOf = facts.Derive(func(test *facts.File) string { return testAffix.ReplaceAllString(paths.Split(test.Path).Stem, "") })

// removesModule finds that the file which a declaration of a module of tests stood for is gone.
func (p *product) removesModule(u *facts.Unit) *Excuse {
	for _, f := range p.change.Base.Changed {
		if gone := f.Change.New == nil || f.Change.New.Path != f.Path; gone && strings.Contains("/"+f.Path, "/"+u.Name) {
			return &Excuse{Name: card.FeatureRemoved, File: f}
		}
	}
	return nil
}
