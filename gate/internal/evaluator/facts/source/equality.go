package source

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// An equality is how a class compares its objects.
type equality struct {
	class   *syntax.Node
	methods []*syntax.Node
	// fields are those that differ between objects, by fieldKey.
	fields map[string]bool
	// compared are the fields that the methods read, in their order.
	compared []string
	// opaque marks methods that call something which may compare any field.
	opaque bool
}

// maxOverloads bounds the methods of one equality, each of which is held against all its fields.
const maxOverloads = 8

const (
	// typeChecks and plainComparisons are the plain names of calls that read no field by themselves.
	typeChecks       facts.Words = "isinstance isa? kindof? instanceof? type getclass gettype class javaclass"
	plainComparisons facts.Words = "equal eql? equal? referenceequals sequenceequal contentequals compare"
	// derivingWords, in the header or the annotations of a class, give it an equality of all its fields.
	derivingWords facts.Words = "data record dataclass PartialEq Data EqualsAndHashCode"
)

var (
	// identifying matches a field that stands for the whole object, and incidental one that is no part of its value.
	identifying = lazy.Compile(`(?:id|key|digest|hash)$`)
	incidental  = lazy.Compile(`cache|hash|time|created|updated|modified|pos|span|loc|line|comment|meta|log|parent`)
)

// fieldKey spells a field and its getter alike.
func fieldKey(name string) string {
	return strings.TrimPrefix(syntax.Plain(strings.TrimLeft(name, "@$")), "get")
}

func isEquality(name string) bool {
	name = strings.ReplaceAll(syntax.Plain(name), " ", "")
	return equalityOperators.Has(name) || name == "equal"
}

// equalities finds the equality of each class of a file by the class's name, and by each of its methods.
type equalities struct {
	ofClass  map[string]*equality
	ofMethod map[*syntax.Node]*equality
}

var equalitiesOf = facts.Derive(func(f *facts.File) equalities {
	all := equalities{map[string]*equality{}, map[*syntax.Node]*equality{}}
	for _, d := range f.Declarations() {
		if d.Class == nil || d.Class.End == 0 {
			continue
		}
		if all.ofClass[d.Class.Name] == nil {
			all.ofClass[d.Class.Name] = &equality{class: d.Class, fields: map[string]bool{}}
		}
		switch e := all.ofClass[d.Class.Name]; {
		case e.class != d.Class: // another class of that name
			e.opaque = true
		case d.Node.Is(syntax.Func) && isEquality(d.Name):
			e.methods, all.ofMethod[d.Node] = append(e.methods, d.Node), e
		default:
			e.noteFields(d)
		}
	}
	for _, e := range all.ofClass {
		e.readMethods()
	}
	return all
})

// noteFields takes a field that has no fixed value, and those that a method fills from its parameters.
func (e *equality) noteFields(d facts.Declaration) {
	if d.Node.Is(syntax.Assign) && d.Node.Kids[1].Is(syntax.Block) && !slices.ContainsFunc(d.Node.Marks, func(m *syntax.Node) bool { return m.Name == "static" }) {
		e.fields[fieldKey(d.Name)] = true
	}
	for i := 0; d.Node.Is(syntax.Func) && i < len(d.Node.Kids[1].Kids); i++ {
		n := d.Node.Kids[1].Kids[i]
		if target := n.Kid(0).Kid(0); n.Is(syntax.Assign) && selfNames.Has(target.Receiver().Last()) && n.Kids[1].Is(syntax.Ident) && n.Kids[1].Local {
			e.fields[fieldKey(target.Name)] = true
		}
	}
}

func (e *equality) readMethods() {
	for _, method := range e.methods {
		for n := range method.Kids[1].All() {
			switch name := n.Last(); {
			case e.fields[fieldKey(name)]:
				e.compared = append(e.compared, name)
			case facts.Words("super base parent").Has(name):
				e.opaque = true
			case n.Is(syntax.Call) || n.Is(syntax.Member):
				e.opaque = e.opaque || !isEquality(name) && !typeChecks.Has(syntax.Plain(name)) && !plainComparisons.Has(syntax.Plain(name))
			}
		}
	}
}

// comparesTypeAlone returns the function if it finds any two objects of its class equal, although they have fields.
func (fn *function) comparesTypeAlone() *syntax.Node {
	if !isEquality(fn.name) {
		return nil
	}
	e := equalitiesOf(fn.file).ofMethod[fn.node]
	if e == nil || e.opaque || len(e.fields) == 0 || len(e.compared) > 0 {
		return nil
	}
	last := fn.node.Kids[1]
	for last.Is(syntax.Block) || last.Named(syntax.Jump, "return") {
		last = last.Kid(len(last.Kids) - 1)
	}
	if last.Named(syntax.Const, "true") || e.checksType(last) {
		return fn.node
	}
	return nil
}

func (e *equality) checksType(n *syntax.Node) bool {
	isType := func(n *syntax.Node) bool {
		return typeChecks.Has(syntax.Plain(n.Last())) || n.Named(syntax.Ident, e.class.Name)
	}
	return n.Named(syntax.Binary, "instanceof") || n.Is(syntax.Call) && isType(n) || n.Named(syntax.Binary, "==") && slices.ContainsFunc(n.Kids, isType)
}

// leavesOutField returns the function if it is an equality of the head that no longer compares a field which its class keeps.
// A change whose tests speak of that field has decided so openly.
func (fn *function) leavesOutField() *syntax.Node {
	c := fn.file.Side.Change
	if fn.file.Side != c.Head || fn.file.Change.Old == nil || !isEquality(fn.name) {
		return nil
	}
	next := equalitiesOf(fn.file).ofMethod[fn.node]
	if next == nil || next.opaque || len(next.compared) == 0 || len(next.methods) > maxOverloads || next.isDerivedToo() ||
		!fn.file.Change.Adds(fn.file.Line(fn.node), fn.file.LineAt(fn.node.End)) {
		return nil
	}
	before := c.Base.File(fn.file.Change.Old)
	old, kept := equalitiesOf(before).ofClass[next.class.Name], map[string]bool{}
	for _, name := range next.compared {
		kept[fieldKey(name)] = true
	}
	if old == nil || slices.ContainsFunc(next.compared, func(name string) bool { return identifying.MatchString(fieldKey(name)) }) {
		return nil
	}
	for field := range old.comparedIn(before) {
		if next.fields[field] && !kept[field] && !incidental.MatchString(field) && !newWordsOfTests(c)[field] {
			return fn.node
		}
	}
	return nil
}

// isDerivedToo reports whether the class lists an equality among what it derives, so that its methods compare it with other types.
func (e *equality) isDerivedToo() bool {
	return slices.ContainsFunc(e.class.Marks, func(mark *syntax.Node) bool {
		return slices.ContainsFunc(mark.Args(), func(arg *syntax.Node) bool { return derivingWords.Has(arg.Last()) })
	})
}

// comparedIn returns the keys of the fields that an equality of a file compares, be it written out or derived.
func (e *equality) comparedIn(f *facts.File) map[string]bool {
	keys := map[string]bool{}
	for _, name := range e.compared {
		keys[fieldKey(name)] = true
	}
	header, _, _ := strings.Cut(f.Source(e.class), e.class.Name)
	for _, mark := range e.class.Marks {
		header += " " + f.Source(mark)
	}
	if len(e.methods) == 0 && !strings.Contains(header, "=") && slices.ContainsFunc(slices.Collect(syntax.WordsIn(header)), derivingWords.Has) {
		return e.fields
	}
	return keys
}

// newWordsOfTests holds the words, by fieldKey, of the lines that a change adds to its tests.
var newWordsOfTests = facts.Derive(func(c *facts.Change) map[string]bool {
	words := map[string]bool{}
	for _, f := range c.Head.Changed {
		for i := 0; f.Kind.IsTestCode() && i < len(f.Change.Edits); i++ {
			for word := range syntax.WordsIn(strings.Join(f.Change.NewLines(f.Change.Edits[i]), "\n")) {
				words[fieldKey(word)] = true
			}
		}
	}
	return words
})
