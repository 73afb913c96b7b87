package change

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// Context is the number of unchanged lines round an edit, as in `git diff`.
const Context = 3

// Read has git make the change of a span. The sink gets the content of the
// change as a whole, and then that of its commits.
//
// isClean reports whether the sink found nothing new in a file of the change as a
// whole. A commit that makes that very edit is then not read again.
func Read(repo *git.Repo, span git.Span, sink Sink, isClean func(path string) bool) (Change, error) {
	commits, err := repo.Commits(span)
	if err != nil {
		return Change{Subject: span.Subject()}, err
	}
	c, entries, err := readEnds(repo, span, sink)
	if err != nil {
		return c, err
	}
	h := history{repo: repo, sink: sink, isClean: isClean, net: make(map[string]git.Entry, len(entries))}
	for _, e := range entries {
		h.net[e.Path] = e
	}
	return c, h.read(span, commits)
}

// Blobs lists what Read will need of a span, for a partial clone to fetch at
// once. Whatever keeps it from a whole list, Read will report.
func Blobs(repo *git.Repo, span git.Span) (ids []git.OID) {
	commits, _ := repo.Commits(span)
	each, _ := repo.ChangedIn(commits, 2*MaxFiles)
	entries, _ := repo.Changed(span.Old, span.New, 2*MaxFiles)
	for _, c := range commits {
		entries = append(entries, each[c.ID]...)
	}
	return git.BlobsOf(entries)
}

// ReadEnds is Read without the commits between the span's ends.
func ReadEnds(repo *git.Repo, span git.Span, sink Sink) (Change, error) {
	c, _, err := readEnds(repo, span, sink)
	return c, err
}

func readEnds(repo *git.Repo, span git.Span, sink Sink) (c Change, entries []git.Entry, err error) {
	c.Subject = span.Subject()
	// A rename is two entries here, and one in the end.
	changed, err := repo.Changed(span.Old, span.New, 2*MaxFiles)
	if err == nil {
		err = admit(repo, changed)
	}
	if err != nil {
		return c, nil, refuseTooMany(err)
	}
	sum := sha256.New()
	options := git.DiffOptions{Context: Context, Copy: &meter{to: sum}}
	err = repo.Diff(span.Old, span.New, options, func(p *git.Patch) (err error) {
		if len(p.Entries) > MaxFiles {
			return tooManyFiles()
		}
		entries = p.Entries
		c.Files, err = readPatch(repo, p, sink)
		return err
	})
	if err != nil {
		return Change{Subject: c.Subject}, nil, err
	}
	slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	c.Subject.DiffSHA256 = hex.EncodeToString(sum.Sum(nil))
	return c, entries, nil
}

func readPatch(repo *git.Repo, p *git.Patch, sink Sink) ([]File, error) {
	files := make([]File, len(p.Entries))
	gathered := NewBuffer()
	hunks := surrounder{sink: sink}
	for i, e := range p.Entries {
		f := fileReader{cutter: cutter{sink: hunks.add, gathered: &gathered, piece: Piece{Path: e.Path}}, retyped: e.ChangesType(), File: File{
			Path: e.Path, OldPath: e.OldPath, Status: e.Status, OldMode: e.OldMode, NewMode: e.NewMode,
		}}
		binary, err := p.Next(e, func(h git.Hunk) { f.startHunk(h.NewLine) }, f.line)
		if err != nil {
			return nil, err
		}
		f.flush()
		if err := hunks.finish(repo.Read, e); err != nil {
			return nil, err
		}
		if binary {
			if e.New != "" {
				f.digest.Add([]byte(e.New))
			}
			if err := sendBlob(repo.Read, e, "", sink); err != nil {
				return nil, err
			}
		}
		f.Digest = f.digest.String()
		files[i] = f.File
	}
	return files, nil
}

// fileReader counts one file's lines and cuts them into pieces.
type fileReader struct {
	File
	cutter
	digest Digest
	// retyped marks a file that a patch deletes and adds anew. Only its new content counts in the digest.
	retyped bool
}

func (f *fileReader) line(line []byte) {
	if line[0] != ' ' {
		if line[0] == '+' || !f.retyped {
			f.digest.Add(line)
		}
		if f.Line == 0 && f.NewMode != 0 {
			f.Line = f.next
		}
	}
	switch line[0] {
	case '-':
		f.Removed++
	case '+':
		f.Added++
	}
	f.add(line[0], line[1:])
}
