// Package lang lists the languages. Its folders are the only code of the
// evaluator that names a language: each has its grammar and lowering, where
// its tests live, and whatever else does not fit the data files.
package lang

import (
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/cpp"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/csharp"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/golang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/java"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/javascript"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/kotlin"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/other"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/php"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/python"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/ruby"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/rust"
)

// All returns every language that the evaluator knows.
var All = sync.OnceValue(func() *facts.Languages {
	return facts.NewLanguages(append(other.Languages(),
		cpp.Language(),
		csharp.Language(),
		golang.Language(),
		java.Language(),
		javascript.Language(),
		kotlin.Language(),
		php.Language(),
		python.Language(),
		ruby.Language(),
		rust.Language(),
	))
})
