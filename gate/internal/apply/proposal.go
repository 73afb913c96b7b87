package apply

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// Proposal is a private copy of a saved diff, so that the gate and git get the
// same bytes whatever becomes of the original.
type Proposal struct {
	dir  string
	file *os.File
	size int64
	// modes has every path of the diff, with the new mode that it declares.
	modes map[string]git.Mode
	// zeroContext says that the diff was made with -U0. Unless it is told so,
	// git puts such a diff's insertions at the end of the file.
	zeroContext bool
}

// Receive reads a diff, once. It stops past the limit, where the gate refuses it.
func Receive(diff io.Reader) (*Proposal, error) {
	dir, err := os.MkdirTemp("", "diffledger-")
	if err != nil {
		return nil, fmt.Errorf("keep a copy of the diff: %w", err)
	}
	p := &Proposal{dir: dir}
	if p.file, err = os.Create(filepath.Join(dir, "diff")); err == nil {
		p.size, err = io.Copy(p.file, io.LimitReader(diff, change.MaxBytes+1))
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("keep a copy of the diff: %w", err)
	}
	return p, nil
}

// Close removes the copy.
func (p *Proposal) Close() {
	_ = p.file.Close()
	_ = os.RemoveAll(p.dir)
}

// Saved gives the diff as it was received.
func (p *Proposal) Saved() io.Reader { return io.NewSectionReader(p.file, 0, p.size) }

func (p *Proposal) clean() io.Reader { return patch.Decode(p.Saved()) }

func (p *Proposal) inspect() error {
	var hasContext, midFile bool
	c, err := patch.Read(p.Saved(), func(piece change.Piece) {
		if piece.Kind == change.Hunk {
			hasContext = hasContext || piece.Data[0] == ' ' || bytes.Contains(piece.Data, []byte("\n "))
			midFile = midFile || piece.Line > 1 && !piece.Continues
		}
	})
	p.zeroContext = midFile && !hasContext
	p.modes = map[string]git.Mode{}
	for _, f := range c.Files {
		for _, path := range f.Paths() {
			if _, listed := p.modes[path]; !listed || path == f.Path {
				p.modes[path] = f.NewMode
			}
		}
	}
	return err
}
