package other

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

// sourceFacts holds the habits that several of these languages share.
var sourceFacts = facts.Source{
	Environment: `\bENV\{|\bGetEnvironmentVariable\(|\benvironment\[|\bSystem\.get_env\(`,
	Detectors:   []facts.Pattern{facts.NewPattern("test", `\bMix\.env(\(\))?\s*[=!]=\s*:test\b|\bNSClassFromString\(@?"XCTest`)},
	Suppressions: []facts.Pattern{
		facts.NewPattern("pragma", `#pragma (warning[ (]+disable|(GCC|clang) diagnostic ignored).*`),
	},
}
