// Package report renders a card. Every view treats the card's text as text.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
)

// JSON writes the card itself.
func JSON(w io.Writer, c card.Card) error {
	return encode(w, c)
}

func encode[T card.Card | sarifLog](w io.Writer, value T) error {
	e := json.NewEncoder(indenter{logSafe{w}})
	e.SetEscapeHTML(false)
	return e.Encode(value)
}

// indenter takes a whole JSON document. An encoder's own indenting grows its
// buffer in small steps, which costs a large card more than the rest of its encoding.
type indenter struct{ to io.Writer }

func (i indenter) Write(document []byte) (int, error) {
	var indented bytes.Buffer
	err := json.Indent(&indented, document, "", "  ")
	if err == nil {
		_, err = indented.WriteTo(i.to)
	}
	return len(document), err
}

// ExitCode is the card's exit status. reportOnly lets a refusal pass, but not an error.
func ExitCode(c card.Card, reportOnly bool) int {
	code := c.ExitCode()
	if reportOnly && (code == 2 || code == 3) {
		return 0
	}
	return code
}

// group is the findings that one reader deals with in one way.
type group struct {
	title    string
	level    card.Level
	findings []card.Finding
}

// groups sorts findings by urgency, and leaves empty groups out.
func groups(c card.Card) []group {
	all := []group{
		{title: "To fix", level: card.LevelFail},
		{title: "For a maintainer", level: card.LevelNeedsHuman},
		{title: "Warnings", level: card.LevelWarn},
		{title: "Accepted"},
	}
	for _, f := range c.Findings {
		i := slices.IndexFunc(all, func(g group) bool { return g.level == f.Level })
		if f.Accepted != nil {
			i = len(all) - 1
		}
		all[max(i, 0)].findings = append(all[max(i, 0)].findings, f)
	}
	return slices.DeleteFunc(all, func(g group) bool { return len(g.findings) == 0 })
}

// place is "path:line", "path" or nothing.
func place(f card.Finding) string { return placeOf(f.Path, f.Line) }

func placeOf(path string, line int) string {
	if path != "" && line > 0 {
		return fmt.Sprintf("%s:%d", path, line)
	}
	return path
}

// meaning says what the verdict asks of the reader.
func meaning(c card.Card) string {
	return cmp.Or(map[card.Verdict]string{
		card.Pass:       "nothing blocks this change",
		card.NeedsHuman: "a maintainer must look",
		card.Fail:       "the change is refused",
	}[c.Verdict], "the change could not be judged")
}

// remarks words the grants and the exemptions, a line each.
func remarks(c card.Card) []string {
	var lines []string
	for _, g := range c.Grants {
		line := "scope from " + g.Source
		if g.By != "" {
			line += ", by " + g.By
		}
		if g.SelfDeclared {
			line += ", self-declared"
		}
		if g.Ignored != "" {
			line += ", is ignored: " + g.Ignored
		}
		lines = append(lines, line)
	}
	for _, e := range c.Exemptions {
		lines = append(lines, fmt.Sprintf("%s at %s is exempt by the policy's entry %s", e.Rule, placeOf(e.Path, e.Line), e.By))
	}
	return lines
}
