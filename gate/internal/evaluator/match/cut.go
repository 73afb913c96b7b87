package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// quotedKey matches a name of several words in quotes.
var quotedKey = lazy.Compile(`["']([\w-]*[a-z][A-Z_-][\w-]+)["']`)

// cutKeys returns the keys in the blocks that a change cuts out of the
// product, with nothing in their place, unless it adds them elsewhere.
func cutKeys(c *facts.Change) words {
	cut, added := words{}, words{}
	collect := func(into words, lines []string) {
		for _, line := range lines {
			for _, m := range quotedKey.FindAllStringSubmatch(line, -1) {
				into[m[1]] = true
			}
		}
	}
	for _, f := range c.Files {
		// The lines of a file that can hold its own tests may be theirs.
		if language := c.Languages.Of(f.Path); !isProduct(c, f.Path) || language == nil || language.Testing.IsTestCode != nil {
			continue
		}
		for _, e := range f.Edits {
			if e.NewEnd > e.NewStart {
				collect(added, f.NewLines(e))
			} else {
				collect(cut, f.OldLines(e))
			}
		}
	}
	for key := range added {
		delete(cut, key)
	}
	return cut
}

// cutsExpected reports whether a test expects a key that a block cut out of the product wrote or read.
func (p *product) cutsExpected(u *facts.Unit) bool {
	p.load()
	return slices.ContainsFunc(u.Assertions, func(c *facts.Assertion) bool {
		return !c.Negated && c.Expected.Is(syntax.String) && p.cut[c.Expected.Name]
	})
}
