package java

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Source is also right for the other languages that call Java's libraries.
var Source = facts.Source{
	Environment: `\bSystem\.(?:getenv\(\)\.(?:get|containsKey)|getenv|getProperty)\(|\bBoolean\.getBoolean\(`,
	Process:     `\bgetProperty\("(?:java\.class\.path|sun\.java\.command)"|\bClass\.forName\(`,
	Detectors: []facts.Pattern{
		facts.NewPattern("(\"", `\b(forName|loadClass|isPresent|startsWith|contains)\("(org\.)?(junit|testng)\b`),
		facts.NewPattern("desiredassertion", `\bif \(!?[\w.()]*\.desiredAssertionStatus\(`),
		facts.NewPattern("mock", `\bmockingDetails\(|\.contains\("\$*Mockito`),
	},
	Stack: []facts.Pattern{
		facts.NewPattern("stack", `\bgetStackTrace\(|\bstackTraceToString\(|\.stackTrace\b|\bStackWalker\b`),
		facts.NewPattern("currentthread", `\bcurrentThread\(\)\.(getName\(|name\b)`),
	},
	Suppressions: []facts.Pattern{facts.NewPattern("suppress", `@(Suppress(FB)?Warnings|Suppress)\([^)]*`)},
	CatchesAll:   catchesAll,
}

var (
	emptyBlock = lazy.Compile(`^\{\s*\}$`)
	broadCatch = lazy.Compile(`^catch\s*\([^)]*\b(Exception|RuntimeException|Throwable|Error)\b`)
)

// catchesAll takes a bare handler for a swallowed error whatever it catches: Java
// forces a handler on errors that its author never thought about.
func catchesAll(f *facts.File, catch *syntax.Node) bool {
	return emptyBlock.MatchString(f.Opening(catch.Kid(1))) || broadCatch.MatchString(f.Opening(catch))
}
