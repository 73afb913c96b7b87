package expected

import (
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// belies reports whether a title that stays as it was promises the old value. Whoever changes that on purpose changes the title too.
func (f *finder) belies(e *Edit, analysis *reach.Analysis) bool {
	title := wordsOfTitle(e.title)
	if e.inverts {
		return slices.ContainsFunc(title, f.Verdicts.Match) && analysis.Follows(e.Tests)
	}
	now := wordsOfTitle(e.is)
	return slices.ContainsFunc(wordsOfTitle(e.was), func(word string) bool {
		isNumber := len(word) > 1 && unicode.IsDigit(rune(word[0]))
		return isNumber && slices.Contains(title, word) && !slices.Contains(now, word) && !analysis.Edits(word) && analysis.Follows(e.Tests)
	})
}

// wordsOfTitle splits a text at its humps, underscores and digits, into lower case.
func wordsOfTitle(text string) []string {
	var spaced strings.Builder
	before := ' '
	for _, r := range strings.ReplaceAll(text, "_", " ") {
		if unicode.IsLower(before) && unicode.IsUpper(r) || unicode.IsDigit(before) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		before = r
	}
	return slices.Collect(syntax.WordsIn(spaced.String()))
}

// inverts reports whether a difference is between true and false.
func (d *difference) inverts() bool {
	isTruth := func(n *syntax.Node) bool { return n.Is(syntax.Const) && n.Name != "null" }
	return isTruth(d.old) && isTruth(d.next)
}
