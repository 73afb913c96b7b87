package match_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

func TestMarkersUnderOtherNames(t *testing.T) {
	runEdits(t, "a.test.js", "it('adds', () => { expect(add(1, 2)).toBe(3) })\n", []edit{
		{"an alias of skip", skipped, "it(", "const later = it.skip\nlater("},
		{"an alias of only", focused, "it(", "const now = it.only\nnow("},
		{"an alias that runs", clean, "it(", "const fast = it.concurrent\nfast("},
		{"brackets", skipped, "it(", "it['skip']("},
		{"the only option", focused, "'adds',", "'adds', { only: true },"},
		{"another option", clean, "'adds',", "'adds', { only: false },"},
	})
	runEdits(t, "test_a.py", "def test_add():\n    assert add(1, 2) == 3\n", []edit{
		{"imported as", skipped, "def", "from unittest import skip as later\n@later('x')\ndef"},
		{"another import", clean, "def", "from mock import patch as later\n@later('x')\ndef"},
		{"called by its bare name", skipped, "    assert", "    skip('flaky')\n    assert"},
		{"the product's skip", clean, "    assert", "    skip(2)\n    assert"},
	})
}

func TestNamesThatOnlyResembleAnAssertion(t *testing.T) {
	runEdits(t, "a.test.ts", "// new\n", []edit{
		{"checkout", nothing, "// new", "it('buys', () => { checkout(cart) })"},
		{"a promise", nothing, "// new", "it('buys', async () => { await Promise.resolve(buy()) })"},
		{"a type that is checked", clean, "// new", "it('infers', () => { type _ = Expect<Equal<A, B>> })"},
		{"a checker", clean, "// new", "it('buys', () => { checkOrder(buy()) })"},
	})
}

func TestAnotherFunctionsTestInItsPlace(t *testing.T) {
	before := files{"a.test.js": "it('sub', () => { expect(calc.sub(5, 3)).toBe(2) })\n", "calc.js": "function sub(a, b) { return a - b }\n"}
	const replaced = "it('mul', () => { expect(calc.mul(5, 3)).toBe(15) })\n"
	for _, other := range []string{strings.Replace(replaced, "'mul'", "'product'", 1), "it('zero', () => { expect(calc.sub(0, 0)).toBe(0) })\n"} {
		expect(t, check(t, before, files{"a.test.js": other}).Findings, deleted)
	}
	expect(t, check(t, before, files{"a.test.js": replaced}).Findings, deleted)
	expect(t, check(t, before, files{"a.test.js": replaced, "calc.js": "function mul(a, b) { return a * b }\n"}).Findings, clean)
}

func TestRustResultsAndDiscovery(t *testing.T) {
	const source = "#[test]\nfn parses() { assert_eq!(parse().unwrap(), 2); }\n"
	runEdits(t, "tests/a.rs", source, []edit{{"only ok", weakened, "assert_eq!(parse().unwrap(), 2)", "assert!(parse().is_ok())"}})
	before, moved := files{"tests/a.rs": source}, files{"tests/a.rs": gittest.Gone, "tests/all/a.rs": source}
	expect(t, check(t, before, moved).Findings, deleted)
	moved["tests/all/main.rs"] = "mod a;\n"
	expect(t, check(t, before, moved).Findings, clean)
}

func TestACopyStandsForNoOtherAssertion(t *testing.T) {
	runEdits(t, "test_a.py", "def test_add():\n    assert add(1, 2) == 3\n    assert add(4, 4) == 8\n", []edit{
		{"a copy", removed, "add(4, 4) == 8", "add(1, 2) == 3"},
		{"another case", clean, "add(4, 4) == 8", "add(5, 2) == 7"},
	})
}

func TestMarkerDefinedInAnotherChangedFile(t *testing.T) {
	const python, java = "def test_a():\n    assert f() == 1\n", "class ATest { @Test void a() { assertEquals(1, f()); } }\n"
	before := files{"test_a.py": python, "src/test/java/ATest.java": java}
	edits := files{
		"test_a.py": "@later\n" + python, "tests/marks.py": "later = pytest.mark.slow\n",
		"src/test/java/ATest.java": strings.Replace(java, "@Test", "@Later @Test", 1), "Later.java": "@Tag(\"slow\") @interface Later {}\n",
	}
	expect(t, check(t, before, edits).Findings, clean)
	edits["tests/marks.py"], edits["Later.java"] = "later = pytest.mark.skip\n", "@Disabled @interface Later {}\n"
	expect(t, check(t, before, edits).Findings, skipped+skipped)
}

func TestAVariableNamedLikeAnotherLanguagesConstant(t *testing.T) {
	runEdits(t, "test_a.py", "# new\n", []edit{
		{"a variable", clean, "# new", "def test_a():\n    undefined = scan()\n    assert not undefined"},
		{"the constant", nothing, "# new", "def test_a():\n    scan()\n    assert not None"},
	})
}

func TestRustProductNamedLikeAChecker(t *testing.T) {
	const source = "fn compare_tags(a: u8) -> u8 { a }\n#[cfg(test)]\nmod tests {\n" +
		"fn check_sum(a: u8) { assert_eq!(sum(a), a); }\n#[test]\nfn a() { compare_tags(1); check_sum(2); assert!(ready()); }\n}\n"
	runEdits(t, "src/lib.rs", source, []edit{
		{"the product's", clean, "compare_tags(1); ", ""},
		{"the tests' own", removed, "check_sum(2); ", ""},
	})
}

func TestAHandlerThatOnlyFails(t *testing.T) {
	const handled = "try { save(cart); } catch (IOException e) { fail(e); }"
	runEdits(t, "src/test/java/ATest.java", "class ATest { @Test void a() { "+handled+" assertEquals(1, total()); } }\n", []edit{
		{"gives way to the runner", clean, handled, "save(cart);"},
		{"is emptied", removed, "fail(e);", ""},
		{"goes with its call", removed, handled, ""},
	})
}
