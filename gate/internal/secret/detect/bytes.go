package detect

import (
	"bytes"
	"slices"
	"strings"
)

var byteChars = newCharset("0123456789abcdefABCDEFx-")

// byteCast stands before each byte of a list in some languages.
const byteCast = "(byte)"

// bytesEnd returns the end of a key that is written byte by byte, and otherwise `at`.
func bytesEnd(text []byte, at int) int {
	text = text[:min(len(text), at+maxValue)]
	return max(byteListEnd(text, at), hexPairsEnd(text, at))
}

// byteListEnd reads `{0x1f, 0xa0, …}`.
func byteListEnd(text []byte, at int) int {
	const widest = len("0xff")
	if !isDigit(text[at]) && text[at] != '-' && text[at] != '(' {
		return at
	}
	if before := spaces.back(text, at, maxName); before == 0 || text[before-1] != '{' && text[before-1] != '[' {
		return at
	}
	count, end := 0, at
	for next := at; ; count++ {
		if bytes.HasPrefix(text[next:], []byte(byteCast)) {
			next = blanks.skip(text, next+len(byteCast))
		}
		stop := byteChars.skip(text, next)
		if stop == next || stop-next > widest {
			break
		}
		if end, next = stop, stop; stop < len(text) && text[stop] == ',' {
			next = spaces.skip(text, stop+1)
		}
	}
	// Decimal numbers are many things, so it takes more of them.
	if count < 8 || count < 16 && bytes.Count(text[at:end], []byte("0x")) < count {
		return at
	}
	return end
}

// hexPairsEnd reads `\x1f\xa0…`, `1f:a0:…` and `1f a0 …`.
func hexPairsEnd(text []byte, at int) int {
	const fewest = 12
	isPair := func(from int) bool { return from+2 <= len(text) && hexChars[text[from]] && hexChars[text[from+1]] }
	first, separator := at, `\x`
	switch {
	case bytes.HasPrefix(text[at:], []byte(separator)):
		first += len(separator)
	case !isPair(at) || at+2 == len(text) || text[at+2] != ':' && text[at+2] != ' ':
		return at
	case at >= 3 && text[at-1] == text[at+2] && isPair(at-3) && (at == 3 || !alphanumeric[text[at-4]]): // It is the middle of one.
		return at
	default:
		separator = string(text[at+2 : at+3])
	}
	count, end := 0, at
	for next := first; isPair(next); next = end + len(separator) {
		if count, end = count+1, next+2; !bytes.HasPrefix(text[end:], []byte(separator)) {
			break
		}
	}
	if count < fewest {
		return at
	}
	return end
}

// gradeBytes tells a key from a list of small or regular numbers.
func gradeBytes(o owner, list []byte) Grade {
	items := strings.Fields(strings.NewReplacer(byteCast, " ", `\x`, " ", ",", " ", ":", " ").Replace(string(list)))
	count := len(items)
	if o.tie < enclosing || slices.IsSorted(items[count-6:]) && slices.IsSorted(items[:6]) {
		return 0
	}
	if slices.Sort(items); 2*len(slices.Compact(items)) <= min(count, 256) {
		return 0
	}
	return Suspected
}
