package testrun_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/testrun"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

func TestWithoutATestsBlock(t *testing.T) {
	result, err := testrun.Check(t.Context(), nil, nil, nil)
	if err != nil || !result.Skipped || !strings.Contains(result.Detail, "`tests`") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWithoutDocker(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "none"))
	c := scenario{edits: files{code: harmless}}.change(t)
	if _, err := testrun.Check(t.Context(), treetest.Facts(t, c), &policy.Tests{Image: "any"}, nil); !errors.Is(err, rule.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestASetupThatAlwaysFailsIsAnError(t *testing.T) {
	t.Parallel()
	s := scenario{edits: files{code: harmless}, policy: policy.Tests{Setup: "echo registry is down; exit 1"}}
	result, err := s.evaluate(t, s.change(t))
	if err == nil || errors.Is(err, rule.ErrUnavailable) || !strings.Contains(err.Error(), "registry is down") || len(result.Evidence) != 3 {
		t.Errorf("got %v, with %d logs", err, len(result.Evidence))
	}
}

func TestNoSecretComesOutAndTheCardIsSteady(t *testing.T) {
	const passed, found = `pa<ss>&"word-that-is-long-enough-for-pytest-to-cut`, "found-by-the-scan"
	t.Setenv("PASSED", passed)
	t.Setenv("INPUT_TOKEN", "the job's own")
	s := scenario{
		edits: files{"tests/test_leak.py": `import os, pytest, tempfile
@pytest.mark.parametrize("name", ["` + found + `"])
def test_leak(name):
    print(os.environ)
    raise ValueError(os.environ["PASSED"], name, object(), tempfile.mkdtemp())
`},
		policy: policy.Tests{Env: []string{"PASSED", "INPUT_TOKEN"}},
		runs:   changeRed, findings: []string{"test-fails tests/test_leak.py:5"},
		says: []string{"ValueError: ('***', '[secret]'"}, notes: []string{"INPUT_TOKEN is not passed"},
	}
	c := s.change(t)
	c.Mask = strings.NewReplacer(found, "[secret]").Replace
	first, second := s.check(t, c), s.check(t, c)
	for _, secret := range []string{passed[:10], "pa&lt;ss", passed[len(passed)-10:], found, "job's own"} {
		if all := fmt.Sprintf("%v %q %s", first.Findings, first.Notes, first.Evidence); strings.Contains(all, secret) {
			t.Errorf("%q is in %s", secret, all)
		}
	}
	first.Evidence, second.Evidence = nil, nil
	if !reflect.DeepEqual(first, second) {
		t.Errorf("two runs gave\n%+v\n%+v", first, second)
	}
}
