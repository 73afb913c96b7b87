package review

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/secret"
	"github.com/diffledger/diffledger/internal/text"
)

// maxSavedDiff bounds a saved diff, all of which is in memory at once.
const maxSavedDiff = 16 << 20

// FromDiff plans the review of a saved diff, with the context that it has. The
// evaluator never uses it: it serves the commands that work with no repository.
func FromDiff(r io.Reader) (*Plan, error) {
	raw, err := io.ReadAll(io.LimitReader(patch.Decode(r), maxSavedDiff+1))
	if err != nil {
		return nil, err
	} else if len(raw) > maxSavedDiff {
		return nil, fmt.Errorf("the diff is larger than the limit of %d MiB", maxSavedDiff>>20)
	}
	var masked strings.Builder
	if err := secret.MaskDiff(&masked, bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	// Give the line that MaskDiff leaves for a binary patch the form that git's own has.
	diff := strings.ReplaceAll(masked.String(), "\nBinary files differ (the data is left out)\n", "\nBinary files a and b differ\n")
	saved := savedDiff{}
	c, err := patch.Read(strings.NewReader(diff), func(piece change.Piece) { saved.of(piece.Path).take(piece) })
	if err != nil {
		return nil, err
	}
	p := newPlan()
	for _, f := range c.Files {
		s := saved.of(f.Path)
		if f.Status == card.Deleted {
			s.unread = ""
		} else if f.NewMode != 0 && !f.NewMode.IsFile() {
			s.unread = "the content is a symlink or a submodule"
		}
		p.add(&file{
			name: nameOf(f.Path), oldName: nameOf(f.OldPath), status: f.Status,
			oldMode: f.OldMode, newMode: f.NewMode, digest: f.Digest, unread: s.unread,
		}, s.rows)
	}
	return p, nil
}

type savedDiff map[string]*savedFile

func (d savedDiff) of(path string) *savedFile {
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

func (s *savedFile) take(piece change.Piece) {
	switch {
	case s.unread != "":
	case piece.Kind != change.Hunk:
		s.unread = "the content is binary"
	case piece.Line < s.next:
		s.unread = "the diff changes the file more than once, or has an overlong line in it"
	default:
		gap := piece.Line > s.next
		s.next = piece.Line
		for line := range strings.Lines(string(piece.Data)) {
			s.addRow(mark(line[0]), strings.TrimSuffix(strings.TrimSuffix(line[1:], "\n"), "\r"), gap)
			gap = false
		}
	}
}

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
