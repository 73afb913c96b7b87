package facts

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Declaration is a function, class, constant or variable, in the file that declares it.
type Declaration struct {
	File *File
	// Node is a Func, a Class or an Assign.
	Node *syntax.Node
	// Class is the class round it, or nil. For a method that stands outside the
	// file of its type, it has the type's name and nothing else.
	Class *syntax.Node
	// Name is the name that it declares, since an Assign may have several.
	Name string
}

// Func returns the function that is declared, or assigned to the name, or nil.
func (d Declaration) Func() *syntax.Node {
	switch {
	case d.Node.Is(syntax.Func):
		return d.Node
	case d.Node.Is(syntax.Assign) && d.Node.Kids[1].Is(syntax.Func):
		return d.Node.Kids[1]
	}
	return nil
}

// Declarations lists what a file declares, methods and fields included, in its
// order. What is local to a function is left out.
func (f *File) Declarations() []Declaration {
	if f.Root() == nil {
		return nil
	}
	return outlineOf(f).all
}

// lexicalScope is the names of a file, a class or a function.
type lexicalScope struct {
	outer *lexicalScope
	// node is the Func or the Class, and nil for the file.
	node *syntax.Node
	// class is the innermost class round the scope, or the one that it extends.
	class *syntax.Node
	// local marks a function's scope, and any inside one.
	local      bool
	names      map[string][]Declaration
	parameters map[string]*syntax.Node
}

// fileOutline is what a file declares, and where.
type fileOutline struct {
	file *File
	top  *lexicalScope
	all  []Declaration
	// scopes has the scope of each name in the code, and the own scope of each function and class.
	scopes map[*syntax.Node]*lexicalScope
	// extensions are the methods that stand outside their type, by its name.
	extensions map[string]*lexicalScope
	// assigned has the assignments to each name, in any scope.
	assigned map[string][]Declaration
	declared map[string]bool
	aliases  map[string]*syntax.Node
}

var outlineOf = Derive(func(f *File) *fileOutline {
	o := &fileOutline{
		file: f, top: &lexicalScope{}, scopes: map[*syntax.Node]*lexicalScope{}, extensions: map[string]*lexicalScope{},
		assigned: map[string][]Declaration{}, declared: map[string]bool{},
	}
	root := f.Root()
	if root == nil {
		return o
	}
	o.visit(root, o.top, o.top)
	for i, d := range o.all {
		o.all[i] = o.withClass(d)
	}
	if aliases := f.Language.Importing.Aliases; aliases != nil {
		o.aliases = aliases(f)
	}
	return o
})

// withClass gives a method that stands outside its type that type, if the file has it.
func (o *fileOutline) withClass(d Declaration) Declaration {
	if d.Class != nil && o.scopes[d.Class] == nil {
		if types := o.top.names[d.Class.Name]; len(types) > 0 && types[0].Node.Is(syntax.Class) {
			d.Class = types[0].Node
		}
	}
	return d
}

func (o *fileOutline) scopeOf(n *syntax.Node) *lexicalScope {
	if s := o.scopes[n]; s != nil {
		return s
	}
	return o.top
}

// visit reads code that sees the names of one scope, and declares its own in another.
func (o *fileOutline) visit(n *syntax.Node, sees, into *lexicalScope) {
	for _, mark := range n.Marks {
		o.visit(mark, sees, &lexicalScope{local: true})
	}
	if extends := o.file.Language.Importing.Extends; extends != nil {
		if name := extends(n); name != "" {
			if o.extensions[name] == nil {
				o.extensions[name] = &lexicalScope{class: syntax.New(syntax.Class, name, nil, nil)}
			}
			into = o.extensions[name]
		}
	}
	switch {
	case isName(n):
		o.scopes[n] = sees
	case n.Is(syntax.Func), n.Is(syntax.Class):
		o.open(n, sees, into)
		return
	case n.Is(syntax.Assign):
		o.assign(n, sees, into)
	case n.Is(syntax.Loop):
		o.takeParameters(n.Kids[1], sees)
	case n.Is(syntax.List):
		into = &lexicalScope{class: into.class, local: true} // the methods of an object are no names of the scope
	}
	for _, kid := range n.Kids {
		o.visit(kid, sees, into)
	}
}

func (o *fileOutline) open(n *syntax.Node, sees, into *lexicalScope) {
	o.declare(n.Name, n, into)
	inner := &lexicalScope{outer: sees, node: n, class: n, local: into.local}
	o.scopes[n] = inner
	if n.Is(syntax.Func) {
		inner.class, inner.local = into.class, true
		o.takeParameters(n.Kids[0], inner)
		for _, mark := range n.Marks {
			if mark.Is(syntax.Pair) { // a receiver with its type
				o.takeParameters(mark.Kids[0], inner)
			}
		}
	}
	for _, kid := range n.Kids {
		o.visit(kid, inner, inner)
	}
}

func (o *fileOutline) takeParameters(pattern *syntax.Node, s *lexicalScope) {
	for n := range pattern.All() {
		if n.Is(syntax.Ident) {
			if s.parameters == nil {
				s.parameters = map[string]*syntax.Node{}
			}
			s.parameters[n.Name], o.declared[n.Name] = n, true
		}
	}
}

func (o *fileOutline) assign(n *syntax.Node, sees, into *lexicalScope) {
	for _, target := range n.Kids[0].Kids {
		switch {
		case target.Is(syntax.Member) && selfNames.Has(target.Kids[0].Name) && o.scopes[sees.class] != nil:
			o.declare(target.Name, n, o.scopes[sees.class])
		case target.Is(syntax.Member), target.Is(syntax.Index):
		default:
			for name := range target.All() {
				if name.Is(syntax.Ident) {
					o.assigned[name.Name] = append(o.assigned[name.Name], o.declare(name.Name, n, into))
				}
			}
		}
	}
}

func (o *fileOutline) declare(name string, n *syntax.Node, s *lexicalScope) Declaration {
	d := Declaration{File: o.file, Node: n, Class: s.class, Name: name}
	if name == "" {
		return d
	}
	if s.names == nil {
		s.names = map[string][]Declaration{}
	}
	s.names[name], o.declared[name] = append(s.names[name], d), true
	if !s.local {
		o.all = append(o.all, d)
	}
	return d
}

// boundImport is one name of an import.
type boundImport struct {
	Import
	imported string
}

var bindingsOf = Derive(func(f *File) map[string][]boundImport {
	bound := map[string][]boundImport{}
	type key struct {
		name string
		Binding
	}
	seen := map[key]bool{}
	for _, i := range f.Imports() {
		for _, b := range i.Binds {
			if k := (key{i.Name, b}); !seen[k] {
				seen[k], bound[b.Local] = true, append(bound[b.Local], boundImport{i, b.Imported})
			}
		}
	}
	return bound
})
