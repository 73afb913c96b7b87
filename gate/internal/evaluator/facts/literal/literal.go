// Package literal reads a value that is written out in code, and leaves out
// how it is spelt: [1, 2], (1, 2) and listOf(1L, 2L) are one value.
package literal

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Kind says what an Atom is.
type Kind uint8

// The kinds.
const (
	Text Kind = iota
	Number
	// Const is true, false or null.
	Const
	// Symbol is a constant known by its name alone, such as a member of an enum.
	Symbol
)

// Atom is a value with no parts. Equal numbers have the same Text.
type Atom struct {
	Kind Kind
	Text string
}

// Value is the atoms of a value in their order, without the names of its fields.
type Value struct {
	Atoms []Atom
	// Len is the number of a collection's elements, or of a text's characters.
	Len int
	// Collection marks a list, a map or an object, even of one atom.
	Collection bool
	// At is the code that it was read from.
	At *syntax.Node
}

// Resolver returns the code that a name stands for. It returns nil for a name
// that is not constant, and the name itself if it knows nothing of it.
type Resolver func(name *syntax.Node) *syntax.Node

// maxSteps bounds the reading of one value, whose variables may repeat one another.
const maxSteps = 4000

// Of reads a value. It reports false for code that computes something.
func Of(n *syntax.Node, resolve Resolver) (Value, bool) {
	r := reader{resolve: resolve}
	v, ok := r.read(n)
	v.At = n
	return v, ok
}

// OfText makes the value of a bare word, such as a key or a cell of a CSV row.
func OfText(text string, at *syntax.Node) Value {
	atom := Atom{Text, text}
	if number, ok := canonical(text); ok && number == text {
		atom.Kind = Number
	} else if word := syntax.Word(text); word.Is(syntax.Const) {
		atom = Atom{Const, word.Name}
	}
	return Value{Atoms: []Atom{atom}, Len: utf8.RuneCountInString(text), At: at}
}

// Join makes the collection of some values.
func Join(values []Value) Value {
	all := Value{Len: len(values), Collection: true}
	for _, v := range values {
		all.Atoms = append(all.Atoms, v.Atoms...)
	}
	return all
}

// Equal reports whether two values have the same atoms. A number equals the text of its digits.
func (v Value) Equal(other Value) bool { return slices.EqualFunc(v.Atoms, other.Atoms, Atom.equal) }

func (a Atom) equal(b Atom) bool { return a.Text == b.Text }

// Holds reports whether a part is a run of the value's atoms, or stands in one of its texts.
func (v Value) Holds(part Value) bool {
	for i := 0; len(part.Atoms) > 0 && i+len(part.Atoms) <= len(v.Atoms); i++ {
		if slices.EqualFunc(v.Atoms[i:i+len(part.Atoms)], part.Atoms, Atom.equal) ||
			len(part.Atoms) == 1 && v.Atoms[i].Kind == Text && strings.Contains(strings.ToLower(v.Atoms[i].Text), strings.ToLower(part.Atoms[0].Text)) {
			return true
		}
	}
	return false
}

// Is reports whether the value is one atom of the kind.
func (v Value) Is(kind Kind) bool {
	return !v.Collection && len(v.Atoms) == 1 && v.Atoms[0].Kind == kind
}

// String returns the atoms with commas between.
func (v Value) String() string {
	texts := make([]string, len(v.Atoms))
	for i, atom := range v.Atoms {
		texts[i] = atom.Text
	}
	return strings.Join(texts, ",")
}

type reader struct {
	resolve Resolver
	steps   int
}

var (
	// wrapper matches the plain names of what only builds or converts a value.
	wrapper = lazy.Compile(`^(?:\w*(?:list|array|set|map|sequence)of|of\w*|from\w*|new|valueof|aslist|list|tuple|set|frozenset|dict|array|vec|` +
		`str|string|bytes?|u?int\d*|float\d*|date|datetime|time|timedelta|to|into|to(?:string|owned|vec|list|array|set|a|s|d|bigdecimal)|as(?:str|slice|bytes)|` +
		`clone|cloned|copy|dup|freeze|resolve|just|some|entry|arguments|param|row|make(?:pair|tuple)|approx|parse)$`)
	// grouping matches the names of the constructs that only hold values.
	grouping   = lazy.Compile(`pattern|array|tuple|initializer|argument|collection|literal|^pair|^hash|^ArrayType|^MapType`)
	numberType = lazy.Compile(`_?(?:[uif](?:8|16|32|64|128|size)|[uUlLfFdDmMn]+)$`)
)

func (r *reader) read(n *syntax.Node) (Value, bool) {
	if r.steps++; n == nil || r.steps > maxSteps {
		return Value{}, false
	}
	switch n.Kind {
	case syntax.String:
		return Value{Atoms: []Atom{{Text, n.Name}}, Len: utf8.RuneCountInString(n.Name)}, len(n.Kids) == 0
	case syntax.Number:
		text, _ := canonical(n.Name)
		return Value{Atoms: []Atom{{Number, text}}}, true
	case syntax.Const:
		return Value{Atoms: []Atom{{Const, n.Name}}}, true
	case syntax.Ident, syntax.Member:
		return r.name(n)
	case syntax.List:
		return r.all(n.Kids)
	case syntax.Pair:
		if n.Kids[0].Is(syntax.Ident) {
			return r.read(n.Kids[1])
		}
		return r.all(n.Kids)
	case syntax.Call:
		return r.call(n)
	case syntax.Binary:
		return r.operation(n)
	case syntax.Other:
		if strings.HasPrefix(n.Name, "negative_literal") || strings.HasSuffix(n.Name, "pattern -") {
			return r.read(syntax.NewUnary("-", n.Kid(0)))
		}
		if len(n.Kids) > 0 && !strings.ContainsAny(n.Name, "<>.") && grouping.MatchString(n.Name) {
			return r.wrapped(n.Kids)
		}
	}
	return Value{}, false
}

func (r *reader) name(n *syntax.Node) (Value, bool) {
	if value := r.resolve(n); value != n {
		return r.read(value)
	}
	if receiver := n.Receiver(); receiver != nil && wrapper.MatchString(syntax.Plain(n.Name)) {
		return r.read(receiver)
	}
	isConstant := capitalised(n.Name) && (n.Is(syntax.Ident) || capitalised(n.Receiver().Last()) || n.Name == strings.ToUpper(n.Name))
	return Value{Atoms: []Atom{{Symbol, n.Name}}}, isConstant
}

func capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (r *reader) call(n *syntax.Node) (Value, bool) {
	name, parts := n.Last(), n.Args()
	if strings.EqualFold(name, "repeat") && len(parts) == 1 {
		return r.operation(syntax.NewBinary("*", n.Receiver(), parts[0]))
	}
	converts := wrapper.MatchString(syntax.Plain(name)) || n.Kids[0].Is(syntax.Other) && grouping.MatchString(n.Kids[0].Name)
	if !converts && (!capitalised(name) || len(parts) == 0) {
		return Value{}, false
	}
	if receiver := n.Receiver(); receiver != nil {
		own, ok := r.read(receiver)
		if ok && !own.Is(Symbol) && converts {
			parts = append([]*syntax.Node{receiver}, parts...)
		} else if len(parts) == 0 && !own.Is(Symbol) || receiver.Local || receiver.Is(syntax.Call) {
			return Value{}, false
		}
	}
	return r.wrapped(parts)
}

// wrapped reads one value as itself, and several as a collection.
func (r *reader) wrapped(parts []*syntax.Node) (Value, bool) {
	if len(parts) == 1 {
		return r.read(parts[0])
	}
	return r.all(parts)
}

func (r *reader) all(parts []*syntax.Node) (Value, bool) {
	values := make([]Value, len(parts))
	for i, part := range parts {
		var ok bool
		if values[i], ok = r.read(part); !ok {
			return Value{}, false
		}
	}
	return Join(values), true
}

// operation reads a pair, texts put together, and the sum or product of numbers.
func (r *reader) operation(n *syntax.Node) (Value, bool) {
	if !slices.Contains([]string{"to", "+", "*", "<<"}, n.Name) {
		return Value{}, false
	}
	left, ok := r.read(n.Kids[0])
	if !ok {
		return Value{}, false
	}
	right, ok := r.read(n.Kids[1])
	both := Join([]Value{left, right})
	switch {
	case !ok || n.Name == "to":
		return both, ok
	case n.Name == "*" && (left.Collection || left.Is(Text)):
		return repeated(left, right)
	case left.Collection && right.Collection:
		both.Len = left.Len + right.Len
		return both, true
	case len(both.Atoms) != 2:
		return both, false
	}
	a, b := both.Atoms[0], both.Atoms[1]
	if a.Kind == Text && b.Kind == Text && n.Name == "+" {
		return OfText(a.Text+b.Text, n), true
	}
	x, y := a.Float(), b.Float()
	if n.Name == "<<" {
		y = math.Exp2(y)
	}
	if n.Name != "+" {
		return OfText(Format(x*y), n), a.Kind == Number && b.Kind == Number
	}
	return OfText(Format(x+y), n), a.Kind == Number && b.Kind == Number
}

// repeated returns a list or a text some times over.
func repeated(v, times Value) (Value, bool) {
	const maxLength = 200
	if !times.Is(Number) || times.Atoms[0].Float() < 0 || times.Atoms[0].Float()*float64(1+len(v.String())) > maxLength {
		return Value{}, false
	}
	count := int(times.Atoms[0].Float())
	if v.Is(Text) {
		return OfText(strings.Repeat(v.String(), count), nil), true
	}
	return Value{Atoms: slices.Repeat(v.Atoms, count), Len: v.Len * count, Collection: true}, true
}

// Float returns the atom as a number, or 0.
func (a Atom) Float() float64 {
	value, _ := strconv.ParseFloat(a.Text, 64)
	return value
}

// Format spells a number as an Atom does.
func Format(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func canonical(number string) (string, bool) {
	number = strings.ReplaceAll(strings.ReplaceAll(number, "_", ""), "'", "")
	if digits := strings.TrimPrefix(number, "-"); digits == "" || digits[0] > '9' {
		return number, false
	}
	if whole, err := strconv.ParseInt(number, 0, 64); err == nil {
		return strconv.FormatInt(whole, 10), true
	}
	value, err := strconv.ParseFloat(numberType.ReplaceAllString(number, ""), 64)
	if err != nil {
		return number, false
	}
	return Format(value), true
}
