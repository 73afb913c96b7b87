package review

import (
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/internal/text"
)

// Saved gathers the hunks of a saved diff that is already masked. The evaluator
// never uses it: it serves the commands that work with no repository.
type Saved map[string]*savedFile

// SavedEntry is what a saved diff's headers say of a file.
type SavedEntry struct {
	Path, OldPath, Digest string
	Status                card.FileStatus
	OldMode, NewMode      git.Mode
}

// Plan plans the review of these files, with the context that the diff has.
func (d Saved) Plan(entries []SavedEntry, masks tree.Masks) *Plan {
	p := newPlan(masks)
	for _, f := range entries {
		s := d.of(f.Path)
		if f.Status == card.Deleted {
			s.unread = ""
		} else if f.NewMode != 0 && !f.NewMode.IsFile() {
			s.unread = "the content is a symlink or a submodule"
		}
		p.add(&file{
			name: p.nameOf(f.Path), oldName: p.nameOf(f.OldPath), status: f.Status,
			oldMode: f.OldMode, newMode: f.NewMode, digest: f.Digest, unread: s.unread,
		}, s.rows)
	}
	return p
}

func (d Saved) of(path string) *savedFile {
	if d[path] == nil {
		d[path] = &savedFile{next: 1}
	}
	return d[path]
}

// savedFile gathers one file's rows from the pieces of a diff.
type savedFile struct {
	rows   []row
	unread string
	// next is the new file's first line that is not yet seen, and shift is how
	// far the old file's numbers are ahead there.
	next, shift int
}

// Hunk takes the lines of a hunk that starts at a line of the new file.
func (d Saved) Hunk(path string, line int, lines []byte) {
	switch s := d.of(path); {
	case s.unread != "":
	case line < s.next:
		s.unread = "the diff changes the file more than once, or has an overlong line in it"
	default:
		gap := line > s.next
		s.next = line
		for line := range strings.Lines(string(lines)) {
			s.addRow(mark(line[0]), strings.TrimSuffix(strings.TrimSuffix(line[1:], "\n"), "\r"), gap)
			gap = false
		}
	}
}

// Binary notes that a file has content with no lines.
func (d Saved) Binary(path string) { d.of(path).unread = "the content is binary" }

func (s *savedFile) addRow(m mark, code string, afterGap bool) {
	r := row{mark: m, number: s.next, near: s.next, code: printable(code), afterGap: afterGap}
	switch m {
	case removed:
		r.number += s.shift
		s.shift++
	case added:
		s.next++
		s.shift--
	default:
		r.code = text.Clip(r.code, maxContextLine)
		s.next++
	}
	s.rows = append(s.rows, r)
}
