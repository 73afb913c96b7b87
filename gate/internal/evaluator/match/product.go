package match

import (
	"index/suffixarray"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// product is what a change takes out of the code under test. It is read on
// first use, since most changes lose no test.
type product struct {
	change *facts.Change
	read   bool
	// functions counts the declarations of functions and types that go, less those that come.
	functions map[string]int
	// slots does the same for parameters, fields and variables outside functions, and calls for calls.
	slots, calls map[string]int
	// declared holds the names that the old files declare, and mentioned those that the new ones use.
	declared, mentioned map[string]bool
	// called holds the names that the old files use but may not declare.
	called map[string]bool
	// bodies maps the old functions' names to their bodies, and newBodies counts the bodies that come, less those that go.
	bodies    map[string][]uint64
	newBodies map[uint64]int
	// removed holds the names of the functions and types whose bodies go, unlike those that are renamed.
	removed words
	// cut holds the quoted keys of the blocks that are cut out, unless an added line or a function still has them.
	cut words
	// files holds the names, without extensions, of deleted files.
	files map[string]bool
	// literals counts the strings that go, less those that come.
	literals map[string]int
	// working holds the strings in the new functions.
	working words
	// oldText and newText index the strings of the old and the new files.
	oldText, newText *suffixarray.Index
}

func isProduct(c *facts.Change, name string) bool {
	kind := c.Languages.Paths.Kind(name)
	return !kind.IsForTests() && kind != paths.Prose && kind != paths.Lock
}

// changes reports whether the change touches anything but tests and prose.
func (p *product) changes() bool {
	p.load()
	return len(p.mentioned)+len(p.declared)+len(p.files) > 0
}

func (p *product) load() {
	if p.read {
		return
	}
	p.read = true
	p.functions, p.declared, p.mentioned, p.files = map[string]int{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	p.called, p.bodies, p.newBodies = map[string]bool{}, map[string][]uint64{}, map[uint64]int{}
	p.slots, p.calls, p.literals = map[string]int{}, map[string]int{}, map[string]int{}
	p.working = words{}
	var oldText, newText []byte
	for _, f := range p.change.Files {
		if !isProduct(p.change, f.Path) {
			continue
		}
		if f.Status == card.Deleted {
			p.files[stem(f.Path)] = true
		}
		if language := p.change.Languages.Of(f.Path); language == nil || language.Lower == nil {
			oldText, newText = appendEdits(oldText, newText, f)
			continue
		}
		before, after := map[string]bool{}, map[string]bool{}
		visitProduct(p.change.Base.File(f.Old), p.change.Base.File(f.Old).Root(), false, func(n *syntax.Node, local bool) { p.noteOld(n, local, before) })
		visitProduct(p.change.Head.File(f.New), p.change.Head.File(f.New).Root(), false, func(n *syntax.Node, local bool) { p.noteNew(n, local, after) })
		if newText = appendKeys(newText, after); len(after) < len(before) { // else they were reworded, not removed
			oldText = appendKeys(oldText, before)
		}
	}
	p.oldText, p.newText = suffixarray.New(oldText), suffixarray.New(newText)
	p.removed, p.cut = words{}, cutKeys(p.change)
	maps.DeleteFunc(p.cut, func(key string, _ bool) bool { return p.literals[key] <= 0 || p.working[key] })
	for name, bodies := range p.bodies {
		p.removed[name] = slices.ContainsFunc(bodies, func(body uint64) bool { return p.newBodies[body] < 0 })
	}
}

func appendKeys(text []byte, set map[string]bool) []byte {
	for key := range set {
		text = append(append(text, key...), 0)
	}
	return text
}

// appendEdits takes the edited lines of a template, a translation or a setting as strings.
func appendEdits(oldText, newText []byte, f *tree.File) (before, after []byte) {
	for _, e := range f.Edits {
		if e.OldEnd-e.OldStart > e.NewEnd-e.NewStart {
			oldText = append(append(oldText, strings.Join(f.OldLines(e), "\n")...), 0)
		}
		if e.NewEnd > e.NewStart {
			newText = append(append(newText, strings.Join(f.NewLines(e), "\n")...), 0)
		}
	}
	return oldText, newText
}

func visitProduct(f *facts.File, n *syntax.Node, local bool, visit func(n *syntax.Node, local bool)) {
	if n == nil || f.Language.Testing.IsTestCode != nil && f.Language.Testing.IsTestCode(n) {
		return
	}
	visit(n, local)
	for _, kid := range n.Kids {
		visitProduct(f, kid, local || n.Is(syntax.Func), visit)
	}
}

func (p *product) noteOld(n *syntax.Node, local bool, texts map[string]bool) {
	p.count(n, local, 1)
	switch n.Kind {
	case syntax.Func, syntax.Class:
		p.functions[n.Name]++
		p.bodies[n.Name] = append(p.bodies[n.Name], n.Kids[1].Hash)
		p.newBodies[n.Kids[1].Hash]--
		for _, parameter := range n.Kids[0].Kids {
			p.declared[parameter.Last()] = true
		}
	case syntax.Assign:
		for _, target := range n.Kids[0].Kids {
			if !local || target.Is(syntax.Member) {
				p.declared[target.Last()] = true
			}
		}
	case syntax.Pair:
		p.declared[n.Kids[0].Name] = true
	case syntax.Member, syntax.Call:
		p.called[n.Last()] = compound.MatchString(n.Last())
	case syntax.String:
		texts[n.Name] = true
	}
}

func (p *product) count(n *syntax.Node, local bool, step int) {
	switch {
	case n.Is(syntax.Call):
		p.calls[n.Last()] += step
	case n.Is(syntax.String):
		p.literals[n.Name] += step
	case n.Is(syntax.Func), n.Is(syntax.Assign) && !local:
		for _, slot := range n.Kids[0].Kids {
			p.slots[slot.Last()] += step
		}
	}
}

// compound matches names of several words, which are seldom the language's own.
var compound = lazy.Compile(`[a-z][A-Z_]`)

func (p *product) noteNew(n *syntax.Node, local bool, texts map[string]bool) {
	p.count(n, local, -1)
	p.mentioned[n.Name] = true
	if n.Is(syntax.Func) || n.Is(syntax.Class) {
		p.functions[n.Name]--
		p.newBodies[n.Kids[1].Hash]++
	} else if n.Is(syntax.String) {
		texts[n.Name], p.working[n.Name] = true, p.working[n.Name] || local
	}
}

// dropsFeature reports whether test code uses a declaration or a string that
// the change takes out of the product.
func (p *product) dropsFeature(left *remains, root *syntax.Node) bool {
	p.load()
	for n := range root.Expanded() {
		if p.dropsName(left, n) || n.Is(syntax.String) && !left.names[n.Name] && p.dropsText(n.Name) ||
			n.Is(syntax.Pair) && !left.names[n.Kids[0].Name] && p.cut[n.Kids[0].Name] {
			return true
		}
	}
	return false
}

// drops is dropsFeature for an assertion's operands, which may also be about a call that the product no longer makes.
func (p *product) drops(left *remains, operands ...*syntax.Node) bool {
	return slices.ContainsFunc(operands, func(root *syntax.Node) bool {
		if p.dropsFeature(left, root) {
			return true
		}
		for n := range root.All() {
			if (n.Is(syntax.Member) || n.Is(syntax.Ident)) && p.called[n.Name] && !p.mentioned[n.Name] && !left.names[n.Name] {
				return true
			}
		}
		return false
	})
}

func (p *product) dropsName(left *remains, n *syntax.Node) bool {
	name := n.Name
	if name == "" || !n.Is(syntax.Member) && !n.Is(syntax.String) && (!n.Is(syntax.Ident) || n.Local && n.Value != nil) {
		return false
	}
	if p.functions[name] > 0 {
		return p.removed[name] && (!left.names[name] || compound.MatchString(name))
	}
	return p.declared[name] && !p.mentioned[name] && !left.names[name] || p.dropsSlot(left, n)
}

// dropsSlot reports whether code uses a field, or passes an option, of which
// the product has one less, though the name lives on there in another role.
func (p *product) dropsSlot(left *remains, n *syntax.Node) bool {
	if option, isOption := strings.CutPrefix(n.Name, "--"); isOption && option != "" {
		return p.slots[strings.ReplaceAll(option, "-", "_")] > 0 && !left.names[n.Name]
	}
	return n.Is(syntax.Member) && p.slots[n.Name] > 0 && compound.MatchString(n.Name) && !left.members[n.Name]
}

// dropsCall reports whether a check is that a function is called, where the product drops a call of it.
func (p *product) dropsCall(left *remains, c *facts.Assertion) bool {
	p.load()
	name := c.Subject.Last()
	return c.Counts() && compound.MatchString(name) && p.calls[name] > 0 && !left.names[name]
}

// rewords reports whether the product gives up one string for the other.
func (p *product) rewords(was, is *syntax.Node) bool {
	p.load()
	return was.Is(syntax.String) && is.Is(syntax.String) && p.literals[was.Name] > 0 && p.literals[is.Name] < 0
}

func (p *product) dropsText(text string) bool {
	const shortest = 5
	return len(text) >= shortest && p.oldText.Lookup([]byte(text), 1) != nil && p.newText.Lookup([]byte(text), 1) == nil
}

var testAffix = lazy.Compile(`^test_|(?:[._-](?:test|spec)s?|Tests?|IT)$`)

// dropsSubjectOf reports whether the file that a test's file, or a module of tests, is named after is deleted.
func (p *product) dropsSubjectOf(u *facts.Unit) bool {
	p.load()
	if u.At.Is(syntax.Class) {
		return slices.ContainsFunc(p.change.Files, func(f *tree.File) bool {
			return f.Old != nil && (f.New == nil || f.New.Path != f.Old.Path) && strings.Contains("/"+f.Old.Path, "/"+u.Name)
		})
	}
	name := stem(u.File.Path)
	return p.files[testAffix.ReplaceAllString(name, "")] && name != testAffix.ReplaceAllString(name, "")
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
