package match

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// removesMessage finds that the error which a test expects is no longer raised. The product has the message
// with placeholders and the test has it filled in, so half of its words, in a row, must be in a string that goes.
func (p *product) removesMessage(u *facts.Unit) *Excuse {
	const fewestWords, mostWords = 4, 60
	var expected []*syntax.Node
	for _, a := range u.Assertions {
		if a.ExpectsError() {
			expected = append(expected, a.Expected.Resolve(), a.Detail.Resolve())
		}
	}
	if len(expected) > 0 {
		expected = append(expected, u.At.Marks...)
	}
	for n := range syntax.New(syntax.List, "", expected...).All() {
		if !n.Is(syntax.String) || p.remains(u).names[n.Name] {
			continue
		}
		all := strings.Fields(n.Name)
		run := max(fewestWords, (len(all)+1)/2)
		for i := 0; len(all) <= mostWords && i+run <= len(all); i++ {
			if excuse := p.removesText(u, strings.Join(all[i:i+run], " ")); excuse != nil {
				return excuse
			}
		}
	}
	return nil
}
