package change

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// maxSurrounded is the size up to which a file's hunks may be given all of it as context.
const maxSurrounded = 1 << 20

// surrounder stands between one file's hunks and the sink. Three lines of
// context do not show whether a value is in a Kubernetes Secret, or a line of
// base64 in a private key, so such hunks are joined into one of the whole file.
type surrounder struct {
	sink Sink
	held []Piece
	size int
}

func (s *surrounder) add(p Piece) {
	s.held = append(s.held, p)
	if s.size += len(p.Data); s.size > maxSurrounded {
		s.release()
	}
}

func (s *surrounder) release() {
	for _, p := range s.held {
		s.sink(p)
	}
	s.held = nil
}

// finish passes on what is held, once the file's last hunk has been added.
func (s *surrounder) finish(repo *git.Repo, e git.Entry) error {
	if e.OldMode.IsFile() && e.NewMode.IsFile() && slices.ContainsFunc(s.held, needsSurroundings) {
		content, err := repo.Read(e.New, maxSurrounded)
		switch {
		case err == nil:
			s.held = []Piece{surround(s.held, content)}
		case !errors.Is(err, git.ErrTooLarge):
			return err
		}
	}
	s.release()
	return nil
}

func needsSurroundings(p Piece) bool {
	name := strings.ToLower(p.Path)
	for _, part := range []string{".yaml", ".yml", ".pem", ".key", ".ppk", "secret"} {
		if strings.Contains(name, part) {
			return !strings.Contains(name, "-lock.")
		}
	}
	for line := range bytes.Lines(p.Data) {
		if line[0] == '+' && isBase64Line(line[1:]) {
			return true
		}
	}
	return false
}

// isBase64Line reports whether a line is base64 of a key's width, bare or as a string.
func isBase64Line(line []byte) bool {
	if len(line) < 64 {
		return false
	}
	line = bytes.TrimSuffix(bytes.Trim(line, " \t\r\n\"'`,\\"), []byte(`" +`))
	line = bytes.TrimSuffix(line, []byte(`\n`))
	return len(line) >= 60 && len(line) <= 76 && !bytes.ContainsFunc(line, func(r rune) bool {
		return (r < '/' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') && r != '+' && r != '='
	})
}

// surround joins hunks with the lines of the new file that lie round them.
func surround(hunks []Piece, content []byte) Piece {
	whole := hunks[0]
	whole.Line, whole.Continues, whole.Data = 1, false, nil
	lines, next := slices.Collect(bytes.Lines(content)), 0
	contextUpTo := func(end int) {
		for ; next < min(end, len(lines)); next++ {
			whole.Data = append(append(whole.Data, ' '), bytes.TrimSuffix(lines[next], []byte("\n"))...)
			whole.Data = append(whole.Data, '\n')
		}
	}
	for _, h := range hunks {
		contextUpTo(h.Line - 1)
		whole.Data = append(whole.Data, h.Data...)
		for line := range bytes.Lines(h.Data) {
			if line[0] != '-' {
				next++
			}
		}
	}
	contextUpTo(len(lines))
	return whole
}
