package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// objectReader is a running `git cat-file --batch`.
type objectReader struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	// kind is the type of the object that was last asked for.
	kind string
}

func (o *objectReader) stop() {
	if o != nil {
		_ = o.cmd.Process.Kill()
		_ = o.cmd.Wait()
	}
}

func (r *Repo) startReader() error {
	cmd := r.view("cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	r.reader = &objectReader{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10)}
	return nil
}

var errMissing = errors.New("is missing from this clone; run `git fetch --refetch`")

// request asks for an object and returns its size. Its content comes next.
func (r *Repo) request(id OID) (int64, error) {
	if r.reader == nil {
		if err := r.startReader(); err != nil {
			return 0, err
		}
	}
	if _, err := fmt.Fprintln(r.reader.in, id); err != nil {
		return 0, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := r.reader.out.ReadString('\n')
	if err != nil {
		return 0, fmt.Errorf("git cat-file: %w", err)
	}
	_, rest, _ := strings.Cut(header, " ")
	r.reader.kind, _, _ = strings.Cut(rest, " ")
	return parseSize(header)
}

// parseSize reads cat-file's "ID TYPE SIZE".
func parseSize(header string) (int64, error) {
	f := strings.Fields(header)
	if len(f) != 3 {
		id, _, _ := strings.Cut(header, " ")
		return 0, fmt.Errorf("object %s %w", id, errMissing)
	}
	return strconv.ParseInt(f[2], 10, 64)
}

// Stream hands an object's content to read, which need not take all of it.
func (r *Repo) Stream(id OID, read func(size int64, content io.Reader) error) error {
	size, err := r.request(id)
	if errors.Is(err, errMissing) {
		if err = r.fetch([]OID{id}); err == nil {
			size, err = r.request(id)
		}
	}
	if err != nil {
		return err
	}
	return r.receive(size, read)
}

// readCommit returns a commit that is in this clone, and fetches nothing.
func (r *Repo) readCommit(id OID) (commit []byte, err error) {
	size, err := r.request(id)
	if err != nil {
		return nil, err
	}
	err = r.receive(size, func(_ int64, content io.Reader) (err error) {
		if r.reader.kind != "commit" {
			return errors.New("not a commit")
		}
		commit, err = io.ReadAll(io.LimitReader(content, 1<<20))
		return err
	})
	return commit, err
}

func (r *Repo) receive(size int64, read func(size int64, content io.Reader) error) error {
	content := &io.LimitedReader{R: r.reader.out, N: size}
	err := read(size, content)
	// Starting git again is cheaper than draining a large object.
	if content.N > 1<<20 {
		r.reader.stop()
		r.reader = nil
		return err
	}
	_, drainErr := r.reader.out.Discard(int(content.N) + 1)
	return errors.Join(err, drainErr)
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
		if err = r.fetch(missing); err == nil {
			missing, err = r.measure(missing, sizes)
		}
	}
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("object %s %w", missing[0], errMissing)
	}
	return sizes, err
}

func (r *Repo) measure(ids []OID, sizes map[OID]int64) (missing []OID, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	cmd := r.view("cat-file", "--batch-check", "--buffer")
	cmd.Stdin = lines(ids)
	out, err := Output(cmd)
	for line := range strings.Lines(out) {
		id, _, _ := strings.Cut(line, " ")
		if size, err := parseSize(line); err == nil {
			sizes[OID(id)] = size
		} else {
			missing = append(missing, OID(id))
		}
	}
	return missing, err
}

// fetch gets objects from the remote that promised them to a partial clone.
func (r *Repo) fetch(ids []OID) error {
	setting, err := word(r.Command(r.ctx, "config", "--type=bool", "--get-regexp", `^remote\..*\.promisor$`))
	name, _, promised := strings.Cut(strings.TrimPrefix(setting, "remote."), ".promisor true")
	if err != nil || !promised {
		return fmt.Errorf("object %s %w", ids[0], errMissing)
	}
	cmd := r.Command(r.ctx, "-c", "fetch.negotiationAlgorithm=noop", "-c", "maintenance.auto=false", "-c", "gc.auto=0",
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", name)
	cmd.Stdin = lines(ids)
	_, err = Output(cmd)
	return err
}

func lines(ids []OID) io.Reader {
	var b strings.Builder
	for _, id := range ids {
		b.WriteString(string(id) + "\n")
	}
	return strings.NewReader(b.String())
}
