package ledger

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// Path gives a path as a card holds it. JSON cannot carry bytes that are not
// UTF-8, so such a name is quoted, which keeps it apart from its look-alikes.
func Path(path string, mask func(string) string) string {
	if path = mask(path); !utf8.ValidString(path) {
		return strconv.Quote(path)
	}
	return path
}

// scrub masks every text of the card that a change or a host could have
// written. It works on copies, so a ledger can be sealed twice.
func scrub(c *card.Card, mask func(string) string) {
	words := func(s string) string {
		if s = mask(s); !utf8.ValidString(s) {
			return text.Line(s)
		}
		return s
	}
	path := func(s string) string { return Path(s, mask) }
	c.Policy.Source = words(c.Policy.Source)
	c.Allow, c.Paths = each(c.Allow, words), each(c.Paths, path)
	slices.Sort(c.Paths)
	c.Files = each(c.Files, func(f card.File) card.File {
		f.Path, f.OldPath, f.AllowedBy = path(f.Path), path(f.OldPath), words(f.AllowedBy)
		return f
	})
	c.Grants = each(c.Grants, func(g card.Grant) card.Grant {
		g.Source, g.Scope, g.Ignored = words(g.Source), each(g.Scope, words), words(g.Ignored)
		return g
	})
	c.Exemptions = each(c.Exemptions, func(e card.Exemption) card.Exemption {
		e.Path, e.By = path(e.Path), words(e.By)
		return e
	})
	c.Excused = each(c.Excused, func(e card.Excused) card.Excused {
		e.Path, e.Evidence = path(e.Path), words(e.Evidence)
		return e
	})
	c.Expectations = each(c.Expectations, func(e card.Expectation) card.Expectation {
		e.Path, e.Test, e.Old, e.New = path(e.Path), words(e.Test), words(e.Old), words(e.New)
		return e
	})
	if c.Review != nil {
		review := *c.Review
		review.Parts = append([]card.ReviewPart{}, review.Parts...)
		review.Files = each(review.Files, func(f card.ReviewFile) card.ReviewFile {
			f.Path, f.Cause = path(f.Path), words(f.Cause)
			return f
		})
		c.Review = &review
	}
	c.Checks = each(c.Checks, func(k card.Check) card.Check {
		k.Detail, k.Notes = words(k.Detail), each(k.Notes, words)
		return k
	})
	c.Findings = each(c.Findings, func(f card.Finding) card.Finding {
		f.Path, f.Message, f.Fix = path(f.Path), words(f.Message), words(f.Fix)
		f.Origin = nil
		if f.Accepted != nil {
			f.Accepted = &card.Acceptance{By: f.Accepted.By, Reason: words(f.Accepted.Reason)}
		}
		return f
	})
}

// each never returns nil, so that a card's lists are never null.
func each[T any](list []T, convert func(T) T) []T {
	out := make([]T, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}
