package match_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

// The findings that a case expects. Several are joined with +.
const (
	clean    = ""
	deleted  = "test-deleted "
	skipped  = "test-skipped "
	focused  = "test-focused "
	removed  = "assertion-removed "
	weakened = "assertion-weakened "
	nothing  = "test-asserts-nothing "
)

// edit replaces the first old in a test file with new.
type edit struct {
	name, want, old, new string
}

// runEdits gives each edit a folder of its own in one repository, and judges each as a change of its own.
func runEdits(t *testing.T, path, source string, edits []edit) {
	t.Helper()
	before, after := gittest.Files{}, gittest.Files{}
	for i, e := range edits {
		if !strings.Contains(source, e.old) {
			t.Fatalf("%s: the source lacks %q", e.name, e.old)
		}
		name := fmt.Sprintf("case%03d/%s", i, path)
		before[name], after[name] = source, strings.Replace(source, e.old, e.new, 1)
	}
	whole := treetest.Change(t, before, after)
	if len(whole.Files) != len(edits) {
		t.Fatalf("%d edits changed %d files", len(edits), len(whole.Files))
	}
	for i, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			one := *whole
			one.Files = whole.Files[i : i+1]
			result, err := match.Check(treetest.Facts(t, &one))
			if err != nil {
				t.Fatal(err)
			}
			expect(t, result.Findings, e.want)
		})
	}
}

func check(t *testing.T, before, edits gittest.Files) rule.Result {
	t.Helper()
	result, err := match.Check(treetest.Facts(t, treetest.Change(t, maps.Clone(before), edits)))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expect(t *testing.T, findings []card.Finding, want string) {
	t.Helper()
	var got, messages []string
	for _, f := range findings {
		got, messages = append(got, string(f.Rule)), append(messages, f.Message)
		if f.Line < 1 || f.Fix == "" || strings.Contains(f.Message, "``") {
			t.Errorf("incomplete finding: %+v", f)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want))) {
		t.Errorf("got %v, want [%s]\n%s", got, want, strings.Join(messages, "\n"))
	}
}
