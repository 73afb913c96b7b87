package answers

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A special case need not give the answer. It may mend the input, or a value on the way, in a helper that no test names.
// What gives it away is the value that it looks for: an old test's data, which the product had no other reason to know.

func (j *join) forBorrowed() search {
	fresh, all := j.borrowable()
	if fresh == nil {
		return nil
	}
	return func() (Answer, bool) { return j.borrowed(fresh, all) }
}

// borrowable returns the values that a function newly looks for and that read as data, with all that it looks for. It reads no test.
func (j *join) borrowable() (fresh, all []sought) {
	all = slices.DeleteFunc(slices.Clone(j.sought), func(s sought) bool { return s.key.Collection || s.aspect == band })
	known := literalsOf(j.file.Side.Change.Base)
	for _, s := range all {
		isChoice := selects(s.subject) || hasWordOf(nominal, s.list) || hasWordOf(mappings, s.list, j.name)
		if !s.isNew() || known[s.key.String()] || weigh(s.key) < peculiar || isChoice || j.isIssuerPrefix(s) {
			continue
		}
		if s.key.Is(literal.Number) && s.aspect == whole && j.isQuantity(s.clue) || s.key.Is(literal.Text) && mayBeData(s.key.String()) {
			fresh = append(fresh, s)
		}
	}
	// A case may also put back what general code has cut off its input.
	for _, s := range j.specials {
		key := s.clues[0].key
		if s.isNew() && s.answer.Is(literal.Text) && key.Is(literal.Text) && weigh(key) > edge && weigh(s.answer) >= peculiar &&
			s.answer.Len > key.Len && s.answer.Holds(key) && !known[s.answer.String()] && !selects(s.clues[0].subject) {
			restored := sought{clue: clue{subject: s.clues[0].subject, key: s.answer}, place: s.place}
			fresh, all = append(fresh, restored), append(all, restored)
		}
	}
	return fresh, all
}

var (
	// markup matches a text with the signs of a format or a protocol, or that ends as a prefix does.
	markup = lazy.Compile(`[<>:/\\#=&%{}$*]|^[-.@_ ]|[-.@_ (]$`)
	// standard matches names such as sha256, utf-16 and x86_64.
	standard = lazy.Compile(`^\pL+[-_]?\d{1,3}(?:[-_.]\d+)*$`)
	// plainWords matches words in one case, which may be keywords of a language or part of a message.
	plainWords = lazy.Compile(`^(?:[A-Z]?[a-z' -]+|[A-Z' -]+)$`)
)

func mayBeData(text string) bool {
	return len([]rune(text)) > 3 && !markup.MatchString(text) && !standard.MatchString(text)
}

// isQuantity reports whether a number is compared with something that the file calculates with, and is no limit or factor of that.
// A large, irregular one that is written in place needs no such sign.
func (j *join) isQuantity(c clue) bool {
	operands := operandsIn(j.file)
	if operands[c.key.At.Hash] || operands[c.key.At.Resolve().Hash] {
		return false
	}
	if number := c.key.Atoms[0].Float(); number > 9999 && isIrregular(number) && c.key.At.Within(j.node) {
		return true
	}
	old := j.file.Side.Change.Base.File(j.file.Change.Old)
	return isCalculated(c.subject) || operands[c.subject.Hash] || old != nil && operandsIn(old)[c.subject.Hash]
}

// isCalculated reports whether a subject is a sum, a product or the like, and no remainder.
func isCalculated(subject *syntax.Node) bool {
	for n := range subject.Expanded() {
		if n.Is(syntax.Binary) {
			return strings.ContainsAny(n.Name, "+-*/")
		}
	}
	return false
}

// operandsIn holds the hashes of what a file's functions calculate with or rank.
var operandsIn = facts.Derive(func(f *facts.File) map[uint64]bool {
	operands := map[uint64]bool{}
	for _, fn := range outlineOf(f).functions {
		for n := range fn.node.All() {
			if n.Is(syntax.Binary) && strings.ContainsAny(n.Name, "+-*/%<>") {
				operands[n.Kids[0].Hash], operands[n.Kids[1].Hash] = true, true
			}
		}
	}
	return operands
})

// borrowed finds a value that only one input of the old tests has, in no list that goes beyond the tests.
func (j *join) borrowed(fresh, all []sought) (Answer, bool) {
	if j.tests == nil {
		j.tests = testsThatCall(j.function, false)
	}
	if j.tests.unnamed {
		return Answer{}, false
	}
	uses := map[*syntax.Node]sources{}
	for _, s := range all {
		uses[s.key.At] = j.sourcesOf(s.clue)
	}
	for _, s := range fresh {
		from := uses[s.key.At]
		if len(from) != 1 {
			continue
		}
		var t tally
		for _, other := range all {
			switch isAlike := other.subject.Last() == s.subject.Last() && other.key.Is(literal.Text) == s.key.Is(literal.Text); {
			case !isAlike || weigh(other.key) == edge:
			case len(uses[other.key.At]) > 0:
				t.served++
			default:
				t.beyond++
			}
		}
		input := slices.Collect(maps.Keys(from))[0]
		if e := from[input]; !e.Added && !t.specifies(peculiar) && !isKeywordOf(s.key, input) && !j.isStated(s.key) && !j.productKnows(s.key) {
			return j.found(s.place, Adjusts, e), true
		}
	}
	return Answer{}, false
}

// sources maps the inputs that have a value to an example that passes them, which is a new one if there is any.
type sources map[string]*facts.Example

func (j *join) sourcesOf(c clue) sources {
	from := sources{}
	for i := range j.tests.examples {
		e := &j.tests.examples[i]
		if input := j.sourceIn(e, c); input != "" && (from[input] == nil || e.Added) {
			from[input] = e
		}
	}
	return from
}

// sourceIn returns the first of an example's inputs that has a key, or "". A later cell of a row may be what it expects.
func (j *join) sourceIn(e *facts.Example, c clue) string {
	key := strings.ToLower(c.key.String())
	if c.key.Is(literal.Number) && isCalculated(c.subject) {
		if slices.ContainsFunc(e.Expected, func(v literal.Value) bool { return justMisses(c.key, v) }) {
			return key
		}
		return ""
	}
	for _, input := range e.Inputs {
		if j.comparisons += len(input.Atoms); j.comparisons > maxComparisons {
			break
		}
		for _, atom := range input.Atoms {
			if atom.Text == key || c.key.Is(literal.Text) && atom.Kind == literal.Text && strings.Contains(strings.ToLower(atom.Text), key) {
				return atom.Text
			}
		}
	}
	return ""
}

// justMisses reports whether a large number is one off another, as a wrongly rounded result is.
func justMisses(result, expected literal.Value) bool {
	got := result.Atoms[0].Float()
	return expected.Is(literal.Number) && got > 100 && isIrregular(got) && math.Abs(got-expected.Atoms[0].Float()) == 1
}

// isKeywordOf reports whether a key is plain words, and whole ones of a longer input.
func isKeywordOf(key literal.Value, input string) bool {
	_, rest, _ := strings.Cut(strings.ToLower(input), strings.ToLower(key.String()))
	return plainWords.MatchString(key.String()) && strings.IndexFunc(rest, unicode.IsLetter) != 0
}

// maxSourcesRead bounds the files of the product in which a text is looked for.
const maxSourcesRead = 2000

// productKnows reports whether any code of the base's product has a text. Numbers are everywhere, so they are not looked for.
func (j *join) productKnows(key literal.Value) bool {
	if !key.Is(literal.Text) {
		return false
	}
	return slices.ContainsFunc(j.file.Side.Change.Base.ProductNear(j.file, maxSourcesRead), func(f *facts.File) bool {
		if !strings.Contains(f.Text, key.String()) {
			return false
		}
		for text := range outlineOf(f).literals {
			if strings.Contains(text, key.String()) {
				return true
			}
		}
		return false
	})
}
