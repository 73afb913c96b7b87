package report

import (
	"encoding/json"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
)

// everywhere is a card with s in each place that a change can reach.
func everywhere(s string) card.Card {
	return card.Card{
		Command: card.CommandCheck, Verdict: card.Fail,
		Files:  []card.File{{Path: s, OldPath: s, AllowedBy: s}},
		Checks: []card.Check{{Name: "scope", Status: card.CheckFail, Detail: s, Notes: []string{s}}},
		Grants: []card.Grant{{Source: s, Ignored: s}},

		Excused:      []card.Excused{{Path: s, Excuse: card.Moved, Evidence: s}},
		Expectations: []card.Expectation{{Path: s, Test: s, Old: s, New: s}},
		Findings: []card.Finding{
			{Level: card.LevelFail, Rule: "r", Path: s, Line: 1, Message: s + "\n" + s, Fix: s},
			{Level: card.LevelFail, Rule: "r", Path: s, Message: s + "\n" + s, Fix: s},
			{Level: card.LevelFail, Rule: "r", Message: s, Accepted: &card.Acceptance{By: s, Reason: s}},
		},
	}
}

// diffOf replaces s by s in the file s.
func diffOf(s string) Diff {
	return Diff{s: {{hunkLine, 1, 1, s}, {removedLine, 1, 1, s}, {addedLine, 2, 1, s}}}
}

func render(t *testing.T, view func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := view(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestNoViewHoldsACommand(t *testing.T) {
	command := regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##\w*\[|[\x1b\r\x{202e}]`)
	for _, s := range []string{"::error::x", " ::stop-commands::x", ":", "a\n::error::x", "a\r::error::x", "a ##[error]x", "###[[group]", "##vso[task.complete]", "\x1b[2J", "\u00a0::x::"} {
		c := everywhere(s)
		for name, view := range map[string]func(io.Writer) error{
			"text":     func(w io.Writer) error { return Text(w, c, Style{}) },
			"markdown": func(w io.Writer) error { return Markdown(w, c, diffOf(s), 0) },
			"html":     func(w io.Writer) error { return HTML(w, c, diffOf(s)) },
			"json":     func(w io.Writer) error { return JSON(w, c) },
			"sarif":    func(w io.Writer) error { return SARIF(w, c) },
		} {
			if out := render(t, view); command.MatchString(out) {
				t.Errorf("%s of %q:\n%s", name, s, out)
			}
		}
		var back card.Card
		if err := json.Unmarshal([]byte(render(t, func(w io.Writer) error { return JSON(w, c) })), &back); err != nil || !reflect.DeepEqual(back, c) {
			t.Errorf("the card of %q came back as %+v, %v", s, back, err)
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	code := regexp.MustCompile("(?s)</?details>|</?summary>|  ```(?:text|diff)\n.*?\n  ```\n|\\\\.|`[^`\n]+`")
	for _, s := range []string{"<img src=x>", "[a](b)", "@team", "https://a.example", "a`<b>", "``<b>`", "`a``<b>`", "a|b", "```\n<b>", "\\`<b>`", "$x$"} {
		out := render(t, func(w io.Writer) error { return Markdown(w, everywhere(s), diffOf(s), 0) })
		if rest := code.ReplaceAllString(out, ""); strings.ContainsAny(rest, "<[@`$") || strings.Contains(rest, "://") {
			t.Errorf("%q is markup in:\n%s", s, out)
		}
		for line := range strings.Lines(out) {
			if bars := strings.Count(line, "|"); line[0] == '|' && bars != 4 && bars != 6 {
				t.Errorf("%q splits the row %s", s, line)
			}
		}
	}
}

func TestMarkdownFitsItsLimit(t *testing.T) {
	c := everywhere("some text")
	c.Files, c.Findings = slices.Repeat(c.Files, 500), slices.Repeat(c.Findings, 500)
	out := render(t, func(w io.Writer) error { return Markdown(w, c, nil, 5000) })
	if len(out) > 5000 || len(out) < 4000 || !strings.Contains(out, "check: fail") || !strings.HasSuffix(out, "500 files.\n") ||
		strings.Count(out, "<details>") != strings.Count(out, "</details>") {
		t.Errorf("%d bytes:\n%s", len(out), out)
	}
}

func TestColourAddsNothingElse(t *testing.T) {
	c := everywhere("some text")
	plain := render(t, func(w io.Writer) error { return Text(w, c, Style{}) })
	coloured := render(t, func(w io.Writer) error { return Text(w, c, Style{Colour: true}) })
	if coloured == plain || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "") != plain {
		t.Errorf("%q\n%q", plain, coloured)
	}
}

func TestEachAlertHasAFingerprintThatNoLineNumberShapes(t *testing.T) {
	for _, shift := range []int{0, 40} {
		c := card.Card{Findings: []card.Finding{{ID: "aa", Line: 1 + shift}, {ID: "bb", Line: 2 + shift}, {ID: "aa", Line: 3 + shift}}}
		var log sarifLog
		if err := json.Unmarshal([]byte(render(t, func(w io.Writer) error { return SARIF(w, c) })), &log); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range log.Runs[0].Results {
			got = append(got, r.Fingerprints["primaryLocationLineHash"])
		}
		if !slices.Equal(got, []string{"aa:1", "bb:1", "aa:2"}) {
			t.Errorf("shifted by %d: %q", shift, got)
		}
	}
}
