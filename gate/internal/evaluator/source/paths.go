package source

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	dataPath = lazy.Compile(`(?i)(^|/)_*(test[-_]?data|([\w-]+[-_])?fixtures?|snapshots?|golden|corpus|cassettes|` +
		`(test|tests|it)/resources)_*/|\.(snap|golden|patch|diff|rej|txtar)$`)
	supportPath = lazy.Compile(`(?i)(^|/|[-_.])_*(tests?|testing|e2e|mocks?|fakes?|test[-_]?(utils?|helpers?|support|kit|setup)|` +
		`stories|benches|playground)_*[/.]|^(qa/)?tests?-[\w-]+/|(^|/)(conftest\.py|mock_|fake_|setupTests\.)`)
	toolingPath = lazy.Compile(`(?i)(^|/)(\.[^/]+/|scripts?/|build\.rs$|noxfile\.py$|\.\w+rc\.)|` +
		`[.-](config|conf|setup)(\.\w+)?\.[cm]?[jt]s$|\.(ya?ml|toml|gradle|kts|sh|bash|ps1|mk)$|(^|/)(Makefile|Dockerfile)$`)
	prosePath = lazy.Compile(`(?i)\.(md|mdx|markdown|rst|txt|adoc|asciidoc|org|tex|html?)$`)
)

// isData reports whether a file is a test's input or recorded output.
func isData(name string) bool { return dataPath.MatchString(name) }

// supportsTests reports whether a file is there for the tests' sake.
func supportsTests(name string) bool {
	return testfile.Supports(name) || isData(name) || supportPath.MatchString(name)
}

// isTooling reports whether a file builds or configures the product, and is no part of it.
func isTooling(name string) bool { return toolingPath.MatchString(name) }
