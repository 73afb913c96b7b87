package detect

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
)

const (
	// maxDepth is how many encodings deep a secret is found.
	maxDepth = 3
	// shortestEncoded is the length in base64 of the shortest token.
	shortestEncoded = 24
	shortestDecoded = 15
)

var (
	hexChars = newCharset("0123456789abcdefABCDEF")
	// encodedChars has the standard and the URL alphabet of base64.
	encodedChars = newCharset(alphanumerics + "+/-_")
	sextets      = func() (values [256]uint8) {
		for i, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
			values[b] = uint8(i)
		}
		values['-'], values['_'] = 62, 63
		return values
	}()
)

// decode searches what the text says once its encodings are undone.
func (p *pass) decode() {
	if p.depth == maxDepth {
		return
	}
	p.withoutNULs()
	p.unescaped()
	p.insideStrings()
	var b block
	for at := 0; ; {
		start, ok := nextRun(p.text, at)
		if !ok {
			return
		}
		at = b.gather(p.text, start)
		p.bareKey(&b)
		p.fromBase64(&b)
		p.fromHex(&b)
	}
}

// within searches decoded text for tokens. source maps its offsets to the text's.
func (p *pass) within(decoded []byte, encoding string, source func(start, end int) (int, int)) {
	for _, m := range search("", decoded, p.depth+1, true) {
		m.Start, m.End = source(m.Start, m.End)
		m.Lead, m.Encoding = 0, encoding
		p.found = append(p.found, m)
	}
}

// withoutNULs reads UTF-16 and UTF-32, where ASCII is padded with NUL bytes. A
// hunk or a binary file has them with no byte-order mark and at any alignment.
func (p *pass) withoutNULs() {
	nuls := bytes.Count(p.text, []byte{0})
	if nuls < shortest {
		return
	}
	narrow := make([]byte, 0, len(p.text)-nuls)
	for _, b := range p.text {
		if b != 0 {
			narrow = append(narrow, b)
		}
	}
	if bytes.HasPrefix(narrow, []byte("\xff\xfe")) || bytes.HasPrefix(narrow, []byte("\xfe\xff")) {
		narrow[0], narrow[1] = ' ', ' '
	}
	found := search(p.path, narrow, p.depth+1, p.tokensOnly)
	// One walk through the text turns all the offsets back.
	offsets := make([]*int, 0, 2*len(found))
	for i := range found {
		found[i].End--
		offsets = append(offsets, &found[i].Start, &found[i].End)
	}
	slices.SortFunc(offsets, func(a, b *int) int { return cmp.Compare(*a, *b) })
	at, kept := -1, -1
	for _, offset := range offsets {
		for kept < *offset {
			if at++; p.text[at] != 0 {
				kept++
			}
		}
		*offset = at
	}
	for _, m := range found {
		m.End++
		// Elsewhere, dropping NULs has only joined a binary file's separate strings.
		if 2*bytes.Count(p.text[m.Start:m.End], []byte{0})+1 >= m.End-m.Start {
			m.Lead, m.Encoding = 0, "UTF-16"
			p.found = append(p.found, m)
		}
	}
}

// nextRun finds the next run of base64 that is long enough to hold a token.
// It tries each place from its far end, so most bytes are never read.
func nextRun(text []byte, from int) (int, bool) {
	known := from
	for start := from; start+shortestEncoded <= len(text); {
		i := start + shortestEncoded
		for i > known && encodedChars[text[i-1]] {
			i--
		}
		if i <= known {
			return start, true
		}
		known, start = start+shortestEncoded, i
	}
	return 0, false
}

// block is a run of base64 with its line breaks taken out.
type block struct {
	chars []byte
	lines []blockLine
}

// blockLine ties an offset in a block to one in the text.
type blockLine struct{ offset, source int }

// gather reads the block that starts at `start` and returns its end.
func (b *block) gather(text []byte, start int) int {
	end := encodedChars.skip(text, start)
	// The capacity is cut so that a second line copies the first.
	b.chars, b.lines = text[start:end:end], append(b.lines[:0], blockLine{0, start})
	for width := end - start; width >= bodyLine; {
		next := end
		if next < len(text) && text[next] == '\r' {
			next++
		}
		switch {
		case bytes.HasPrefix(text[next:], []byte("\n")):
			next = blanks.skip(text, next+1)
		case bytes.HasPrefix(text[next:], []byte(`\n`)):
			next += 2
		default:
			return end
		}
		stop := encodedChars.skip(text, next)
		// A key of a mapping or a line of armor is no part of the block.
		if width = stop - next; width == 0 || stop < len(text) && strings.IndexByte(": (.", text[stop]) >= 0 || bytes.HasPrefix(text[next:], []byte("----")) {
			return end
		}
		b.lines = append(b.lines, blockLine{len(b.chars), next})
		b.chars, end = append(b.chars, text[next:stop]...), stop
	}
	return end
}

// source returns the text's offset for one in the block.
func (b *block) source(offset int) int {
	line := b.lines[sort.Search(len(b.lines), func(i int) bool { return b.lines[i].offset > offset })-1]
	return line.source + offset - line.offset
}

// fromBase64 searches each stretch of the block that decodes to text. What is
// glued on in front shifts the groups of four, so all four phases are tried.
func (p *pass) fromBase64(b *block) {
	const stride = shortestDecoded / 3 * 4
	chars := b.chars
	for phase := range 4 {
		for at := phase; at+4 <= len(chars); at += stride {
			if !isTextGroup(chars[at:]) {
				continue
			}
			start, end := at, at+4
			for start >= 4 && isTextGroup(chars[start-4:]) {
				start -= 4
			}
			for end+4 <= len(chars) && isTextGroup(chars[end:]) {
				end += 4
			}
			if at = end - 4; end-start < stride {
				continue
			}
			// The groups at either side may each hold two more bytes of text.
			if start >= 4 {
				start -= 4
			}
			end = min(end+4, len(chars))
			p.within(decodeBase64(chars[start:end]), "base64", func(from, to int) (int, int) {
				return b.source(start + from/3*4), b.source(min(start+(to+2)/3*4, end)-1) + 1
			})
		}
	}
}

func isTextGroup(c []byte) bool {
	s0, s1, s2, s3 := sextets[c[0]], sextets[c[1]], sextets[c[2]], sextets[c[3]]
	return isText(s0<<2|s1>>4) && isText(s1<<4|s2>>2) && isText(s2<<6|s3)
}

// isText allows NUL, for UTF-16.
func isText(b byte) bool {
	return ' ' <= b && b <= '~' || b == '\n' || b == '\r' || b == '\t' || b == 0
}

func isPrintable(s []byte) bool {
	return !slices.ContainsFunc(s, func(b byte) bool { return b == 0 || !isText(b) })
}

// decodeBase64 takes both alphabets at once and any length, as encoding/base64 does not.
func decodeBase64(chars []byte) []byte {
	out := make([]byte, 0, len(chars)*3/4)
	bits, held := uint(0), 0
	for _, c := range chars {
		bits, held = bits<<6|uint(sextets[c]), held+6
		if held >= 8 {
			held -= 8
			out = append(out, byte(bits>>held))
		}
	}
	return out
}

// fromHex searches a block that is text in hexadecimal.
func (p *pass) fromHex(b *block) {
	start := 0
	if bytes.HasPrefix(b.chars, []byte("0x")) {
		start = 2
	}
	var head [shortestDecoded]byte
	if len(b.chars)-start < 2*len(head) {
		return
	}
	if _, err := hex.Decode(head[:], b.chars[start:start+2*len(head)]); err != nil || !isPrintable(head[:]) {
		return
	}
	decoded, _ := hex.AppendDecode(nil, b.chars[start:]) // What decodes before an error is searched.
	p.within(decoded, "hexadecimal", func(from, to int) (int, int) {
		return b.source(start + 2*from), b.source(start+2*to-1) + 1
	})
}
