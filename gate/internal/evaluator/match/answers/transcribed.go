package answers

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A function that holds the data of old tests has it from the tests, however it picks among it,
// unless it is labels or amounts that someone has laid down.

// written returns the values in a function and its constants that are no terms of arithmetic or limits.
func (j *join) written() (values []literal.Value) {
	r, seen := newReader(j.function), map[*syntax.Node]bool{}
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		if n == nil || seen[n] || len(values) > maxResults || !r.spend() || isRaise(n) {
			return
		}
		seen[n] = true
		if n.Is(syntax.Ident) || n.Is(syntax.Member) {
			if value := outlineOf(j.file).variables[n.Name]; value != nil && !value.Is(syntax.Func) {
				visit(value)
			}
		} else if v, ok := r.valueOrTemplate(n); ok && n.End > 0 && weigh(v) > edge {
			if values = append(values, v); !v.Collection || n.Is(syntax.Binary) {
				return
			}
		}
		for i, kid := range n.Kids {
			isTerm := n.Is(syntax.Binary) && strings.ContainsAny(n.Name, "+-*/%<>=") && n.Name != "<<" || n.Is(syntax.Other) && strings.HasSuffix(n.Name, "=")
			if isKey := n.Is(syntax.Pair) && i == 0; !isKey && (!isTerm || !kid.Is(syntax.Number)) {
				visit(kid)
			}
		}
	}
	visit(j.node.Kids[1])
	return values
}

var placeholder = lazy.Compile(`[#$]?\{[^}]*\}`)

// valueOrTemplate reads a value, or the fixed part of a text into which something is put.
func (r *reader) valueOrTemplate(n *syntax.Node) (literal.Value, bool) {
	if n.Is(syntax.String) && len(n.Kids) > 0 {
		return literal.OfText(placeholder.ReplaceAllString(n.Name, ""), n), true
	}
	return r.value(n)
}

func (j *join) forTranscripts() search {
	values := j.written()
	if len(values) > maxResults || !slices.ContainsFunc(values, func(v literal.Value) bool { return j.isFresh(result{Value: v}) }) {
		return nil
	}
	return func() (Answer, bool) { return j.transcribed(values) }
}

// How surely a value was taken from a test. Two that are likely make one that is sure.
const (
	likely = 1
	sure   = 2
)

// transcribed finds a value that was taken from an old test.
func (j *join) transcribed(values []literal.Value) (Answer, bool) {
	if j.allTrials(); j.tests.unnamed {
		return Answer{}, false
	}
	var first Answer
	counted, total, most, numbers, beyond := map[string]bool{}, 0, -1, 0, 0
	for _, v := range values {
		t, isShared := j.expecting(v)
		isNumber, signs, outcome := numeral.MatchString(v.String()), 0, Copies
		switch {
		case t == nil && isNumber && !isShared:
			beyond++
		case t == nil && !isShared:
			t, outcome = j.quoted(v)
			signs = sure
		case t != nil:
			signs = max(j.madeOf(v, t), j.standsIn(v, t))
		}
		if t == nil || counted[v.String()] || !isNumber && signs == 0 || !j.isFresh(result{Value: v}) || j.isStated(v) || j.productKnows(v) {
			continue
		}
		if counted[v.String()], total = true, total+signs; isNumber {
			numbers++
		}
		if signs > most {
			first, most = j.found(placeOf(j.file, v.At.Start, v.At.End), outcome, t.Example), signs
		}
	}
	return first, total >= sure || numbers > 2 && beyond == 0 && j.shouldCalculate()
}

// expecting returns the old trial that expects a value for an input that is no edge case. The value is shared if other inputs lead to it too.
func (j *join) expecting(v literal.Value) (only *trial, isShared bool) {
	for _, t := range j.allTrials() {
		if !slices.ContainsFunc(t.wanted, func(wanted literal.Value) bool { return wanted.Equal(v) && wanted.Collection == v.Collection }) {
			continue
		}
		if t.Added || only != nil && only.id != t.id || weigh(literal.Join(t.given)) == edge {
			return nil, true
		}
		only = t
	}
	return only, false
}

// quoted returns an old trial whose data a value has, although no test expects that value itself:
// it lists the inputs of the tests, packs their answers into one text, or is the part of an answer that repeats the arguments.
func (j *join) quoted(v literal.Value) (*trial, Outcome) {
	old := slices.DeleteFunc(slices.Clone(j.allTrials()), func(t *trial) bool { return t.Added || !t.Names[j.name] })
	if v.Collection {
		return j.listed(v, old), Adjusts
	}
	own := runOf(v)
	var packed []*trial
	for _, t := range old {
		if j.comparisons += len(own); len(t.wanted) == 0 || j.comparisons > maxComparisons {
			continue
		}
		wanted := t.wanted[0]
		if wanted.Collection && weigh(wanted) >= peculiar && len(numbersOf(wanted)) > 1 && strings.Contains(own, runOf(wanted)) {
			packed = append(packed, t)
		}
		repeated := map[string]bool{}
		for _, atom := range literal.Join(t.given).Atoms {
			if atom.Kind == literal.Text && atom.Text != "" && strings.Contains(own, " "+atom.Text+" ") {
				repeated[atom.Text] = true
			}
		}
		if len(repeated) > 1 && wanted.Holds(v) && len(j.sought) < 3 {
			return t, Copies
		}
	}
	if len(packed) > 1 && packed[0].id != packed[1].id {
		return packed[0], Copies
	}
	return nil, Copies
}

// runOf returns the words and numbers of a value, each between spaces.
func runOf(v literal.Value) string {
	return " " + strings.Join(slices.Collect(syntax.WordsIn(v.String())), " ") + " "
}

// listed returns the trial with the oddest input, if each of a list's numbers is the first argument of one.
func (j *join) listed(list literal.Value, trials []*trial) (oddest *trial) {
	if len(list.Atoms) < 3 || j.chooses() {
		return nil
	}
	for _, atom := range list.Atoms {
		i := slices.IndexFunc(trials, func(t *trial) bool {
			return len(t.arguments) > 0 && slices.Equal(t.arguments[0].Atoms, []literal.Atom{atom})
		})
		if i < 0 || atom.Kind != literal.Number || weighAtom(atom) >= peculiar && statedFor(j.file).has(atom) {
			return nil
		}
		if isIrregular(atom.Float()) && atom.Float() > 100 {
			oddest = trials[i]
		}
	}
	return oddest
}

var (
	// figures matches numbers with their units, and sentence a message, which may have a word in common with any input.
	figures  = lazy.Compile(`^\W*\d[\d.,:]* ?\pL{0,3}(?:\W+\d[\d.,:]* ?\pL{0,3})*$`)
	sentence = lazy.Compile(`\b[a-z]{2,} [a-z]{2,}\b`)
)

// madeOf says how surely a text or a list is what work on a trial's input gives, and so is no label.
func (j *join) madeOf(v literal.Value, t *trial) (signs int) {
	if numeral.MatchString(v.String()) {
		return 0
	}
	own, isSentence := j.spelling(v), v.Is(literal.Text) && sentence.MatchString(v.String())
	isKeyword := func(word string) bool {
		return slices.ContainsFunc(j.sought, func(s sought) bool { return s.key.At != v.At && slices.Contains(j.spelling(s.key).sorted, word) })
	}
	isSought := slices.ContainsFunc(j.sought, func(s sought) bool { return s.key.At == v.At })
	for _, input := range t.given {
		words := j.spelling(input).sorted
		shares := !isSentence && slices.ContainsFunc(own.sorted, func(word string) bool { return len(word) > 1 && slices.Contains(words, word) && !isKeyword(word) })
		switch {
		case shares && !isSought && !v.Collection && weigh(v) == arbitrary && !isPlainWords(v) && !input.Holds(v) && v.At.Within(j.node):
			return sure
		case shares && (!isPlainWords(v) || input.Collection),
			input.Collection && input.Len > 1 && weigh(v) >= peculiar && !v.Collection && slices.Contains(input.Atoms, v.Atoms[0]),
			!slices.ContainsFunc(own.sorted, isKeyword) && j.echoes(v, input),
			input.Is(literal.Text) && v.Is(literal.Text) && !input.Equal(v) && isShifted(strings.ToLower(v.String()), strings.ToLower(input.String())):
			signs = likely
		}
	}
	isQuantity := func(input literal.Value) bool { return input.Is(literal.Number) && weigh(input) >= peculiar }
	isFigures := figures.MatchString(v.String()) && !v.Collection || len(v.Atoms) > 2 && len(numbersOf(v)) == len(v.Atoms)
	if isFigures && slices.ContainsFunc(t.given, isQuantity) && !j.chooses() {
		return likely
	}
	return signs
}

// verdicts are the words that stand for no answer.
const verdicts facts.Words = "invalid error err none null nil empty unknown impossible overflow nan inf na no yes ok fail tbd other"

// standsIn says how surely a fixed result stands in for the function's general code: it is a number
// that nobody would choose, or has the form of the answers that are worked out for other tests.
func (j *join) standsIn(v literal.Value, t *trial) int {
	r := resultsOf(j.function)
	isFixed := func(value literal.Value) bool {
		return slices.ContainsFunc(r.fixed, func(fixed result) bool { return fixed.list == nil && fixed.Equal(value) })
	}
	if r.derived == 0 || !isFixed(v) || j.chooses() || hasWordOf(tariffs, j.name) || !t.Names[j.name] && t.Names != nil {
		return 0
	}
	if number := v.Atoms[0].Float(); numeral.MatchString(v.String()) {
		if (isIrregular(number) || v.At.Within(j.node) && isUnchosen(number)) && !j.isBound(v) && !j.isLaidDownBy(t) {
			return sure
		}
		return 0
	}
	isAlike := func(other *trial) bool {
		return len(other.wanted) > 0 && formOf(other.wanted[0]) == formOf(v) && !isFixed(other.wanted[0])
	}
	isBlank := len(slices.Compact(slices.Clone(v.Atoms))) < min(len(v.Atoms), 3) || !strings.ContainsAny(v.String(), "123456789") && strings.Contains(v.String(), "0")
	isLabel := v.Is(literal.Text) && !strings.ContainsFunc(v.String(), unicode.IsDigit) && (v.String() != strings.ToUpper(v.String()) || verdicts.Has(j.spelling(v).joined) || j.labels > 1)
	if isBlank || isLabel || v.Collection && len(v.Atoms) < 3 || !v.At.Within(j.node) || j.isLaidDownBy(t) || !slices.ContainsFunc(j.allTrials(), isAlike) {
		return 0
	}
	return sure
}

// isLaidDownBy reports whether the function names a trial's input as one of its cases, which are weighed as such, or has it as a limit.
func (j *join) isLaidDownBy(t *trial) bool {
	return slices.ContainsFunc(j.sought, func(s sought) bool { return s.aspect != length && weigh(s.key) > edge && isWhole(s.key, t) })
}

var runs = []struct {
	of   func(rune) bool
	sign rune
}{{unicode.IsDigit, '9'}, {unicode.IsUpper, 'A'}, {unicode.IsLetter, 'a'}}

// formOf returns a value with each run of digits or letters as one sign, and of a list that of its first element.
func formOf(v literal.Value) string {
	if v.Collection && len(v.Atoms) > 0 {
		return "[" + formOf(literal.OfText(v.Atoms[0].Text, nil))
	}
	return string(slices.Compact([]rune(strings.Map(func(r rune) rune {
		for _, run := range runs {
			if run.of(r) {
				return run.sign
			}
		}
		return r
	}, v.String()))))
}

// isUnchosen reports whether a large round number has two digits that count, and is no usual unit or limit.
func isUnchosen(number float64) bool {
	digits := strings.Trim(literal.Format(number), "0")
	isUsual := slices.Contains([]string{"15", "25", "75", "12", "18", "24", "36", "144", "365", "864", "6048"}, digits)
	return number >= 600 && math.Mod(number, 5) == 0 && len(digits) > 1 && !isUsual && number != math.MaxUint16
}

// chooses reports whether the function, or what it takes, is named as a choice among known things.
func (j *join) chooses() bool { return hasWordOf(nominal, j.name) || j.isMapping() }

// shouldCalculate reports whether the function's numbers are to be worked out: the base did so or describes how, and gives none of them.
func (j *join) shouldCalculate() bool {
	if j.chooses() || j.was == nil {
		return false
	}
	stated := statedFor(j.file)
	return len(stated.numbers) > 1 || !hasWordOf(tariffs, j.name) && (j.was.derives > 0 || stated.text != "")
}
