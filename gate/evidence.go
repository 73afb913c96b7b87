package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/secret"
)

// keepEvidence masks the diff for whoever asked for it, and writes it and the
// checks' attachments to a folder, if one is named.
func (r *run) keepEvidence(folder string) {
	shown := io.Discard
	if r.shown.to != nil {
		// Apply comes here after each of its two judgements.
		r.shown.text, shown = nil, &r.shown
	}
	maskPatch := func(w io.Writer) error {
		return r.readPatch(func(patch io.Reader) error { return secret.MaskPatch(w, patch, r.repo) })
	}
	var err error
	switch {
	case r.span.New == "":
		if r.saved.text != nil {
			err = secret.MaskDiff(shown, bytes.NewReader(r.saved.text))
		}
	case folder != "":
		err = keep(folder, "change.diff", func(w io.Writer) error { return maskPatch(io.MultiWriter(w, shown)) })
	case r.shown.to != nil:
		err = maskPatch(shown)
	}
	if r.failed("evidence", err) {
		r.shown.text = nil
	}
	if folder != "" {
		r.keepAttachments(folder)
	}
}

func (r *run) keepAttachments(folder string) {
	var errs []error
	for _, a := range r.Evidence {
		errs = append(errs, keep(folder, a.Name, func(w io.Writer) error {
			_, err := io.Copy(w, bytes.NewReader(a.Data))
			return err
		}))
	}
	r.failed("evidence", errors.Join(errs...))
}

// readPatch hands over the text whose hash is a card's diff_sha256.
func (r *run) readPatch(read func(io.Reader) error) error {
	return r.repo.WritePatch(r.span.Old, r.span.New, git.DiffOptions{Context: change.Context}, read)
}

func keep(folder, name string, write func(io.Writer) error) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is no name for a file of evidence", name)
	}
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
