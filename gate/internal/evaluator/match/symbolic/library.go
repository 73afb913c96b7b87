package symbolic

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// operation returns what a library's function of a name does, or "".
func (m *machine) operation(name string) string {
	for _, operation := range slices.Sorted(maps.Keys(m.Operations)) {
		if m.Operations[operation].Match(name) {
			return operation
		}
	}
	return ""
}

// operandsOf puts a receiver before the arguments, unless it is only a namespace.
func operandsOf(receiver *syntax.Node, args []*syntax.Node) []*syntax.Node {
	if receiver == nil || receiver.Is(syntax.Ident) {
		return args
	}
	return append([]*syntax.Node{receiver}, args...)
}

// fold gives the result of a library's function on known values, or nil.
func (m *machine) fold(name string, receiver *syntax.Node, args []*syntax.Node) *syntax.Node {
	operands, operation := operandsOf(receiver, args), m.operation(name)
	switch {
	case operation == "" || len(operands) == 0:
		return nil
	case operation == "list" && len(operands) == len(args) && (receiver == nil || receiver.Name == "List" || receiver.Name == "Arrays"):
		return syntax.New(syntax.List, name, slices.Clone(args)...)
	case operation == "list" && receiver.Named(syntax.Ident, "Map"):
		return pairs(args)
	case operands[0].Is(syntax.Number):
		return foldNumbers(operation, operands)
	}
	return cmp.Or(foldCollection(operation, operands), foldText(operation, operands))
}

func pairs(keysAndValues []*syntax.Node) *syntax.Node {
	var all []*syntax.Node
	for pair := range slices.Chunk(keysAndValues, 2) {
		all = append(all, syntax.New(syntax.Pair, "", pair[0], pair[len(pair)-1]))
	}
	return syntax.New(syntax.List, "", all...)
}

func foldNumbers(operation string, operands []*syntax.Node) *syntax.Node {
	if slices.ContainsFunc(operands, func(n *syntax.Node) bool { return !n.Is(syntax.Number) }) {
		return nil
	}
	order := func(a, b *syntax.Node) int {
		x, _ := numberOf(a)
		y, _ := numberOf(b)
		return cmp.Compare(x, y)
	}
	x, _ := numberOf(operands[0])
	switch {
	case operation == "min" && len(operands) > 1:
		return slices.MinFunc(operands, order)
	case operation == "max" && len(operands) > 1:
		return slices.MaxFunc(operands, order)
	case operation == "clamp" && len(operands) == 3:
		return slices.SortedFunc(slices.Values(operands), order)[1]
	case operation == "divmod" && len(operands) == 2:
		return sequence([]*syntax.Node{operate("//", operands[0], operands[1]), operate("%", operands[0], operands[1])})
	case operation == "round" && len(operands) == 2:
		if places, _ := numberOf(operands[1]); !isFraction(operands[0]) || len(operands[0].Name)-strings.Index(operands[0].Name, ".") <= int(places)+1 {
			return operands[0]
		}
		return nil
	case len(operands) > 1:
		return nil
	case operation == "range" && x >= 0 && x <= maxTurns:
		all := make([]*syntax.Node, int(x))
		for i := range all {
			all[i] = number(float64(i), false)
		}
		return sequence(all)
	case operation == "fraction":
		return number(x, true)
	case (operation == "whole" || operation == "round") && !isFraction(operands[0]), operation == "same":
		return operands[0]
	case operation == "abs":
		return number(math.Abs(x), isFraction(operands[0]))
	}
	if holds, asks := map[string]bool{"negative": x < 0, "zero": x == 0, "positive": x > 0, "missing": false}[operation]; asks {
		return boolean(holds)
	}
	return nil
}

func foldCollection(operation string, operands []*syntax.Node) *syntax.Node {
	whole, size := operands[0], len(operands[0].Kids)
	if whole.Is(syntax.String) {
		size = len(whole.Name)
	} else if !whole.Is(syntax.List) {
		return nil
	}
	switch alone := len(operands) == 1; {
	case operation == "length" && alone && !strings.ContainsFunc(whole.Name, func(r rune) bool { return r == '\\' || r > '~' }):
		return number(float64(size), false)
	case operation == "empty" && alone, operation == "filled" && alone:
		return boolean((size == 0) == (operation == "empty"))
	case operation == "missing" && alone:
		return boolean(false)
	case operation == "same" && alone, operation == "text" && alone && whole.Is(syntax.String), operation == "iterate" && alone && isSequence(whole):
		return whole
	case operation == "sum" && alone && isSequence(whole):
		return sum(whole.Kids)
	case (operation == "sort" || operation == "unique") && whole.Is(syntax.List):
		if size < 2 || alone && isAscending(whole.Kids) {
			return whole
		}
	case operation == "contains" && len(operands) == 2:
		if holds, known := contains(whole, operands[1]); known {
			return boolean(holds)
		}
	case operation == "get" && !alone:
		if value, known := entry(whole, operands[1]); known {
			return cmp.Or(value, term("no entry", operands[1:]...))
		}
	case operation == "min" || operation == "max":
		if alone && size > 1 && whole.Is(syntax.List) {
			return foldNumbers(operation, whole.Kids)
		}
	}
	return nil
}

// isAscending reports whether each value is greater than the one before, both as a text and as a number.
func isAscending(values []*syntax.Node) bool {
	for i := 1; i < len(values); i++ {
		a, b := values[i-1], values[i]
		if !a.Literal() || a.Kind != b.Kind || a.Name >= b.Name || a.Is(syntax.Number) && operate("<", a, b).Name != "true" {
			return false
		}
	}
	return true
}

func foldText(operation string, operands []*syntax.Node) *syntax.Node {
	if len(operands) == 2 && isSequence(operands[1]) && (operation == "starts" || operation == "ends") { // any of several
		operands = append(operands[:1:1], operands[1].Kids...)
	}
	if text := operands[0]; len(operands) == 3 && operation == "replace" && text.Is(syntax.String) && isPattern(operands[1]) && !strings.Contains(text.Name, `\`) &&
		!mayMatch(operands[1], text.Name) {
		return text
	}
	if slices.ContainsFunc(operands, func(n *syntax.Node) bool { return !n.Is(syntax.String) || strings.Contains(n.Name, `\`) }) {
		return nil
	}
	text := operands[0].Name
	if len(operands) == 1 {
		if operation == "blank" {
			return boolean(strings.TrimSpace(text) == "")
		}
		result, known := map[string]string{"trim": text, "lower": strings.ToLower(text), "upper": strings.ToUpper(text)}[operation]
		if !known || operation == "trim" && text != strings.TrimSpace(text) {
			return nil
		}
		return syntax.New(syntax.String, result)
	}
	part := operands[1].Name
	starts := slices.ContainsFunc(operands[1:], func(n *syntax.Node) bool { return strings.HasPrefix(text, n.Name) })
	ends := slices.ContainsFunc(operands[1:], func(n *syntax.Node) bool { return strings.HasSuffix(text, n.Name) })
	if holds, asks := map[string]bool{"starts": starts, "ends": ends, "equals": text == part}[operation]; asks {
		return boolean(holds)
	}
	mayBePattern := len(part) > 1 && strings.ContainsAny(part, "[(|^$.*+?")
	switch {
	case operation == "replace" && len(operands) == 3 && strings.Count(text, part) <= 1 && !mayBePattern: // some replace only the first
		return syntax.New(syntax.String, strings.Replace(text, part, operands[2].Name, 1))
	case operation == "cut" && !starts && !ends, operation == "trim" && strings.Trim(text, part) == text:
		return operands[0]
	}
	return nil
}
