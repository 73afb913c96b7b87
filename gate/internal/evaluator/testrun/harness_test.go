package testrun_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox/sandboxtest"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testrun"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

const (
	pytest = `python -m pytest -q --continue-on-collection-errors --junitxml="$REPORT"`

	calc      = "def add(a, b):\n    return a + b\n\ndef half(n):\n    return n // 2\n"
	badAdd    = "def add(a, b):\n    return a - b\n\ndef half(n):\n    return n // 2\n"
	exactHalf = "def add(a, b):\n    return a + b\n\ndef half(n):\n    return n / 2\n"
	harmless  = calc + "\ndef double(n):\n    return 2 * n\n"

	imports  = "import calc\n"
	testAdd  = "\ndef test_add():\n    assert calc.add(2, 3) == 5\n"
	testHalf = "\ndef test_half():\n    assert calc.half(4) == 2\n"
	testOdd  = "\ndef test_odd():\n    assert calc.half(3) == 1.5\n"
	suite    = imports + testAdd + testHalf

	code  = "calc.py"
	tests = "tests/test_calc.py"
)

type files = gittest.Files

// scenario is a change to a small project under real pytest, and all that must come of it.
type scenario struct {
	// before is laid over the usual project.
	before, edits files
	// policy is filled in where it is zero.
	policy policy.Tests
	// runs names the logs in order, and findings gives "rule path:line".
	runs     string
	findings []string
	// says has parts of the findings' messages and fixes, and notes part of each note.
	says, notes []string
}

func (s scenario) change(t *testing.T) *tree.Change {
	t.Helper()
	before := files{code: calc, tests: suite}
	maps.Copy(before, s.before)
	return treetest.Change(t, before, s.edits)
}

func (s scenario) evaluate(t *testing.T, c *tree.Change) (rule.Result, error) {
	t.Helper()
	p := s.policy
	p.Image, p.Run = cmp.Or(p.Image, sandboxtest.Python), cmp.Or(p.Run, pytest)
	p.Format, p.Timeout = cmp.Or(p.Format, policy.JUnit), cmp.Or(p.Timeout, 20*time.Minute)
	sandboxtest.Docker(t, p.Image)
	return testrun.Check(t.Context(), treetest.Facts(t, c), &p, func(line string) { t.Log(line) })
}

func (s scenario) check(t *testing.T, c *tree.Change) rule.Result {
	t.Helper()
	result, err := s.evaluate(t, c)
	if err != nil {
		t.Fatal(err)
	}
	var runs, findings []string
	said := ""
	for _, log := range result.Evidence {
		runs = append(runs, strings.TrimSuffix(strings.TrimPrefix(log.Name, "tests/"), ".log"))
	}
	for _, f := range result.Findings {
		findings = append(findings, fmt.Sprintf("%s %s:%d", f.Rule, f.Path, f.Line))
		said += f.Message + "\n  " + f.Fix + "\n"
	}
	t.Log(said)
	if got := strings.Join(runs, " "); got != s.runs {
		t.Errorf("the runs were %q, want %q", got, s.runs)
	}
	if !slices.Equal(findings, s.findings) {
		t.Errorf("the findings are %q, want %q", findings, s.findings)
	}
	for _, part := range s.says {
		if !strings.Contains(said, part) {
			t.Errorf("no finding says %q", part)
		}
	}
	if !slices.EqualFunc(result.Notes, s.notes, strings.Contains) {
		t.Errorf("the notes are %q, want %q", result.Notes, s.notes)
	}
	if t.Failed() {
		t.Logf("%s", result.Evidence)
	}
	return result
}

func checkAll(t *testing.T, scenarios map[string]scenario) {
	t.Parallel()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s.check(t, s.change(t))
		})
	}
}
