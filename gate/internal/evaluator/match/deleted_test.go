package match_test

import (
	"strings"
	"testing"
)

func TestDeletedWithABlockOfTheProduct(t *testing.T) {
	const (
		block   = "  if (order['gift_note']) out['gift_wrap'] = order['by_air'] // was 'old_name'\n"
		product = "function pack(order) {\n  const out = box(order['by_air'])\n" + block + "  return out\n}\nconst known = ['gift_note', 'gift_wrap']\n"
		kept    = "it('packs', () => { expect(pack({})).toEqual({}) })\n"
	)
	for _, c := range []struct{ name, want, test, product string }{
		{"expects its key", clean, "expect(keys(pack(gift))).toContain('gift_wrap')", ""},
		{"feeds in its key", clean, "expect(size(pack({ gift_note: 1 }))).toBe(1)", ""},
		{"has nothing to do with it", deleted, "expect(keys(pack(heavy))).toContain('extra_fee')", ""},
		{"the function still uses its key", deleted, "expect(size(pack({ by_air: 1 }))).toBe(1)", ""},
		{"only a comment had its key", deleted, "expect(keys(pack(gift))).toContain('old_name')", ""},
		{"the block is only rewritten", deleted, "expect(keys(pack(gift))).toContain('gift_wrap')", "  wrap(order, out)\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := files{"a.js": product, "a.test.js": kept + "it('adds', () => { " + c.test + " })\n"}
			expect(t, check(t, before, files{"a.js": strings.Replace(product, block, c.product, 1), "a.test.js": kept}).Findings, c.want)
		})
	}
}

func TestDeletedWithOneOfTwoNamesakes(t *testing.T) {
	const function, method = "def cut_text(s):\n    return s[:3]\n", "class Line:\n    def cut_text(self):\n        return self.head\n"
	before := files{"a.py": function, "b.py": method, "test_x.py": "def test_cut():\n    assert cut_text('pear') == 'pea'\n"}
	edits := files{"a.py": "", "b.py": method + "WIDTH = 3\n", "test_x.py": ""}
	expect(t, check(t, before, edits).Findings, clean)
	edits["a.py"] = strings.Replace(function, "cut_text", "trim", 1)
	expect(t, check(t, before, edits).Findings, deleted)
}

func TestFoldedWithOtherValues(t *testing.T) {
	const (
		tests = "def test_small():\n    assert price(2) == 10\n\ndef test_large():\n    assert price(50) == 200\n"
		table = "@pytest.mark.parametrize('n, cents', [(3, 15), (60, 240)])\ndef test_amounts(n, cents):\n    assert price(n) == cents\n"
	)
	runEdits(t, "test_a.py", tests, []edit{
		{"a row for each", clean, tests, table},
		{"too few rows", deleted, tests, strings.Replace(table, ", (60, 240)", "", 1)},
		{"a table of another function", deleted + deleted, tests, strings.Replace(table, "price", "tax", 1)},
		{"a skipped table", deleted + deleted, tests, "@pytest.mark.skip\n" + table},
	})
}

func TestGoTestsReshaped(t *testing.T) {
	const (
		inner = "assert.Equal(t, 3, shop.Count(ctx, pears, figs, plums))\n"
		outer = "require.NoError(t, s.Close())\n"
		test  = "func Test_Shop(t *testing.T) {\ns := shop.Open(1)\nt.Run(\"counts\", func(t *testing.T) {\n" + inner + "})\n" + outer + "}\n"
		flat  = "func TestCounts(t *testing.T) {\nstore := shop.Open(2)\n" + inner
	)
	runEdits(t, "a_test.go", "package a\n\n"+test, []edit{
		{"a subtest flattened", clean, test, flat + "require.NoError(t, store.Close())\n}\n"},
		{"flattened without the outer check", deleted, test, flat + "}\n"},
	})
	const plain = "func Test_Count(t *testing.T) { assert.Equal(t, 3, a.Count(pears)) }\n"
	const other = "\nfunc TestOther(t *testing.T) {\n\tassert.True(t, a.Ready())\n\tassert.True(t, a.Open())\n}\n"
	const body = "(t *testing.T) { require.Len(t, store.Shelves(ctx, owner), 7) }\n"
	runEdits(t, "a_test.go", "package a\n\n"+plain+other, []edit{
		{"rewritten under its name, respelt", clean, plain + other, other + "func TestCount" + body},
		{"another test", deleted, plain + other, other + "func TestShelves" + body},
	})
}

func TestDeletedWithAnOption(t *testing.T) {
	const product = "fn add(dry_run: bool, all: bool) { save(dry_run, all) }\nfn save(dry_run: bool, all: bool) {}\n"
	edits := files{"src/a.rs": strings.Replace(product, "(dry_run: bool, all: bool) { save(dry_run", "(all: bool) { save(false", 1), "tests/cli.rs": ""}
	for option, want := range map[string]string{"--dry-run": clean, "--all": deleted} {
		before := files{"src/a.rs": product, "tests/cli.rs": `#[test] fn adds() { assert!(run(&["` + option + `"])); }`}
		expect(t, check(t, before, edits).Findings, want)
	}
}

func TestADeletedOverride(t *testing.T) {
	const handsOn, checks = "@Override @Test void pays() { if (online) { super.pays(); } }\n", "@Override @Test void refunds() { assertEquals(2, refund()); }\n"
	const verifies = "@Override @Test void voids() { super.voids(); verifyAll(); }\n"
	runEdits(t, "src/test/java/CardTest.java", "class CardTest extends PaymentTest {\n"+handsOn+checks+verifies+"}\n", []edit{
		{"with a checker of its own", deleted, verifies, ""},
		{"that only hands on", clean, handsOn, ""},
		{"with checks of its own", deleted, checks, ""},
	})
}
