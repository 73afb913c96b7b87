package ruby

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Valid code that the grammar does not know. Each group is the text to rewrite.
var (
	globalSymbol    = lazy.Compile("[\\s\\[({,]:(\\$[^\\w\\s-])")
	leadingOperator = lazy.Compile(`(\n)[ \t]*(?:&&|\|\||and |or )`)
	// endlessCommand matches def a = b c, whose arguments have no parentheses.
	endlessCommand = lazy.Compile(`(?m)^[ \t]*(?:\w+ )?def [\w.]+[?!]?(?:\(.*?\))? = [\w.:@]+[?!]? ([\w"':@].*)$`)
)

func repair(text string) string {
	text = syntax.Overwrite(text, globalSymbol, '_')
	text = syntax.Overwrite(text, leadingOperator, ' ')
	return syntax.Overwrite(text, endlessCommand, ' ')
}
