package git

import (
	"bytes"
	"cmp"
	"encoding/hex"
)

// maxTree bounds one tree object.
const maxTree = 256 << 20

// rawEntry is an entry of a tree object, whose bytes it shares. Its mode is zero where there is none.
type rawEntry struct {
	mode     Mode
	name, id []byte
}

func (e rawEntry) oid() OID {
	var digits [64]byte
	return parseOID(string(hex.AppendEncode(digits[:0], e.id)))
}

func (e rawEntry) sameContent(other rawEntry) bool {
	return e.mode == other.mode && bytes.Equal(e.id, other.id)
}

// compareName orders entries as a tree does: a folder's name ends in a slash.
func (e rawEntry) compareName(other rawEntry) int {
	n := min(len(e.name), len(other.name))
	if order := bytes.Compare(e.name[:n], other.name[:n]); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(e.byteAt(n), other.byteAt(n)), cmp.Compare(len(e.name), len(other.name)))
}

func (e rawEntry) byteAt(i int) byte {
	switch {
	case i < len(e.name):
		return e.name[i]
	case e.mode == Folder:
		return '/'
	}
	return 0
}

// treeCursor stands at one entry of a tree object: "MODE NAME", a NUL and an id.
type treeCursor struct {
	rawEntry
	rest    []byte
	idSize  int
	damaged bool
}

func newTreeCursor(tree []byte, idSize int) treeCursor {
	c := treeCursor{rest: tree, idSize: idSize}
	c.advance()
	return c
}

func (c *treeCursor) advance() {
	if c.rawEntry = (rawEntry{}); len(c.rest) == 0 {
		return
	}
	mode, i := Mode(0), 0
	for ; i < len(c.rest) && '0' <= c.rest[i] && c.rest[i] <= '7'; i++ {
		mode = mode<<3 | Mode(c.rest[i]-'0')
	}
	end := bytes.IndexByte(c.rest, 0)
	if c.damaged = i == 0 || end <= i+1 || c.rest[i] != ' ' || end+1+c.idSize > len(c.rest); c.damaged {
		return
	}
	c.rawEntry = rawEntry{canonical(mode), c.rest[i+1 : end], c.rest[end+1:][:c.idSize]}
	c.rest = c.rest[end+1+c.idSize:]
}

// canonical is the mode that git takes a tree's for. Old trees have others, such as 100664.
func canonical(mode Mode) Mode {
	switch kind := mode & 0o170000; {
	case mode.IsFile() && mode&0o100 != 0:
		return Executable
	case mode.IsFile():
		return Regular
	case kind == Symlink, kind == Folder:
		return kind
	}
	return Submodule
}
