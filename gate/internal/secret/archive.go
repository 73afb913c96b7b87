package secret

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Limits on unpacking one file. The ratio keeps the work linear in the size of the change.
const (
	maxUnpacked     = 256 << 20
	maxMember       = 64 << 20
	maxRatio        = 200
	leastAllowance  = 1 << 20
	maxArchiveDepth = 4
	// memberOverhead is what an entry weighs besides its content.
	memberOverhead = 128
)

var errPastLimit = fmt.Errorf("it unpacks past the limits of %d MiB, %d MiB for one file, %d times its size and %d levels",
	maxUnpacked>>20, maxMember>>20, maxRatio, maxArchiveDepth)

// unpacker hands each file inside an archive to visit.
type unpacker struct {
	left  int
	visit func(name string, content []byte)
}

// unpack visits the files that data holds, if it is an archive or is
// compressed. It goes on past a damaged one, and returns why something was left unread.
func unpack(name string, data []byte, visit func(name string, content []byte)) error {
	u := unpacker{min(maxUnpacked, leastAllowance+maxRatio*len(data)), visit}
	_, err := u.open(name, data, 0)
	return err
}

func (u *unpacker) open(name string, data []byte, depth int) (packed bool, err error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	const tarMagicAt = 257
	switch {
	case starts("PK\x03\x04"):
		return true, u.zip(data, depth)
	case starts("\x1f\x8b"):
		content, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return true, errDamaged
		}
		return true, u.member(strings.TrimSuffix(name, ".gz"), content, depth)
	case starts("BZh") && len(data) > 4 && bytes.HasPrefix(data[4:], []byte("1AY&SY")):
		return true, u.member(strings.TrimSuffix(name, ".bz2"), bzip2.NewReader(bytes.NewReader(data)), depth)
	case len(data) > tarMagicAt && bytes.HasPrefix(data[tarMagicAt:], []byte("ustar")):
		return true, u.tar(data, depth)
	case slices.ContainsFunc([]string{"\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!"}, starts):
		return true, errors.New("it is compressed with xz, Zstandard, 7z or RAR")
	}
	return false, nil
}

var errDamaged = errors.New("it is an archive that is damaged or encrypted")

func (u *unpacker) member(name string, from io.Reader, depth int) error {
	limit := min(u.left, maxMember)
	if limit <= 0 || depth == maxArchiveDepth {
		return errPastLimit
	}
	content, readErr := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	u.left -= len(content) + memberOverhead
	packed, err := u.open(name, content, depth+1)
	if !packed || err != nil {
		u.visit(name, content)
	}
	switch {
	case len(content) > limit:
		return errPastLimit
	case readErr != nil:
		return errDamaged
	}
	return err
}

func (u *unpacker) zip(data []byte, depth int) (worst error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil || err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is written, so no name is unsafe.
		return errDamaged
	}
	for _, f := range archive.File {
		content, err := f.Open()
		if err != nil {
			worst = errDamaged
			continue
		}
		if err = errors.Join(u.member(f.Name, content, depth), content.Close()); errors.Is(err, errPastLimit) {
			return errPastLimit
		} else if err != nil {
			worst = err
		}
	}
	return worst
}

func (u *unpacker) tar(data []byte, depth int) (worst error) {
	for archive := tar.NewReader(bytes.NewReader(data)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return worst
		} else if header == nil {
			return errDamaged
		}
		if err = u.member(header.Name, archive, depth); errors.Is(err, errPastLimit) {
			return err
		} else if err != nil {
			worst = err
		}
	}
}
