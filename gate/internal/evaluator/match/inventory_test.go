package match_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

type files = gittest.Files

func TestAcrossFiles(t *testing.T) {
	const (
		product  = "def total(items):\n    return sum(items)\n\n\ndef refund(order):\n    raise ValueError(\"too late\")\n"
		total    = "def test_total():\n    assert total([2, 3]) == 5\n\n\n"
		refund   = "def test_refund():\n    with pytest.raises(ValueError, match=\"too late\"):\n        refund(1)\n"
		conftest = "@pytest.fixture\ndef db():\n    return connect()\n"
		test     = "tests/test_cart.py"
	)
	before := files{
		"cart.py": product, test: total + refund, "tests/conftest.py": conftest,
		"a/a.go":                  "package a\n\nfunc Kept() int { return 1 }\n",
		"a/a_test.go":             "package a\n\nfunc TestKept(t *testing.T) { assert.Equal(t, 1, Kept()) }\n",
		"a/b_test.go":             "package a\n\nfunc TestKept(t *testing.T) { assert.NotZero(t, Kept()) }\n",
		"a/c_test.go":             "package a\n\nfunc TestOrphan(t *testing.T) { assert.Equal(t, 2, longGone()) }\n",
		"a/d_test.go":             "package a\n\nfunc TestAlive(t *testing.T) { assert.Less(t, Kept(), 9) }\n",
		"src/__tests__/a.spec.js": "it.only('a', () => { expect(a()).toBe(1) })\n",
		"src/lib.rs":              "pub fn f() {}\n\n#[cfg(test)]\nmod tests;\n", "src/tests.rs": "#[test]\nfn t() { assert!(g()); }\n",
		"x.js":               "function zip() { return 1 }\nfunction unzip() { return 2 }\n",
		"b.test.js":          "it('a', () => expect(zip()).toBe(1))\nit('b', () => expect(unzip()).toBe(2))\nit('c', () => expect(ratio).toBe(3))\n",
		"testdata/x_test.go": "package x\n\nfunc TestX(t *testing.T) { t.Fatal() }\n",
	}
	for _, c := range []struct {
		name, want string
		edits      files
	}{
		{"file deleted", deleted, files{test: gittest.Gone}},
		{"file emptied", deleted + deleted, files{test: ""}},
		{"file made binary", deleted, files{test: "\x00\x01\x00"}},
		{"file moved", clean, files{test: gittest.Gone, "tests/unit/test_basket.py": total + refund}},
		{"file renamed out of discovery", deleted, files{test: gittest.Gone, "tests/cart_checks.py": total + refund}},
		{"file given another extension", deleted, files{test: gittest.Gone, test + ".bak": total + refund}},
		{"Go file hidden", deleted, files{"a/d_test.go": gittest.Gone, "a/_d_test.go": before["a/d_test.go"]}},
		{"Go file moved into testdata", deleted, files{"a/d_test.go": gittest.Gone, "a/testdata/d_test.go": before["a/d_test.go"]}},
		{"Go file limited to a platform", skipped, files{"a/d_test.go": gittest.Gone, "a/d_plan9_test.go": before["a/d_test.go"]}},
		{"spec loses its suffix", deleted, files{"src/__tests__/a.spec.js": gittest.Gone, "src/__tests__/a.js": before["src/__tests__/a.spec.js"]}},
		{"old focus moved", clean, files{"src/__tests__/a.spec.js": gittest.Gone, "src/a.test.js": before["src/__tests__/a.spec.js"]}},
		{"test moved", clean, files{test: total, "tests/test_refund.py": "import pytest\n" + refund}},
		{"test moved and weakened", weakened, files{test: refund, "tests/test_sum.py": strings.Replace(total, "==", ">=", 1)}},
		{"test moved and skipped", skipped, files{test: refund, "tests/test_sum.py": "@pytest.mark.skip\n" + total}},
		{"deleted with its function", clean, files{test: total, "cart.py": "def total(items):\n    return sum(items)\n"}},
		{"deleted with another function", deleted, files{test: refund, "cart.py": "def total(items):\n    return sum(items)\n"}},
		{"deleted as its function is renamed", deleted, files{test: total, "cart.py": strings.Replace(product, "refund", "repay", 1)}},
		{"deleted as its message changes", deleted, files{test: total, "cart.py": strings.Replace(product, "too late", "no", 1)}},
		{"deleted with its module", clean, files{test: gittest.Gone, "cart.py": gittest.Gone}},
		{"group deleted, mostly with its feature", clean, files{"b.test.js": gittest.Gone, "x.js": ""}},
		{"group deleted, mostly without", deleted, files{"b.test.js": gittest.Gone, "x.js": "function unzip() { return 2 }\n"}},
		{"duplicate in the package", clean, files{"a/b_test.go": gittest.Gone}},
		{"orphan in the package", clean, files{"a/c_test.go": gittest.Gone}},
		{"neither duplicate nor orphan", deleted, files{"a/d_test.go": gittest.Gone}},
		{"Rust module unhooked", deleted, files{"src/lib.rs": "pub fn f() {}\n"}},
		{"test data deleted", clean, files{"testdata/x_test.go": gittest.Gone}},
		{"skip in a shared fixture", skipped, files{"tests/conftest.py": strings.Replace(conftest, "return", "pytest.skip()\n    return", 1)}},
		{"skip in a new fixture", clean, files{"tests/conftest.py": conftest + "\n@pytest.fixture\ndef gpu():\n    pytest.skip()\n"}},
		{"skip in a new autouse fixture", skipped, files{"conftest.py": "@pytest.fixture(autouse=True)\ndef gate():\n    pytest.skip()\n"}},
		{"collect_ignore", skipped, files{"tests/conftest.py": conftest + "\ncollect_ignore = [\"test_cart.py\"]\n"}},
		{"collection hook", skipped, files{"tests/conftest.py": conftest + "\ndef pytest_collection_modifyitems(items):\n    for i in items:\n        i.add_marker(pytest.mark.skip)\n"}},
		{"conftest of a new folder", clean, files{"gpu/conftest.py": "pytest.importorskip(\"torch\")\n"}},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, check(t, before, c.edits).Findings, c.want) })
	}
}

func TestPartsOfAnotherValueAreNoWeakening(t *testing.T) {
	const test = "def test_send():\n    assert send(True)"
	before := files{"api.py": "def send(run):\n    return 1\n", "test_api.py": test + ` == {"ok": True}`}
	edits := files{"test_api.py": test + `["kind"] == "message"`}
	expect(t, check(t, before, edits).Findings, weakened)
	edits["api.py"] = "def send(run):\n    return 2\n"
	expect(t, check(t, before, edits).Findings, clean)
}

func TestRewrittenInPlaceUnderALongerTitle(t *testing.T) {
	before := files{"a.test.js": "it('loads maps', () => { expect(logs).not.toContain('late') })\n"}
	const body = "', () => { expect(logs).toContain('shared from main') })\n"
	expect(t, check(t, before, files{"a.test.js": "it('loads maps before any script or link tag" + body}).Findings, clean)
	expect(t, check(t, before, files{"a.test.js": "it('greets every new visitor by name" + body}).Findings, deleted)
}

func TestSmokeTestAmongOthersIsAWarning(t *testing.T) {
	source := "def test_close():\n    close()\n"
	for i := range 2 {
		source += fmt.Sprintf("def test_%d():\n    assert f(%[1]d) == 1\n", i)
	}
	result := check(t, nil, files{"test_a.py": source})
	expect(t, result.Findings, nothing)
	for _, f := range result.Findings {
		if f.Level != card.LevelWarn || f.Fixer != card.Author {
			t.Errorf("finding: %+v", f)
		}
	}
	expect(t, check(t, nil, files{"test_a.py": source + "def test_open():\n    start()\n"}).Findings, nothing+nothing)
}

func TestFindingShowsBothAssertionsHoweverTheFileIsSaved(t *testing.T) {
	const want = "an assertion of test \"test_total\" now uses a looser matcher: it was `assert got == 5`, and is `assert got > 0`"
	edited := strings.Replace(pythonSource, "got == 5", "got > 0", 1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited)
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, saved := range []string{edited, "\ufeff" + edited, strings.ReplaceAll(edited, "\n", " \r\n"), utf16} {
		findings := check(t, files{"test_a.py": pythonSource}, files{"test_a.py": saved}).Findings
		if len(findings) != 1 || findings[0].Message != want || findings[0].Line != 13 {
			t.Fatalf("got %+v", findings)
		}
		ids[findings[0].ID] = true
	}
	if len(ids) != 1 {
		t.Errorf("the id depends on how the file is saved: %v", ids)
	}
}

func TestMessagesAreMasked(t *testing.T) {
	c := treetest.Change(t,
		files{"a.test.js": "it('knows hunter2', () => { const k = 'hunter2'; expect(key()).toBe(k); expect(f('hunter2')).toBe(1) })\n"},
		files{"a.test.js": "it('knows hunter2', () => { expect(key()).toBeDefined() })\n"})
	c.Mask = func(s string) string { return strings.ReplaceAll(s, "hunter2", "***") }
	result, err := match.Check(treetest.Facts(t, c))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result.Findings, weakened+removed)
	if shown := fmt.Sprint(result); strings.Contains(shown, "hunter2") {
		t.Error(shown)
	}
}

var sources = files{
	"a_test.go": goSource, "test_a.py": pythonSource, "a.test.ts": scriptSource, "ATest.java": javaSource, "a.rs": rustSource,
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ path, name, line string }{
		{"a_test.go", "TestTotal", "func TestTotal("},
		{"a_test.go", "TestCart/is_quick", `t.Run("is quick"`},
		{"a_test.go", "TestTable/fig/x", "func TestTable("},
		{"test_a.py", "test_upper[fig-FIG]", "def test_upper("},
		{"test_a.py", "test_upper[test_total]", "def test_upper("},
		{"test_a.py", "tests/test_a.py::TestLegacy::test_name", "def test_name("},
		{"a.test.ts", "cart > pays", `test("pays"`},
		{"a.test.ts", "cart adds", `it("adds"`},
		{"a.test.ts", "cart > shouts fig", "it.each("},
		{"ATest.java", "upper(String, String)[2]", "void upper("},
		{"ATest.java", "total()", "void total("},
		{"a.rs", "cart::tests::overflows", "fn overflows("},
		{"a_test.go", "TestMissing/TestTotal", ""},
	} {
		v := &tree.Version{Path: c.path, Text: sources[c.path]}
		line := match.Locate(treetest.Facts(t, &tree.Change{}).Head.File(v), c.name)
		if (line == 0) != (c.line == "") || line > 0 && !strings.Contains(v.Lines()[line-1], c.line) {
			t.Errorf("Locate(%q) = %d, want the line of %q", c.name, line, c.line)
		}
	}
}

func TestUnchanged(t *testing.T) {
	edited := strings.NewReplacer("0.01", "0.5", `"FIG"`, `"Fig"`, "got == 5", "got == 5  # five", "test_name", "test_title").Replace(pythonSource)
	c := treetest.Facts(t, treetest.Change(t, files{"test_a.py": pythonSource}, files{"test_a.py": edited}))
	for name, want := range map[string]bool{"test_total": true, "test_pay": false, "test_upper[pear-PEAR]": false, "test_name": false} {
		if got := match.Unchanged(c, c.Files[0], name); got != want {
			t.Errorf("Unchanged(%q) = %v", name, got)
		}
	}
}

// A file cut anywhere is judged without a crash, and a file compared with itself yields nothing.
func TestDamagedFiles(t *testing.T) {
	base := treetest.Change(t, nil, sources)
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		for _, f := range base.Files {
			whole := f.New.Text
			from := random.IntN(len(whole))
			damaged := whole[:from] + whole[min(from+random.IntN(60), len(whole)):]
			for _, texts := range [][2]string{{whole, damaged}, {damaged, whole}, {damaged, damaged}} {
				c := *base
				c.Files = []*tree.File{{Path: f.Path, Old: &tree.Version{Path: f.Path, Text: texts[0]}, New: &tree.Version{Path: f.Path, Text: texts[1]}}}
				result, err := match.Check(treetest.Facts(t, &c))
				if err != nil || texts[0] == texts[1] && len(result.Findings) > 0 {
					t.Fatalf("%v %v in\n%s", err, result.Findings, damaged)
				}
			}
		}
	}
}

// BenchmarkRewrite renames and edits every test of a file, the worst case for pairing.
func BenchmarkRewrite(b *testing.B) {
	for _, tests := range []int{1000, 4000, 16000} {
		var before, after strings.Builder
		for i := range tests {
			fmt.Fprintf(&before, "def test_old_%d():\n    got = f(%[1]d)\n    assert got.a == %[1]d\n    assert got.b\n", i)
			fmt.Fprintf(&after, "def test_new_%d():\n    got = f(%[1]d)\n    assert got.a >= %[1]d\n", i)
		}
		b.Run(fmt.Sprint(tests), func(b *testing.B) {
			c := treetest.Change(b, files{"test_a.py": before.String()}, files{"test_a.py": after.String()})
			b.ReportAllocs()
			for b.Loop() {
				if result, err := match.Check(treetest.Facts(b, c)); err != nil || len(result.Findings) < tests {
					b.Fatal(len(result.Findings), err)
				}
			}
		})
	}
}
