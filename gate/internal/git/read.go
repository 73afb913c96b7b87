package git

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Stream hands an object's content to read, which need not take all of it.
func (r *Repo) Stream(id OID, read func(size int64, content io.Reader) error) error {
	found := false
	use := func(h header, content io.Reader) error {
		found = true
		return read(h.size, content)
	}
	err := r.reader.read(string(id), use)
	if !found && errors.Is(err, errMissing) {
		pending := append([]OID{id}, r.reader.expected...)
		if err = r.fetch(pending[:1], pending[1:]); err == nil {
			r.reader.expect(pending)
			err = r.reader.read(string(id), use)
		}
	}
	return err
}

// Expect names the objects that will be read next, in order. That spares a wait
// for each, and a partial clone fetches them together. Any other read cancels it.
func (r *Repo) Expect(ids []OID) { r.reader.expect(ids) }

// readCommit returns a commit that is in this clone.
func (r *Repo) readCommit(id OID) (commit []byte, err error) {
	err = r.reader.read(string(id), func(h header, content io.Reader) (err error) {
		if h.kind != "commit" {
			return errors.New("not a commit")
		}
		commit, err = io.ReadAll(io.LimitReader(content, 1<<20))
		return err
	})
	return commit, err
}

// ErrTooLarge is the error of Read for an object past its limit.
var ErrTooLarge = errors.New("too large")

// Read returns an object's content.
func (r *Repo) Read(id OID, limit int64) (data []byte, err error) {
	err = r.Stream(id, func(size int64, content io.Reader) error {
		if size > limit {
			return fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, size, limit)
		}
		data = make([]byte, size)
		_, err := io.ReadFull(content, data)
		return err
	})
	return data, err
}

// Sizes returns the size of each object. Those that a partial clone lacks are
// fetched in one batch, so call it before reading many.
func (r *Repo) Sizes(ids []OID) (map[OID]int64, error) {
	sizes := make(map[OID]int64, len(ids))
	missing, err := r.measure(ids, sizes)
	if err == nil && len(missing) > 0 {
		if err = r.fetch(missing, nil); err == nil {
			missing, err = r.measure(missing, sizes)
		}
	}
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("object %s %w", missing[0], errMissing)
	}
	return sizes, err
}

func (r *Repo) measure(ids []OID, sizes map[OID]int64) (missing []OID, err error) {
	err = r.reader.describeEach(ids, func(h header, err error) {
		if err == nil {
			sizes[h.id] = h.size
		} else {
			missing = append(missing, h.id)
		}
	})
	return missing, err
}

func lines(ids []OID) io.Reader {
	var b strings.Builder
	for _, id := range ids {
		b.WriteString(string(id) + "\n")
	}
	return strings.NewReader(b.String())
}
