package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/style.css
	style string
)

// HTML writes the page: the brief, and then each file with its diff and what was found in it.
func HTML(w io.Writer, c card.Card, diff Diff) error {
	return writePage(w, "card.html", newCardPage(c, diff))
}

// Figures is a page of bar charts.
type Figures struct {
	Title, Headline string
	Notes           []string
	Charts          []Chart
}

// Chart is a list of bars, with a sentence below it.
type Chart struct {
	Title, Caption string
	Bars           []Bar
}

// Bar is a count, drawn as its part of Full. Level, a verdict or a finding's level, gives it its colour.
type Bar struct {
	Label, Level, Remark string
	Count, Full          int
	// Examples fold away below the bar.
	Examples []string
}

// HTML writes the figures in the style of a card's page.
func (f Figures) HTML(w io.Writer) error { return writePage(w, "figures.html", f) }

// writePage makes one file that has no script. Its content security policy lets
// it load nothing and use only its own style, should the escaping ever fail.
func writePage[T cardPage | Figures](w io.Writer, name string, content T) error {
	sum := sha256.Sum256([]byte(style))
	page, err := template.New(name).Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(style) },
		"styleHash": func() string { return base64.StdEncoding.EncodeToString(sum[:]) },
		"visible":   visible,
		"sentence":  sentence,
		"place":     placeOf,
		"count":     text.Count,
	}).ParseFS(templates, "page/*.html")
	if err != nil {
		return err
	}
	var b strings.Builder
	if err := page.Execute(&b, content); err != nil {
		return err
	}
	// The page may be printed in a job's log. No text of a change starts one of its lines.
	_, err = io.WriteString(w, text.Defuse(b.String(), "&#91;"))
	return err
}

// visible spells out what a browser would hide or obey, such as a direction override.
func visible(s string) string { return text.Line(strings.ReplaceAll(s, "\t", "    ")) }

// sentence cuts a line at its `quoted code`.
func sentence(s string) (parts []token) {
	for s = visible(s); ; {
		before, rest, _ := strings.Cut(s, "`")
		quoted, after, closed := strings.Cut(rest, "`")
		if !closed {
			return append(parts, token{"", s})
		}
		parts, s = append(parts, token{"", before}, token{"code", quoted}), after
	}
}
