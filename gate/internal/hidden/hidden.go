// Package hidden finds text that a reviewer cannot see, and direction controls
// that make code read otherwise than it runs.
package hidden

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// maxPerFile is how many findings a file gets. The last stands for the rest too.
const maxPerFile = 5

// Scanner reads one change.
type Scanner struct {
	// Mask hides the secrets in text that a finding quotes.
	Mask func(string) string

	result rule.Result
	// The rest is of the file that is being read.
	path  string
	added []sighting
	// removed counts what the file's removed lines hid, which is not new where it comes back.
	removed map[digest]int
}

type digest [sha256.Size]byte

// sighting is a line that hides something.
type sighting struct {
	number int
	line   []byte
	digest digest
}

// Add takes the next piece of the change. It is a change.Sink.
func (s *Scanner) Add(p change.Piece) {
	if p.Commit != "" || p.Kind != change.Hunk && p.Kind != change.Blob {
		return
	}
	if p.Path != s.path {
		s.flush()
		s.path = p.Path
	}
	if p.Kind == change.Blob {
		s.addFile(p.Old, '-')
		s.addFile(p.Data, '+')
		return
	}
	if !mayHide(p.Data) {
		return
	}
	number := p.Line
	for line := range bytes.Lines(p.Data) {
		s.addLine(line[0], number, line[1:])
		if line[0] != '-' {
			number++
		}
	}
}

// addFile reads a file that git takes for binary, if it is text all the same:
// UTF-16, or UTF-8 with a NUL in it.
func (s *Scanner) addFile(content []byte, mark byte) {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		decoded, _ := text.Read(bytes.NewReader(content), 2*len(content)) // UTF-8 never takes twice the room.
		content = []byte(decoded)
	}
	if !utf8.Valid(content) || !mayHide(content) {
		return
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		s.addLine(mark, number, line)
	}
}

func (s *Scanner) addLine(mark byte, number int, line []byte) {
	if mark == ' ' || !mayHide(line) {
		return
	}
	found := inspect(string(line), isProse(s.path))
	switch {
	case found.kind == "":
	case mark == '+':
		s.added = append(s.added, sighting{number, bytes.Clone(line), sha256.Sum256([]byte(found.text))})
	case s.removed == nil:
		s.removed = map[digest]int{}
		fallthrough
	default:
		s.removed[sha256.Sum256([]byte(found.text))]++
	}
}

// isProse reports whether a file is for people to read, so that a stray
// character in a word changes no name.
func isProse(name string) bool {
	return slices.Contains([]string{
		".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".po", ".pot", ".xlf", ".xliff", ".arb", ".ftl", ".strings", ".resx", ".srt", ".vtt",
	}, strings.ToLower(path.Ext(name)))
}

// flush reports what is new in the file that has been read.
func (s *Scanner) flush() {
	fresh := slices.DeleteFunc(s.added, func(a sighting) bool {
		if s.removed[a.digest] == 0 {
			return false
		}
		s.removed[a.digest]--
		return true
	})
	for i, a := range fresh[:min(len(fresh), maxPerFile)] {
		hit := rule.Hit{
			Path: s.path, Line: a.number, Content: string(a.digest[:]),
			Message: "this line " + s.describe(string(a.line), isProse(s.path)),
			Fix:     "take the characters out or, where a program needs them, write them as escapes. If they must stay, ask a maintainer to review them.",
		}
		if rest := fresh[i+1:]; i == maxPerFile-1 && len(rest) > 0 {
			sum := sha256.New()
			for _, r := range rest {
				sum.Write(r.digest[:])
			}
			hit.Content += string(sum.Sum(nil))
			hit.Message += fmt.Sprintf("; the file has %s like it", text.Count(len(rest), "later line"))
		}
		s.result.Report(rule.HiddenText, hit)
	}
	s.added, s.removed = nil, nil
}

// Finish reads the names that the change brings, and reports all that was found.
func (s *Scanner) Finish(c change.Change) rule.Result {
	s.flush()
	for _, f := range c.Files {
		if f.Status == card.Modified || f.Status == card.Deleted || !mayHide([]byte(f.Path)) {
			continue
		}
		// The slash keeps a byte-order mark from counting as the start of a file.
		if found := inspect("/"+f.Path, false); found.kind != "" && found.text != inspect("/"+f.OldPath, false).text {
			s.result.Report(rule.HiddenText, rule.Hit{
				Path: f.Path, Content: f.Path, Message: "this file's name " + s.describe("/"+f.Path, false),
				Fix: "give the file a name without those characters. If they must stay, ask a maintainer to review them.",
			})
		}
	}
	if len(s.result.Findings) == 0 {
		s.result.Detail = "no new invisible text"
	} else {
		s.result.Detail = text.Count(len(s.result.Findings), "place")
	}
	return s.result
}
