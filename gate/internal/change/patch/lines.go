package patch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/diffledger/diffledger/gate/internal/change"
)

const (
	// partSize is the most of one line that is in memory at once.
	partSize = 1 << 20
	// partOverlap is how much of a part the next one repeats, so that whatever
	// is shorter than this lies whole in one of them.
	partOverlap = 16 << 10
)

// lines is a cursor over the input.
type lines struct {
	in *bufio.Reader
	// line is the current line with its newline, or nil at the end. It is valid
	// until the cursor moves or looks ahead.
	line []byte
	// long says that line is only a part, and that the same line goes on.
	long bool
	// number counts from 1.
	number int
	size   int64
	// err is why the input ended early.
	err error
}

func newLines(r io.Reader) lines { return lines{in: bufio.NewReaderSize(r, partSize)} }

// next moves to the next line or, in a long one, to its next part.
func (l *lines) next() {
	if !l.long {
		l.number++
	}
	line, err := l.in.ReadSlice('\n')
	l.line, l.long = line, false
	if err != nil {
		l.long = errors.Is(err, bufio.ErrBufferFull)
		if !l.long && !errors.Is(err, io.EOF) {
			l.err = fmt.Errorf("read the diff: %w", err)
		}
	}
	if l.size += int64(len(line)); l.size > change.MaxBytes {
		l.err = tooManyBytes()
	}
	if len(line) == 0 || l.err != nil {
		l.line, l.long = nil, false
	}
}

func (l *lines) at(prefix string) bool { return hasPrefix(l.line, prefix) }

// whole reports whether the line, or this part of it, ends in a newline.
func (l *lines) whole() bool { return len(l.line) > 0 && l.line[len(l.line)-1] == '\n' }

// peek gives the n bytes after the current line, or fewer at the end.
func (l *lines) peek(n int) []byte {
	if l.in.Buffered() < n {
		l.line = bytes.Clone(l.line) // The buffer is about to be refilled.
	}
	next, _ := l.in.Peek(n) // An error comes again with the next line.
	return next
}

func (l *lines) followedBy(prefix string) bool {
	return !l.long && string(l.peek(len(prefix))) == prefix
}

// parts hands a line to use in overlapping parts, each after lead and with a
// newline, and stops on the last. skip bytes at the line's start are left out.
// fresh is what the part adds to those before it.
func (l *lines) parts(lead string, skip int, use func(part, fresh []byte)) {
	var carried []byte
	for fresh := l.line[skip:]; l.line != nil; fresh = l.line {
		part := make([]byte, 0, len(lead)+len(carried)+len(fresh)+1)
		part = append(append(append(part, lead...), carried...), fresh...)
		if !l.whole() {
			part = append(part, '\n')
		}
		use(part, fresh)
		if !l.long {
			return
		}
		carried = append(carried[:0], fresh[len(fresh)-partOverlap:]...)
		l.next()
	}
}

func hasPrefix(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}
