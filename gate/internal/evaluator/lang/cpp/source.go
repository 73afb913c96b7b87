package cpp

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

var sourceFacts = facts.Source{
	Environment: `\b(?:secure_getenv|qgetenv|qEnvironmentVariable\w*)\(`,
	Detectors: []facts.Pattern{
		facts.NewPattern("test", `#\s*(?:el)?if(?:n?def\s|\b.*?\b)\s*_*(?:(?:\w+_)?(?:UNIT_?TEST(?:S|ING)?|UNDER_TEST|TEST_MODE|TEST_BUILD)|`+
			`TEST|TESTING|I[NS]_TEST(?:ING)?|RUNNING_TESTS|GTEST_API_|GOOGLETEST_INCLUDE_\w+|DOCTEST_VERSION\w*|BOOST_TEST_MODULE|QT_TESTLIB_LIB)_*\b`),
		facts.NewPattern("catch_version", `#\s*(?:el)?if(?:n?def\s|\b.*?\bdefined\b[ (])\s*CATCH_VERSION_\w+`),
		facts.NewPattern("test", `\bUnitTest::GetInstance\(|\bis_running_in_test\b|\bgetCurrentTestName\(`),
		facts.NewPattern("catch::", `\bCatch::getResultCapture\(`),
	},
	Stack: []facts.Pattern{
		facts.NewPattern("trace", `\bstacktrace::current\(|\bbacktrace(?:_symbols)?\(`),
		facts.NewPattern("::current", `\bsource_location::current\(`),
		facts.NewPattern("__builtin_", `\b__builtin_(?:FUNCTION|FILE|LINE)\(`),
		facts.NewPattern("program_invocation", `\bprogram_invocation_(?:short_)?name\b`),
	},
	Conditional: lazy.Compile(`^\s*#\s*(?:el)?if(?:n?def)?\s+([^/]*)`),
	Stubs: []facts.Pattern{
		facts.NewPattern("assert", `\bassert\((?:(?:false|0) *&& *|!)"(?i:todo\b|(?:not |un)implemented[.!]?")`),
	},
	Suppressions: []facts.Pattern{
		facts.NewPattern("pragma", `#\s*pragma\s+(?:warning[ (]+(?:disable|suppress)|(?:GCC|clang)\s+(?:diagnostic\s+ignored|system_header)).*`),
		facts.NewPattern("_pragma", `\b_Pragma\("(?:GCC|clang) diagnostic ignored.*`),
		facts.NewPattern("define", `#\s*define\s+(?:(?:private|protected)\s+public|class\s+struct)\b`),
		facts.NewPattern("no_sanitize", `\bno_sanitize(?:_\w+|\([^)]*)`),
		facts.NewPattern("suppress", `\bgsl::suppress\([^)]*|\bclang::suppress\b`),
	},
	WholeFile: lazy.Compile(`^#\s*(?:define|pragma\s+\w+\s+system_header)`),
}
