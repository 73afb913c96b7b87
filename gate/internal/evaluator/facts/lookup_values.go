package facts

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// value returns what has the members of an expression: its class, a module, or an object that is written out.
func (l *lookup) value(f *File, n *syntax.Node) meaning {
	return l.step(func() meaning {
		switch {
		case isSuper(f, n):
			var m meaning
			for _, d := range l.class(f, outlineOf(f).scopeOf(calleeOrSelf(n)).class).found {
				m = m.plus(l.bases(d))
			}
			return m
		case n.Is(syntax.Call):
			return l.each(l.resolve(f, n), l.result)
		case n.Is(syntax.List) && len(n.Marks) > 0: // a literal with its type
			return l.value(f, n.Marks[0])
		case n.Is(syntax.List), n.Is(syntax.Func), n.Is(syntax.Class):
			return l.declared(f, "", n)
		case n.Is(syntax.Ident):
			s := outlineOf(f).scopeOf(n)
			return l.each(l.resolve(f, n), l.variable).or(func() meaning { return l.typed(f, s, s.parameter(n.Name)) })
		}
		return l.each(l.resolve(f, n), l.variable)
	})
}

func calleeOrSelf(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Call) {
		return n.Kids[0]
	}
	return n
}

func isSuper(f *File, n *syntax.Node) bool {
	n = calleeOrSelf(n)
	return isName(n) && superNames.Has(n.Name) && !outlineOf(f).declared[n.Name] && outlineOf(f).scopeOf(n).class != nil
}

// each replaces every declaration of a meaning.
func (l *lookup) each(m meaning, replace func(Declaration) meaning) meaning {
	all := meaning{modules: m.modules, external: m.external, lost: m.lost}
	for _, d := range m.found {
		all = all.plus(l.step(func() meaning { return replace(d) }))
	}
	return all
}

// declared gives a name to some code, as an export or the key of an object does.
func (l *lookup) declared(f *File, name string, n *syntax.Node) meaning {
	switch {
	case n.Is(syntax.Ident), n.Is(syntax.Member):
		return l.resolve(f, n)
	case !n.Is(syntax.Func) && !n.Is(syntax.Class) && !n.Is(syntax.Assign):
		n = syntax.NewAssign(syntax.New(syntax.Ident, name), n).At(n.Start, n.End)
	}
	return meaningOf([]Declaration{{File: f, Node: n, Name: name}})
}

// variable returns the value of what is declared.
func (l *lookup) variable(d Declaration) meaning {
	switch {
	case d.Node.Is(syntax.Func) && len(d.Node.Marks) > 0: // a fixture or a property
		return l.result(d).or(func() meaning { return meaningOf([]Declaration{d}) })
	case !d.Node.Is(syntax.Assign):
		return meaningOf([]Declaration{d})
	}
	o := outlineOf(d.File)
	i := slices.IndexFunc(d.Node.Kids[0].Kids, func(target *syntax.Node) bool { return target.Last() == d.Name })
	target := d.Node.Kids[0].Kid(i)
	m := l.assigned(d, i).or(func() meaning { return l.typed(d.File, o.scopeOf(target), target) })
	if value := d.Node.Kids[1]; m.known() || !value.Is(syntax.Const) && !value.Named(syntax.Block, "") {
		return m
	}
	// A variable that is declared with no value gets one in a hook.
	later := o.assigned[d.Name]
	from, _ := slices.BinarySearchFunc(later, d.Node.End, func(e Declaration, end int) int { return e.Node.Start - end })
	if from < len(later) && len(later[from].Node.Kids[0].Kids) == 1 {
		return m.plus(l.assigned(later[from], 0))
	}
	return m
}

// assigned returns the value of an assignment's i-th target, or of a name in its pattern.
func (l *lookup) assigned(d Declaration, i int) meaning {
	targets, value := d.Node.Kids[0].Kids, d.Node.Kids[1]
	switch {
	case i < 0:
		return l.each(l.member(l.value(d.File, value), d.Name), l.variable)
	case len(targets) > 1 && value.Is(syntax.List) && len(value.Kids) == len(targets):
		return l.value(d.File, value.Kids[i])
	case i == 0:
		return l.value(d.File, value)
	}
	return meaning{}
}

// result returns the value of a call of what is declared.
func (l *lookup) result(d Declaration) meaning {
	function := d.Func()
	if function == nil {
		if d.Node.Is(syntax.Class) {
			return meaningOf([]Declaration{d})
		}
		return meaning{}
	}
	m := l.typed(d.File, outlineOf(d.File).scopeOf(function), function)
	if m.known() {
		return m
	}
	for _, n := range returned(function) {
		if n.Is(syntax.List) && len(n.Marks) == 0 && n.Kid(0).Is(syntax.Call) { // the first of several results
			n = n.Kids[0]
		}
		m = m.plus(l.value(d.File, n))
	}
	return m
}

// returned lists what a function returns or yields. Without those it gives the
// last expression, which is the result in some languages.
func returned(function *syntax.Node) []*syntax.Node {
	if function.Large() {
		return nil
	}
	var results []*syntax.Node
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		switch {
		case n.Named(syntax.Jump, "return"), n.Named(syntax.Other, "yield yield"):
			results = append(results, n.Kids[:min(len(n.Kids), 1)]...)
		case !n.Is(syntax.Func) && !n.Is(syntax.Class):
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
	}
	last := function.Kids[1]
	if visit(last); results != nil {
		return results
	}
	for last.Is(syntax.Block) && len(last.Kids) > 0 {
		last = last.Kids[len(last.Kids)-1]
	}
	return []*syntax.Node{last}
}

// typed resolves the type that is stated for a variable or a function.
func (l *lookup) typed(f *File, s *lexicalScope, n *syntax.Node) meaning {
	name := statedType(f, n)
	if name == "" {
		return meaning{}
	}
	return l.typeNamed(f, s, name)
}

func (l *lookup) typeNamed(f *File, s *lexicalScope, name string) meaning {
	return l.step(func() meaning {
		parts := nameParts(name)
		if s.class != nil && selfNames.Has(name) {
			return l.class(f, s.class)
		}
		for s.node.Is(syntax.Func) && s.names[parts[0]] == nil { // a parameter may be named like its type's package
			s = s.outer
		}
		m := l.name(f, s, parts[0], len(f.Text))
		for _, part := range parts[1:] {
			m = l.member(m, part)
		}
		m = m.or(func() meaning { return l.bound(f, name) })
		return l.each(m, func(d Declaration) meaning {
			if d.Node.Is(syntax.Func) { // a constructor has its class's name
				return l.class(d.File, d.Class)
			}
			return l.variable(d)
		})
	})
}

// class returns a class of a file, or the type that some of its methods extend.
func (l *lookup) class(f *File, class *syntax.Node) meaning {
	o := outlineOf(f)
	switch {
	case class == nil:
		return meaning{}
	case o.scopes[class] == nil:
		return l.typeNamed(f, o.top, class.Name)
	}
	return meaningOf([]Declaration{{File: f, Node: class, Class: o.scopes[class].outer.class, Name: class.Name}})
}

// member returns what a name is in a class, a module or an object.
func (l *lookup) member(of meaning, name string) meaning {
	m := l.each(meaning{found: of.found, external: of.external && !of.known(), lost: of.lost}, func(d Declaration) meaning {
		switch {
		case d.Node.Is(syntax.Class):
			return l.ownMember(d, name).or(func() meaning { return l.inherited(d, name) })
		case d.Node.Is(syntax.Assign) && d.Node.Kids[1].Is(syntax.List):
			return l.entry(d.File, d.Node.Kids[1], name)
		}
		return meaning{}
	})
	for _, files := range of.modules {
		m = m.plus(l.inModule(files, name))
	}
	return m
}

func (l *lookup) entry(f *File, object *syntax.Node, name string) meaning {
	for _, n := range object.Kids {
		if n.Is(syntax.Pair) && n.Kids[0].Name == name {
			return l.declared(f, name, n.Kids[1])
		} else if n.Named(syntax.Ident, name) || n.Named(syntax.Func, name) {
			return l.declared(f, name, n)
		}
	}
	return meaning{}
}

func (l *lookup) ownMember(class Declaration, name string) meaning {
	if found := outlineOf(class.File).scopeOf(class.Node).names[name]; found != nil {
		return meaningOf(found)
	}
	if class.File.Language.Importing.Extends == nil {
		return meaning{}
	}
	var m meaning
	homes := append([]string{class.File.Path}, l.in.Package(class.File)...)
	if l.from.Language == class.File.Language && class.File.Language.Importing.Package == nil {
		homes = append(homes, l.from.Path)
	}
	for f := range l.mentioning(homes, name, &m) {
		if !hasWord(f.Text, class.Node.Name) || !l.admits(f, &m) {
			continue
		}
		if o := outlineOf(f); o.extensions[class.Node.Name] != nil {
			for _, d := range o.extensions[class.Node.Name].names[name] {
				m = m.plus(meaningOf([]Declaration{o.withClass(d)}))
			}
		}
	}
	return m
}

func (l *lookup) inherited(class Declaration, name string) meaning {
	return l.member(l.bases(class), name).or(func() meaning { return meaning{external: l.bases(class).external} })
}

var basesOf = Derive(func(*File) map[*syntax.Node]meaning { return map[*syntax.Node]meaning{} })

func (l *lookup) bases(class Declaration) meaning {
	f := class.File
	m, ok := basesOf(f)[class.Node]
	if ok {
		return m
	}
	basesOf(f)[class.Node] = m // a class may extend itself
	// The answer is kept, so it has bounds of its own.
	own := &lookup{in: l.in, from: f, depth: l.depth / 2, open: map[moduleName]bool{}}
	if s := outlineOf(f).scopes[class.Node]; s != nil {
		for _, name := range baseNames(f, class.Node) {
			if !headerKeywords.Has(name) {
				m = m.plus(own.typeNamed(f, s.outer, name))
			}
		}
	}
	basesOf(f)[class.Node] = m
	return m
}

const headerKeywords Words = "extends implements permits where public protected private virtual final metaclass"
