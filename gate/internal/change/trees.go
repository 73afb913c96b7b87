package change

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// Context is the number of unchanged lines round an edit, as in `git diff`.
const Context = 3

// Read has git make the change of a span. The sink gets the content of the
// change as a whole, and then that of its commits.
func Read(repo *git.Repo, span git.Span, sink Sink) (Change, error) {
	commits, err := repo.Commits(span)
	if err != nil {
		return Change{Subject: span.Subject()}, err
	}
	c, err := ReadEnds(repo, span, sink)
	if err != nil {
		return c, err
	}
	return c, readHistory(repo, span, commits, sink)
}

// ReadEnds is Read without the commits between the span's ends.
func ReadEnds(repo *git.Repo, span git.Span, sink Sink) (Change, error) {
	c := Change{Subject: span.Subject()}
	// A rename is two entries here, and one in the end.
	changed, err := repo.Changed(span.Old, span.New, 2*MaxFiles)
	if errors.Is(err, git.ErrTooMany) {
		return c, tooManyFiles()
	} else if err != nil {
		return c, err
	}
	if err := admit(repo, changed); err != nil {
		return c, err
	}
	sum := sha256.New()
	options := git.DiffOptions{Context: Context, Copy: &meter{to: sum}}
	err = repo.Diff(span.Old, span.New, options, func(p *git.Patch) (err error) {
		if len(p.Entries) > MaxFiles {
			return tooManyFiles()
		}
		c.Files, err = readPatch(repo, p, "", sink)
		return err
	})
	if err != nil {
		return Change{Subject: c.Subject}, err
	}
	slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	c.Subject.DiffSHA256 = hex.EncodeToString(sum.Sum(nil))
	return c, nil
}

func readPatch(repo *git.Repo, p *git.Patch, commit git.OID, sink Sink) ([]File, error) {
	files := make([]File, len(p.Entries))
	for i, e := range p.Entries {
		hunks := surrounder{sink: sink}
		f := fileReader{sink: hunks.add, retyped: e.ChangesType(), piece: Piece{Path: e.Path, Commit: string(commit)}, File: File{
			Path: e.Path, OldPath: e.OldPath, Status: e.Status, OldMode: e.OldMode, NewMode: e.NewMode,
		}}
		binary, err := p.Next(e, f.hunk, f.line)
		if err != nil {
			return nil, err
		}
		f.flush()
		if err := hunks.finish(repo, e); err != nil {
			return nil, err
		}
		if binary {
			if e.New != "" {
				f.digest.Add([]byte(e.New))
			}
			if err := sendBlob(repo, e, commit, sink); err != nil {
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
	sink   Sink
	piece  Piece
	digest Digest
	next   int // the number of the next line of the new file
	// retyped marks a file that a patch deletes and adds anew. Only its new content counts in the digest.
	retyped bool
}

func (f *fileReader) hunk(h git.Hunk) {
	f.flush()
	f.next, f.piece.Line, f.piece.Continues = h.NewLine, h.NewLine, false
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
		f.next++
	default:
		f.next++
	}
	if f.piece.Data = append(f.piece.Data, line...); len(f.piece.Data) >= PieceSize {
		f.flush()
		f.piece.Line, f.piece.Continues = f.next, true
	}
}

func (f *fileReader) flush() {
	if len(f.piece.Data) > 0 {
		f.sink(f.piece)
		f.piece.Data = nil
	}
}
