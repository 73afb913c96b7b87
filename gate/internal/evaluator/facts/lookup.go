package facts

import (
	"slices"
	"sort"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Origin says where a name comes from.
type Origin uint8

// The origins, from the least that can be known to the most.
const (
	// Unknown is a name that is declared nowhere that could be found, a
	// parameter, or a method of a value of unknown type.
	Unknown Origin = iota
	// External is a name of a dependency or of the standard library, or a member of what one returns.
	External
	// Repository is a name whose declaration was found.
	Repository
)

// Bounds on one look-up, past which its answer is Unknown.
const (
	maxLookupSteps = 2000
	maxLookupDepth = 48
	// maxMeanings bounds the declarations of one name, such as its overloads.
	maxMeanings = 16
)

// The names by which code means its own object or class, and the class that it extends.
const (
	selfNames  Words = "self this cls Self $this"
	superNames Words = "super base parent"
)

// Lookup returns what a name (an Ident, a Member, a Call or an annotation) of
// this file refers to on its side. It follows imports, re-exports, the file's
// own package, base classes and fixtures into untouched files. A local
// variable gives its assignment. There are declarations only for Repository.
func (f *File) Lookup(n *syntax.Node) (found []Declaration, origin Origin) {
	if n == nil || f.Root() == nil {
		return nil, Unknown
	}
	known := lookedUp(f)
	m, ok := known[n]
	if !ok {
		l := &lookup{in: f.Side.Finder(), from: f, open: map[moduleName]bool{}}
		if m = l.resolve(f, n); len(m.found) == 0 && len(m.modules) > 0 {
			m = l.member(m, DefaultExport)
		}
		known[n] = m
	}
	switch {
	case len(m.found) > 0:
		return slices.Clip(m.found), Repository
	case m.external:
		return nil, External
	}
	return nil, Unknown
}

var lookedUp = Derive(func(*File) map[*syntax.Node]meaning { return map[*syntax.Node]meaning{} })

// meaning is what a name may stand for. The zero value is not knowing.
type meaning struct {
	found []Declaration
	// modules are files, or the files of a package, that the name stands for as a whole.
	modules  [][]string
	external bool
	// lost marks a name that may lie in a file which could not be read.
	lost bool
}

func (m meaning) known() bool { return len(m.found)+len(m.modules) > 0 }

func (m meaning) plus(other meaning) meaning {
	for _, d := range other.found {
		if len(m.found) < maxMeanings && !slices.Contains(m.found, d) {
			m.found = append(slices.Clip(m.found), d)
		}
	}
	if len(m.modules) < maxMeanings {
		m.modules = append(slices.Clip(m.modules), other.modules...)
	}
	m.lost = m.lost || other.lost
	m.external = (m.external || other.external) && !m.lost
	return m
}

// or asks further only where nothing has been found.
func (m meaning) or(next func() meaning) meaning {
	if m.known() {
		return m
	}
	return m.plus(next())
}

func meaningOf(declarations []Declaration) meaning {
	return meaning{found: declarations[:min(len(declarations), maxMeanings)]}
}

// lookup is one call of Lookup.
type lookup struct {
	in           *Finder
	from         *File
	steps, depth int
	// open are the questions being answered, which circular imports would ask again.
	open map[moduleName]bool
}

// step answers within the bounds.
func (l *lookup) step(answer func() meaning) meaning {
	if l.steps++; l.steps > maxLookupSteps || l.depth >= maxLookupDepth {
		return meaning{lost: true}
	}
	l.depth++
	defer func() { l.depth-- }()
	return answer()
}

// resolve returns the declarations that a name refers to.
func (l *lookup) resolve(f *File, n *syntax.Node) meaning {
	return l.step(func() meaning {
		switch {
		case n.Is(syntax.Call):
			return l.callee(f, n.Kids[0])
		case n.Is(syntax.Member):
			return l.qualified(f, n)
		case isName(n):
			return l.name(f, outlineOf(f).scopeOf(n), n.Name, n.Start)
		}
		return meaning{}
	})
}

// callee looks through a fixture to the function that it supplies, and through another name for a function.
func (l *lookup) callee(f *File, n *syntax.Node) meaning {
	m := l.resolve(f, n)
	if len(m.found) != 1 {
		return m
	}
	var behind meaning
	switch d := m.found[0]; {
	case d.Node.Is(syntax.Func) && n.Is(syntax.Ident) && outlineOf(f).scopeOf(n).parameter(n.Name) != nil:
		behind = l.result(d)
	case d.Node.Is(syntax.Assign) && d.Func() == nil:
		behind = l.variable(d)
	}
	if len(behind.found) > 0 && behind.found[0].Func() != nil {
		return behind
	}
	return m
}

func (s *lexicalScope) parameter(name string) *syntax.Node {
	for ; s != nil && s.names[name] == nil; s = s.outer {
		if p := s.parameters[name]; p != nil {
			return p
		}
	}
	return nil
}

// InNamespace reports whether a Member is qualified by a namespace or a type, and not by a value.
func (f *File) InNamespace(n *syntax.Node) bool {
	inNamespace := f.Language.Importing.InNamespace
	return inNamespace != nil && n.Is(syntax.Member) && inNamespace(f, n)
}

// qualified resolves a.b as a member of a, or else as a name that an import binds whole.
func (l *lookup) qualified(f *File, n *syntax.Node) meaning {
	receiver := l.value(f, n.Kids[0])
	m := l.member(receiver, n.Name)
	if !receiver.known() && f.InNamespace(n) {
		return l.name(f, outlineOf(f).top, n.Name, n.Start)
	}
	if name, first := spelling(n); !m.known() && first != nil {
		if whole := l.bound(f, name); whole.known() || !receiver.known() {
			return m.plus(whole)
		}
	}
	return m
}

// name resolves a bare name that stands at an offset of a scope.
func (l *lookup) name(f *File, s *lexicalScope, name string, at int) meaning {
	importing := &f.Language.Importing
	if s.class != nil && selfNames.Has(name) {
		return l.class(f, s.class)
	}
	var m meaning
	for inner := s; s != nil; s = s.outer {
		isClass := s.node.Is(syntax.Class)
		if isClass && !importing.ImplicitSelf && s != inner {
			continue
		}
		if found := s.latest(name, at); found != nil && !isImported(f, s, found[0]) {
			return meaningOf(found)
		}
		if s.parameters[name] != nil {
			return l.fixture(f, s, name)
		}
		if isClass && importing.ImplicitSelf {
			if m = m.plus(l.inherited(Declaration{File: f, Node: s.node}, name)); m.known() {
				return m
			}
		}
	}
	if bindingsOf(f)[name] != nil {
		if m = l.bound(f, name); m.known() || m.external {
			return m
		}
		return l.global(f, name).or(func() meaning { return l.namesake(f, name) })
	}
	if alias := outlineOf(f).aliases[name]; alias != nil && !isName(alias) {
		return l.declared(f, name, alias)
	}
	if importing.Builtins.Has(name) {
		return meaning{external: true}
	}
	return m.plus(l.elsewhere(f, name))
}

// latest returns a scope's declarations of a name: in a function, the one in force at an offset.
func (s *lexicalScope) latest(name string, at int) []Declaration {
	found := s.names[name]
	if len(found) == 0 || !s.node.Is(syntax.Func) {
		return found
	}
	i := sort.Search(len(found), func(i int) bool { return found[i].Node.Start > at })
	if i > 0 && found[i-1].Node.Is(syntax.Assign) && found[i-1].Node.Kids[1].Start <= at && at < found[i-1].Node.End && found[i-1].Func() == nil {
		i-- // in x = f(x), the x that is read is an earlier one
		if i == 0 {
			return nil
		}
	}
	return found[max(i-1, 0):][:1]
}

// isImported reports whether an assignment only holds an import, or stands in for one that failed.
func isImported(f *File, s *lexicalScope, d Declaration) bool {
	return d.Node.Is(syntax.Assign) && slices.ContainsFunc(bindingsOf(f)[d.Name], func(i boundImport) bool {
		return s.node == nil || f.Line(d.Node) <= i.Line && i.Line <= f.LineAt(d.Node.End)
	})
}

// fixture resolves a parameter of a function to the function that supplies it.
func (l *lookup) fixture(f *File, s *lexicalScope, name string) meaning {
	if !f.Language.Testing.InjectsFixtures || !f.Kind.IsTestCode() || !s.node.Is(syntax.Func) {
		return meaning{}
	}
	supplying := func(m meaning) meaning { // a fixture can ask for the one that it overrides
		return meaningOf(slices.DeleteFunc(slices.Clone(m.found), func(d Declaration) bool {
			return !d.Node.Is(syntax.Func) || len(d.Node.Marks) == 0 || d.Node == s.node
		}))
	}
	var m meaning
	if s.class != nil {
		m = supplying(l.member(l.class(f, s.class), name))
	}
	m = m.or(func() meaning { return supplying(l.inFile(f, name)) })
	for _, file := range globalsOf(f) {
		m = m.or(func() meaning { return supplying(l.inFiles([]string{file}, name)) })
	}
	return m
}
