package answers

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// tariffs are the words in the name of a function whose results are numbers that someone has laid down.
const tariffs facts.Words = "fee fees price cost rate discount tax shipping postage fare charge fine bonus points score rank limit max min " +
	"timeout delay threshold capacity quota backoff wait ttl interval size width height"

// isWorkedOut reports whether a result is one that only work on an example's input would give, and so is no label or rate.
func (c copying) isWorkedOut(v result, e *facts.Example) bool {
	inputs := slices.DeleteFunc(slices.Clone(e.Inputs), func(input literal.Value) bool {
		return input.At == nil || weigh(input) == edge || input.Equal(v.Value)
	})
	if len(inputs) == 0 || v.At.Is(syntax.Ident) || v.At.Is(syntax.Member) { // a constant with a name is a default or a bound
		return false
	}
	if slices.ContainsFunc(inputs, func(input literal.Value) bool { return c.echoes(v.Value, input) }) {
		return true
	}
	knowsNoMore := c.results.derived == 0 && c.varied()
	if knowsNoMore && c.extracts() {
		return true
	}
	if hasWordOf(tariffs, c.name) || hasWordOf(nominal, c.name) {
		return false
	}
	isNumbers := !slices.ContainsFunc(v.Atoms, func(a literal.Atom) bool { return !numeral.MatchString(a.Text) })
	if v.Collection {
		isCounted := slices.ContainsFunc(inputs, func(input literal.Value) bool { return !input.Is(literal.Text) })
		return isNumbers && isCounted && knowsNoMore && weigh(v.Value) == arbitrary && !slices.Contains(v.Atoms, literal.Atom{Kind: literal.Number, Text: "255"})
	}
	if !isNumbers || weigh(v.Value) == edge || c.isBound(v.Value) {
		return false
	}
	return knowsNoMore && c.measures(inputs) || isIrregular(v.Atoms[0].Float()) && (knowsNoMore || v.Atoms[0].Float() > 100)
}

// isBound reports whether the function also compares something with a result, as it does
// when it clamps, or falls back on it where something is missing.
func (f function) isBound(v literal.Value) bool {
	return f.has(func(n *syntax.Node) bool {
		if condition := n.Kid(0); n.Is(syntax.If) && v.At.Within(n) && v.At.Within(n.Kids[1]) {
			return condition.Is(syntax.Not) && condition.Kids[0].Is(syntax.Ident) || condition.Named(syntax.Binary, "==") && condition.Kids[1].Named(syntax.Const, "null")
		}
		return n.Is(syntax.Binary) && (n.Kids[0].Hash == v.At.Hash || n.Kids[1].Hash == v.At.Hash)
	})
}

// isIrregular reports whether a number is none that people choose: not round, and not of the calendar, of HTTP or of binary sizes.
func isIrregular(number float64) bool {
	if number != math.Trunc(number) {
		return len(strings.Trim(literal.Format(number), "-0.")) > 6
	}
	if number <= 31 || number > 1<<53 {
		return false
	}
	n := uint64(number)
	isStatus := n >= 200 && n < 600 && n%100 < 32
	isBinary := bits.OnesCount64(n) == 1 || bits.OnesCount64(n+1) == 1
	isLong := len(strings.TrimRight(literal.Format(number), "0")) > 5
	return (n%5 != 0 || isLong) && n%100 != 99 && n != 366 && !isStatus && !isBinary
}

// echoes reports whether an answer is made of an input: its elements, its letters in another form or order, its runs or its initials.
func (j *join) echoes(answer, input literal.Value) bool {
	had, has := j.spelling(input), j.spelling(answer)
	if answer.Collection {
		isForeign := func(word string) bool { _, found := slices.BinarySearch(had.sorted, word); return !found }
		return weigh(answer) >= peculiar && len(slices.Compact(slices.Clone(has.sorted))) > 1 && !slices.ContainsFunc(has.sorted, isForeign)
	}
	if !answer.Is(literal.Text) || len(has.joined) < 3 {
		return false
	}
	if has.joined == had.joined { // one word in another case may be a keyword
		return len(had.sorted) > 1 || len(has.sorted) > 1
	}
	return isAnagram(has.joined, had.joined) || has.joined == had.initials || countsRuns(has.joined, had.joined) || countsRuns(had.joined, has.joined) ||
		input.Collection && input.At.End > 0 && listsAll(has.sorted, had.sorted)
}

// countsRuns reports whether a text has digits, and one letter for each run of letters in a longer one.
func countsRuns(short, long string) bool {
	letters, all := lettersOf(short), lettersOf(long)
	return strings.ContainsFunc(short, unicode.IsDigit) && len(letters) > 1 && len(all) > len(letters)+1 && slices.Equal(letters, slices.Compact(all))
}

// listsAll reports whether the words of a text hold all of a list's, of which two or more differ. Both are sorted.
func listsAll(words, list []string) bool {
	isMissing := func(word string) bool { _, found := slices.BinarySearch(words, word); return !found }
	return len(slices.Compact(slices.Clone(list))) > 1 && !slices.ContainsFunc(list, isMissing)
}

func isAnagram(a, b string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// measures reports whether a function that only returns fixed numbers takes what no scale is laid down for:
// bare numbers, a list or a phrase. Round numbers, a run such as 1, 2, 3 and the lengths of months are a scale all the same.
func (c copying) measures(inputs []literal.Value) bool {
	isOpen := c.takesOnly(func(p *syntax.Node) bool { return anything.Has(strings.TrimPrefix(p.Name, "$")) }) ||
		slices.ContainsFunc(inputs, func(v literal.Value) bool {
			return v.Collection && v.At.End > 0 && v.At.Is(syntax.List) && v.Len > 2 || v.Is(literal.Text) && strings.Count(v.String(), " ") > 1
		})
	var numbers []float64
	for _, v := range c.results.fixed {
		if !v.Is(literal.Number) {
			return false
		}
		numbers = append(numbers, v.Atoms[0].Float())
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	isRun := numbers[len(numbers)-1]-numbers[0] < float64(len(numbers))
	return isOpen && !isRun && slices.ContainsFunc(numbers, func(n float64) bool {
		return n > 4 && n == math.Trunc(n) && math.Mod(n, 5) != 0 && (n < 28 && bits.OnesCount(uint(n)) > 1 || isIrregular(n))
	})
}

// extracts reports whether each of the function's texts is cut from, or is a cipher of, the input of a test that expects it.
// A label that the function also searches for, as in `if "error" in line: return "error"`, is not.
func (c copying) extracts() bool {
	longest := 0
	for i, v := range c.results.fixed {
		text := strings.ToLower(v.String())
		isSought := c.has(func(n *syntax.Node) bool {
			isKey := (n.Is(syntax.String) || n.Is(syntax.Regexp)) && len(n.Name) > 1 && !slices.ContainsFunc(c.results.fixed, func(r result) bool { return r.At == n })
			return isKey && (strings.Contains(text, strings.ToLower(n.Name)) || strings.Contains(strings.ToLower(n.Name), text))
		})
		isCut := slices.ContainsFunc(c.examples[i], func(e *facts.Example) bool {
			return slices.ContainsFunc(e.Inputs, func(input literal.Value) bool {
				whole := strings.ToLower(input.String())
				return input.At != nil && input.At.End > 0 && !input.Equal(v.Value) && (isCutFrom(text, whole) || isShifted(text, whole))
			})
		})
		if text != "" && (!v.Is(literal.Text) || isSought || !isCut) {
			return false
		}
		longest = max(longest, len(lettersOf(text)))
	}
	return longest > 2
}

func lettersOf(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isCutFrom reports whether a text stands in another, or has just the other's letters without their repeats.
func isCutFrom(text, whole string) bool {
	return strings.Contains(whole, text) || slices.Equal(slices.Compact(lettersOf(text)), slices.Compact(lettersOf(whole)))
}

// isShifted reports whether each letter of a text lies the same way along the alphabet from that of another.
func isShifted(text, whole string) bool {
	const alphabet = 26
	a, b := lettersOf(text), lettersOf(whole)
	if len(a) != len(b) || len(a) < 3 {
		return false
	}
	for i := range a {
		if (a[i]-b[i]-a[0]+b[0])%alphabet != 0 {
			return false
		}
	}
	return true
}
