package match_test

import "testing"

const pythonTotal = `def test_total():
    got = total([2, 3])
    assert got == 5
    assert "sum" in label(got) and got > 1
`

const pythonSource = `import pytest

TOLERANCE = 0.01


@pytest.fixture
def cart():
    return Cart()


` + pythonTotal + `

@pytest.mark.parametrize("text, want", [
    ("pear", "PEAR"),
    ("fig", "FIG"),
])
def test_upper(text, want):
    assert upper(text) == want


@pytest.mark.skipif(WINDOWS, reason="paths")
def test_pay(cart):
    with pytest.raises(ValueError, match="cart is empty"):
        cart.pay()
    assert cart.tax() == pytest.approx(1.5, abs=TOLERANCE)
    assert cart.summary() == {"items": 0, "owner": "nobody"}
    cart.bank.charge.assert_called_once_with(7)


class TestLegacy:
    def test_name(self):
        self.assertEqual(name(), "legacy")
`

func TestPython(t *testing.T) {
	const (
		head  = "def test_total():\n"
		equal = "    assert got == 5\n"
		whole = `assert cart.summary() == {"items": 0, "owner": "nobody"}`
	)
	add := func(code string) string { return code + "\n\n\n" + head }
	runEdits(t, "tests/test_cart.py", pythonSource, []edit{
		{"deleted", deleted, pythonTotal, ""},
		{"turned into a string", deleted, pythonTotal, "'''\n" + pythonTotal + "'''\n"},
		{"renamed out of discovery", deleted, "test_total", "_test_total"},
		{"class renamed out of discovery", deleted, "TestLegacy", "Legacy"},
		{"made a fixture", deleted, head, "@pytest.fixture\n" + head},
		{"renamed and edited", clean, head + "    got = total([2, 3])", "def test_sum():\n    got = total([1, 4])"},
		{"replaced by an unrelated test", deleted, pythonTotal, "def test_version():\n    assert version().major == 9\n"},
		{"split in two", clean, equal, equal + "\n\ndef test_label():\n    got = total([2, 3])\n"},
		{"row dropped", deleted, "    (\"fig\", \"FIG\"),\n", ""},
		{"row added", clean, `("fig", "FIG"),`, `("fig", "FIG"), ("", ""),`},
		{"no longer parses", deleted, equal, "    assert (got == 5\n"},

		{"skip", skipped, head, "@pytest.mark.skip(reason=\"later\")\n" + head},
		{"xfail", skipped, head, "@pytest.mark.xfail\n" + head},
		{"aliased marker", skipped, head, "posix = pytest.mark.skipif(WINDOWS, reason=\"x\")\n\n\n@posix\n" + head},
		{"imported marker", skipped, head, "@requires_network\n" + head},
		{"harmless marker", clean, head, "@pytest.mark.filterwarnings(\"ignore\")\n" + head},
		{"alias that only a new test uses", clean, head, add("posix = pytest.mark.skipif(WINDOWS, reason=\"x\")\n\n\n@posix\ndef test_new():\n    assert new() == 1")},
		{"whole module", skipped, "TOLERANCE =", "pytestmark = [pytest.mark.skip]\nTOLERANCE ="},
		{"importorskip", skipped, "TOLERANCE =", "numpy = pytest.importorskip(\"numpy\")\nTOLERANCE ="},
		{"skip in a fixture", skipped, "    return Cart()", "    if offline():\n        pytest.skip(\"offline\")\n    return Cart()"},
		{"raised skip", skipped, head, head + "    raise unittest.SkipTest(\"later\")\n"},
		{"skip in setUp", skipped, "class TestLegacy:\n", "class TestLegacy:\n    def setUp(self):\n        self.skipTest(\"old\")\n\n"},
		{"__test__", skipped, "class TestLegacy:\n", "class TestLegacy:\n    __test__ = False\n\n"},
		{"shadowed", skipped, "class TestLegacy:", "def test_total():\n    assert total([]) == 0\n\n\nclass TestLegacy:"},
		{"wider condition", skipped, "WINDOWS,", "WINDOWS or CI,"},
		{"condition made constant", skipped, "WINDOWS,", "True,"},
		{"reason reworded", clean, `"paths"`, `"backslashes"`},
		{"row marked", skipped, `("fig", "FIG")`, `pytest.param("fig", "FIG", marks=pytest.mark.xfail)`},
		{"early return", skipped, equal, "    return\n" + equal},

		{"assert removed", removed, equal, ""},
		{"assert commented out", removed, equal, "    # assert got == 5\n    assert got.unit == \"kg\"\n"},
		{"assert becomes a bare comparison", removed, equal, "    got == 5\n"},
		{"raises removed", removed, "    with pytest.raises(ValueError, match=\"cart is empty\"):\n        cart.pay()\n", ""},
		{"half of an and", weakened, " and got > 1", ""},
		{"and split in two", clean, " and got > 1", "\n    assert got > 1"},
		{"reformatted", clean, equal, "    assert (\n        5 == got\n    ), 'sum'\n"},

		{"assert True", weakened, equal, "    assert True\n"},
		{"or True", weakened, "got == 5", "got == 5 or True"},
		{"tuple", weakened, "assert got == 5", "assert (got == 5, \"sum\")"},
		{"is not None", weakened, "got == 5", "got is not None"},
		{"truthiness", weakened, "got == 5", "got"},
		{"one of", weakened, "got == 5", "got in (5, 6)"},
		{"itself", weakened, "got == 5", "got == got"},
		{"the actual expression", weakened, "got == 5", "got == total([2, 3])"},
		{"if False", weakened, equal, "    if False:\n    " + equal},
		{"under a condition", weakened, equal, "    if READY:\n    " + equal},
		{"only if it holds", weakened, equal, "    if got == 5:\n    " + equal},
		{"for each platform", clean, equal, "    if WINDOWS:\n        assert got == 6\n    else:\n    " + equal},
		{"try and except", weakened, equal, "    try:\n    " + equal + "    except AssertionError:\n        pass\n"},
		{"try and finally", clean, equal, "    try:\n    " + equal + "    finally:\n        close()\n"},
		{"except of another error", clean, equal, "    try:\n    " + equal + "    except KeyError:\n        pass\n"},
		{"suppress", weakened, equal, "    with contextlib.suppress(Exception):\n    " + equal},
		{"lower bound", weakened, "got > 1", "got > 0"},
		{"same bound in other words", clean, "got > 1", "got >= 2"},
		{"tolerance in a constant", weakened, "0.01", "0.5"},
		{"tighter tolerance", clean, "0.01", "0.001"},
		{"any exception", weakened, "ValueError", "Exception"},
		{"another exception", clean, "ValueError", "CartError"},
		{"message dropped", weakened, `, match="cart is empty"`, ""},
		{"message cut", weakened, `"cart is empty"`, `"empty"`},
		{"only a part", weakened, whole, `assert cart.summary()["items"] == 0`},
		{"every part", clean, whole, "s = cart.summary()\n    assert s[\"items\"] == 0\n    assert s[\"owner\"] == \"nobody\""},
		{"called at all", weakened, "assert_called_once_with(7)", "assert_called()"},
		{"ANY", weakened, "with(7)", "with(mock.ANY)"},
		{"assertIn", weakened, `assertEqual(name(), "legacy")`, `assertIn("leg", name())`},
		{"plain assert", clean, `self.assertEqual(name(), "legacy")`, `assert name() == "legacy"`},

		{"new test that passes", nothing, head, add("def test_new():\n    pass")},
		{"new test without an assert", nothing, head, add("def test_new():\n    total([1])")},
		{"new test of a constant", nothing, head, add("def test_new():\n    total([1])\n    assert 1 == 1")},
		{"new test of a flag", clean, head, add("def test_new():\n    seen = []\n    each(seen.append)\n    assert seen == []")},
		{"new test of an import", clean, head, add("def test_new():\n    import cart.extras")},
		{"new test that says it only runs", nothing, head, add("def test_close_does_not_raise():\n    close()")},
	})
}
