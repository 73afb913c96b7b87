package symbolic

import (
	"regexp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// given is what the base's run shows of the values that a case can hold. An
// unknown text is made of these, so a step that does nothing to any of them does nothing to it.
type given struct {
	// texts are those of the test, and names all the texts and names that the run met, in lower case.
	texts []string
	names map[string]bool
	// isOpen marks a run that may get values which the test does not spell, from a file or a library.
	isOpen bool
}

func givenBy(c Case) *given {
	g := &given{names: map[string]bool{}}
	for _, i := range c.Test.File.Imports() {
		g.isOpen = g.isOpen || c.Cells == nil && document.FormatOf(i.Name) != ""
	}
	for _, cell := range c.Cells {
		for n := range cell.Expanded() {
			if g.names[strings.ToLower(n.Name)] = true; n.Is(syntax.String) {
				g.texts = append(g.texts, n.Name)
			}
		}
	}
	return g
}

// mayHoldPadding matches a text of which a field may start or end in a space.
var mayHoldPadding = lazy.Compile(`\W\s|\s\W`)

func (m *machine) meet(n *syntax.Node) {
	if m.side != m.side.Change.Base {
		return
	}
	m.given.names[strings.ToLower(n.Name)] = true
	if n.Is(syntax.String) && (m.file.Kind.IsTestCode() || m.file == m.Test.File.File && len(m.stack) == 0) {
		m.given.texts = append(m.given.texts, n.Name)
	}
}

// isNew reports whether the change writes some code of the product, going by its lines.
func (m *machine) isNew(code *syntax.Node) bool {
	return m.side == m.side.Change.Head && !m.isTest && m.file.Change != nil && code.End > 0 && m.file.Change.Adds(m.file.Line(code), m.file.Line(code))
}

// isForeign reports whether a value is a text or a constant that the change brings in, and that nothing in the case spells.
func (m *machine) isForeign(value *syntax.Node) bool {
	name := strings.ToLower(value.Name)
	return m.side == m.side.Change.Head && !m.given.isOpen && (value.Is(syntax.String) || value.Is(syntax.Ident) && syntax.IsCapitalised(value.Name)) &&
		strings.ContainsFunc(name, syntax.IsWordRune) && !strings.Contains(name, `\`) && !m.given.names[name] &&
		!slices.ContainsFunc(m.Files, func(f *facts.File) bool { return namesAtBase(f)[value.Name] }) &&
		!slices.ContainsFunc(m.given.texts, func(text string) bool { return strings.Contains(strings.ToLower(text), name) })
}

// namesAtBase holds the texts and names of a file of the product before the change.
var namesAtBase = facts.Derive(func(f *facts.File) map[string]bool {
	names := map[string]bool{}
	if f.Change != nil {
		f = f.Side.Change.Base.File(f.Change.Old)
	}
	if f != nil && !f.Kind.IsTestCode() {
		for n := range f.Root().All() {
			names[n.Name] = true
		}
	}
	return names
})

// compared decides a comparison of an unknown value of the case with a foreign one, or returns nil.
func (m *machine) compared(n, a, b *syntax.Node) *syntax.Node {
	isHeld := func(code *syntax.Node) bool {
		return code.Is(syntax.Ident) || code.Is(syntax.Member) || code.Is(syntax.Index)
	}
	if (n.Name == "==" || n.Name == "!=") && (isHeld(n.Kids[0]) && m.isForeign(b) || isHeld(n.Kids[1]) && m.isForeign(a)) {
		return boolean(n.Name == "!=")
	}
	return nil
}

// withoutForeign returns a map without the entries that an unknown key cannot be.
func (m *machine) withoutForeign(table *syntax.Node) *syntax.Node {
	if !isTable(table) {
		return table
	}
	return syntax.New(syntax.List, table.Name, slices.DeleteFunc(slices.Clone(table.Kids), func(pair *syntax.Node) bool {
		return pair.Is(syntax.Pair) && m.isForeign(pair.Kids[0])
	})...)
}

// idle gives the result of a new call on an unknown text, where that is the same for all the texts of the case. Otherwise it returns nil.
func (m *machine) idle(call *syntax.Node, operands []*syntax.Node) *syntax.Node {
	operation := m.operation(call.Last())
	if len(operands) == 0 || isKnown(operands[0]) || isPattern(operands[0]) || m.given.isOpen || !m.isAdded(call) {
		return nil
	}
	if facts.Words("starts ends equals contains").Has(operation) && len(operands) == 2 && m.isForeign(operands[1]) {
		return boolean(false)
	}
	for _, text := range m.given.texts {
		whole := syntax.New(syntax.String, text)
		result := foldText(operation, append([]*syntax.Node{whole}, operands[1:]...))
		if result == nil || result.Hash != whole.Hash || operation == "trim" && mayHoldPadding.MatchString(text) {
			return nil
		}
	}
	if len(m.given.texts) == 0 {
		return nil
	}
	return operands[0]
}

// tidied returns the value that a new call only tidies, if the question is of an input. Otherwise it returns nil.
func (m *machine) tidied(call *syntax.Node, operands []*syntax.Node) *syntax.Node {
	if !m.OfInput || len(operands) == 0 || !m.Tidying.Match(call.Last()) || !m.isAdded(call) {
		return nil
	}
	return operands[0]
}

// isAdded reports whether the head has a call of the product more often than the base, with its literals.
func (m *machine) isAdded(call *syntax.Node) bool {
	if !m.isNew(call) {
		return false
	}
	old := m.side.Change.Base.File(m.file.Change.Old)
	return old != nil && countShapes(m.file)[shapeOf(call)] > countShapes(old)[shapeOf(call)]
}

// shapeOf is equal for calls of one name with the same literals.
func shapeOf(call *syntax.Node) uint64 {
	return term(call.Last(), slices.DeleteFunc(slices.Clone(call.Args()), func(arg *syntax.Node) bool { return !arg.Literal() })...).Hash
}

var countShapes = facts.Derive(func(f *facts.File) map[uint64]int {
	counts := map[uint64]int{}
	for n := range f.Root().All() {
		if n.Is(syntax.Call) {
			counts[shapeOf(n)]++
		}
	}
	return counts
})

func isPattern(value *syntax.Node) bool {
	return value.Is(syntax.Other) && value.Kid(0).Is(syntax.Regexp) && len(value.Kids) == 1
}

// mayMatch reports whether a pattern can be found in a text.
func mayMatch(pattern *syntax.Node, text string) bool {
	source, flags := pattern.Kids[0].Name, pattern.Name[strings.LastIndexAny(pattern.Name, "/}")+1:]
	if strings.Contains(flags, "i") {
		source = "(?i)" + source
	}
	compiled, err := regexp.Compile(source)
	return err != nil || compiled.MatchString(text) || strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}
