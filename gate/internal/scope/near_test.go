package scope

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

func TestNear(t *testing.T) {
	companions := []policy.NearCompanion{{Pattern: "**"}, {Pattern: "tests/**", Sources: "src/shop"}}
	for pattern, files := range map[glob.Pattern]string{
		"billing/invoice.go":     "billing/tax_test.go billing/testdata/a/b billing/__tests__/a.ts !auth/invoice_test.go !billing/tax/a_test.go !a_test.go",
		"{billing,tax}/*.go":     "tax/testdata/a !auth/a_test.go",
		"README.md":              "!tests/test_a.py !a/a_test.go",
		"**/*.md":                "!tests/test_a.py !a/a_test.go",
		"src/":                   "test/a/b.js !packages/a/test/b.js",
		"src/shop/**":            "tests/test_auth.py",
		"src/shop/billing/**":    "tests/billing/test_a.py tests/unit/test_billing_totals.py !tests/test_auth.py !tests/auth/test_billing.py !tests/conftest.py",
		"src/shop/_line_item.py": "tests/test_line_item.py !tests/test_line.py",
		"packages/a/src/**":      "packages/a/test/x/y.test.ts !packages/b/test/a.test.ts",
		"core/src/main/java/org/billing/Tax.java": "core/src/test/java/org/billing/ATest.java !core/src/test/java/org/auth/TaxTest.java !web/src/test/java/org/billing/ATest.java",
		"src/Shop/Billing/Tax.cs":                 "test/Shop.Tests/Billing/ATests.cs test/Shop.Tests/TaxTests.cs !test/Shop.Tests/Auth/ATests.cs",
	} {
		for file := range strings.FieldsSeq(files) {
			file, far := strings.CutPrefix(file, "!")
			if _, near := findNear(companions, glob.Set{pattern}, file); near == far {
				t.Errorf("%s near %s: got %v", file, pattern, near)
			}
		}
	}
}
