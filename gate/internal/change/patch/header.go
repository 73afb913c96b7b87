package patch

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// How the lines of a section start.
const (
	gitLine    = "diff --git "
	oldLine    = "--- "
	newLine    = "+++ "
	hunkLine   = "@@ -"
	binaryLine = "GIT binary patch\n"
)

// maxHeaderLine leaves room for two names of the longest path that Linux
// opens, with every byte escaped.
const maxHeaderLine = 40 << 10

// standIn heads what go-gitdiff is given, in place of the section's own names.
const standIn = gitLine + "a/f b/f\n"

// The extended header lines that git knows.
var (
	modeKeys = []string{"index ", "new file mode ", "deleted file mode ", "old mode ", "new mode ", "similarity index ", "dissimilarity index "}
	fromKeys = []string{"rename from ", "rename old ", "copy from "}
	toKeys   = []string{"rename to ", "rename new ", "copy to "}
	allKeys  = slices.Concat(modeKeys, fromKeys, toKeys)
)

// header is the extended header of a `diff --git` section.
type header struct {
	*gitdiff.File
	from, to string
}

// headerLine consumes a line of a header and returns what follows its key.
func (p *parser) headerLine(key string) (string, error) {
	switch {
	case len(p.line) > maxHeaderLine:
		return "", tooLarge("a header line of the diff is longer than the limit of %d KiB", maxHeaderLine>>10)
	case bytes.IndexByte(p.line, '\r') >= 0 || bytes.IndexByte(p.line, 0) >= 0:
		return "", unreadable(p.number, errNameCut.Error())
	case !p.whole():
		return "", unreadable(p.number, "the diff breaks off in a file's header")
	}
	value := string(p.line[len(key) : len(p.line)-1])
	p.next()
	return value, nil
}

func (p *parser) extendedHeader() (header, error) {
	var h header
	seen := make([]string, 0, 4)
	start, facts := p.number, &p.facts
	facts.Reset()
	facts.WriteString(standIn)
	for {
		i := slices.IndexFunc(allKeys, p.at)
		if i < 0 {
			break
		}
		key, line := allKeys[i], p.number
		if slices.Contains(seen, key) {
			return h, unreadable(line, "a header has the same line twice")
		}
		seen = append(seen, key)
		value, err := p.headerLine(key)
		if err != nil {
			return h, err
		}
		switch {
		case slices.Contains(fromKeys, key):
			h.from, err = wholeName(value)
			value = "f"
		case slices.Contains(toKeys, key):
			h.to, err = wholeName(value)
			value = "g"
		case strings.HasSuffix(value, " "):
			err = errStraySpace
		}
		if err != nil {
			return h, unreadable(line, err.Error())
		}
		facts.Write(append(append(append(facts.AvailableBuffer(), key...), value...), '\n'))
	}
	files, _, err := gitdiff.Parse(facts)
	if err != nil || len(files) != 1 {
		return h, unreadable(start, "the header has a malformed mode or index, or half of a rename or copy")
	}
	h.File = files[0]
	return h, nil
}

// file gives the entry that a header describes. names is its `diff --git` line.
func (h header) file(names string) (f change.File, err error) {
	kinds := 0
	f.Status = card.Modified
	for _, kind := range []struct {
		is     bool
		status card.FileStatus
	}{{h.IsNew, card.Added}, {h.IsDelete, card.Deleted}, {h.IsRename, card.Renamed}, {h.IsCopy, card.Copied}} {
		if kind.is {
			kinds, f.Status = kinds+1, kind.status
		}
	}
	if kinds > 1 {
		return f, errors.New("the header gives more than one of new, deleted, renamed and copied")
	}
	if f.OldMode, f.NewMode, err = h.modes(); err != nil {
		return f, err
	}
	if h.IsRename || h.IsCopy {
		// Git takes both names from these lines alone.
		f.OldPath, f.Path = h.from, h.to
		if h.from == h.to {
			return f, errors.New("a file is renamed or copied to itself")
		}
		return f, nil
	}
	f.Path, err = gitLinePath(names)
	return f, err
}

func (h header) modes() (oldMode, newMode git.Mode, err error) {
	oldMode, oldOK := treeMode(git.Mode(h.OldMode))
	newMode, newOK := treeMode(git.Mode(h.NewMode))
	switch {
	case !oldOK || !newOK:
		return 0, 0, errors.New("a mode is not that of a file, a symlink or a submodule")
	case h.IsDelete:
		return oldMode, 0, nil
	case newMode == 0:
		newMode = oldMode // An unchanged mode stands on the index line only.
	}
	if h.IsNew {
		oldMode = 0
	}
	return oldMode, newMode, nil
}

// treeMode gives the mode that git would store: 120644 makes a symlink too.
func treeMode(m git.Mode) (git.Mode, bool) {
	const kind, ownerRuns = 0o170000, 0o100
	switch {
	case m.IsFile() && m&ownerRuns != 0:
		return git.Executable, true
	case m.IsFile():
		return git.Regular, true
	}
	return m & kind, m == 0 || m&kind == git.Symlink || m&kind == git.Submodule
}

// emptyBlobs are the ids of no content, in SHA-1 and SHA-256.
var emptyBlobs = []string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}

// promisesContent reports that the index line calls for a hunk or binary data.
func (h header) promisesContent() bool {
	if h.IsNew {
		return !slices.ContainsFunc(emptyBlobs, func(id string) bool { return strings.HasPrefix(id, h.NewOIDPrefix) }) &&
			strings.Trim(h.NewOIDPrefix, "0") != ""
	}
	return !h.IsDelete && h.OldOIDPrefix != h.NewOIDPrefix
}

// contentDigest stands for a binary file's new content by its id, to which git
// holds the data.
func (h header) contentDigest() string {
	if h.IsDelete {
		return ""
	}
	var digest change.Digest
	digest.Add([]byte(h.NewOIDPrefix))
	return digest.String()
}
