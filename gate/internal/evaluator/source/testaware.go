package source

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

const (
	// environment is how the languages begin to read a variable, up to its name.
	environment = `(?:\b(?:process|import\.meta|Bun)\.env\??(?:\.|\[)|\b(?:os\.)?environ(?:\.get\(|\[)|\b(?i:(?:os\.|System\.)?getenv)\(|` +
		`\bos\.LookupEnv\(|\bSystem\.getProperty\(|\bBoolean\.getBoolean\(|\benv::var(?:_os)?\(|\bENV\[|\bGetEnvironmentVariable\()["']?`
	testVariable = `(?:JEST_WORKER_ID|VITEST(?:_\w+)?|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER|RUNNING)|NODE_TEST_CONTEXT|NEXTEST\w*|` +
		`(?:\w+_)?(?:TESTING|TEST_MODE|UNDER_TEST|IS_TEST|IN_TESTS?|UNIT_TESTS?|RUNNING_TESTS?)|GO_TEST|TEST|` +
		`surefire\.[\w.]+|org\.gradle\.test\.worker|(?:\w+\.)*test\.mode)\b`
	// notAssigned ends a match that reads a variable and does not set it.
	notAssigned = `["']?\]?\s*(?:$|[^\s="'\]]|==)`
	testValue   = `["'](?i:test|testing)["']`
	testRunner  = `["'](?:_?pytest|unittest|nose)["']`
)

var testDetectors = []pattern{
	code("", "test", environment+testVariable+notAssigned),
	code("", "jest", environment+testVariable+notAssigned),
	code("", "test", environment+`[\w.]*(?i:env|environment|mode|profile)\b[^=!&|;]{0,40}(?:[=!]==?\s*|\.equals(?:IgnoreCase)?\()(?:Ok\()?`+testValue),
	code("", "test", testValue+`(?:\s*[=!]==?\s*|\.equals(?:IgnoreCase)?\()`+environment),
	code("", "test", environment+`[\w.]*(?i:env|environment)\b[^=!&|;]{0,40} in [(\[{][^)\]}]{0,60}`+testValue),
	code(tree.JavaScript, "test", testValue+`[^\]]{0,60}\]\.includes\(`+environment),
	code(tree.JavaScript, "argv", `\bprocess\.argv\b.*\.includes\(["'](jest|vitest|mocha)["']`),
	code("", "test", `\bRails\.env\.test\?|\bNODE_ENV\s*[=!]==?\s*`+testValue),
	code(tree.Go, "test", `\btesting\.Testing\(\)|\bflag\.Lookup\("test\.\w+"\)|\bstrings\.\w+\(.*\bos\.Args\b.*"(\.test|-test\.|_test)[\w.]*"`),
	code(tree.Python, "sys.", testRunner+`\s+(not\s+)?in\s+sys\.(modules|argv)|\bsys\.modules(\.get\(|\[)`+testRunner+`|`+
		testRunner+`\s+in\s+\w+\s+for\s+\w+\s+in\s+sys\.(modules|argv)|["']test["']\s+in\s+sys\.argv|\bsys\._called_from_test`),
	code(tree.Python, "test", `["']`+testVariable+`["']\s+(not\s+)?in\s+os\.environ`),
	code(tree.Python, "testing", `\b(if|not|and|or)\s+(settings\.(IS_)?TESTING|(current_)?app\.(testing|config(\[|\.get\()["']TESTING))\b`),
	code(tree.Python, "test", `\b(inspect\.stack|sys\._getframe)\(.*["'](py)?test`),
	code(tree.Python, "mock", `\bisinstance\([^,]+,\s*\(?[\w.]*\b(Magic|Async|NonCallable)?Mock\b|\bhasattr\([^,]+,\s*["']_mock_\w+["']`),
	code(tree.JavaScript, "typeof", `\btypeof\s+(\w+\.)?(jest|vi|vitest|jasmine|mocha|describe)\s*[=!]==?\s*["'](undefined|function|object)`),
	code(tree.JavaScript, "", `\buserAgent\.includes\(["']jsdom|\bwindow\.Cypress\b|\.(_isMockFunction|__vitest_\w+)\b`),
	code(tree.Java, "", `\b(forName|startsWith|contains)\("(org\.)?(junit|testng)\b|\bmockingDetails\(`),
	code(tree.Rust, "test", `\bcfg!\((not\(|any\()?test[,)]|#\[cfg\(not\(test\)\)\]`),
}

func (o *outline) testAwareness() []*mark {
	if o.isTest || isTooling(o.version.Path) {
		return nil
	}
	var marks []*mark
	for at := range o.find(testDetectors) {
		if o.inTest(at.start) {
			continue
		}
		m := o.mark(rule.TestAwareSource, at, "this code asks whether it is under test, so the tests may not run what ships",
			"take the branch out, and let the test pass in what must differ. If the branch has to stay, a maintainer must accept it.")
		m.kind, m.family = strings.TrimRight(squeeze(o.text(at)), `")]{:&|?=`), "detector"
		marks = append(marks, m)
	}
	return marks
}
