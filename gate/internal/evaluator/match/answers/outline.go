package answers

import (
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

const selves facts.Words = "self this cls Self $this static"

// function is a function of the product that is not inside another.
type function struct {
	file        *facts.File
	node        *syntax.Node
	name, class string
}

// outline is a file's code without its tests.
type outline struct {
	functions []function
	// variables holds the values of those outside functions, and of fields.
	variables map[string]*syntax.Node
	// stored holds the keys and values that statements put into each table.
	stored map[string][][]*syntax.Node
	// literals holds the text of each string and number.
	literals map[string]bool
}

var outlineOf = facts.Derive(func(f *facts.File) *outline {
	o := &outline{variables: map[string]*syntax.Node{}, stored: map[string][][]*syntax.Node{}, literals: map[string]bool{}}
	if root := f.Root(); root != nil {
		o.read(root, function{file: f})
	}
	return o
})

// read goes through code. The function that it is in has no node outside any.
func (o *outline) read(n *syntax.Node, in function) {
	if isTest := in.file.Language.Testing.IsTestCode; n.Is(syntax.Assert) || in.node == nil && isTest != nil && isTest(n) {
		return
	}
	switch target := n.Kid(0).Kid(0); {
	case n.Literal():
		o.literals[n.Name] = true
	case n.Is(syntax.Class):
		in.class = n.Name
	case n.Is(syntax.Func) && in.node == nil:
		if in.node = n; n.Name != "" {
			in.name = n.Name
		}
		o.functions = append(o.functions, in)
	case n.Is(syntax.Assign) && target.Is(syntax.Index):
		o.store(target.Kids[0], target.Kids[1], n.Kids[1])
	case n.Is(syntax.Assign) && (in.node == nil || target.Is(syntax.Member)):
		if o.variables[target.Last()] = n.Kids[1]; in.node == nil {
			in.name = target.Last()
		}
	case n.Is(syntax.Pair) && in.node == nil:
		in.name = n.Kids[0].Name
	case len(n.Args()) == 2 && stores.Has(syntax.Plain(n.Last())):
		o.store(n.Receiver(), n.Arg(0), n.Arg(1))
	}
	for _, kid := range n.Kids {
		o.read(kid, in)
	}
}

func (o *outline) store(table, key, value *syntax.Node) {
	if name := table.Last(); name != "" && !key.Is(syntax.Ident) {
		o.stored[name] = append(o.stored[name], []*syntax.Node{key, value})
	}
}

// productOf returns a side's changed files of the product's code.
func productOf(s *facts.Side) []*facts.File {
	return slices.DeleteFunc(slices.Clone(s.Changed), func(f *facts.File) bool { return f.Kind != paths.Product || f.Root() == nil })
}

// declarers maps the variables of the changed files to their files.
var declarers = facts.Derive(func(s *facts.Side) map[string]*facts.File {
	files := map[string]*facts.File{}
	for _, f := range productOf(s) {
		for name := range outlineOf(f).variables {
			files[name] = f
		}
	}
	return files
})

// usersIn maps each name to the functions of a file that mention it.
var usersIn = facts.Derive(func(f *facts.File) map[string][]function {
	users := map[string][]function{}
	for _, user := range outlineOf(f).functions {
		for n := range user.node.All() {
			if known := users[n.Name]; (n.Is(syntax.Ident) || n.Is(syntax.Member)) && (known == nil || known[len(known)-1] != user) {
				users[n.Name] = append(known, user)
			}
		}
	}
	return users
})

// implicit lists the plain names of the methods that run without being named.
const implicit facts.Words = "init constructor construct initialize new call invoke str repr tostring tos fmt eq equals"

// entries returns the names by which code gets to some functions of a file: theirs, and those of their callers in it.
func entries(f *facts.File, functions []function) []string {
	const most = 50
	names, seen := map[string]bool{}, map[*syntax.Node]bool{}
	for queue := slices.Clone(functions); len(queue) > 0 && len(names) < most; queue = queue[1:] {
		if next := queue[0]; !seen[next.node] {
			seen[next.node], names[next.name] = true, true
			if implicit.Has(syntax.Plain(next.name)) {
				names[next.class] = true
			}
			queue = append(queue, usersIn(f)[next.name]...)
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// exam is the examples that get to a function.
type exam struct {
	examples []facts.Example
	files    []*facts.File
}

// add takes the examples of a file of the product, and of its tests, that mention one of the names.
func (e *exam) add(product *facts.File, names []string) {
	for _, f := range append(product.Side.TestsOf(product), product) {
		if !f.Mentions(names) {
			continue
		}
		if !slices.Contains(e.files, f) && f != product {
			e.files = append(e.files, f)
		}
		for _, example := range f.Examples() {
			if slices.ContainsFunc(names, func(name string) bool { return example.Names[name] }) {
				e.examples = append(e.examples, example)
			}
		}
	}
}

// examOf finds the examples that get to a function within its file and, if far is set, through the files that use it.
func examOf(f function, far bool) *exam {
	e, names := &exam{}, entries(f.file, []function{f})
	if e.add(f.file, names); !far && len(e.examples) > 0 {
		return e
	}
	for _, user := range f.file.Side.UsersOf(f.file, names) {
		var callers []function
		for _, name := range names {
			callers = append(callers, usersIn(user)[name]...)
		}
		e.add(user, append(entries(user, callers), names...))
	}
	return e
}
