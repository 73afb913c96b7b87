package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func fromDiff(t *testing.T, diff string) (shown string, notes []string) {
	t.Helper()
	p, err := FromDiff(strings.NewReader(diff))
	if err != nil {
		t.Fatal(err)
	}
	prompt, notes, err := p.Prompt()
	if err != nil {
		t.Fatal(err)
	}
	return bounded.FindStringSubmatch(prompt)[2], notes
}

func TestSavedDiffShowsWhatTheTreesDo(t *testing.T) {
	long, token := manyLines("v", 90), "ghp_"+strings.Repeat("a1B2c3", 3)+"Zy9Xw8Vu7Ts6Rq5Po4"
	edited := strings.NewReplacer("v_1 =", "one\ntwo\nv_1 =", "\nv_50 =", "", "v_90 =", "last =").Replace(long)
	r := gittest.New(t)
	base := r.Commit(gittest.Files{"cart.py": cartBefore, "long": long, "gone": "a\n", "gone.bin": "\x00a", "from": "moved\n", "crlf": "a\r\n"})
	head := r.Commit(gittest.Files{
		"cart.py": cartAfter, "long": edited, "gone": gittest.Gone, "gone.bin": gittest.Gone, "from": gittest.Gone, "to é": "moved\n",
		"crlf": "b\r\n", "logo.png": "\x00b", "key.py": "login('" + token + "')",
	})
	_, _, want := show(t, treetest.Load(t, r.Dir, base, head))
	lacks(t, want, token)
	for _, binary := range []string{"--binary", "--no-ext-diff"} {
		shown, notes := fromDiff(t, r.Output("diff", binary, fmt.Sprint("-U", contextLines), base, head))
		equal(t, "diff", shown, want)
		equal(t, "notes", strings.Join(notes, "; "), `no review of "logo.png": the content is binary`)
	}
}

func TestSavedDiffThatChangesAFileTwice(t *testing.T) {
	section := func(name, from, to string) string {
		return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -1 +1 @@\n-%s\n+%s\n", name, from, to)
	}
	shown, notes := fromDiff(t, section("a", "1", "2")+section("a", "2", "3")+section("b", "1", "2"))
	lacks(t, shown, `"a"`)
	contains(t, strings.Join(notes, "; "), `no review of "a": the diff changes the file more than once`)
}

func TestSavedDiffRefusals(t *testing.T) {
	for diff, want := range map[string]string{
		"":                                    "the diff is empty",
		"--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n": "ends inside a hunk",
		strings.Repeat("\n", maxSavedDiff+1):  "larger than the limit",
	} {
		_, err := FromDiff(strings.NewReader(diff))
		contains(t, fmt.Sprint(err), want)
	}
}
