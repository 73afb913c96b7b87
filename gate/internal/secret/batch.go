package secret

import (
	"bytes"
	"fmt"

	"github.com/diffledger/diffledger/gate/internal/change"
)

// batch is some pieces that are scanned together, and what that showed.
type batch struct {
	units []unit
	size  int
	// hunks holds the data of the units that are hunks, which a reader only lends.
	hunks []byte
	// scratch holds the old side of one hunk after another.
	scratch []byte
	// postpone has what the units replace kept in postponed, and not searched.
	postpone  bool
	postponed []former

	seen observations
	// noted has the paths to which the change as a whole brings anything of note.
	noted []string
	err   error
}

// batchRoom takes any batch whose lines are of an ordinary length.
const batchRoom = batchBytes + change.PieceSize + 4*margin

func (b *batch) add(u unit) {
	switch start := len(b.hunks); {
	case u.Kind != change.Hunk:
	case start+len(u.Data) > batchRoom:
		u.Data = bytes.Clone(u.Data)
	default:
		if b.hunks == nil {
			b.hunks = make([]byte, 0, batchRoom)
		}
		b.hunks = append(b.hunks, u.Data...)
		u.Data = b.hunks[start:len(b.hunks):len(b.hunks)]
	}
	b.units, b.size = append(b.units, u), b.size+len(u.Data)+len(u.Old)+unitOverhead
}

func (b *batch) scan() {
	defer contain(&b.err)
	for i := range b.units {
		u := &b.units[i]
		if f, ok := formerOf(u, &b.scratch); ok && b.postpone {
			f.text = bytes.Clone(f.text)
			b.postponed = append(b.postponed, f)
		} else if ok {
			b.seen.scanFormer(&f)
		}
		before := b.seen.count()
		if b.seen.scan(u); b.seen.count() > before && u.Commit == "" {
			b.noted = append(b.noted, u.Path)
		}
	}
}

// contain, when it is deferred, turns a panic into an error.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the secret scan crashed: %v", cause)
	}
}

// reset empties the batch, and keeps its buffers.
func (b *batch) reset() {
	clear(b.units)
	clear(b.postponed)
	scratch := b.scratch
	if cap(scratch) > batchRoom {
		scratch = nil
	}
	*b = batch{units: b.units[:0], hunks: b.hunks[:0], scratch: scratch, postponed: b.postponed[:0]}
}
