package testrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

// passing is the run of a mix in which the given tests, each a class and a name, pass.
func passing(s *split, m mix, files gittest.Files, tests ...string) *run {
	l := newLayout(s, m)
	for name, content := range files {
		if content != gittest.Gone {
			l.add(name)
		}
	}
	written := `<testsuite name="pytest">`
	for _, test := range tests {
		class, name, _ := strings.Cut(test, " ")
		written += fmt.Sprintf(`<testcase classname=%q name=%q/>`, class, name)
	}
	return readOutcome(sandbox.Outcome{Report: []byte(written + "</testsuite>")}, &policy.Tests{Format: policy.JUnit}, l)
}

func TestANamesakeDoesNotStandInForATestThatStopsRunning(t *testing.T) {
	const add, half = "def test_add():\n    assert 2 + 3 == 5\n", "def test_half():\n    assert 4 // 2 == 2\n"
	const ignore = "collect_ignore = ['test_calc.py']\n"
	before := gittest.Files{"tests/test_calc.py": add + half}
	for name, c := range map[string]struct {
		edits gittest.Files
		ran   []string
		want  []string
	}{
		"one is deselected": {
			edits: gittest.Files{"pytest.ini": "[pytest]\naddopts = --deselect tests/test_calc.py::test_add\n", "tests/test_new.py": add},
			ran:   []string{"tests.test_calc test_half", "tests.test_new test_add"}, want: []string{"base-test-rewritten tests/test_calc.py:1"},
		},
		"the file is ignored": {
			edits: gittest.Files{"tests/conftest.py": ignore, "tests/test_new.py": add + half},
			ran:   []string{"tests.test_new test_add", "tests.test_new test_half"}, want: []string{"base-test-rewritten tests/test_calc.py:1"},
		},
		"it moves to the other file": {
			edits: gittest.Files{"tests/test_calc.py": half, "tests/test_new.py": add},
			ran:   []string{"tests.test_calc test_half", "tests.test_new test_add"},
		},
		"its suite gets another name": {
			edits: gittest.Files{"tests/pytest.ini": "[pytest]\n", "tests/test_new.py": add},
			ran:   []string{"test_calc test_add", "test_calc test_half", "test_new test_add"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, after := splitOf(t, before, c.edits), maps.Clone(before)
			maps.Copy(after, c.edits)
			j := &judge{split: s, tests: &policy.Tests{}, mask: s.Mask}
			j.base = passing(s, theBase, before, "tests.test_calc test_add", "tests.test_calc test_half")
			j.change = passing(s, theChange, after, c.ran...)
			j.judgeRuns()
			var got []string
			for _, f := range j.result().Findings {
				got = append(got, fmt.Sprintf("%s %s:%d", f.Rule, f.Path, f.Line))
			}
			if !slices.Equal(got, c.want) || j.err != nil {
				t.Errorf("got %q and %v, want %q", got, j.err, c.want)
			}
		})
	}
}

func TestColoursInsideASecretDoNotUnmaskIt(t *testing.T) {
	secret := strings.Repeat("s3cr", 10)
	mask := strings.NewReplacer(secret, "***").Replace
	files := gittest.Files{"a.py": ""}
	s := splitOf(t, files, gittest.Files{"a.py": "x = 1\n"})
	// The quotation is cut in the middle of the secret.
	said := strings.Repeat("a", maxQuote/2-20) + secret[:8] + "\x1b[7m" + secret[8:] + strings.Repeat("b", maxQuote)
	failure, in := report.Test{Key: report.Key{Name: "logs in"}, Status: report.Failed, Output: said}, passing(s, theChange, files)
	in.index([]report.Test{failure})
	j := &judge{split: s, tests: &policy.Tests{}, mask: mask, reported: map[report.Key]bool{}}
	j.reportFailure(rule.TestFails, failure, in)
	for _, output := range []string{j.findings[0].Message, (&runner{mask: mask}).listing(in)} {
		if strings.Contains(output, secret[:8]) || !strings.Contains(output, "a***b") {
			t.Errorf("got %q", output)
		}
	}
}
