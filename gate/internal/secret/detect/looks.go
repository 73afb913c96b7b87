package detect

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// charset is a set of bytes.
type charset [256]bool

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var (
	nameChars   = newCharset(alphanumerics + "_-")
	base64Chars = newCharset(alphanumerics + "+/")
	tokenChars  = newCharset(alphanumerics + "+/_-.=~")
	blanks      = newCharset(" \t")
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

// entropy is Shannon's, in bits a byte.
func entropy(s []byte) float64 {
	var counts [256]int
	for _, b := range s {
		counts[b]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// followers lists, for each letter, those that often follow it in English and
// in identifiers. They are about a third of all pairs.
var followers = [26]string{
	"bcdgiklmnprstuvy", "aeiloruy", "acehiklortu", "aeiosu", "acdeflmnprstvxy", "aefiloru", "aehiru", "aeiot",
	"acdefglmnoprstvz", "so", "aeis", "adeilostuy", "abeimopuy", "acdefginostuv", "abcdfgklmnoprstuvw", "aehiloprtu",
	"u", "acdeimnorstuvy", "acehiopstuw", "aehiorstuy", "abcelmnprst", "aei", "aehio", "apt", "ops", "e",
}

// readsAsWords reports whether s is made of words, as identifiers and
// placeholders are.
func readsAsWords(s []byte) bool { return wordliness(s) >= 72 }

// isWorded is readsAsWords for where a mistake would excuse a provider's token.
func isWorded(s []byte) bool {
	share := wordliness(s)
	return share >= 88 || share >= 60 && (isPlaceholder(string(s)) || containsAny(strings.ToLower(string(s)), "token", "secret", "invalid"))
}

// wordliness is the percentage of common pairs among the neighbours in s. It
// is a third at most in a random token, and over four fifths in words.
func wordliness(s []byte) int {
	pairs, common := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		wordStarts := isLower(a) && isUpper(b) && i >= 3 && isLower(s[i-2]) && i+2 < len(s) && isLower(s[i+1]) && isLower(s[i+2])
		if wordStarts || !isLetter(a) && !isDigit(a) || !isLetter(b) && !isDigit(b) {
			continue
		}
		pairs++
		if isLetter(a) && isLetter(b) && (isUpper(a) || isLower(b)) && strings.IndexByte(followers[upper(a)-'A'], b|0x20) >= 0 {
			common++
		}
	}
	return common * 100 / max(pairs, 1)
}

// isFiller reports whether most of s is one character repeated, or s spells out the alphabet.
func isFiller(s []byte) bool {
	return 2*stepped(s, 0) > len(s) || bytes.Contains(bytes.ToLower(s), []byte("abcdefghijklmnopqrstuvwxyz"))
}

// isCounting reports whether most of s counts up, as in "1234567890abcdef", or repeats.
func isCounting(s []byte) bool { return 2*(stepped(s, 1)+stepped(s, 0)) > len(s) }

// stepped counts the bytes in runs of four or more that rise by step.
func stepped(s []byte, step byte) int {
	total := 0
	for start := 0; start < len(s); {
		end := start + 1
		for end < len(s) && upper(s[end]) == upper(s[end-1])+step {
			end++
		}
		if end-start >= 4 {
			total += end - start
		}
		start = end
	}
	return total
}

// looksRandom reports whether s could have come from a generator of tokens:
// enough of it is left when its words and numbers are taken out.
func looksRandom(s []byte) bool {
	const enough = 12
	if len(s) < enough || tokenChars.skip(s, 0) < len(s) {
		return false
	}
	random := 0
	for at := 0; at < len(s); at++ {
		part := s[at:base64Chars.skip(s, at)]
		if slices.ContainsFunc(part, isLetter) && (slices.ContainsFunc(part, isDigit) || len(part) >= 2*enough) && wordliness(part) < 60 {
			random += len(part)
		}
		at += len(part)
	}
	return random >= enough && entropy(s) >= 3 && !isCounting(s)
}

// isPlaceholder reports whether a value says that it is not the real one.
func isPlaceholder(value string) bool {
	v := strings.ToLower(value)
	if containsAny(v, "example", "placeholder", "changeme", "change_me", "change-me", "changeit", "dummy", "redacted", "replace", "sample", "xxxx", "****", "...") {
		return true
	}
	// Short words turn up in random text, so they count only as words of their own.
	for word := range strings.FieldsFuncSeq(v, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains([]string{"your", "fake", "todo", "mock", "here", "insert"}, word) || strings.HasPrefix(word, "your") && readsAsWords([]byte(word)) {
			return true
		}
	}
	return slices.Contains([]string{"password", "pass", "passwd", "secret", "token", "test"}, v) || isFiller([]byte(v))
}

// isReference reports whether a value points at a secret kept elsewhere: a
// variable, a template's field or ciphertext.
func isReference(value string) bool {
	v := strings.Trim(value, `"'`)
	if v == "" || containsAny(v, "${", "{{", "$(", "#{", "%(", "<%", "ENC[", "[masked]") {
		return true
	}
	switch last := v[len(v)-1]; v[0] {
	case '$':
		name := strings.TrimPrefix(v[1:], "env:")
		return nameChars.skip([]byte(name), 0) == len(name) && (name == strings.ToUpper(name) || name == strings.ToLower(name) || readsAsWords([]byte(name)))
	case '<':
		return last == '>'
	case '{':
		return last == '}'
	case '[':
		return last == ']'
	case '%':
		return last == '%' || len(v) == 2
	case '@':
		return last == '@'
	}
	return false
}

// MayHoldFragment reports whether a line that has been cut short could hold a
// piece of a secret: a random word, or a string that is left open.
func MayHoldFragment(line []byte) bool {
	for at := 0; at < len(line); at++ {
		end := base64Chars.skip(line, at)
		if end-at >= shortest && !readsAsWords(line[at:end]) {
			return true
		}
		at = end
	}
	return bytes.Count(line, []byte(`"`))%2 == 1 || bytes.Count(line, []byte("'"))%2 == 1
}
