package detect

import (
	"bytes"
	"strconv"
)

var escapedChars = newCharset(alphanumerics + `%\+/_-.=~:`)

// unescaped reads the words that have %41, \x41 or \u0041 in them.
func (p *pass) unescaped() {
	for _, mark := range []string{"%", `\u00`, `\x`} {
		for at := 0; ; {
			i := bytes.Index(p.text[at:], []byte(mark))
			if i < 0 {
				break
			}
			if _, n := escapeAt(p.text, at+i); n == 1 {
				at += i + 1
				continue
			}
			start, end := escapedChars.back(p.text, at+i, i), escapedChars.skip(p.text, at+i)
			if at = end; end-start >= shortestEncoded {
				p.unescapeWord(start, end)
			}
		}
	}
}

func (p *pass) unescapeWord(start, end int) {
	word := make([]byte, 0, end-start)
	for at := start; at < end; {
		b, n := escapeAt(p.text, at)
		word, at = append(word, b), at+n
	}
	// Matches come in order, so the walk to each goes on from the one before.
	at, decoded := start, 0
	p.within(word, "escapes", func(from, to int) (int, int) {
		for ; decoded < from; decoded++ {
			_, n := escapeAt(p.text, at)
			at += n
		}
		last := at
		for range to - from {
			_, n := escapeAt(p.text, last)
			last += n
		}
		return at, last
	})
}

// escapeAt returns the character at `at` and how many bytes spell it.
func escapeAt(text []byte, at int) (char byte, size int) {
	rest := text[at:]
	switch {
	case rest[0] == '%':
		size = 3
	case bytes.HasPrefix(rest, []byte(`\x`)):
		size = 4
	case bytes.HasPrefix(rest, []byte(`\u00`)):
		size = 6
	}
	if size == 0 || size > len(rest) || !hexChars[rest[size-2]] || !hexChars[rest[size-1]] {
		return rest[0], 1
	}
	value, _ := strconv.ParseUint(string(rest[size-2:size]), 16, 8) // Both digits were just checked.
	return byte(value), size
}
