package patch

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// maxNameBytes bounds all paths together: a card repeats each several times.
const maxNameBytes = 32 << 20

// ledger has one entry for each path. A type change and a mail series have
// several sections for one.
type ledger struct {
	files     []change.File
	index     map[string]int
	nameBytes int
}

func (l *ledger) record(f change.File) error {
	if i, ok := l.index[f.OldPath]; ok && f.NewMode == 0 {
		f.NewMode = l.files[i].NewMode
	}
	i, repeated := l.index[f.Path]
	if !repeated {
		return l.add(f)
	}
	earlier := l.files[i]
	merged := merge(earlier, f)
	merged.Path, merged.OldPath = earlier.Path, strings.Clone(merged.OldPath)
	l.files[i] = merged
	if merged.OldPath != earlier.OldPath {
		if err := l.count(merged.OldPath); err != nil {
			return err
		}
	}
	// A rename that the merged entry no longer shows still removed its source.
	for _, section := range []change.File{earlier, f} {
		_, listed := l.index[section.OldPath]
		shown := merged.Status == card.Renamed && merged.OldPath == section.OldPath
		if section.Status == card.Renamed && !shown && !listed {
			if err := l.add(change.File{Path: section.OldPath, Status: card.Deleted, OldMode: section.OldMode}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *ledger) add(f change.File) error {
	if len(l.files) == change.MaxFiles {
		return tooLarge("the diff has more than the limit of %d files", change.MaxFiles)
	}
	if l.index == nil {
		l.index = map[string]int{}
	}
	// The copies let go of the header lines that the paths were cut from.
	f.Path, f.OldPath = strings.Clone(f.Path), strings.Clone(f.OldPath)
	l.index[f.Path] = len(l.files)
	if len(l.files) == cap(l.files) {
		l.files = slices.Grow(l.files, len(l.files)) // append would grow by a quarter, and leave five times the garbage.
	}
	l.files = append(l.files, f)
	return cmp.Or(l.count(f.Path), l.count(f.OldPath))
}

func (l *ledger) count(path string) error {
	if l.nameBytes += len(path); l.nameBytes > maxNameBytes {
		return tooLarge("the diff's paths together are longer than the limit of %d MiB", maxNameBytes>>20)
	}
	return nil
}

// merge gives the effect of two sections for one path.
func merge(earlier, later change.File) change.File {
	f := earlier
	f.Added += later.Added
	f.Removed += later.Removed
	f.Line = cmp.Or(later.Line, earlier.Line)
	sum := sha256.Sum256([]byte(earlier.Digest + later.Digest))
	f.Digest = hex.EncodeToString(sum[:16])
	switch {
	case later.Status == card.Modified:
		f.NewMode = cmp.Or(later.NewMode, earlier.NewMode)
	case later.Status == card.Deleted && isSpecial(earlier.NewMode):
		// `git apply` removes files before it writes any, so the link would stay.
	case later.Status == card.Added && earlier.Status == card.Deleted:
		f.Status, f.NewMode, f.Digest = card.Modified, later.NewMode, later.Digest
	default:
		f.Status, f.OldPath, f.NewMode = later.Status, later.OldPath, later.NewMode
	}
	return f
}

func isSpecial(m git.Mode) bool { return m == git.Symlink || m == git.Submodule }

func (l *ledger) sorted() []change.File {
	slices.SortFunc(l.files, func(a, b change.File) int { return strings.Compare(a.Path, b.Path) })
	return l.files
}
