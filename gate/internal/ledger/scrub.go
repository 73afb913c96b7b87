package ledger

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Masks hide secrets in a card.
type Masks struct {
	// Text is for whatever may quote a file.
	Text func(string) string
	// Name is for paths and patterns, which must be the same on the cards of both jobs.
	Name func(string) string
}

// Path gives a path as a card holds it. JSON cannot carry bytes that are not
// UTF-8, so such a name is quoted, which keeps it apart from its look-alikes.
func Path(path string, mask func(string) string) string {
	if path = mask(path); !utf8.ValidString(path) {
		return strconv.Quote(path)
	}
	return path
}

// Conceal gives a new id to each finding whose content holds something that
// hide changes, since the id is a hash of it. The id that it had still counts.
func (l *Ledger) Conceal(hide func(content string) string) {
	seen := map[string]map[string]int{}
	for _, e := range l.checks {
		for i := range e.findings {
			f := &e.findings[i]
			content := hide(f.Content)
			if content == f.Content {
				continue
			}
			// Findings that differ only in what is hidden are numbered, so that accepting one leaves the others.
			alike := rule.FindingID(f.Rule, f.Path, content)
			if seen[alike] == nil {
				seen[alike] = map[string]int{}
			}
			if seen[alike][f.ID] == 0 {
				seen[alike][f.ID] = len(seen[alike]) + 1
			}
			content += "\x00" + strconv.Itoa(seen[alike][f.ID])
			f.Content, f.FormerIDs = "", append(slices.Clone(f.FormerIDs), f.ID)
			f.ID = rule.FindingID(f.Rule, f.Path, content)
		}
	}
}

// scrub masks every text of the card. It goes by reflection, so that a field is
// masked from the day on which it is added. It works on copies, so a ledger can be sealed twice.
func scrub(c *card.Card, masks Masks) {
	masks.walk(reflect.ValueOf(c).Elem(), "")
	slices.Sort(c.Paths)
	// A card's lists are never null.
	c.Allow, c.Paths, c.Files = orEmpty(c.Allow), orEmpty(c.Paths), orEmpty(c.Files)
	if c.Review != nil {
		c.Review.Parts, c.Review.Files = orEmpty(c.Review.Parts), orEmpty(c.Review.Files)
	}
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (m Masks) walk(v reflect.Value, field string) {
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.Type() == reflect.TypeFor[string](): // A string with a type of its own is one of our constants.
		v.SetString(m.apply(field, v.String()))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			m.walk(v.Field(i), v.Type().Field(i).Name)
		}
	case kind == reflect.Pointer:
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		v.Set(own)
		m.walk(own.Elem(), field)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			m.walk(v.Index(i), field)
		}
	}
}

// isOurs holds for the fields that no change can write, and that must stay whole.
func isOurs(field string) bool {
	return slices.Contains([]string{"ID", "Tool", "Base", "MergeBase", "Head", "Commit", "SHA256", "DiffSHA256"}, field)
}

func (m Masks) apply(field, s string) string {
	switch {
	case strings.HasSuffix(field, "Path") || field == "Paths":
		return Path(s, m.Name)
	case isOurs(field):
		return s
	case slices.Contains([]string{"Allow", "AllowedBy", "Scope", "By", "Source", "Name"}, field):
		s = m.Name(s)
	default:
		s = m.Text(s)
	}
	if !utf8.ValidString(s) {
		return text.Line(s)
	}
	return s
}
