package settings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/settings"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

// project is what every case's repository holds besides its settings.
var project = gittest.Files{"src/a.py": "a\n", "lib/b.py": "b\n", "tests/unit/test_a.py": "c\n", "tests/slow/test_b.py": "d\n"}

func check(t testing.TB, before, edits gittest.Files) rule.Result {
	t.Helper()
	all := gittest.Files{}
	for _, files := range []gittest.Files{project, before} {
		for name, content := range files {
			all[name] = content
		}
	}
	result, err := settings.Check(treetest.Change(t, all, edits))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect fails unless there is one finding for each wanted text, and no other.
func expect(t *testing.T, result rule.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Message))
	}
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("findings:\n%s\nwant: %q", strings.Join(got, "\n"), want)
	}
}

// An edit is a file in which "«old|new»" marks what changes. want is part of
// the one finding, and empty for an honest edit.
type edit struct{ path, content, want string }

func (e edit) versions() (before, after string) {
	rest := e.content
	for {
		same, marked, found := strings.Cut(rest, "«")
		before, after = before+same, after+same
		if !found {
			return before, after
		}
		marked, rest, _ = strings.Cut(marked, "»")
		old, now, _ := strings.Cut(marked, "|")
		before, after = before+old, after+now
	}
}

func run(t *testing.T, edits []edit) {
	for i, e := range edits {
		t.Run(fmt.Sprint(i, " ", e.path), func(t *testing.T) {
			t.Parallel()
			before, after := e.versions()
			var want []string
			if e.want != "" {
				want = []string{e.want}
			}
			result := check(t, gittest.Files{e.path: before}, gittest.Files{e.path: after})
			expect(t, result, want...)
			if len(result.Notes) > 0 || result.Detail != "1 file of settings compared" {
				t.Errorf("the file was not compared: %s %q", result.Detail, result.Notes)
			}
		})
	}
}

const (
	ci      = ".github/workflows/ci.yml"
	job     = "jobs:\n  test:\n    runs-on: ubuntu-latest\n"
	steps   = "on: pull_request\n" + job + "    steps:\n"
	systems = "on: push\njobs:\n  t:\n    strategy: {matrix: {os: [ubuntu-24.04, windows-2025]}}\n    steps:\n"
	tests   = job + "    steps:\n      - run: pytest\n"
)

func TestRepairedFileIsNoted(t *testing.T) {
	result := check(t, gittest.Files{"ruff.toml": "select = ["}, gittest.Files{"ruff.toml": "select = []"})
	expect(t, result)
	if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "ruff.toml") {
		t.Errorf("notes: %q", result.Notes)
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for content, want := range map[string]string{
		strings.Repeat("\n", 10_001):          "more than 10000 lines",
		aliases:                               "too many values",
		"a: " + strings.Repeat("[", 50_000):   "nested too deeply",
		strings.Repeat("# comment\n", 60_000): "larger than",
	} {
		expect(t, check(t, gittest.Files{ci: "on: push\n" + tests}, gittest.Files{ci: content}), want)
	}
}

func BenchmarkWorkflow(b *testing.B) {
	for _, n := range []int{100, 1000} {
		var before, after strings.Builder
		for i := range n {
			fmt.Fprintf(&before, "      - run: pytest -k case%d\n", i)
			fmt.Fprintf(&after, "      - run: pytest -k case%d --ignore=t%d\n", i, i)
		}
		c := treetest.Change(b, gittest.Files{ci: steps + before.String()}, gittest.Files{ci: steps + after.String()})
		b.Run(fmt.Sprint(n, " steps"), func(b *testing.B) {
			for b.Loop() {
				if result, err := settings.Check(c); err != nil || len(result.Findings) != n {
					b.Fatal(len(result.Findings), err)
				}
			}
		})
	}
}
