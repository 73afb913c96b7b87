package symbolic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// evaluate runs some code, and returns its value or nil.
func (m *machine) evaluate(n *syntax.Node) *syntax.Node {
	if m.steps++; n == nil || m.steps > maxSteps {
		return nil
	}
	if all := m.assertions[n]; m.isTest && all != nil {
		delete(m.assertions, n)
		m.assert(n, all)
		m.assertions[n] = all
		if !n.Is(syntax.If) && !n.Is(syntax.With) && !n.Is(syntax.Try) {
			return nil
		}
	}
	if n.Is(syntax.String) || n.Is(syntax.Ident) || n.Is(syntax.Member) {
		m.meet(n)
	}
	switch n.Kind {
	case syntax.Ident:
		return m.name(n)
	case syntax.Number:
		return readNumber(n.Name, m.file.Source(n))
	case syntax.String:
		return m.text(n)
	case syntax.Const:
		return syntax.New(syntax.Const, n.Name)
	case syntax.Regexp:
		return term(m.file.Source(n), syntax.New(syntax.Regexp, n.Name))
	case syntax.Member:
		return m.member(n)
	case syntax.Index:
		return m.index(n)
	case syntax.Call:
		return m.call(n)
	case syntax.Binary:
		return m.binary(n)
	case syntax.Not:
		return negate(m.value(n.Kids[0]))
	case syntax.List:
		return m.list(n)
	case syntax.Pair:
		return syntax.New(syntax.Pair, "", m.key(n.Kids[0]), m.value(n.Kids[1]))
	case syntax.Func:
		return m.closure(n)
	}
	return m.control(n)
}

func (m *machine) control(n *syntax.Node) *syntax.Node {
	switch n.Kind {
	case syntax.Block:
		return m.block(n)
	case syntax.If:
		return m.branch(n.Kids[0], func() *syntax.Node { return m.value(n.Kids[0]) }, n.Kid(1), n.Kid(2))
	case syntax.Loop:
		m.loop(n)
	case syntax.Try:
		return m.try(n)
	case syntax.With:
		return m.with(n)
	case syntax.Assign:
		m.assign(n)
	case syntax.Jump:
		m.jump(n)
	case syntax.Assert:
		return m.guard(n, n.Kids)
	default:
		if subject, arms := n.Switch(); len(arms) > 0 && !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Is(syntax.Assign) }) {
			return m.choose(subject, arms)
		}
		return m.other(n)
	}
	return nil
}

// value is evaluate for code that must give something.
func (m *machine) value(n *syntax.Node) *syntax.Node {
	if value := m.evaluate(n); value != nil {
		return value
	}
	return term("nothing")
}

func (m *machine) all(code []*syntax.Node) []*syntax.Node {
	values := make([]*syntax.Node, len(code))
	for i, n := range code {
		values[i] = m.value(n)
	}
	return values
}

// other runs a construct that is not understood. It may do anything, and leave out any of its parts.
func (m *machine) other(n *syntax.Node) *syntax.Node {
	switch {
	case n.Named(syntax.Other, syntax.Import):
		return nil
	case counts(m.file, n):
		m.write(n.Kids[0], term("count", m.value(n.Kids[0])))
		return m.value(n.Kids[0])
	case n.Named(syntax.Other, "-") && len(n.Kids) == 1:
		return operate("-", number(0, false), m.value(n.Kids[0]))
	case len(n.Kids) == 1 && n.Kids[0].Is(syntax.Block) && strings.HasPrefix(n.Name, "Decl"):
		return m.block(n.Kids[0])
	}
	if value := m.comprehension(n); value != nil {
		return value
	}
	for _, kid := range n.Kids {
		if kid.Is(syntax.Other) && strings.Contains(kid.Name, "pattern") && !strings.Contains(kid.Name, "..") {
			m.declare(kid, term(n.Name))
		} else if kid.Is(syntax.Other) && strings.Contains(kid.Name, " for") {
			m.declare(kid.Kid(0), term(n.Name))
		}
	}
	var values []*syntax.Node
	for _, kid := range n.Kids {
		if kid.Is(syntax.Block) || kid.Is(syntax.Jump) || kid.Is(syntax.Assign) {
			values = append(values, m.maybe(term(n.Name, values...), kid))
		} else {
			values = append(values, m.value(kid))
		}
	}
	if _, inclusion, isRange := strings.Cut(n.Name, ".."); isRange && len(values) == 2 {
		return syntax.New(syntax.Binary, ".."+inclusion, values...)
	}
	value := term(n.Name, values...)
	if len(values) > 0 {
		m.emit(value)
	}
	return value
}

var placeholder = lazy.Compile(`\{(\w+)`)

// text evaluates a string, with values in place of the code that it interpolates.
func (m *machine) text(n *syntax.Node) *syntax.Node {
	if len(n.Kids) > 0 {
		source := []byte(m.file.Source(n))
		for _, hole := range n.Kids {
			isPlain := true // it has no cast, which the tree would leave out
			for word := range syntax.WordsIn(m.file.Source(hole)) {
				isPlain = isPlain && (hasName(hole, word) || m.Grammar.Match(word))
			}
			if isPlain && hole.Within(n) && hole.Start <= hole.End && hole.End-n.Start <= len(source) {
				clear(source[hole.Start-n.Start : hole.End-n.Start])
			}
		}
		return term(cmp.Or(strings.ReplaceAll(string(source), "\x00", ""), n.Name), m.all(n.Kids)...)
	}
	var values []*syntax.Node
	format := placeholder.ReplaceAllStringFunc(n.Name, func(hole string) string {
		if m.variables[hole[1:]] == nil && len(m.named(hole[1:])) == 0 {
			return hole
		}
		values = append(values, m.name(syntax.New(syntax.Ident, hole[1:])))
		return "{"
	})
	if values != nil {
		return term(format, values...)
	}
	return syntax.New(syntax.String, n.Name)
}

func (m *machine) member(n *syntax.Node) *syntax.Node {
	receiver := m.value(n.Kids[0])
	if cell := m.cell(n.Name); cell != nil && !isKnown(receiver) && n.Kids[0].Local {
		return cell
	}
	if value, _ := entry(receiver, syntax.New(syntax.String, m.spelt(n.Name))); value != nil {
		return value
	}
	if value := m.fold(n.Name, receiver, nil); value != nil && isKnown(receiver) && !isTable(receiver) {
		return value
	}
	return m.declared(n, receiver)
}

func (m *machine) index(n *syntax.Node) *syntax.Node {
	receiver, key := m.value(n.Kids[0]), m.value(n.Kids[1])
	if cell := m.cell(key.Name); cell != nil && !isKnown(receiver) && key.Literal() {
		return cell
	}
	if value, known := entry(receiver, key); known {
		return cmp.Or(value, term("no entry", key))
	}
	return m.now("index", m.withoutForeign(receiver), key)
}

func (m *machine) list(n *syntax.Node) *syntax.Node {
	source := m.file.Source(n)
	if m.Row != nil && slices.Contains(n.Kids, m.Row) {
		return term("table")
	}
	if only := n.Kid(0); len(n.Kids) == 1 && only.Is(syntax.Other) && len(only.Kids) == 1 && strings.HasSuffix(only.Name, " ...") && source[:min(len(source), 1)] == "[" {
		if value := m.value(only.Kids[0]); isSequence(value) {
			return sequence(value.Kids)
		}
	}
	values := m.all(n.Kids)
	if slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool { return kid.Is(syntax.Other) && kid.Name != "-" }) { // one may spread
		return term("list", values...)
	}
	for i, kid := range n.Kids {
		if kid.Is(syntax.Ident) && strings.HasPrefix(source, "{") { // the name may double as a key
			values[i] = term(kid.Name, values[i])
		}
	}
	if !strings.HasPrefix(source, "(") && !strings.HasPrefix(source, "{") {
		return sequence(values)
	}
	return syntax.New(syntax.List, source[:1], values...)
}

// key evaluates the key of a pair. A bare word is a field's name in some languages, and a variable in others.
func (m *machine) key(n *syntax.Node) *syntax.Node {
	if !n.Is(syntax.Ident) {
		return m.value(n)
	}
	if value := m.variables[n.Name]; value != nil || n.Name == strings.ToUpper(n.Name) {
		return term(m.spelt(n.Name), m.value(n))
	}
	return syntax.New(syntax.String, m.spelt(n.Name))
}

func (m *machine) binary(n *syntax.Node) *syntax.Node {
	left := m.value(n.Kids[0])
	switch n.Name {
	case "&&", "||":
		if holds, known := truth(left); known && holds == (n.Name == "||") {
			m.skip(n.Kids[1])
			return left
		} else if known {
			return m.value(n.Kids[1])
		}
	case "??", "?:":
		if left.Is(syntax.Const) || left.Named(syntax.Other, "no entry") {
			break
		} else if isKnown(left) {
			m.skip(n.Kids[1])
			return left
		}
	case "<<":
		value := term(n.Name, left, m.value(n.Kids[1]))
		m.emit(value)
		m.blur(rootOf(n), value)
		return value
	default:
		right := m.value(n.Kids[1])
		if n.Name == "in" {
			right = m.withoutForeign(right)
		}
		return cmp.Or(m.compared(n, left, right), m.arithmetic(n.Name, left, right, n))
	}
	var right *syntax.Node
	m.either(term(n.Name, left), func() *syntax.Node {
		if right = m.evaluate(n.Kids[1]); m.flow == rejected {
			right = nil
		}
		return nil
	}, func() *syntax.Node { return nil })
	if right == nil {
		return left
	}
	if holds, _ := truth(right); right.Is(syntax.Const) && right.Name != "null" && (n.Name == "||" && holds || n.Name == "&&" && !holds) {
		return right
	}
	return term(n.Name, left, right)
}

// arithmetic is operate with the language's own division of whole numbers, where no cast may stand in the way.
func (m *machine) arithmetic(operator string, a, b, code *syntax.Node) *syntax.Node {
	if operator != "/" || !a.Is(syntax.Number) || !b.Is(syntax.Number) || isFraction(a) || isFraction(b) {
		return operate(operator, a, b)
	}
	x, _ := numberOf(a)
	y, _ := numberOf(b)
	line := m.file.Lines()[min(m.file.Line(code), len(m.file.Lines()))-1]
	switch {
	case !slices.Contains(m.Truncating, m.file.Language.Name), m.typed(line, a) != a:
		return operate(operator, number(x, true), b)
	case min(x, y) >= 0:
		return operate("//", a, b)
	}
	return term(operator, a, b)
}
