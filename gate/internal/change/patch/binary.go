package patch

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
)

// maxBlob is the largest binary file whose content is passed on.
const maxBlob = 16 << 20

// binaryWithoutData reads "Binary files differ".
func (p *parser) binaryWithoutData(f change.File) {
	if f.Status != card.Deleted {
		p.unread(f, "the diff does not hold this binary file's content (`git diff --binary` includes it)")
	}
	p.next()
}

// binary reads a binary patch. Its second block, which undoes the first, is
// not used: git does not check it, so it proves nothing about what is old.
func (p *parser) binary(f change.File) error {
	start := p.number
	p.next()
	size, ok := blockSize(p.line)
	if !ok {
		return unreadable(p.number, "a binary patch has no `literal` or `delta` line with a size below 1 GB")
	}
	section := bytes.NewBufferString(standIn + "index 1..2\n" + binaryLine)
	fits := size <= maxBlob
	err := p.block(func(line []byte) {
		// Base 85 makes data about a third longer, and zlib hardly longer at all.
		if fits = fits && section.Len() < 2*maxBlob; fits {
			section.Write(line)
		}
	})
	if _, reverse := blockSize(p.line); err == nil && reverse {
		err = p.block(func([]byte) {})
	}
	if err != nil {
		return err
	}
	if !fits {
		p.unread(f, fmt.Sprintf("the binary file is larger than the limit of %d MiB", maxBlob>>20))
		return nil
	}
	if p.inflated += int64(size); p.inflated > change.MaxBytes {
		return tooLarge("the diff's binary files expand to more than the limit of %d MiB", change.MaxBytes>>20)
	}
	return p.inflate(f, section, start)
}

// blockSize reads the line that starts a block of binary data.
func blockSize(line []byte) (int, bool) {
	size, rest, ok := parseNumber(line, "literal ")
	if !ok {
		size, rest, ok = parseNumber(line, "delta ")
	}
	return size, ok && string(rest) == "\n"
}

// block passes each line of a block to use, down to the blank one that ends it.
func (p *parser) block(use func(line []byte)) error {
	const longest = 1 + 65 + 1 // a length, 13 groups of five, and the newline
	use(p.line)
	for p.next(); string(p.line) != "\n"; p.next() {
		if !p.whole() || len(p.line) > longest || len(p.line)%5 != 2 || bytes.IndexByte(p.line, ' ') >= 0 {
			return unreadable(p.number, "a binary patch is corrupt or cut short")
		}
		use(p.line)
	}
	use(p.line)
	p.next()
	return nil
}

func (p *parser) inflate(f change.File, section *bytes.Buffer, line int) error {
	corrupt := func() error { return unreadable(line, "a binary patch's data is corrupt") }
	files, _, err := gitdiff.Parse(section)
	if err != nil || len(files) != 1 || files[0].BinaryFragment == nil {
		return corrupt()
	}
	fragment := files[0].BinaryFragment
	content := bytes.NewBuffer(make([]byte, 0, fragment.Size+bytes.MinRead))
	if _, err := io.Copy(content, fragment.Data()); err != nil {
		return corrupt()
	}
	data := content.Bytes()
	if fragment.Method == gitdiff.BinaryPatchDelta {
		var ok bool
		if data, ok = insertions(data); !ok {
			return corrupt()
		}
		p.unread(f, "the diff holds only a delta against this binary file, of which just the inserted bytes were read")
	}
	if len(data) > 0 {
		p.sink(change.Piece{Kind: change.Blob, Path: f.Path, Data: data})
	}
	return nil
}

// insertions gives the bytes that a delta adds, in place, with a newline for
// each stretch that it copies from the old file.
func insertions(delta []byte) (added []byte, ok bool) {
	added = delta[:0]
	for range 2 { // the sizes of the old file and the new
		_, n := binary.Uvarint(delta)
		if n <= 0 {
			return nil, false
		}
		delta = delta[n:]
	}
	const copyBit = 0x80
	for len(delta) > 0 {
		op, operand := delta[0], int(delta[0])
		if op&copyBit != 0 {
			operand = bits.OnesCount8(op &^ copyBit)
		}
		if op == 0 || operand >= len(delta) {
			return nil, false
		}
		if op&copyBit != 0 {
			added = append(added, '\n')
		} else {
			added = append(added, delta[1:1+operand]...)
		}
		delta = delta[1+operand:]
	}
	return added, true
}

func (p *parser) unread(f change.File, cause string) {
	p.sink(change.Piece{Kind: change.Unread, Path: f.Path, Data: []byte(cause)})
}
