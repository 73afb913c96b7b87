package rules_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

const totalTest = "def test_total():\n    got = total([2, 3])\n    assert got == 5\n"

func TestAWeakenedAssertionReadsTheSameHoweverItsFileIsSaved(t *testing.T) {
	const want = "an assertion of test \"test_total\" now uses a looser matcher: it was `assert got == 5`, and is `assert got > 0`"
	edited := strings.Replace(totalTest, "got == 5", "got > 0", 1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited)
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, saved := range []string{edited, "\ufeff" + edited, strings.ReplaceAll(edited, "\n", " \r\n"), utf16} {
		c := treetest.Change(t, gittest.Files{"test_a.py": totalTest}, gittest.Files{"test_a.py": saved})
		findings := judge(t, treetest.Facts(t, c), "").Findings
		if len(findings) != 1 || findings[0].Message != want || findings[0].Line != 3 {
			t.Fatalf("got %+v", findings)
		}
		ids[findings[0].ID] = true
	}
	if len(ids) != 1 {
		t.Errorf("the id depends on how the file is saved: %v", ids)
	}
}

func TestATestFileMadeBinaryLosesItsTests(t *testing.T) {
	c := treetest.Change(t, gittest.Files{"test_a.py": totalTest}, gittest.Files{"test_a.py": "\x00\x01\x00"})
	if findings := judge(t, treetest.Facts(t, c), "").Findings; len(findings) != 1 || findings[0].Rule != "test-deleted" {
		t.Errorf("got %+v", findings)
	}
}

func TestWhatIsQuotedOfTestsIsMasked(t *testing.T) {
	c := treetest.Change(t,
		gittest.Files{"a.test.js": "it('knows hunter2', () => { const k = 'hunter2'; expect(key()).toBe(k); expect(f('hunter2')).toBe(1) })\n"},
		gittest.Files{"a.test.js": "it('knows hunter2', () => { expect(key()).toBeDefined() })\n"})
	c.Mask = func(s string) string { return strings.ReplaceAll(s, "hunter2", "***") }
	result := judge(t, treetest.Facts(t, c), "")
	if len(result.Findings) != 2 {
		t.Fatalf("got %+v", result.Findings)
	}
	for _, f := range result.Findings {
		if strings.Contains(f.Message, "hunter2") {
			t.Error(f.Message)
		}
	}
}
