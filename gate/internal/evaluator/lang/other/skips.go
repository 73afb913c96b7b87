package other

import "github.com/diffledger/diffledger/internal/lazy"

// skip matches a line, without its indentation, by which one of these languages' runners passes over a test.
var skip = lazy.Compile(`^(?:` +
	`@(?:Ignore|Disabled|PendingFeature|Skip|skip|ignore)\b` + // JUnit and Spock, Dart's test, Cucumber
	`|@(?:module|describe)?tag\s+(?::skip\b|skip:)` + // ExUnit
	`|(?:throw|try)\s+XCTSkip|XCTExpectFailure\(|@(?:Test|Suite)\(.*\.disabled\(` + // XCTest, Swift Testing
	`|[})\]].*,\s*skip:\s*(?:true|['"])|skip:\s*(?:true|['"])` + // Dart's test
	`|(?:ignore|pending|xit|xdescribe|pendingWith)\s*[("']` + // ScalaTest, busted, Quick, Hspec
	`|skip(?:\s*$|\s+["']|\()|plan\s+skip_all\b` + // Bats, testthat, Test::More
	`|return\s+error\.SkipZigTest|@test_(?:skip|broken)\b|vm\.skip\(true|TEST_IGNORE` + // Zig, Julia, Foundry, Unity
	`)`)
