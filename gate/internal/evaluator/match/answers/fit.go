package answers

import (
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// fits reports whether a clue holds of an input.
func (j *join) fits(c clue, input literal.Value) bool {
	if input.Equal(c.key) || isBytesOf(c.key, input) {
		return true
	}
	switch c.aspect {
	case length:
		return c.key.Is(literal.Number) && float64(input.Len) == c.key.Atoms[0].Float()
	case sum:
		total := 0.0
		for _, atom := range input.Atoms {
			total += atom.Float()
		}
		return literal.Format(total) == c.key.String()
	case band:
		return input.Is(literal.Number) && input.Atoms[0].Float() >= c.key.Atoms[0].Float() && input.Atoms[0].Float() <= c.upTo
	case part:
		return input.Holds(c.key)
	case digest:
		return input.Is(literal.Text) && isDigestOf(c.key.String(), input.String())
	}
	if c.subject.Resolve().Is(syntax.Call) && c.key.Is(literal.Text) && input.Is(literal.Text) { // encoded, reversed or sorted
		if text, ok := decode(c.key.String()); ok && text == input.String() || c.key.Len > 3 && isAnagram(c.key.String(), input.String()) {
			return true
		}
	}
	return j.respelt(input, c.key)
}

// respelt reports whether a key is an input that was joined, sorted, trimmed, put in another case or serialised.
func (j *join) respelt(input, key literal.Value) bool {
	if key.Is(literal.Number) && input.Is(literal.Number) || len(key.Atoms) == 1 && len(key.Atoms[0].Text) < 3 {
		return false
	}
	had, has := j.spelling(input), j.spelling(key)
	if had.joined == "" || had.joined == has.joined {
		return had.joined != ""
	}
	words := has.sorted
	if key.Is(literal.Text) && input.Collection && len(had.sorted) > 1 && strings.ContainsAny(key.String(), ":=") { // it names the fields too
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] > '9' && !slices.Contains(had.sorted, word) })
	}
	return slices.Equal(had.sorted, words)
}

// spelling is the words and numbers of a value, in lower case.
type spelling struct {
	joined, initials string
	sorted           []string
}

func (j *join) spelling(v literal.Value) spelling {
	if len(v.Atoms) == 0 {
		return spelling{}
	}
	s, known := j.spellings[&v.Atoms[0]]
	if !known {
		text := strings.ReplaceAll(strings.ToLower(v.String()), `\n`, " ")
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		var initials []rune
		for _, word := range words {
			initials = append(initials, []rune(word)[0])
		}
		s = spelling{strings.Join(words, ""), string(initials), slices.Sorted(slices.Values(words))}
		j.spellings[&v.Atoms[0]] = s
	}
	return s
}

// gives reports whether an answer is what a test expects, a part of that, or an object with it.
func (j *join) gives(answer, expected literal.Value) bool {
	return answer.Equal(expected) || expected.Is(literal.Symbol) && answer.At.Last() == expected.String() || expected.Is(literal.Text) && answer.String()+`\n` == expected.String() ||
		weigh(answer) >= peculiar && (expected.Holds(answer) || j.respelt(expected, answer)) ||
		weigh(expected) >= ordinary && answer.Collection && answer.Holds(expected)
}
