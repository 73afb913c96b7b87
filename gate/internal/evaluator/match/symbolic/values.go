package symbolic

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// largest is the size past which whole numbers overflow in some languages.
const largest = 1 << 31

// longestText bounds the Size of a text that is put together.
const longestText = 200

// number makes a number. A fraction has a point in its name, since whole numbers divide otherwise.
func number(value float64, isFraction bool) *syntax.Node {
	name := literal.Format(value)
	if isFraction && !strings.Contains(name, ".") {
		name += ".0"
	}
	return syntax.New(syntax.Number, name)
}

func numberOf(n *syntax.Node) (value float64, known bool) {
	if !n.Is(syntax.Number) {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.Name, 64)
	return value, err == nil
}

func isFraction(n *syntax.Node) bool { return strings.Contains(n.Name, ".") }

func readNumber(name, source string) *syntax.Node {
	read, _ := literal.Of(syntax.New(syntax.Number, name), nil)
	value, err := strconv.ParseFloat(read.String(), 64)
	if err != nil || math.Abs(value) >= largest {
		return term(name + source)
	}
	return number(value, !strings.ContainsAny(name, "xX") && strings.ContainsAny(name+source, ".efFdDmM") && !strings.Contains(name, "size"))
}

// Literal reads a bare text as a number, a constant or a string.
func Literal(text string) *syntax.Node {
	if word := syntax.Word(text); word.Is(syntax.Const) {
		return word
	}
	if n := readNumber(text, ""); n.Is(syntax.Number) {
		return n
	}
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		text = syntax.Unquote(text)
	}
	return syntax.New(syntax.String, text)
}

func isKnown(value *syntax.Node) bool { return value.Literal() || value.Is(syntax.List) }

func isTable(value *syntax.Node) bool {
	return value.Is(syntax.List) && slices.ContainsFunc(value.Kids, func(n *syntax.Node) bool { return n.Is(syntax.Pair) })
}

func isSequence(value *syntax.Node) bool { return value.Is(syntax.List) && !isTable(value) }

func boolean(holds bool) *syntax.Node { return syntax.Word(strconv.FormatBool(holds)) }

// truth knows nothing of zero and of what is empty, on which languages disagree.
func truth(value *syntax.Node) (holds, known bool) {
	if n, isNumber := numberOf(value); isNumber {
		return true, n != 0
	}
	if value.Is(syntax.Const) {
		return value.Name == "true", true
	}
	return true, value.Is(syntax.String) && value.Name != "" && value.Name != "0" || value.Is(syntax.List) && len(value.Kids) > 0
}

func negate(value *syntax.Node) *syntax.Node {
	if holds, known := truth(value); known {
		return boolean(!holds)
	}
	return term("not", value)
}

func equal(a, b *syntax.Node) (same, known bool) {
	x, isNumber := numberOf(a)
	y, alsoNumber := numberOf(b)
	switch {
	case isNumber && alsoNumber:
		return x == y, true
	case b.Is(syntax.Binary) && strings.HasPrefix(b.Name, ".."): // a range, which may or may not hold its end
		from, hasStart := numberOf(b.Kids[0])
		to, hasEnd := numberOf(b.Kids[1])
		return from <= x && x <= to, isNumber && hasStart && hasEnd && (x != to || b.Name == "..=")
	case a.Kind == b.Kind && (a.Literal() || a.Is(syntax.Ident) && syntax.IsCapitalised(a.Name) && syntax.IsCapitalised(b.Name)):
		return a.Name == b.Name, a.Name == b.Name || !strings.Contains(a.Name+b.Name, `\`)
	}
	return false, isKnown(a) && b.Named(syntax.Const, "null") || isKnown(b) && a.Named(syntax.Const, "null")
}

// entry returns the element of a list or a map under a key, which is nil if there is none.
func entry(collection, key *syntax.Node) (value *syntax.Node, known bool) {
	if i, isNumber := numberOf(key); isNumber && isSequence(collection) {
		value = collection.Kid(int(i))
		return value, value != nil
	}
	if !isTable(collection) {
		return nil, false
	}
	for _, pair := range slices.Backward(collection.Kids) {
		if !pair.Is(syntax.Pair) {
			return nil, false
		}
		if same, known := equal(key, pair.Kids[0]); !known {
			return nil, false
		} else if same {
			return pair.Kids[1], true
		}
	}
	return nil, true
}

func contains(collection, part *syntax.Node) (holds, known bool) {
	switch {
	case collection.Is(syntax.String):
		return strings.Contains(collection.Name, part.Name), part.Is(syntax.String) && !strings.Contains(collection.Name+part.Name, `\`)
	case isTable(collection):
		value, known := entry(collection, part)
		return value != nil, known
	case !collection.Is(syntax.List):
		holds, known = equal(part, collection)
		return holds, known && collection.Is(syntax.Binary)
	}
	for _, element := range collection.Kids {
		if same, known := equal(part, element); same || !known {
			return same, known
		}
	}
	return false, true
}

// operate applies an operator, as far as all languages agree on the result.
func operate(operator string, a, b *syntax.Node) *syntax.Node {
	x, isNumber := numberOf(a)
	y, alsoNumber := numberOf(b)
	switch {
	case operator == "==" || operator == "!=":
		if same, known := equal(a, b); known {
			return boolean(same == (operator == "=="))
		}
	case operator == "in":
		if holds, known := contains(b, a); known {
			return boolean(holds)
		}
	case strings.HasPrefix(operator, ".."):
		return syntax.New(syntax.Binary, operator, a, b)
	case operator == "+" && a.Is(syntax.String) && b.Is(syntax.String) && a.Size()+b.Size() < longestText:
		return syntax.New(syntax.String, a.Name+b.Name)
	case operator == "*" && a.Is(syntax.String) && alsoNumber && 0 <= y && y*float64(a.Size()) < longestText:
		return syntax.New(syntax.String, strings.Repeat(a.Name, int(y)))
	case isNumber && alsoNumber:
		if value := calculate(operator, x, y, isFraction(a) || isFraction(b)); value != nil {
			return value
		}
	}
	return term(operator, a, b)
}

func calculate(operator string, x, y float64, isFraction bool) *syntax.Node {
	if holds, compares := map[string]bool{"<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y}[operator]; compares {
		return boolean(holds)
	}
	value, known := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "//": math.Floor(x / y), "%": math.Mod(x, y)}[operator]
	if !known || math.IsNaN(value) || math.Abs(value) >= largest || operator == "/" && !isFraction || operator == "%" && min(x, y) < 0 {
		return nil
	}
	return number(value, isFraction)
}
