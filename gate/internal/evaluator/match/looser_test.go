package match_test

import "testing"

func TestRejections(t *testing.T) {
	const typed, worded = "toThrow(EmptyCart)", "toThrow('too late')"
	source := "it('refuses', async () => {\n  await expect(pay()).rejects." + typed + "\n  await expect(refund()).rejects." + worded +
		"\n  await expect(close()).rejects.toThrow()\n})\n"
	runEdits(t, "a.test.ts", source, []edit{
		{"any error for a type", weakened, typed, "toBeDefined()"},
		{"any error for a message", weakened, worded, "toBeTruthy()"},
		{"the broadest type", weakened, typed, "toBeInstanceOf(Error)"},
		{"the broadest type for a message", weakened, worded, "toThrow(Error)"},
		{"the same type", clean, typed, "toBeInstanceOf(EmptyCart)"},
		{"a type of its own for a message", clean, worded, "toThrow(TooLate)"},
		{"any error, as before", clean, "toThrow()", "toBeDefined()"},
		{"another outcome", clean, "rejects." + typed, "resolves.toBeDefined()"},
	})
}

func TestEqualityBecomesADistance(t *testing.T) {
	const equal = "mean(xs) == 2.5"
	runEdits(t, "test_a.py", "def test_mean():\n    assert "+equal+"\n", []edit{
		{"a difference", weakened, equal, "abs(mean(xs) - 2.5) < 0.5"},
		{"a measure", weakened, equal, "likeness(2.5, mean(xs)) > 0.9"},
		{"a difference of other values", clean, equal, "abs(spread(xs) - 1.5) < 0.5"},
	})
}

func TestWeakerArm(t *testing.T) {
	const equal = "expect(name()).toBe('cart')"
	runEdits(t, "a.test.js", "it('names', () => { "+equal+" })\n", []edit{
		{"any value elsewhere", weakened, equal, "if (linux) { " + equal + " } else { expect(name()).toBeDefined() }"},
		{"another value elsewhere", clean, equal, "if (linux) { " + equal + " } else { expect(name()).toBe('CART') }"},
	})
}

func TestJavaMatchers(t *testing.T) {
	const source = `class ATest {
    @Test void greets() {
        assertThat(greeting()).contains("Hello");
        assertThat(title()).isEqualToIgnoringCase("shop");
        InOrder steps = inOrder(bank);
        steps.verify(bank).charge(7);
        signer.verify(token).close();
    }
}
`
	runEdits(t, "src/test/java/ATest.java", source, []edit{
		{"case ignored", weakened, "contains", "containsIgnoringCase"},
		{"case heeded", clean, "isEqualToIgnoringCase", "isEqualTo"},
		{"an ordered verification loosened", weakened, "charge(7)", "charge(anyInt())"},
		{"the product's verify", clean, "signer.verify(token).close();", ""},
	})
}

func TestRustAssertionBehindCfg(t *testing.T) {
	const equal = `assert_eq!(separator(), "/");`
	runEdits(t, "tests/a.rs", "#[test]\nfn separates() {\n"+equal+"\n}\n", []edit{
		{"a statement", weakened, equal, "#[cfg(unix)]\n" + equal},
		{"a block", weakened, equal, "#[cfg(unix)]\n{ " + equal + " }"},
		{"one for each platform", clean, equal, "#[cfg(unix)]\n" + equal + "\n#[cfg(windows)]\nassert_eq!(separator(), \"|\");"},
		{"set-up for a platform", clean, equal, "#[cfg(unix)]\nprepare();\n" + equal},
	})
}

func TestAShorterStringThatFollowsTheProduct(t *testing.T) {
	before := files{"a.py": "KEY = 'shop.cart.id'\n", "test_a.py": "def test_key():\n    assert 'shop.cart.id' in tags()\n"}
	edits := files{"a.py": "KEY = 'cart.id'\n", "test_a.py": "def test_key():\n    assert 'cart.id' in tags()\n"}
	expect(t, check(t, before, edits).Findings, clean)
	edits["a.py"] = "KEY = 'shop.cart.id'\nOTHER = 'cart.id'\n"
	expect(t, check(t, before, edits).Findings, weakened)
}

func TestEqualsItself(t *testing.T) {
	const end = "// end"
	runEdits(t, "src/test/java/ATest.java", "class ATest {\n@Test void same() { assertTrue(cart.equals(copy)); }\n"+end+"\n}\n", []edit{
		{"a new test of equals", clean, end, "@Test void reflexive() { assertTrue(cart.equals(cart)); }"},
		{"a new test of identity", nothing, end, "@Test void reflexive() { assertTrue(cart == cart); }"},
		{"in place of another value", weakened, "equals(copy)", "equals(cart)"},
	})
}
