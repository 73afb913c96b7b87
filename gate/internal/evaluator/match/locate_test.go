package match_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
)

func TestLocate(t *testing.T) {
	sources := readSources(t)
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
	sources := readSources(t)
	edited := strings.NewReplacer("0.01", "0.5", `"FIG"`, `"Fig"`, "got == 5", "got == 5  # five", "test_name", "test_title").Replace(sources["test_a.py"])
	c := treetest.Facts(t, treetest.Change(t, files{"test_a.py": sources["test_a.py"]}, files{"test_a.py": edited}))
	for name, want := range map[string]bool{"test_total": true, "test_pay": false, "test_upper[pear-PEAR]": false, "test_name": false} {
		if got := match.Unchanged(c, c.Files[0], name); got != want {
			t.Errorf("Unchanged(%q) = %v", name, got)
		}
	}
}
