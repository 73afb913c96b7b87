package change

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// maxSurrounded is the size up to which a file's hunks may be given all of it as context.
const maxSurrounded = 1 << 20

// surrounder stands between a file's hunks and the sink. Three lines of
// context do not show whether a value is in a Kubernetes Secret, or a line of
// base64 in a private key, so such hunks are joined into one of the whole file.
type surrounder struct {
	sink Sink
	// The data of the held pieces lies in data. whole is where they are joined.
	held        []Piece
	data, whole []byte
	size        int
}

func (s *surrounder) add(p Piece) {
	if s.size += len(p.Data); s.size > maxSurrounded {
		s.release()
		s.sink(p)
		return
	}
	s.data = append(s.data, p.Data...)
	p.Data = s.data[len(s.data)-len(p.Data):]
	s.held = append(s.held, p)
}

func (s *surrounder) release() {
	for _, p := range s.held {
		s.sink(p)
	}
	s.held, s.data = s.held[:0], s.data[:0]
}

// finish passes on what is held, once the file's last hunk has been added. The next file may follow.
func (s *surrounder) finish(read source, e git.Entry) (err error) {
	var content []byte
	switch {
	case !e.OldMode.IsFile() || !e.NewMode.IsFile() || len(s.held) == 0:
	case slices.ContainsFunc(s.held, addsKeyLine):
		content, err = readSmall(read, e.New)
	default:
		content, err = surroundings(read, e.Path, e.New)
	}
	if content != nil {
		// Each line gains a mark.
		room := len(s.data) + len(content) + bytes.Count(content, []byte("\n")) + 2
		whole := surround(slices.Grow(s.whole[:0], room), s.held, content)
		s.held, s.whole = append(s.held[:0], whole), whole.Data
	}
	s.release()
	s.size = 0
	return err
}

// surroundings returns a version of a file if it is of a kind whose hunks
// cannot be judged alone, and nothing otherwise.
func surroundings(read source, path string, id git.OID) ([]byte, error) {
	name := strings.ToLower(path)
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("-lock."):
	case slices.ContainsFunc([]string{".yaml", ".yml", ".pem", ".key", ".ppk", "secret"}, has):
		return readSmall(read, id)
	case strings.HasSuffix(name, ".json"):
		if content, err := readSmall(read, id); err != nil || bytes.Contains(content, []byte(`"Secret"`)) {
			return content, err
		}
	}
	return nil, nil
}

func readSmall(read source, id git.OID) ([]byte, error) {
	content, err := read(id, maxSurrounded)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, nil
	}
	return content, err
}

// addsKeyLine reports whether an added line has base64 of a key's width and
// little else: quotes, a comment's mark or a call.
func addsKeyLine(p Piece) bool {
	const narrowest, widest, longestLine = 60, 76, 160
	for line := range bytes.Lines(p.Data) {
		if line[0] != '+' || len(line) <= narrowest || len(line) > longestLine {
			continue
		}
		// A word that is wide enough covers one of every so many bytes.
		for at := narrowest; at < len(line); at += narrowest {
			start, end := at, at
			for end < len(line) && isBase64(line[end]) {
				end++
			}
			for end > at && start > 1 && isBase64(line[start-1]) {
				start--
			}
			if word := line[start:end]; len(word) >= narrowest && len(word) <= widest && len(bytes.Trim(word, "0123456789abcdef")) > 0 {
				return true
			}
		}
	}
	return false
}

func isBase64(b byte) bool {
	return '/' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' || b == '+' || b == '='
}

// surround joins hunks with the lines of the new file that lie round them, and appends that to buf.
func surround(buf []byte, hunks []Piece, content []byte) Piece {
	whole := hunks[0]
	whole.Line, whole.Continues, whole.Data = 1, false, buf
	// content starts at the line of this number.
	next := 1
	pass := func() []byte {
		line := content[:lineEnd(content, 0)]
		content, next = content[len(line):], next+1
		return line
	}
	contextUpTo := func(end int) {
		for next < end && len(content) > 0 {
			whole.Data = append(append(whole.Data, ' '), bytes.TrimSuffix(pass(), []byte("\n"))...)
			whole.Data = append(whole.Data, '\n')
		}
	}
	for _, h := range hunks {
		contextUpTo(h.Line)
		whole.Data = append(whole.Data, h.Data...)
		for line := range bytes.Lines(h.Data) {
			if line[0] != '-' {
				pass()
			}
		}
	}
	contextUpTo(math.MaxInt)
	return whole
}
