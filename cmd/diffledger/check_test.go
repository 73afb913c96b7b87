package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
)

// redFixture is read before any test changes the folder.
var redFixture, _ = os.ReadFile("../../fixtures/two-files.diff")

const (
	greenDiff = "--- a/src/titles.py\n+++ b/src/titles.py\n@@ -1 +1 @@\n-old\n+new\n"
	ledgerRun = "check --allow evidence/allowlist.txt --diff proposal.diff --out evidence/scope-card.json"
	passCard  = "evidence/scope-card.json"
	failCard  = "evidence/scope-card.fail.json"
)

// invoke runs the whole program on a command line with no quoting in it.
func invoke(t *testing.T, line, stdin string) (exit int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	exit = run(t.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &errs)
	return exit, out.String(), errs.String()
}

func save(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// enterLedger makes the current folder one outside any repository, with an allowlist and a diff that it allows.
func enterLedger(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "evidence/allowlist.txt", "src/titles.py\n")
	save(t, "proposal.diff", greenDiff)
}

func wantCards(t *testing.T, want ...string) {
	t.Helper()
	got, _ := filepath.Glob("evidence/*")
	if want = append([]string{"evidence/allowlist.txt"}, want...); !slices.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func TestTheSingleFileLedger(t *testing.T) {
	enterLedger(t)
	t.Setenv("PATH", "") // it needs no git
	if exit, out, _ := invoke(t, ledgerRun, ""); exit != 0 {
		t.Fatalf("exit %d:\n%s", exit, out)
	}
	wantCards(t, passCard)

	save(t, "proposal.diff", string(redFixture))
	exit, printed, _ := invoke(t, ledgerRun+" --format json", "")
	wantCards(t, failCard)
	c, err := readCard(failCard)
	if want := []string{"path-outside-allowlist:src/notes.py", "file-count-over-budget", "secret-pattern"}; exit != 2 || err != nil || !slices.Equal(c.Reasons, want) {
		t.Errorf("exit %d, reasons %q, %v", exit, c.Reasons, err)
	}
	if stored, _ := os.ReadFile(failCard); string(stored) != printed || strings.Contains(printed, "EXAMPLE_DO_NOT_USE") {
		t.Errorf("stored:\n%s\nprinted:\n%s", stored, printed)
	}
	if exit, _, _ := invoke(t, ledgerRun+" --report-only", ""); exit != 0 {
		t.Errorf("--report-only exits %d", exit)
	}
	wantCards(t, failCard)

	_, _, _ = invoke(t, ledgerRun+" --strict=false", "")
	if c, _ = readCard(failCard); !slices.Equal(c.Reasons, []string{"path-outside-allowlist:src/notes.py"}) {
		t.Errorf("without strict mode the reasons are %q", c.Reasons)
	}
}

func TestNoStaleCardSurvivesAnError(t *testing.T) {
	enterLedger(t)
	_, stale, _ := invoke(t, ledgerRun+" --format json", "")
	for more, left := range map[string][]string{
		"--no-such-flag": nil, "--max-files 0": nil, "--format yaml": nil,
		"--policy absent.yml --report-only": {failCard}, "--diff absent.diff": {failCard}, "--staged": {failCard},
	} {
		save(t, passCard, stale)
		save(t, failCard, stale)
		if exit, _, _ := invoke(t, ledgerRun+" "+more, ""); exit != 1 {
			t.Errorf("%s: exit %d", more, exit)
		}
		if wantCards(t, left...); left != nil {
			c, _ := readCard(failCard)
			cardtest.Want(t, c, card.Error)
		}
	}
}

func TestOutReplacesNothingButACard(t *testing.T) {
	enterLedger(t)
	for _, out := range []string{"proposal.diff", "evidence/allowlist.txt", "evidence", "proposal.diff/card.json", "proposal.diff --bad"} {
		if exit, _, _ := invoke(t, "check --allow evidence/allowlist.txt --diff proposal.diff --out "+out, ""); exit != 1 {
			t.Errorf("--out %s: exit %d", out, exit)
		}
	}
	if exit, out, _ := invoke(t, ledgerRun, ""); exit != 0 {
		t.Errorf("an input was lost:\n%s", out)
	}
}

func TestOutLeavesOtherFilesAlone(t *testing.T) {
	enterLedger(t)
	_, stored, _ := invoke(t, ledgerRun+" --format json", "")
	for _, content := range []string{"# Notes\n", `{"name": "app", "version": 1}`, "{}", "null", stored + "My remarks.\n", stored + stored} {
		for _, name := range []string{"mine.json", "mine.fail.json"} {
			for _, line := range []string{"check --scope ** --diff proposal.diff", "check --bad", "apply --diff proposal.diff", "evaluate", "version"} {
				save(t, name, content)
				exit, _, _ := invoke(t, line+" --out mine.json", "")
				if after, _ := os.ReadFile(name); exit != exitError || string(after) != content {
					t.Errorf("%s with %.20q in %s: exit %d, and it now holds %.20q", line, content, name, exit, after)
				}
				os.Remove(name)
			}
		}
	}
}

func TestOutTakesAnEmptyFile(t *testing.T) {
	enterLedger(t)
	save(t, passCard, "")
	invoke(t, ledgerRun+" --bad", "")
	wantCards(t, passCard)
	if exit, out, errs := invoke(t, ledgerRun, ""); exit != 0 || !isCard(passCard) {
		t.Errorf("exit %d:\n%s%s", exit, out, errs)
	}
}

func BenchmarkDecodeCard(b *testing.B) {
	for _, files := range []int{100, 1000} {
		saved := `{"files": [{}` + strings.Repeat(`, {"path": "src/titles.py", "status": "modified", "added": 1}`, files) + "]}"
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := decodeCard(strings.NewReader(saved)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAnEmptyValueIsNoDefault(t *testing.T) {
	enterLedger(t)
	for _, flag := range []string{"--allow", "--policy", "--named-scope", "--head", "--out"} {
		exit, _, stderr := invoke(t, "check --scope ** --diff proposal.diff "+flag+"=", "")
		if exit != exitError || !strings.Contains(stderr, flag+" is empty") {
			t.Errorf("%s: exit %d, %q", flag, exit, stderr)
		}
	}
}

func TestExitCodes(t *testing.T) {
	enterLedger(t)
	protected := strings.ReplaceAll(greenDiff, "src/titles.py", "CODEOWNERS")
	for _, tc := range []struct {
		line, stdin string
		exit        int
		output      string
	}{
		{"check --diff - --scope src/*.{py,go}", greenDiff, 0, "check: pass"},
		{"check --diff - --scope **", protected, 3, "protected-path"},
		{"check --diff - --scope ** --report-only", protected, 0, "check: needs-human"},
		{"check --diff - --scope **", "", 2, "empty-diff"},
		{"check --diff - --scope **", "I made the change.\n", 2, "no-target-path"},
		{"check --diff -", greenDiff, 2, "no-scope"},
		{"check --scope **", "", 1, "not in a git repository"},
		{"evaluate --diff -", "", 1, "--diff"},
		{"", "", 1, "--help"},
		{"check --help", "", 0, "--named-scope"},
		{"version", "", 0, "diffledger 0."},
		{"explain no-scope", "", 0, "cannot be accepted"},
		{"explain no-scop", "", 1, `did you mean "no-scope"`},
		{"explain", "", 0, "review-invalid"},
	} {
		if exit, out, errs := invoke(t, tc.line, tc.stdin); exit != tc.exit || !strings.Contains(out+errs, tc.output) || strings.Contains(out, "\x1b") {
			t.Errorf("%s: exit %d, want %d and %q:\n%s%s", tc.line, exit, tc.exit, tc.output, out, errs)
		}
	}
}

func TestNoViewShowsASecret(t *testing.T) {
	enterLedger(t)
	body := fmt.Sprintf("Zq%x", sha256.Sum256([]byte("views")))[:36]
	token := "ghp" + "_" + body
	diff := fmt.Sprintf("--- /dev/null\n+++ b/%s.txt\n@@ -0,0 +1 @@\n+%[1]s\n", token)
	for _, format := range []string{"text", "json", "markdown", "html", "sarif", token} {
		exit, out, errs := invoke(t, "check --diff - --scope src/ --format "+format, diff)
		if exit == 0 || strings.Contains(out+errs, body[:12]) {
			t.Errorf("exit %d:\n%s%s", exit, out, errs)
		}
	}
}
