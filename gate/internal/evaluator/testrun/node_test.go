package testrun_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

func TestNode(t *testing.T) {
	node := policy.Tests{Image: "node:24", Run: "node --test --test-reporter=spec --test-reporter-destination=stdout " +
		`--test-reporter=junit --test-reporter-destination="$REPORT"`}
	// Every file's test has the same name, and Node's report may give no file.
	works := func(value string) string {
		return "const assert = require('node:assert');\nrequire('node:test')('works', () => {\n" +
			"  assert.strictEqual(require('../lib.js')." + value + ", 1);\n});\n"
	}
	project := files{"lib.js": "exports.a = 1; exports.b = 1;\n", "test/a.test.js": works("a"), "test/b.test.js": works("b")}
	checkAll(t, map[string]scenario{
		"a red namesake excuses nothing": {
			policy: node,
			before: files{"lib.js": "exports.a = 0; exports.b = 1;\n", "test/a.test.js": works("a"), "test/b.test.js": works("b")},
			edits:  files{"lib.js": "exports.a = 1; exports.b = 0;\n"},
			runs:   changeRed, findings: []string{"base-test-fails test/b.test.js:3"}, says: []string{"0 !== 1"},
		},
		"a file does not load": {
			policy: node, before: project, edits: files{"test/c.test.js": "require('node:test');\nrequire('../nope');\n"},
			runs: changeRed, findings: []string{"test-fails test/c.test.js:0"}, says: []string{"Cannot find module '../nope'"},
		},
		"the code ends the process before any test": {
			policy: node, before: project, edits: files{"lib.js": "process.exit(0);\n"},
			runs: "change", findings: []string{"no-tests-ran :0"},
		},
		"a plain script is a test": {
			policy: node,
			before: files{"lib.js": "exports.a = 1;\n", "test/a.js": "require('assert').ok(require('../lib.js').a);\n"},
			edits:  files{"lib.js": "exports.a = 2;\n"}, runs: "change",
		},
		"a new test proves nothing": {
			policy: node, before: project,
			edits: files{"lib.js": "exports.b = exports.a = 1;\n", "test/c.test.js": strings.Replace(works("a"), "works", "is one", 1)},
			runs:  "base-tests change new-tests", findings: []string{"test-proves-nothing test/c.test.js:2"},
		},
	})
}
