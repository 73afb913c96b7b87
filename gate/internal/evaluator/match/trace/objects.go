package trace

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// isOwner reports whether a name stands for the test, or for the object whose method is running.
func (t *Tracer) isOwner(n *syntax.Node, f *frame) bool {
	if f.self == nil || t.objects[f.self] != nil {
		return namesSelf(n, f)
	}
	return false
}

// namesSelf reports whether a name is that of a method's receiver, and has no other value.
func namesSelf(n *syntax.Node, f *frame) bool {
	if isSelf(n) || !n.Is(syntax.Ident) {
		return isSelf(n)
	}
	for in := f; in != nil; in = in.outer {
		if in.names[n.Name] != nil {
			return false
		}
		if slices.ContainsFunc(in.unit.At.Marks, func(mark *syntax.Node) bool { return isPair(mark) && mark.Kids[0].Name == n.Name }) {
			return true
		}
	}
	return false
}

var constructor = lazy.Compile(`^(?:__init__|constructor|__construct|initialize)$`)

// construct gives the fields their values in an object of a class of the tests, such as a builder.
func (t *Tracer) construct(object *syntax.Node, class *facts.Unit) {
	if t.depth >= maxDepth {
		return
	}
	t.objects[object], t.depth = class, t.depth+1
	defer func() { t.depth-- }()
	f := newFrame(nil, class)
	f.self = object
	for _, field := range fieldsOf(class.At) {
		t.fields[slot{object, field.name}] = unknown(syntax.New(syntax.Ident, field.name))
		if field.value != nil {
			t.fields[slot{object, field.name}] = t.value(field.value, f)
		}
	}
	for _, method := range class.Children {
		if method.At.Is(syntax.Func) && (method.Name == class.Name || constructor.MatchString(method.Name)) && len(parametersOf(method.At)) >= len(object.Args()) {
			f.unit = method
			t.pass(method.At, object.Args(), f)
			t.invoke(method.At, f)
			return
		}
	}
	for i, field := range t.layoutOf(class).fields {
		if value := argument(object.Args(), i, field.name); value != nil {
			t.fields[slot{object, field.name}] = value
		}
	}
}

// release forgets the fields of the objects that are handed to code which cannot be read, since that may change them.
func (t *Tracer) release(args []*syntax.Node) {
	for _, arg := range args {
		if t.objects[arg] == nil {
			continue
		}
		t.work += len(t.fields) / 8
		for key, value := range t.fields {
			if key.of == arg && (!t.rows[arg] || value.Is(syntax.List) && len(value.Kids) == 0) {
				delete(t.fields, key)
			}
		}
	}
}

// methodOf returns the method of an object that test code has constructed, or nil.
func (t *Tracer) methodOf(object *syntax.Node, name string) *facts.Unit {
	class := t.objects[object]
	if class == nil {
		return nil
	}
	if i := slices.IndexFunc(class.Children, func(u *facts.Unit) bool { return u.Name == name && u.At.Is(syntax.Func) }); i >= 0 {
		return class.Children[i]
	}
	return nil
}

// layout is the fields of a class, in the order in which a row lists them.
type layout struct {
	name   string
	fields []field
}

// field has no value unless it has a default.
type field struct {
	name  string
	value *syntax.Node
}

func fieldsOf(class *syntax.Node) []field {
	var fields []field
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		for _, kid := range n.Kids {
			if kid.Is(syntax.Block) || kid.Is(syntax.Other) {
				visit(kid)
			}
			if !kid.Is(syntax.Assign) {
				continue
			}
			value := kid.Kids[1]
			if value.Is(syntax.Block) {
				value = nil
			}
			for _, name := range kid.Kids[0].Kids {
				fields = append(fields, field{name.Name, value})
			}
		}
	}
	visit(class.Kids[1])
	return fields
}

var component = lazy.Compile(`(\w+)\s*[,)]`)

func (t *Tracer) layoutOf(class *facts.Unit) layout { return layoutIn(class.File, class.At) }

// layoutIn reads the fields from a class's body or, for a record, from its heading.
func layoutIn(file *facts.TestFile, class *syntax.Node) layout {
	l := layout{class.Name, fieldsOf(class)}
	head, _, _ := strings.Cut(file.Source(class), "{")
	if _, components, found := strings.Cut(head, "record "+class.Name+"("); found && l.fields == nil {
		for _, m := range component.FindAllStringSubmatch(components, -1) {
			l.fields = append(l.fields, field{name: m[1]})
		}
	}
	return l
}

// byLayout returns a field of a row that lists its values without their names, or nil.
func (t *Tracer) byLayout(row *syntax.Node, name string, f *frame) *syntax.Node {
	for _, file := range []*facts.TestFile{f.unit.File, t.test.File} {
		if _, known := t.layouts[file]; !known {
			t.layouts[file] = nil
			for n := range file.Root().All() {
				if n.Is(syntax.Class) {
					t.layouts[file] = append(t.layouts[file], layoutIn(file, n))
				}
			}
		}
		for _, l := range t.layouts[file] {
			t.work++
			i := slices.IndexFunc(l.fields, func(own field) bool { return own.name == name })
			fits := row.Last() == l.name || row.Is(syntax.List) && (row.Name == l.name || row.Name == "" && len(row.Kids) == len(l.fields))
			if value := argument(partsOf(row), i, name); fits && i >= 0 && value != nil {
				return value
			}
		}
	}
	return nil
}

// argument returns what some arguments give to a parameter, by its name or else by its place, or nil.
func argument(args []*syntax.Node, place int, name string) *syntax.Node {
	for i, arg := range args {
		if isPair(arg) && arg.Kids[0].Name == name {
			return arg.Kids[1]
		} else if i == place && !isPair(arg) {
			return arg
		}
	}
	return nil
}
