package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

var update = flag.Bool("update", false, "write docs/rules.md, and the policy schema's list, from the rules")

func TestRuleReferenceIsCurrent(t *testing.T) {
	const page = "../../docs/rules.md"
	want := "# Rules\n\n`diffledger explain RULE` prints the same text. The level is the default, which the policy's `rules` can change.\n" +
		"\n<!-- Written by `go test ./cmd/diffledger -run RuleReference -update`. Edit the rules instead. -->\n"
	var command card.Command
	for _, r := range gate.Rules() {
		if r.Command != command {
			command = r.Command
			want += fmt.Sprintf("\n## diffledger %s\n\n| Rule | Level | Meaning |\n|---|---|---|\n", command)
		}
		want += fmt.Sprintf("| `%s` | %s | %s |\n", r.ID, r.Level, strings.ReplaceAll(explanation(r), "|", `\|`))
	}
	if *update {
		save(t, page, want)
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("%s is out of date; run this test with -update (%v)", page, err)
	}
}

func TestRuleReferenceInTheSchemaIsCurrent(t *testing.T) {
	const schema = "../../docs/policy.schema.json"
	var entries []string
	for _, r := range gate.Rules() {
		if !r.Fixed {
			entries = append(entries, fmt.Sprintf(`        %q: {"$ref": "#/definitions/level"}`, r.ID))
		}
	}
	slices.Sort(entries)
	got, err := os.ReadFile(schema)
	if err != nil {
		t.Fatal(err)
	}
	list := regexp.MustCompile(`(?m)(?:^ {8}"[\w-]+": \{"\$ref": "#/definitions/level"\},?\n)+`)
	want := list.ReplaceAllLiteralString(string(got), strings.Join(entries, ",\n")+"\n")
	if *update {
		save(t, schema, want)
	} else if string(got) != want {
		t.Errorf("%s is out of date; run this test with -update", schema)
	}
}

// manual returns the text of each page by its path from the repository's root.
func manual(t *testing.T) map[string]string {
	t.Chdir("../..")
	names, _ := filepath.Glob("docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "README.md") {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(data)
	}
	return pages
}

func TestOutputsInTheManualAreCurrent(t *testing.T) {
	sample := regexp.MustCompile("(?s)```console\n\\$ diffledger ([^\n]*)\n(.*?)```")
	shown := 0
	for name, page := range manual(t) {
		for _, m := range sample.FindAllStringSubmatch(page, -1) {
			shown++
			if _, out, errs := invoke(t, strings.ReplaceAll(m[1], "'", ""), ""); out+errs != m[2] {
				t.Errorf("%s: `diffledger %s` now prints:\n%s%s", name, m[1], out, errs)
			}
		}
	}
	if shown == 0 {
		t.Error("the manual shows no output")
	}
}

func TestPoliciesInTheManualParse(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\n((?:version|scope|scopes|layers|tests|review|commands|secrets|rules|require-task-scope):.*?)```")
	file := filepath.Join(t.TempDir(), "policy.yml")
	for name, page := range manual(t) {
		for _, m := range example.FindAllStringSubmatch(page, -1) {
			save(t, file, m[1])
			if exit, out, _ := invoke(t, "check --diff - --policy "+file, greenDiff); exit == exitError {
				t.Errorf("%s:\n%s\n%s", name, m[1], out)
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	pages := manual(t)
	for name, page := range pages {
		for _, m := range link.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), m[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if name != "README.md" && !strings.Contains(pages["README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}
