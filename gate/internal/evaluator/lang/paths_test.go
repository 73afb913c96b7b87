package lang_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

func TestKindsOfPaths(t *testing.T) {
	for want, names := range map[paths.Kind]string{
		paths.Test: `Shop.UnitTests/CartTests.Async.cs test/Shop/CartSpecs.cs m/src/commonTest/kotlin/CartSpec.kt m/src/jvmTest/CartTest.kt
			spec/lib/a_spec.rb test/test_a.rb engines/a/test/models/a_test.rb tests/Unit/ATest.php src/A/Tests/BTest.php
			a/b_test.go fixtures/e2e/a_test.go test_a.py pkg/a_test.py app/tests.py src/a.test.tsx src/a.spec.js src/__tests__/a.ts
			test/a.mjs m/src/test/java/p/ATest.java src/it/java/AIT.java src/test/java/TestA.java src/test/java/com/vendor/ATest.java
			tokio/tests/io.rs src/fs/tests.rs test/cart_test.dart Tests/CartTests/CartTests.swift`,
		paths.TestSupport: `spec/spec_helper.rb test/test_helper.rb spec/factories/users.rb tests/Pest.php tests/TestCase.php
			conftest.py tests/helpers.py src/__mocks__/fs.js src/test/java/Support.java src/testFixtures/java/A.java
			internal/testutil/db.go src/test-utils.ts vitest.setup.ts store/mock_store.go src/Button.stories.tsx a/_b_test.go`,
		paths.TestData:  "a/testdata/in.json a/testdata/x_test.go test/fixtures/app.js src/test/resources/a.xml spec/cassettes/a.yml",
		paths.Snapshot:  "src/__snapshots__/a.test.js.snap a/testdata/out.golden tests/A.verified.txt",
		paths.Vendored:  "vendor/a/b_test.go web/node_modules/x/index.js third_party/zlib/a.c",
		paths.Generated: "api/v1/a.pb.go a/b_pb2.py dist/app.min.js",
		paths.Manifest:  "go.mod web/package.json pyproject.toml pom.xml Cargo.toml",
		paths.Lock:      "go.sum yarn.lock pnpm-lock.yaml",
		paths.Settings:  ".github/workflows/ci.yml vite.config.ts Makefile scripts/release.py .eslintrc tsconfig.json",
		paths.Sample:    "examples/hello/main.go",
		paths.Prose:     "README.md docs/testing.md",
		paths.Product: `app/models/ab_test.rb lib/gem_spec.rb app/Models/LabTest.php
			src/Lab/BloodTest.cs src/Contests/Entry.cs m/src/jvmMain/kotlin/test/ApiSpec.kt src/main/kotlin/SpeedTest.kt
			latest.go contest.py src/attest.ts src/main/java/test/SpeedTest.java src/lib.rs Testament.java src/stories/feed.js
			src/fixtures/league.js src/vendor/invoice.py src/scripts/run.ts src/snapshots/store.go src/examples/list.ts`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := lang.All().Paths.Kind(name); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}
