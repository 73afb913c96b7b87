package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// classOf returns the class of the tests that a name refers to, or nil.
func classOf(name *syntax.Node, from *facts.TestFile) *facts.Unit {
	found, _ := from.Lookup(name)
	for _, d := range found {
		class := cmp.Or(d.Class, d.Node)
		if d.Node.Is(syntax.Class) {
			class = d.Node
		}
		if class.Named(syntax.Class, name.Last()) && (d.File.Kind.IsTestCode() || d.File == from.File) && d.File.AsTests() != nil {
			return classesOf(d.File)[class]
		}
	}
	return nil
}

var classesOf = facts.Derive(func(f *facts.File) map[*syntax.Node]*facts.Unit {
	classes := map[*syntax.Node]*facts.Unit{}
	for _, u := range f.AsTests().Units {
		if u.At.Is(syntax.Class) && f.Kind.IsTestCode() {
			classes[u.At] = u
		}
	}
	return classes
})

// basesOf returns the classes of the tests that a class extends, the farthest first.
func basesOf(class *syntax.Node, file *facts.TestFile, depth int) []*facts.Unit {
	const most = 3
	if !class.Is(syntax.Class) || depth >= most {
		return nil
	}
	var bases []*facts.Unit
	for _, name := range class.Kids[0].Kids[:min(len(class.Kids[0].Kids), most)] {
		if file.Reader.Framework.Means(name.Last(), frameworks.TestBase) {
			continue
		}
		if base := classOf(name, file); base != nil && base.At != class {
			bases = append(append(bases, basesOf(base.At, base.File, depth+1)...), base)
		}
	}
	return bases
}

// extension runs the tests that stand outside the class which they belong to.
func (t *Tracer) extension(class *syntax.Node, f *frame) {
	before := t.state
	t.declared, t.fields, t.methods = maps.Clone(t.declared), maps.Clone(t.fields), maps.Clone(t.methods)
	for _, base := range basesOf(class, f.unit.File, 0) {
		t.open(base, newFrame(nil, base))
	}
	t.value(class.Kids[1], f)
	t.state = before
}

// maxInherited bounds the tests that are taken from a base class which the change does not touch.
const maxInherited = 32

// inherit runs the tests of a class's bases that it does not override.
func (t *Tracer) inherit(class *facts.Unit, bases []*facts.Unit) {
	overrides := map[string]bool{}
	for _, child := range class.Children {
		overrides[child.Name] = true
	}
	t.borrows = true
	for _, base := range slices.Backward(bases) {
		if base.File.Change == nil && len(base.Children) > maxInherited {
			continue
		}
		for _, child := range base.Children {
			if child.Role == facts.Test && !overrides[child.Name] {
				t.enter(child, newFrame(nil, base))
			}
			overrides[child.Name] = true
		}
	}
}

// include takes in the shared set-up that a group's call names, and reports whether it found that.
func (t *Tracer) include(call *syntax.Node, f *frame) bool {
	if t.Shared == nil || f.unit.Role != facts.Group || !call.Arg(0).Is(syntax.String) {
		return false
	}
	shared := t.Shared(call.Arg(0).Name)
	if shared != nil {
		t.open(shared, newFrame(nil, shared))
	}
	return shared != nil
}

// runShared runs a call that declares a test, a group or a hook among shared tests, which the facts take for one helper.
// It reports whether the call is one.
func (t *Tracer) runShared(call *syntax.Node, f *frame) bool {
	function, reader := call.Kids[len(call.Kids)-1], f.unit.File.Reader
	if !function.Is(syntax.Func) {
		return false
	}
	i := slices.IndexFunc(reader.Framework.Declarations, func(d frameworks.Declaration) bool { return d.Call.Match(reader.Callee(call)) })
	if i < 0 || reader.Framework.Declarations[i].Effect != "" {
		return i >= 0
	}
	before, inner := t.state, newFrame(f, f.unit)
	if inner.inHook = reader.Framework.Declarations[i].Role == facts.Hook; !inner.inHook {
		t.work += (len(t.fields) + len(t.steps)) / 8
		t.fields, t.steps, t.actions = maps.Clone(t.fields), maps.Clone(t.steps), slices.Clip(t.actions)
		t.selectAttribute(call, inner)
		defer func() { t.state = before }()
	}
	t.invoke(function, inner)
	return true
}

// selectAttribute gives a test that is declared for an attribute of the subject that attribute as its subject.
func (t *Tracer) selectAttribute(declaration *syntax.Node, f *frame) {
	if title := declaration.Arg(0); title.Is(syntax.String) && f.unit.File.Reader.Framework.Means(declaration.Last(), frameworks.Attribute) && t.shared("subject") != nil {
		f.names["subject"] = t.field(t.shared("subject"), title.Name, f)
	}
}

// property returns the value of a method of the test's class that is read without being called, or nil.
func (t *Tracer) property(name string) *syntax.Node {
	method := t.methods[name]
	if method == nil || t.depth >= maxDepth || !method.At.Marked("property") && strings.Contains(headOf(method), "(") || len(parametersOf(method.At)) > 0 {
		return nil
	}
	t.depth++
	defer func() { t.depth-- }()
	return t.invoke(method.At, newFrame(nil, method))
}

func headOf(u *facts.Unit) string {
	return u.File.Source(&syntax.Node{Start: u.At.Start, End: max(u.At.Start, u.Body.Start)})
}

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

// isField reports whether a helper's assignment to a bare name sets a field of the test.
func (t *Tracer) isField(name string, f *frame) bool {
	c, declared := t.declared[name]
	return declared && f.unit.Role == facts.Helper && c.in.unit == f.unit.Parent && c.code.Is(syntax.Block) && len(c.code.Kids) == 0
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
			t.pass(method.At, slices.Clone(object.Args()), f)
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
