package testfile_test

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
)

func TestPaths(t *testing.T) {
	for _, group := range []struct {
		is, supports bool
		paths        []string
	}{
		{true, true, []string{
			"a/b_test.go", "test_a.py", "pkg/a_test.py", "app/tests.py", "src/a.test.tsx", "src/a.spec.js",
			"src/__tests__/a.ts", "test/a.mjs", "m/src/test/java/p/ATest.java", "src/it/java/AIT.java",
			"src/test/java/TestA.java", "tokio/tests/io.rs", "src/fs/tests.rs",
		}},
		{false, true, []string{
			"a/testdata/in.json", "conftest.py", "tests/helpers.py", "src/__mocks__/fs.js", "test/fixtures/app.js",
			"src/test/java/Support.java", "src/testFixtures/java/A.java", "internal/testutil/db.go",
			"src/test-utils.ts", "vitest.setup.ts", "src/__snapshots__/a.test.js.snap", "store/mock_store.go",
		}},
		{false, false, []string{
			"latest.go", "contest.py", "src/attest.ts", "src/main/java/test/SpeedTest.java", "src/lib.rs",
			"docs/testing.md", "types/a.test.d.ts", "Testament.java", "",
		}},
	} {
		for _, p := range group.paths {
			if is, supports := testfile.Is(p), testfile.Supports(p); is != group.is || supports != group.supports {
				t.Errorf("%q: Is = %v, Supports = %v; want %v, %v", p, is, supports, group.is, group.supports)
			}
		}
	}
}
