package match_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestAConditionalTestStillCounts(t *testing.T) {
	const test = "@Test void pays() { assertEquals(7, pay()); }"
	for marker, want := range map[string]string{
		`@EnabledIf("online")`: deleted, "@EnabledOnOs({LINUX, MAC})": deleted, `@Disabled("slow")`: clean,
	} {
		runEdits(t, "src/test/java/ATest.java", "class ATest { "+marker+test+" }\n", []edit{{marker, want, marker + test, ""}})
	}
}

func TestJavaDeclarations(t *testing.T) {
	const path, end = "src/test/java/CardTest.java", "// end"
	const source = "class CardTest extends PaymentTest {\n@Test void pays() { assertEquals(7, pay()); }\n" + end + "\n}\n"
	runEdits(t, path, source, []edit{
		{"an extension's annotation", clean, "@Test", "@RetryingTest(3)"},
		{"an unknown annotation", deleted, "@Test", "@ManualTest"},
		{"an inherited test switched off", skipped, end, "@Override @Disabled void refunds() {}"},
		{"an inherited test adapted", clean, end, "@Override @Test void refunds() { assertEquals(2, refund()); }"},
	})
	expect(t, check(t, nil, files{path: "class CardTest extends PaymentTest { @Override @Disabled void refunds() {} }\n"}).Findings, clean)

	edits := files{path: gittest.Gone, "src/test/java/CardBase.java": strings.Replace(source, "CardTest", "CardBase", 1)}
	expect(t, check(t, files{path: source}, edits).Findings, deleted)
	edits["src/test/java/VisaTest.java"] = "abstract class VisaTest extends CardBase {}\n"
	expect(t, check(t, files{path: source}, edits).Findings, deleted)
	edits["src/test/java/VisaTest.java"] = "class VisaTest extends CardBase {}\n"
	expect(t, check(t, files{path: source}, edits).Findings, clean)
}

func TestTitledRustCases(t *testing.T) {
	const row = "#[case::two(2)]\n"
	runEdits(t, "tests/a.rs", "#[rstest]\n#[case::one(1)]\n"+row+"fn fits(#[case] n: u8) { assert!(fit(n)); }\n", []edit{
		{"dropped", deleted, row, ""},
		{"retitled", clean, "two", "even"},
		{"a title like a marker", clean, row, row + "#[case::digits_only(3)]\n"},
	})
}

func TestAFunctionNamedLikeAComparison(t *testing.T) {
	runEdits(t, "tests/a.rs", "// new\n", []edit{
		{"the product's", clean, "// new", `#[test] fn globs() { assert!(matches("a", "a")); }`},
		{"the library's", nothing, "// new", `#[test] fn globs() { assert!("ab".contains("a")); }`},
	})
}

func TestAnEmptySkippedTestIsAWarning(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.test.js", "it.skip('refunds', () => {})", nothing},
		{"test_a.py", "@pytest.mark.skip\ndef test_refund():\n    pass\n", nothing},
		{"a_test.go", "package a\n\nfunc TestRefund(t *testing.T) { t.Skip() }\n", nothing},
		{"a.test.js", "it.todo('refunds')", clean},
		{"a.test.js", "it.todo('refunds', () => {})", clean},
		{"a.test.js", "it.skip('refunds', () => { expect(refund()).toBe(2) })", clean},
	} {
		findings := check(t, nil, files{c.path: c.source}).Findings
		expect(t, findings, c.want)
		if len(findings) > 0 && findings[0].Level != card.LevelWarn {
			t.Errorf("%s: %+v", c.source, findings[0])
		}
	}
}
