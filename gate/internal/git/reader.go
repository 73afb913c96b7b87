package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// objectReader is a `git cat-file --batch-command`, started when it is needed.
type objectReader struct {
	git func(args ...string) *exec.Cmd
	// contentsOnly marks a git before 2.36. Its `--batch` takes bare names, and answers each with all of the object.
	contentsOnly bool

	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	sent   []byte

	// expected has the objects that will be read next, in order. Git has been
	// asked for the first few, so that it need not wait between them.
	expected []OID
	asked    int
}

// maxAsked requests fit in the smallest pipe, so asking never blocks.
const maxAsked = 48

func (o *objectReader) start() error {
	if o.cmd != nil {
		return nil
	}
	cmd := o.git("cat-file", "--batch-command", "--buffer")
	if o.contentsOnly {
		cmd = o.git("cat-file", "--batch")
	}
	o.stderr.Reset()
	cmd.Stderr = &o.stderr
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
	o.cmd, o.in, o.out = cmd, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (o *objectReader) stop() {
	if o.cmd != nil {
		_ = o.cmd.Process.Kill()
		_ = o.cmd.Wait()
		o.cmd, o.asked = nil, 0
	}
}

// header is what cat-file says of an object before its content.
type header struct {
	id   OID
	kind string
	size int64
}

var errMissing = errors.New("is missing from this clone; run `git fetch --refetch`")

func parseHeader(line string) (h header, err error) {
	id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	kind, size, found := strings.Cut(rest, " ")
	if !found || id == "" || kind == "" || strings.Contains(size, " ") {
		return header{id: OID(id)}, fmt.Errorf("object %s %w", id, errMissing)
	}
	h.id, h.kind = OID(id), kind
	h.size, err = strconv.ParseInt(size, 10, 64)
	return h, err
}

// read hands the named object to use, which need not take all of its content.
func (o *objectReader) read(name string, use func(header, io.Reader) error) error {
	h, err := o.request(name)
	if err != nil {
		return err
	}
	content := &io.LimitedReader{R: o.out, N: h.size}
	err = use(h, content)
	// Starting git again is cheaper than draining a large object.
	if content.N > 1<<20 {
		o.stop()
		return err
	}
	_, drainErr := o.out.Discard(int(content.N) + 1)
	return errors.Join(err, drainErr)
}

// expect names the objects that will be read next, in place of those that were expected.
func (o *objectReader) expect(ids []OID) {
	for o.expected = o.expected[:o.asked]; o.asked > 0; {
		_ = o.read(string(o.expected[0]), func(header, io.Reader) error { return nil }) // Nobody wants it any more.
	}
	o.expected = ids
}

func (o *objectReader) request(name string) (header, error) {
	if len(o.expected) == 0 || o.expected[0] != OID(name) {
		o.expect([]OID{OID(name)})
	}
	var more []OID
	if upTo := min(len(o.expected), maxAsked); o.asked <= maxAsked/2 {
		more, o.asked = o.expected[o.asked:upTo], upTo
	}
	line, err := o.exchange("contents ", more)
	if errors.Is(err, errNoCommands) {
		return o.request(name)
	}
	if o.expected, o.asked = o.expected[1:], max(o.asked-1, 0); err != nil {
		return header{}, err
	}
	return parseHeader(line)
}

// describeEach hands use the header of each object, or errMissing.
func (o *objectReader) describeEach(ids []OID, use func(header, error)) error {
	o.expect(nil)
	for i := 0; i < len(ids) && !o.contentsOnly; i++ {
		var more []OID
		if i%maxAsked == 0 {
			more = ids[i:min(i+maxAsked, len(ids))]
		}
		line, err := o.exchange("info ", more)
		if err == nil {
			use(parseHeader(line))
		} else if !errors.Is(err, errNoCommands) {
			return err
		}
	}
	if !o.contentsOnly {
		return nil
	}
	o.expect(ids)
	for _, id := range ids {
		err := o.read(string(id), func(h header, _ io.Reader) error {
			use(h, nil)
			return nil
		})
		if errors.Is(err, errMissing) {
			use(header{id: id}, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

var errNoCommands = errors.New("this git has no `cat-file --batch-command`")

// exchange sends the command for each of the objects, if any, and returns the next line of git's answers.
func (o *objectReader) exchange(command string, ids []OID) (line string, err error) {
	if err = o.start(); err != nil {
		o.asked = 0
		return "", err
	}
	if len(ids) > 0 {
		end := "flush\n"
		if o.contentsOnly {
			command, end = "", ""
		}
		o.sent = o.sent[:0]
		for _, id := range ids {
			o.sent = append(append(append(o.sent, command...), id...), '\n')
		}
		o.sent = append(o.sent, end...)
		_, err = o.in.Write(o.sent)
	}
	if err == nil {
		line, err = o.out.ReadString('\n')
	}
	if err == nil {
		return line, nil
	}
	o.stop()
	if !o.contentsOnly && strings.Contains(o.stderr.String(), "unknown option") {
		o.contentsOnly = true
		return "", errNoCommands
	}
	return "", describe(err, &o.stderr)
}
