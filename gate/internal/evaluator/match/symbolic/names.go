package symbolic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// spelt returns a name as the base spells it.
func (m *machine) spelt(name string) string { return cmp.Or(m.renamed[name], name) }

// version returns the machine's side of a file, or nil. A file that does not change stands for both.
func (m *machine) version(f *facts.File) *facts.File {
	switch {
	case f.Change == nil || f.Kind.IsTestCode():
		return f
	case m.side == m.side.Change.Base:
		return m.side.File(f.Change.Old)
	}
	return m.side.File(f.Change.New)
}

// versions returns what a declaration is on the machine's side, with its overloads.
func (m *machine) versions(d facts.Declaration) []facts.Declaration {
	return slices.DeleteFunc(m.declaredIn(m.version(d.File), d.Name), func(other facts.Declaration) bool {
		return (d.Class == nil) != (other.Class == nil) || d.Class != nil && m.spelt(d.Class.Name) != m.spelt(other.Class.Name) ||
			d.Node.Is(syntax.Class) != other.Node.Is(syntax.Class)
	})
}

func (m *machine) declaredIn(f *facts.File, name string) []facts.Declaration {
	if f == nil {
		return nil
	}
	return slices.Clone(declarationsByName(f)[m.spelt(name)])
}

var declarationsByName = facts.Derive(func(f *facts.File) map[string][]facts.Declaration {
	named, renamed := map[string][]facts.Declaration{}, Renames(f.Side.Change)
	for _, d := range f.Declarations() {
		name := cmp.Or(renamed[d.Name], d.Name)
		named[name] = append(named[name], d)
	}
	return named
})

// named returns the declarations of a name in all the files that the test reaches.
func (m *machine) named(name string) []facts.Declaration {
	var all []facts.Declaration
	for _, f := range m.Files {
		all = append(all, m.declaredIn(m.version(f), name)...)
	}
	return all
}

// meanings returns what a name may stand for, and whether it can stand for nothing else.
func (m *machine) meanings(n *syntax.Node) (all []facts.Declaration, sure bool) {
	found, origin := m.file.Lookup(n)
	if len(found) == 0 && (origin == facts.Unknown || n.Receiver().Resolve().Is(syntax.Call)) {
		return m.named(n.Last()), false
	}
	add := func(some ...facts.Declaration) {
		for _, d := range some {
			if !slices.Contains(all, d) {
				all = append(all, d)
			}
		}
	}
	for _, d := range found {
		if m.version(d.File) == d.File {
			add(d)
		} else if versions := m.versions(d); len(versions) > 0 {
			add(versions...)
		} else {
			add(m.named(d.Name)...) // it moved
		}
		if d.Class != nil && d.Func() != nil && d.Name != d.Class.Name && !m.Constructors.Match(d.Name) { // another class may override it
			add(slices.DeleteFunc(m.named(d.Name), func(other facts.Declaration) bool { return other.Class == nil || other.Func() == nil })...)
		}
	}
	return all, true
}

// name evaluates a bare name.
func (m *machine) name(n *syntax.Node) *syntax.Node {
	if value := m.variables[n.Name]; value != nil {
		delete(m.unread, n.Name)
		return value
	}
	if cell := m.cell(n.Name); cell != nil {
		return cell
	}
	if selves.Has(n.Name) {
		return m.self
	}
	return m.declared(n, nil)
}

const selves facts.Words = "self this cls Self $this"

// cell returns the value that the row gives to a name in the test, or nil.
func (m *machine) cell(name string) *syntax.Node {
	if !m.isTest {
		return nil
	}
	value := m.Cells[syntax.Plain(name)]
	if value == nil {
		return nil
	}
	m.isTest = false
	defer func() { m.isTest = true }()
	return m.evaluate(value)
}

// declared evaluates a name that is no local variable. The receiver is nil for a bare one.
func (m *machine) declared(n, receiver *syntax.Node) *syntax.Node {
	found, sure := m.meanings(n)
	if len(found) == 1 && sure {
		if function := found[0].Func(); function != nil && len(parametersOf(function)) == 0 { // a property, or a call with no brackets
			return m.invoke(found[0], n, receiver, nil)
		}
		if value := m.mention(found[0]); isConstant(found[0]) && isKnown(value) {
			return value
		}
	}
	if m.isTest && n.Local && len(found) == 0 && m.Cells == nil && len(m.Test.At.Marks)+len(m.Test.Tables) > 0 {
		m.given.isOpen = true // a parameter, which the runner supplies
	}
	values := m.mentionAll(found)
	if name := m.spelt(n.Name); receiver == nil && len(found) == 0 || syntax.IsCapitalised(name) && (receiver == nil || receiver.Is(syntax.Ident)) {
		if slices.ContainsFunc(found, func(d facts.Declaration) bool { return !d.Node.Is(syntax.Class) }) {
			m.emit(values)
		}
		if !slices.ContainsFunc(found, func(d facts.Declaration) bool { return d.Node.Is(syntax.Assign) && d.Class == nil && !isCounted(d) }) {
			return syntax.New(syntax.Ident, name)
		}
	}
	return m.now(m.spelt(n.Name), cmp.Or(receiver, m.self), values)
}

// isCounted reports whether a constant has no value of its own, as a member of an enumeration may not.
func isCounted(d facts.Declaration) bool {
	return d.Node.Kids[1].Is(syntax.Block) || d.Node.Kids[1].Is(syntax.Ident)
}

// isConstant reports whether a variable keeps the value that it is declared with.
func isConstant(d facts.Declaration) bool {
	if !d.Node.Is(syntax.Assign) || len(d.Node.Kids[0].Kids) != 1 || writesIn(d.File)[d.Name] > 1 {
		return false
	}
	return d.Name == strings.ToUpper(d.Name) || d.Node.Marked("const", "static") || d.Class == nil
}

// writesIn counts the places in a file that may set each name.
var writesIn = facts.Derive(func(f *facts.File) map[string]int {
	counts := map[string]int{}
	for _, name := range written(f, f.Root(), loadVocabulary().Mutating) {
		counts[name]++
	}
	return counts
})

func (m *machine) mentionAll(all []facts.Declaration) *syntax.Node {
	var values []*syntax.Node
	for _, d := range all {
		value := m.mention(d)
		if values = append(values, value); d.Func() != nil {
			m.emit(value)
		}
	}
	return term("", values...)
}

// mention returns the value of a variable, or a term for all that a function does whatever it is given.
func (m *machine) mention(d facts.Declaration) *syntax.Node {
	if m.known[d.Node] != nil {
		return m.known[d.Node]
	}
	m.known[d.Node], m.ran[d.Node] = term(m.spelt(d.Name)), true
	if d.Node.Is(syntax.Class) {
		return m.known[d.Node]
	}
	outer, trace, path, caught := m.frame, m.trace, m.path, m.caught
	m.frame, m.trace, m.path, m.caught = newFrame(d.File), 0, 0, 1
	if m.prepares = d.File.Kind.IsTestCode(); m.prepares {
		m.caught = 0
	}
	var value *syntax.Node
	if function := d.Func(); function != nil {
		m.bindUnknown(function)
		value = m.body(function)
	} else {
		m.note(d.Node)
		value = m.typed(statedType(d.File, d.Node), m.evaluate(d.Node.Kids[1]))
	}
	if m.trace != 0 || value == nil {
		value = m.now("", value)
	}
	m.frame, m.trace, m.path, m.caught = outer, trace, path, caught
	m.known[d.Node] = value
	return value
}

// mentionWords runs what the words of a text may name, for code that the lowered tree leaves out.
func (m *machine) mentionWords(text string) *syntax.Node {
	var all []facts.Declaration
	for word := range syntax.WordsIn(text) {
		all = append(all, m.named(word)...)
	}
	return m.mentionAll(all)
}
