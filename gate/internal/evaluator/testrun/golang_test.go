package testrun_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// One change holds every case, since each sandbox compiles Go's library anew.
func TestGo(t *testing.T) {
	const (
		one  = "package p\n\nfunc One() int { return 1 }\n"
		test = "package p\n\nimport \"testing\"\n\nfunc TestOne(t *testing.T) {\n\tif got := One(); got != 1 {\n" +
			"\t\tt.Errorf(\"got %d, want 1\", got)\n\t}\n}\n"
		noTests = "package p\n\nimport \"testing\"\n\nfunc TestMain(*testing.M) {}\n"
	)
	before := files{"server/go.mod": "module example.com/server/v2\n\ngo 1.26\n"}
	for _, folder := range []string{"hidden", "panics", "renamed", "sound"} {
		before["server/"+folder+"/one.go"], before["server/"+folder+"/one_test.go"] = one, test
	}
	checkAll(t, map[string]scenario{"a module in a folder": {
		policy: policy.Tests{Image: "golang:1.26", Format: policy.GoTestJSON, Run: `cd server; go test -vet=off -json ./... >"$REPORT"`},
		before: before,
		edits: files{
			"server/hidden/one.go": strings.Replace(one, "1", "2", 1), "server/hidden/main_test.go": noTests,
			"server/panics/one.go":  strings.Replace(one, "return 1", `panic("boom")`, 1),
			"server/renamed/one.go": strings.Replace(one, "One", "Unit", 1), "server/renamed/one_test.go": strings.Replace(test, "= One", "= Unit", 1),
		},
		runs: allRuns,
		findings: []string{
			"base-test-fails server/panics/one_test.go:6", "base-test-fails server/hidden/one_test.go:7",
			"base-test-rewritten server/renamed/one_test.go:6",
		},
		says: []string{"panic: boom", "got 2, want 1", "undefined: One", "`go test -C server -run '^TestOne$' ./panics`"},
	}})
}
