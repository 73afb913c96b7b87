package task_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/task"
	"github.com/diffledger/diffledger/internal/request"
)

func TestBudgetsCombine(t *testing.T) {
	const scopes = `
scopes:
  small: {paths: [a], budget: {files: 2, lines: 100}}
  large: {paths: [b], budget: {files: 40, lines: 900}}
  plain: {paths: [c]}`
	type grants = []request.Grant
	small, large, plain := request.Grant{Named: "small"}, request.Grant{Named: "large"}, request.Grant{Named: "plain"}
	issue := func(more string) request.Grant { return request.Grant{Block: "scope: [a]\n" + more} }
	own := request.Grant{Block: "max-files: 99", SelfDeclared: true}
	ownSmall, ownLarge := request.Grant{Named: "small", SelfDeclared: true}, request.Grant{Named: "large", SelfDeclared: true}
	for name, tt := range map[string]struct {
		budget       string
		given        task.Given
		grants       grants
		files, lines int
	}{
		"a named scope replaces the policy's": {budget: "{files: 9, lines: 500}", grants: grants{large}, files: 40, lines: 900},
		"the largest named scope counts":      {grants: grants{small, large}, files: 40, lines: 900},
		"no limit is the largest":             {grants: grants{small, plain}, files: 20},
		"a plain scope brings the policy's":   {budget: "{files: 9, lines: 500}", grants: grants{small, plain}, files: 9, lines: 500},
		"an input lowers a named scope":       {given: task.Given{MaxFiles: 3, MaxLines: 7}, grants: grants{large}, files: 3, lines: 7},
		"an issue cannot raise a named scope": {grants: grants{small, issue("max-files: 30")}, files: 2, lines: 100},
		"a second issue takes nothing away":   {grants: grants{issue("max-files: 30"), issue("")}, files: 50},
		"nor does it in strict mode":          {given: task.Given{Strict: true}, grants: grants{issue("max-files: 3"), issue("")}, files: 4},
		"issues stay under the policy":        {budget: "{files: 9}", grants: grants{issue("max-files: 3"), issue("")}, files: 9},
		"issues with no number set none":      {grants: grants{issue(""), issue("")}, files: 20},
		"an own label raises nothing":         {budget: "{files: 9, lines: 500}", grants: grants{ownLarge}, files: 9, lines: 500},
		"not the default either":              {grants: grants{ownLarge}, files: 20, lines: 900},
		"nor a maintainer's label":            {grants: grants{small, ownLarge}, files: 2, lines: 100},
		"an own label lowers":                 {grants: grants{large, ownSmall}, files: 2, lines: 100},
		"the author cannot raise the default": {grants: grants{own}, files: 20},
	} {
		source := scopes
		if tt.budget != "" {
			source += "\nbudget: " + tt.budget
		}
		p, err := policy.Parse(strings.NewReader(source))
		if err != nil {
			t.Fatal(err)
		}
		got, err := task.Resolve(p, tt.given, request.Request{Grants: func() (grants, error) { return tt.grants, nil }})
		if err != nil || got.Budget.Files.Max != tt.files || got.Budget.Lines.Max != tt.lines {
			t.Errorf("%s: got %+v, %v; want %d files and %d lines", name, got.Budget, err, tt.files, tt.lines)
		}
	}
}
