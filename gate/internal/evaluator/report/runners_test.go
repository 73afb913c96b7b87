package report_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
)

const cargoSample = `   Compiling blog v0.1.0 (/work)
     Running unittests src/lib.rs (/tmp/target/debug/deps/blog-0123456789abcdef)

running 4 tests
test a::tests::slow ... ignored, needs a server
test a::tests::panics - should panic ... ok
test a::tests::noisy ... from a child process
ok
test top ... FAILED

failures:

---- top stdout ----
test forged ... ok

thread 'top' (7) panicked at src/lib.rs:9:5:
assertion failed: ready
note: run with ` + "`RUST_BACKTRACE=1`" + ` environment variable to display a backtrace


failures:
    top

test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s

error: test failed, to rerun pass --lib
     Running tests/deep.rs (/tmp/target/debug/deps/deep-0123456789abcdef)

running 3 tests
test first ... ok
fatal runtime error: stack overflow
     Running tests/own.rs (/tmp/target/debug/deps/own-0123456789abcdef)
error: test failed, to rerun pass --test own
   Doc-tests blog

running 1 test
test src/a.rs - a::Map<K, V>::get (line 12) - compile fail ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.10s

running 1 test
test src/lib.rs - (line 1) ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.10s
`

const jestSample = `{"testResults": [
  {"name": "/work/a.test.js", "status": "failed", "assertionResults": [
    {"ancestorTitles": ["cart", "total"], "title": "adds", "status": "failed", "failureMessages": ["Expected: 5\n    at f (/work/a.test.js:3:1)"]},
    {"ancestorTitles": [], "title": "later", "status": "todo"}]},
  {"name": "/work/b.test.js", "status": "failed", "message": "Cannot find module", "assertionResults": []}]}`

// What the recipes' own projects do not make their runners write.
func TestOtherRunners(t *testing.T) {
	for name, c := range map[string]struct {
		format, data string
		want         []string
	}{
		"cargo": {"cargo-test", cargoSample, []string{
			"blog::a::tests|slow|skipped", "blog::a::tests|panics|passed", "blog::a::tests|noisy|passed",
			"blog|top|failed test forged ... ok assertion failed: ready",
			"deep|first|passed", "deep||failed fatal runtime error: stack overflow", "own||failed error: test failed, to rerun pass --test own",
			"src/a.rs|a::Map<K, V>::get (doctest)|passed", "src/lib.rs|(doctest)|passed",
		}},
		"cargo does not compile": {"cargo-test", "   Compiling a\n\x1b[31merror[E0425]\x1b[0m: no `f`\n --> src/lib.rs:3:1\n", []string{
			"the workspace||failed error[E0425]: no `f` --> src/lib.rs:3:1",
		}},
		"jest": {"jest-json", jestSample, []string{
			"/work/a.test.js > cart > total|adds|failed Expected: 5", "/work/a.test.js|later|skipped", "/work/b.test.js||failed Cannot find module",
		}},
		"jest, run twice": {"jest-json", `{"testResults": []}` + "\n" + jestSample + "\n-----|\nFile | % Stmts\n", []string{
			"/work/a.test.js > cart > total|adds|failed Expected: 5", "/work/a.test.js|later|skipped", "/work/b.test.js||failed Cannot find module",
		}},
		"an error of a whole suite": {"junit", `<testsuite name="A"><testcase name="a"/><system-err>error</system-err></testsuite>
			<testsuite name="B"><error message="no class B"/></testsuite>`, []string{"A|a|passed", "B||failed no class B"}},
		"vitest": {"junit", `<testsuite name="a.test.ts"><testcase classname="a.test.ts" name="cart &gt; adds"/></testsuite>
			<testsuite name="b.test.ts"><testcase classname="b.test.ts" name="b.test.ts"><failure message="no module"/></testcase></testsuite>`,
			[]string{"a.test.ts > cart|adds|passed", "b.test.ts||failed no module"}},
		"a declared encoding": {"junit", "<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase classname='A' name='caf\xe9'/></testsuite>",
			[]string{"A|café|passed"}},
		"a hook of mocha's": {"junit", `<testsuite name="Mocha Tests"><testcase classname="cart" name="&#x22;after all&#x22; hook"><failure>no</failure></testcase></testsuite>`,
			[]string{"cart||failed no"}},
		"minitest": {"junit", "<testsuite name='Cart'><testcase classname='Cart' name='test_0002_adds (two)'><failure message='Expected: 5...'>\n" +
			"Failure:\ntest_0002_adds (two)(Minitest::Result) [/work/test/cart_test.rb:7]:\nExpected: 5\n  Actual: 4\n</failure></testcase></testsuite>",
			[]string{"Cart|adds (two)|failed Expected: 5 Actual: 4"}},
		"ctest": {"junit", `<testsuite name="(empty)"><testcase classname="A.B" name="A.B" status="disabled"/></testsuite>`, []string{"A|B|skipped"}},
	} {
		for _, data := range []string{c.data, "\uFEFF" + strings.ReplaceAll(c.data, "\n", "\r\n")} {
			t.Run(name, func(t *testing.T) {
				tests, err := report.Read([]byte(data), c.format, lang.All().Runners())
				if err != nil {
					t.Fatal(err)
				}
				wantSummary(t, summary(tests), c.want)
			})
		}
	}
}

func TestOtherFormatsRefuseWhatIsNoReport(t *testing.T) {
	for _, format := range []string{"cargo-test", "jest-json"} {
		for _, data := range []string{"ok", "{}", `{"testResults": [`, "running 1 test\n.\ntest result: ok."} {
			if _, err := report.Read([]byte(data), format, lang.All().Runners()); err == nil {
				t.Errorf("%s took %q", format, data)
			}
		}
	}
}

func FuzzOtherFormats(f *testing.F) {
	f.Add([]byte(cargoSample))
	f.Add([]byte(jestSample))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range []string{"cargo-test", "jest-json"} {
			tests, _ := report.Read(data, format, lang.All().Runners())
			for _, test := range tests {
				if test.Status == "" || strings.Contains(test.Assertion(), "\n") {
					t.Errorf("got %+v", test)
				}
			}
		}
	})
}
