package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// Markdown writes the verdict, the checks, the findings and the ledger of
// files. With a limit above zero it takes at most that many bytes, and says
// what it left out.
func Markdown(w io.Writer, c card.Card, limit int) error {
	if limit <= 0 {
		limit = math.MaxInt
	}
	p := &page{room: limit - closingRoom}
	fmt.Fprintf(p, "## diffledger %s: %s\n\n", prose(string(c.Command)), prose(string(c.Verdict)))
	p.WriteString(strings.ToUpper(meaning(c)[:1]) + meaning(c)[1:] + ".\n")

	checks := make([]string, len(c.Checks))
	var notes []string
	for i, check := range c.Checks {
		checks[i] = fmt.Sprintf("| %s | %s | %s |\n", prose(check.Name), prose(string(check.Status)), prose(unbarred(text.Clip(check.Detail, 2000))))
		for _, note := range check.Notes {
			notes = append(notes, fmt.Sprintf("- %s: %s\n", prose(check.Name), prose(note)))
		}
	}
	p.section("| Check | Status | Detail |\n|---|---|---|\n", "check", len(checks), func(i int) string { return checks[i] })
	for _, g := range groups(c) {
		p.section("### "+g.title+"\n\n", "finding", len(g.findings), func(i int) string { return item(g.findings[i]) })
	}
	for _, remark := range remarks(c) {
		notes = append(notes, "- "+prose(remark)+"\n")
	}
	p.section("### Notes\n\n", "note", len(notes), func(i int) string { return notes[i] })
	p.section("### Files\n\n| File | Status | Added | Removed | Allowed by |\n|---|---|--:|--:|---|\n", "file",
		len(c.Files), func(i int) string { return row(c.Files[i]) })
	if len(p.leftOut) > 0 {
		p.WriteString("\nLeft out for want of room, and listed in the card: " + strings.Join(p.leftOut, ", ") + ".\n")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// closingRoom is kept for the line that says what was left out.
const closingRoom = 300

type page struct {
	strings.Builder
	room    int
	leftOut []string
}

// section adds as many of n entries as fit, under a heading.
func (p *page) section(heading, noun string, n int, entry func(int) string) {
	heading = "\n" + heading
	for i := range n {
		next := heading + entry(i)
		if p.Len()+len(next) > p.room {
			p.leftOut = append(p.leftOut, text.Count(n-i, noun))
			return
		}
		p.WriteString(next)
		heading = ""
	}
}

func item(f card.Finding) string {
	s := "- **" + prose(string(f.Rule)) + "**"
	if at := place(f); at != "" {
		s += " at " + code(at)
	}
	first, rest, _ := strings.Cut(strings.TrimRight(f.Message, "\n"), "\n")
	s += ": " + prose(first) + "\n"
	if rest != "" {
		s += fenced(rest)
	}
	if f.Accepted != nil {
		return s + fmt.Sprintf("  - Accepted by %s: %s\n", code(f.Accepted.By), prose(f.Accepted.Reason))
	}
	return s + fmt.Sprintf("  - Fix (%s): %s\n  - Id: %s\n", prose(string(f.Fixer)), prose(f.Fix), code(f.ID))
}

func row(f card.File) string {
	name := cell(f.Path)
	if f.OldPath != "" {
		name = cell(f.OldPath) + " → " + name
	}
	return fmt.Sprintf("| %s | %s | %d | %d | %s |\n", name, prose(string(f.Status)), f.Added, f.Removed, cell(f.AllowedBy))
}
