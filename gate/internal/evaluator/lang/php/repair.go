package php

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Valid code that the grammar does not know. Each group is the text to rewrite.
var (
	unknownSyntax = lazy.Compile(`(,)\s*\}\s*;|(\(void\))|\bpublic\s+((?:private|protected)\(set\))|\b(?:private|protected|public)(\(set\))|` +
		`[(,]\s*(final)\s|(?m:^)__halt_compiler\(\);((?s:.*))`)
	// keywordCall matches the keywords that have become functions.
	keywordCall = lazy.Compile(`\b(clone|exit|die|readonly)\(`)
)

func repair(text string) string {
	return syntax.Overwrite(syntax.Overwrite(text, unknownSyntax, ' '), keywordCall, '_')
}
