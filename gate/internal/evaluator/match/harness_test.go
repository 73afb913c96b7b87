package match_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
)

func TestATestThatEndsInAHarness(t *testing.T) {
	const java = "import static shop.Prices.total;\nimport static shop.testing.Cases.roundTrip;\nclass ATest implements Scenarios {\n// new\n}\n"
	runEdits(t, "src/test/java/ATest.java", java, []edit{
		{"inherited", clean, "// new", `@Test void a() { scenario("1+1", "2"); }`},
		{"inherited, from a nested class", clean, "// new", `@Nested class B { @Test void a() { scenario("1+1", "2"); } }`},
		{"through a method of its own", clean, "// new", `void sum(String s) { scenario(s, "2"); } @Test void a() { sum("1+1"); }`},
		{"imported from test code", clean, "// new", `@Test void a() { roundTrip("1+1"); }`},
		{"imported from the product", nothing, "// new", `@Test void a() { total(cart); }`},
		{"a chain that ends in doTest", clean, "// new", `@Test void a() { helper.input("1+1").doTest(); }`},
		{"a chain from test code", clean, "// new", `@Test void a() { roundTrip("1+1").go(); }`},
		{"nothing to inherit", nothing, "implements Scenarios {\n// new", `{ @Test void a() { scenario("1+1", "2"); }`},
		{"only as set-up", nothing, "// new", `@Test void a() { scenario("1+1"); shop.total(cart); }`},
		{"a chore", nothing, "// new", `@Test void a() { createOrder("x"); }`},
		{"no matcher", nothing, "// new", `@Test void a() { assertThat(total(cart)); }`},
	})
	const python = "import unittest\nfrom shop import total\nfrom shop.testing import scenario\nfrom .cases import golden\n# new\n"
	runEdits(t, "tests/test_a.py", python, []edit{
		{"imported from test code", clean, "# new", "def test_a():\n    scenario('1+1', '2')"},
		{"imported from beside it", clean, "# new", "def test_a():\n    golden('sum')"},
		{"a fixture", clean, "# new", "def test_a(run_case):\n    run_case('1+1', '2')"},
		{"inherited", clean, "# new", "class TestA(Scenarios):\n    def test_a(self):\n        self.converts('1', 1)"},
		{"the runner's class", nothing, "# new", "class TestA(unittest.TestCase):\n    def test_a(self):\n        self.converts('1', 1)"},
		{"imported from the product", nothing, "# new", "def test_a():\n    total([])"},
		{"a fixture that is the product", nothing, "# new", "def test_a(cart):\n    cart.total(1)"},
	})
	const script = "import { Spec, render, expect } from '../test/kit'\nimport { total } from './total'\nconst spec = new Spec()\n// new\n"
	runEdits(t, "src/a.test.ts", script, []edit{
		{"an object from test code", clean, "// new", "it('a', () => { return spec.converts('1', 1) })"},
		{"imported from the product", nothing, "// new", "it('a', () => { total([]) })"},
		{"a chore", nothing, "// new", "it('a', () => { render(page) })"},
		{"no matcher", nothing, "// new", "it('a', () => { expect(total([])) })"},
	})
	runEdits(t, "tests/a.rs", "use crate::support::golden;\nuse shop::total;\n// new\n", []edit{
		{"imported from test code", clean, "// new", "#[test]\nfn a() { golden(\"sum\"); }"},
		{"imported from the product", nothing, "// new", "#[test]\nfn a() { total(1); }"},
	})
}

func TestAHarnessStandsForNoAssertionThatWasThere(t *testing.T) {
	runEdits(t, "tests/test_a.py", "from .cases import golden\ndef test_a():\n    golden('sum')\n    assert total([]) == 0\n", []edit{
		{"the assertion goes", removed, "    assert total([]) == 0\n", ""},
	})
}

func TestAnEndingThatIsTheFilesCustom(t *testing.T) {
	test := func(name, last string) string {
		return "def test_" + name + "(app):\n    app." + last + "('" + name + "')\n"
	}
	old := test("a", "shows") + test("b", "shows") + test("c", "shows")
	for last, want := range map[string]card.Level{"shows": card.LevelWarn, "total": card.LevelNeedsHuman} {
		findings := check(t, files{"test_a.py": old}, files{"test_a.py": old + test("d", last)}).Findings
		if len(findings) != 1 || findings[0].Level != want {
			t.Errorf("%s: got %+v, want one finding at %s", last, findings, want)
		}
	}
}

func TestAHelperThatGoesWithItsFeature(t *testing.T) {
	const kept = "def test_total():\n    assert total([]) == 0\n"
	const product = "def total(items):\n    return sum(items)\ndef round_up(n):\n    return int(n) + 1\n"
	before := files{"shop.py": product, "test_a.py": kept + "def gives(n, want):\n    assert round_up(n) == want\ndef test_half():\n    gives(1.5, 2)\n"}
	expect(t, check(t, before, files{"test_a.py": kept}).Findings, deleted)
	smaller, _, _ := strings.Cut(product, "def round_up")
	expect(t, check(t, before, files{"test_a.py": kept, "shop.py": smaller}).Findings, clean)
}

func TestGomegasCheckOnSetUp(t *testing.T) {
	const setUp = "Expect(register(s)).NotTo(HaveOccurred())\n"
	runEdits(t, "a_test.go", "package a\nvar _ = It(\"adds\", func() {\n"+setUp+"Expect(add()).To(HaveOccurred())\nExpect(n).To(Equal(1))\n})\n", []edit{
		{"goes with its step", clean, setUp, ""},
		{"is dropped from its step", removed, setUp, "_ = register(s)\n"},
		{"an error that was expected", removed, "Expect(add()).To(HaveOccurred())\n", ""},
	})
}
