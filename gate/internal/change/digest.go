package change

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// Digest works out a File's Digest. Its zero value is ready for use.
type Digest struct{ sum hash.Hash }

// Add takes an added or removed line with its '+' or '-', or, for a file with
// no lines, whatever identifies its new content. Context lines are left out.
func (d *Digest) Add(line []byte) {
	if d.sum == nil {
		d.sum = sha256.New()
	}
	d.sum.Write(line)
}

// String returns the digest, which is empty if nothing was added.
func (d *Digest) String() string {
	if d.sum == nil {
		return ""
	}
	return hex.EncodeToString(d.sum.Sum(nil)[:16])
}
