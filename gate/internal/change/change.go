// Package change is the gate's view of a change: the files that it touches
// and, streamed past a Sink, the content that it brings.
package change

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// Limits on a change. Past one it is refused as input-too-large.
const (
	MaxBytes = 512 << 20
	MaxFiles = 200_000
)

// Change is what the checks read. It is not modified once made.
type Change struct {
	// Files is sorted by Path, and no Path repeats.
	Files   []File
	Subject card.Subject
}

// File is what a change does to one file.
type File struct {
	// Path is where the file ends up or, if it is deleted, where it was.
	Path string
	// OldPath is the source of a rename or a copy.
	OldPath string
	Status  card.FileStatus
	// A mode is zero where that side does not exist or the diff does not say.
	OldMode, NewMode git.Mode
	Added, Removed   int
	// Line is the first changed line of the new file, or zero.
	Line int
	// Digest stands for the file's edit in the ids of findings. It changes when
	// an added or removed line does, and not when those lines merely shift.
	Digest string
}

// Paths lists the paths that git writes or removes for this file.
func (f File) Paths() []string {
	if f.Status == card.Renamed {
		return []string{f.OldPath, f.Path}
	}
	return []string{f.Path}
}

// Refusal is the error for input that cannot be judged through its author's
// fault. It becomes a finding, where any other error is the verdict "error".
type Refusal struct {
	Rule rule.Rule
	Hit  rule.Hit
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s: %s", r.Rule.ID, r.Hit.Message) }
