// Package answer reads a reviewer's answer, as a checklist or as JSON. It
// checks the format alone, on the whole text, and repairs nothing.
//
// An answer may hold a secret, so an error gives the line and the cause and
// repeats no more of the answer than one short word.
package answer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/internal/lazy"
)

// MaxSize is the size in bytes past which an answer is refused.
const MaxSize = 1 << 20

// Answer is a well-formed review. Nothing in it is known to be true.
type Answer struct {
	Format   Format
	Findings []Finding
	// Reviewed lists the files that a JSON answer says it covers.
	Reviewed []string
}

// Format is one of the two ways to write an answer.
type Format string

// The formats.
const (
	Checklist Format = "checklist"
	JSON      Format = "JSON"
)

// Finding is one claimed bug. A checklist's has no Quote or Fix, and is about
// one line of the New side.
type Finding struct {
	Severity           Severity
	Path               string
	Side               Side
	Line, EndLine      int
	Quote, Reason, Fix string
	// At is the line of the answer on which the finding starts.
	At int
}

// Severity is how much harm a bug does.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
)

// rank is 0 for High, grows as the harm lessens, and is -1 for any other word.
func (s Severity) rank() int { return slices.Index([]Severity{High, Medium, Low}, s) }

// Side says which version of a file a line number counts in.
type Side string

// The sides of a change.
const (
	New Side = "new"
	Old Side = "old"
)

// Parse reads an answer. One that starts with "{" is JSON.
func Parse(raw string) (Answer, error) {
	if len(raw) > MaxSize {
		return Answer{}, fmt.Errorf("the answer is larger than the limit of %d bytes", MaxSize)
	}
	line := 1
	for l := range strings.Lines(raw) {
		if !utf8.ValidString(l) || strings.ContainsRune(l, 0) {
			return Answer{}, fmt.Errorf("line %d: the answer is not UTF-8 text", line)
		}
		line++
	}
	body := strings.TrimLeftFunc(raw, unicode.IsSpace)
	first := 1 + strings.Count(raw[:len(raw)-len(body)], "\n")
	body = strings.TrimSpace(body)
	switch {
	case body == "":
		return Answer{}, fmt.Errorf("line 1: the answer is empty; with nothing to report, write %q", NoIssues)
	case body[0] == '{':
		return parseJSON(body, first)
	default:
		return parseChecklist(body, first)
	}
}

var shortWord = lazy.Compile(`^[A-Za-z_]{1,16}$`)

// mention quotes s for an error message, and gives nothing for text that is
// more than a short word.
func mention(s string) string {
	if shortWord.MatchString(s) {
		return fmt.Sprintf(" %q", s)
	}
	return ""
}

func checkSeverity(s Severity) error {
	if s.rank() < 0 {
		return fmt.Errorf("the severity%s is not high, medium or low", mention(string(s)))
	}
	return nil
}
