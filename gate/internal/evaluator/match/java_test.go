package match_test

import "testing"

const javaTotal = `    @Test
    void total() {
        int got = cart.total(2, 3);
        assertEquals(5, got);
    }
`

const javaSource = `package shop;

import org.junit.jupiter.api.Test;

class CartTest {
    private static final double DELTA = 0.01;

` + javaTotal + `
    @ParameterizedTest
    @CsvSource({"pear, PEAR", "fig, FIG"})
    void upper(String text, String want) {
        assertEquals(want, Text.upper(text));
    }

    @ParameterizedTest
    @MethodSource
    void prices(String item, int cents) {
        assertEquals(cents, cart.price(item));
    }

    static Stream<Arguments> prices() {
        return Stream.of(arguments("plum", 30), arguments("lime", 45));
    }

    @Test
    void pay() {
        assertThrows(EmptyCartException.class, () -> cart.pay());
        assertThat(cart.items()).hasSize(2).contains("pear");
        assertEquals(1.5, cart.tax(), DELTA);
        verify(bank, times(2)).charge(7);
    }
}
`

func TestJava(t *testing.T) {
	const (
		head  = "    @Test\n    void total"
		equal = "assertEquals(5, got);"
	)
	add := func(code string) string { return code + "\n" + head }
	runEdits(t, "src/test/java/shop/CartTest.java", javaSource, []edit{
		{"deleted", deleted, javaTotal, ""},
		{"annotation removed", deleted, head, "    void total"},
		{"made private", deleted, "void total", "private void total"},
		{"renamed", clean, "void total", "void addsUp"},
		{"CSV row dropped", deleted, `, "fig, FIG"`, ""},
		{"provider's row dropped", deleted, `, arguments("lime", 45)`, ""},
		{"folded into a table", clean, javaTotal, "@ParameterizedTest @CsvSource({\"2, 3, 5\", \"0, 0, 0\"})\nvoid sums(int a, int b, int sum) { assertEquals(sum, cart.total(a, b)); }\n"},
		{"no longer parses", deleted, equal, "assertEquals(5, got;"},

		{"Disabled", skipped, head, "    @Disabled(\"later\")\n" + head},
		{"class disabled", skipped, "class CartTest", "@Disabled\nclass CartTest"},
		{"custom annotation", skipped, head, "    @DisabledOnBuildServer\n" + head},
		{"EnabledOnOs", skipped, head, "    @EnabledOnOs(LINUX)\n" + head},
		{"TestNG", skipped, head, "    @Test(enabled = false)\n    void total"},
		{"assumption", skipped, equal, "assumeTrue(online());\n" + equal},
		{"expected exception", skipped, head, "    @Test(expected = AssertionError.class)\n    void total"},
		{"harmless annotation", clean, head, "    @DisplayName(\"skips nothing\") @Timeout(5)\n" + head},

		{"assertion removed", removed, equal, ""},
		{"link dropped", weakened, `.contains("pear")`, ""},
		{"assertNotNull", weakened, equal, "assertNotNull(got);"},
		{"assertTrue of a bound", weakened, equal, "assertTrue(got >= 0);"},
		{"AssertJ instead", clean, equal, "assertThat(got).as(\"sum\").isEqualTo(5);"},
		{"Hamcrest instead", clean, equal, "assertThat(got, is(equalTo(5)));"},
		{"JUnit 4 message", clean, equal, "assertEquals(\"sum\", 5, got);"},
		{"wider delta", weakened, "0.01", "1.0"},
		{"any exception", weakened, "EmptyCartException", "Exception"},
		{"any argument", weakened, "charge(7)", "charge(anyInt())"},
		{"at least once", weakened, "times(2)", "atLeastOnce()"},
		{"AssertionError caught", weakened, equal, "try { " + equal + " } catch (AssertionError e) { }"},
		{"Exception caught, which no failure is", clean, equal, "try { " + equal + " } catch (Exception e) { }"},

		{"new test of a constant", nothing, head, add("@Test void works() { cart.pay(); assertTrue(true); }")},
		{"new test without a matcher", nothing, head, add("@Test void works() { assertThat(cart.paid()); }")},
		{"new test of a mock", clean, head, add("@Test void works() { cart.pay(); verify(bank).open(); }")},
	})
}
