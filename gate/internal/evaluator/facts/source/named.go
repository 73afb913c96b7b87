package source

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// named is a function of a file, with what it is called.
type named struct {
	node *syntax.Node
	// name is its own, or that of the variable or key that holds it. owner is that of its type, or "".
	name, owner string
	// nested marks one that stands inside another.
	nested bool
}

// signature is what a function has in common with its other version.
type signature struct {
	name, owner string
	parameters  int
}

func (fn *named) signature() signature {
	return signature{fn.name, fn.owner, len(fn.node.Kids[0].Kids)}
}

func (fn *named) constructs() bool {
	return fn.name == "" || fn.name == fn.owner || facts.Words("__init__ __construct constructor initialize").Has(fn.name)
}

// functions lists those of a file that have a name, or stand inside no other.
type functions struct {
	all         []*named
	byName      map[string][]*named
	bySignature map[signature][]*named
}

var operatorName = lazy.Compile(`^[^({]*\b(operator *[=!]=)`)

var functionsOf = facts.Derive(func(f *facts.File) *functions {
	found := &functions{byName: map[string][]*named{}, bySignature: map[signature][]*named{}}
	owners := map[*syntax.Node]string{}
	for _, d := range f.Declarations() {
		if d.Class != nil && d.Func() != nil {
			owners[d.Func()] = d.Class.Name
		}
	}
	var visit func(n *syntax.Node, at named)
	visit = func(n *syntax.Node, at named) {
		inner := named{owner: at.owner, nested: at.nested}
		switch {
		case n.Is(syntax.Class):
			inner.owner = n.Name
		case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Func):
			inner.name = n.Kids[0].Kid(0).Last()
		case n.Is(syntax.Assign) && !at.nested && n.Kids[1].Is(syntax.Call) && syntax.IsCapitalised(n.Kids[0].Kid(0).Last()):
			inner.owner = n.Kids[0].Kid(0).Last()
		case n.Is(syntax.Pair):
			inner.name = n.Kids[0].Name
		case n.Is(syntax.Func):
			at.node, inner.nested = n, true
			if n.Name != "" {
				at.name = n.Name
			} else if m := operatorName.FindStringSubmatch(f.Opening(n)); m != nil {
				at.name = m[1]
			}
			if owners[n] != "" {
				at.owner = owners[n]
			}
			if at.name != "" || !at.nested {
				found.all, found.byName[at.name] = append(found.all, &at), append(found.byName[at.name], &at)
				found.bySignature[at.signature()] = append(found.bySignature[at.signature()], &at)
			}
		}
		for _, kid := range n.Kids {
			visit(kid, inner)
		}
	}
	if root := f.Root(); root != nil {
		visit(root, named{})
	}
	return found
})

// earlier returns the base's version of a function of the head, or nil if it has none or several.
func (fn *function) earlier() *function {
	c := fn.file.Side.Change
	if fn.file.Side != c.Head || fn.file.Change == nil || fn.file.Change.Old == nil || fn.name == "" {
		return nil
	}
	before := c.Base.File(fn.file.Change.Old)
	old, now := functionsOf(before).bySignature[fn.signature()], functionsOf(fn.file).bySignature[fn.signature()]
	if len(old) == 0 && len(functionsOf(fn.file).byName[fn.name]) == 1 { // its parameters have changed
		old = functionsOf(before).byName[fn.name]
	}
	if len(old) != 1 || len(now) != 1 || old[0].owner != fn.owner || old[0].node.Size() > maxFunction {
		return nil
	}
	return newFunction(before, old[0])
}

// receiverOf returns the name that a method declares for its object, or "".
func receiverOf(method *syntax.Node) string {
	if i := slices.IndexFunc(method.Marks, func(mark *syntax.Node) bool { return mark.Is(syntax.Pair) }); i >= 0 {
		return method.Marks[i].Kids[0].Name
	}
	return ""
}

// lastStep returns what a function ends with.
func lastStep(function *syntax.Node) *syntax.Node {
	last := function.Kids[1]
	for last.Is(syntax.Block) || last.Named(syntax.Jump, "return") {
		last = last.Kid(len(last.Kids) - 1)
	}
	return last
}

var wordStart = lazy.Compile(`([a-z0-9])([A-Z])`)

// spaced spells names as words in lower case.
func spaced(names string) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(names, "$1 $2"), "_", " "))
}
