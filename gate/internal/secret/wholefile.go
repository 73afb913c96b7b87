package secret

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// wholeFile knows the secrets in both versions of the file that a patch is at.
type wholeFile struct {
	// repo is nil where there is only the patch.
	repo *git.Repo
	// index is the file's header line "index OLD..NEW MODE".
	index string
	// secrets has, for each line that holds any, their places in it.
	secrets map[string][]span
	// seen learns the secrets too, since a hunk may repeat one without its name.
	seen *repeats
	err  error
}

func (f *wholeFile) read(oldPath, newPath string) {
	f.secrets = nil
	// An added or deleted file is whole in the patch, and a submodule has no content here.
	fields := strings.Fields(f.index)
	if f.repo == nil || oldPath == "/dev/null" || newPath == "/dev/null" || len(fields) < 2 || len(fields) > 2 && fields[2] == "160000" {
		return
	}
	f.secrets = map[string][]span{}
	oldID, newID, _ := strings.Cut(fields[1], "..")
	f.learn(oldPath, git.OID(oldID))
	f.learn(newPath, git.OID(newID))
}

func (f *wholeFile) learn(path string, id git.OID) {
	const maxSize = 1 << 20
	text, err := f.repo.Read(id, maxSize)
	if !errors.Is(err, git.ErrTooLarge) {
		f.err = cmp.Or(f.err, err)
	}
	found := merge(f.seen.spans(text, detect.Find(path, text)))
	start := 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSuffix(line, newline)
		end := start + len(line)
		for len(found) > 0 && found[0].end <= start {
			found = found[1:]
		}
		var places []span
		for i := 0; i < len(found) && found[i].start < end; i++ {
			places = append(places, span{max(found[i].start, start) - start, min(found[i].end, end) - start})
		}
		if places != nil {
			f.secrets[string(line)] = merge(append(places, f.secrets[string(line)]...))
		}
		start = end + 1
	}
}

// spans lists the known secrets in some of the file's lines.
func (f *wholeFile) spans(text []byte) []span {
	if len(f.secrets) == 0 {
		return nil
	}
	var spans []span
	start := 0
	for line := range bytes.Lines(text) {
		for _, s := range f.secrets[string(bytes.TrimSuffix(line, newline))] {
			spans = append(spans, span{start + s.start, start + s.end})
		}
		start += len(line)
	}
	return spans
}
