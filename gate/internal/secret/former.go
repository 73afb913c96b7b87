package secret

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// former is what a piece replaces. A secret in it can only excuse one that the
// change adds, and most changes add none, so the search of it can wait.
type former struct {
	path, commit string
	rank         int
	side
	// blob marks a file's whole content, which may be a key store or an archive.
	blob bool
}

// formerOf returns what a unit replaces, if anything. The text of a hunk is built in scratch.
func formerOf(u *unit, scratch *[]byte) (f former, ok bool) {
	f = former{path: u.Path, commit: u.Commit, rank: u.Rank}
	switch {
	case u.Kind == change.Hunk && hasMark(u.Data, '-'):
		*scratch = slices.Grow((*scratch)[:0], len(u.Data))
		f.side = sideOf(*scratch, u.Data, '-')
	case u.Kind == change.Blob:
		f.side, f.blob = side{text: u.Old, changed: []span{{0, len(u.Old)}}}, !u.Continues
	}
	return f, len(f.text) > 0
}

// scanFormer records the secrets that are taken away.
func (o *observations) scanFormer(f *former) {
	remove := func(secret []byte) {
		o.removed = append(o.removed, removal{fingerprintOf(secret), f.commit, f.rank})
	}
	for _, m := range detect.Find(f.path, f.text) {
		if _, ok := f.firstChange(m.Start, m.End); ok {
			remove([]byte(m.Value))
		}
	}
	if !f.blob {
		return
	}
	if detect.IsKeyStore(f.path, f.text) {
		remove(f.text)
	}
	// What could not be read of an archive merely excuses nothing.
	_ = unpack(f.path, f.text, func(name string, content []byte) {
		for _, m := range detect.Find(name, content) {
			remove([]byte(m.Value))
		}
	})
}
