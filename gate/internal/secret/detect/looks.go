package detect

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// charset is a set of bytes.
type charset [256]bool

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var (
	nameChars      = newCharset(alphanumerics + "_-")
	base64Chars    = newCharset(alphanumerics + "+/")
	tokenChars     = newCharset(alphanumerics + "+/_-.=~")
	alphanumeric   = newCharset(alphanumerics)
	separatorChars = newCharset("_-./: ")
	blanks         = newCharset(" \t")
)

func newCharset(members string) *charset {
	var set charset
	for _, b := range []byte(members) {
		set[b] = true
	}
	return &set
}

// skip returns the offset of the first byte from at that is not in the set.
func (c *charset) skip(text []byte, at int) int {
	for at < len(text) && c[text[at]] {
		at++
	}
	return at
}

// back returns where the run that ends at `at` starts, at most limit bytes before.
func (c *charset) back(text []byte, at, limit int) int {
	for floor := max(0, at-limit); at > floor && c[text[at-1]]; {
		at--
	}
	return at
}

// lineEnd returns the offset of the next newline, or the length of the text.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }

func upper(b byte) byte {
	if isLower(b) {
		return b - 'a' + 'A'
	}
	return b
}

func containsAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(s, w) })
}

func hasAnySuffix(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.HasSuffix(s, w) })
}

func hasAnyPrefix(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(s, w) })
}

// isPlaceholder reports whether a value says that it is not the real one.
func isPlaceholder(value string) bool {
	v := strings.ToLower(value)
	if containsAny(v, "example", "placeholder", "changeme", "change_me", "change-me", "changeit", "dummy", "redacted", "replace", "sample", "xxxx", "****", "...") {
		return true
	}
	// Short words turn up in random text, so they count only as words of their own.
	for word := range strings.FieldsFuncSeq(v, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains([]string{"your", "fake", "todo", "mock", "here", "insert"}, word) || strings.HasPrefix(word, "your") && ReadsAsWords([]byte(word)) {
			return true
		}
	}
	return slices.Contains([]string{"password", "pass", "passwd", "secret", "token", "test"}, v) || isFiller([]byte(v))
}

// Words yields the bounds of each run of a token's characters that has at least this length.
func Words(text []byte, least int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			if at = tokenChars.skip(text, at); at-start >= least && !yield(start, at) {
				return
			}
		}
	}
}

// MayHoldFragment reports whether a line that has been cut short could hold a
// piece of a secret: a random word, or a string that is left open.
func MayHoldFragment(line []byte) bool {
	for at := 0; at < len(line); at++ {
		end := base64Chars.skip(line, at)
		if end-at >= shortest && !ReadsAsWords(line[at:end]) {
			return true
		}
		at = end
	}
	return bytes.Count(line, []byte(`"`))%2 == 1 || bytes.Count(line, []byte("'"))%2 == 1
}
