package match

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Bounds on the text that is taken apart into terms.
const (
	shortestTerm = 3
	longestText  = 300
)

// commonTerms say nothing of what code or a test is about.
var commonTerms = sync.OnceValue(func() words {
	w := words{}
	for word := range strings.FieldsSeq(`test should the and for with when not that from into does doe are has have can all any this self
		get set new err error string str int len true false null nil none return value result expect assert equal mock call correct
		called correctly handle use work ctx context name type data`) {
		w[word], w[word+"s"] = true, true
	}
	return w
})

// termsOf returns the words of a name or a text in lower case and without their
// endings, so that a title's "retries" is the "retry" of maxRetryCount.
func termsOf(text string) []string {
	var terms []string
	text = text[:min(len(text), longestText)]
	start, previous := 0, ' '
	flush := func(end int) {
		if end-start < shortestTerm {
			return
		}
		if word := strings.ToLower(text[start:end]); !commonTerms()[word] {
			terms = append(terms, stemOf(word))
		}
	}
	for i, r := range text {
		switch {
		case !unicode.IsLetter(r):
			flush(i)
			start = i + utf8.RuneLen(r)
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			flush(i)
			start = i
		}
		previous = r
	}
	flush(len(text))
	return terms
}

func stemOf(word string) string {
	for _, ending := range []string{"ation", "ating", "ated", "ates", "ate", "ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= shortestTerm {
			return stem
		}
	}
	return word
}

// termsOfTest weighs each term of a test by where it stands.
func termsOfTest(u *facts.Unit) map[string]int {
	terms := map[string]int{}
	add := func(weight int, text string) {
		for _, term := range termsOf(text) {
			terms[term] = weight
		}
	}
	addCode := func(weight int, code ...*syntax.Node) {
		for n := range syntax.New(syntax.List, "", code...).All() {
			if isNamed(n) {
				add(weight, n.Name)
			}
		}
	}
	addCode(inSetUp, u.Body)
	for _, a := range u.Assertions {
		addCode(inAssertion, a.Operands()...)
	}
	add(inTitle, u.Name)
	return terms
}
