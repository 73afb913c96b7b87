package hidden

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// kind is a way to hide text, in the words of a finding.
type kind string

const (
	tags       kind = "Unicode tag characters"
	selectors  kind = "variation selectors"
	zeroWidth  kind = "zero-width characters"
	reordering kind = "direction controls"
)

// concealed is what a line hides. It has no kind where the line hides nothing.
type concealed struct {
	kind kind
	// text is the invisible characters, or the reordered text with its controls.
	text string
}

const (
	softHyphen, byteOrderMark   = '\u00ad', '\ufeff'
	nonJoiner, joiner           = '\u200c', '\u200d'
	textStyle, emojiStyle       = '\ufe0e', '\ufe0f'
	blackFlag, cancelTag        = '\U0001f3f4', '\U000e007f'
	firstTag, firstRareSelector = '\U000e0000', '\U000e0100'
)

// directionMarks stand round a number or a placeholder in text that runs right to left.
const directionMarks = "\u200e\u200f\u061c"

func isTag(r rune) bool { return firstTag <= r && r <= cancelTag }

func isSelector(r rune) bool {
	return '\ufe00' <= r && r <= emojiStyle || firstRareSelector <= r && r <= '\U000e01ef'
}

// isFiller picks the Hangul fillers, which are blank and count as letters in a name.
func isFiller(r rune) bool { return r == '\u115f' || r == '\u1160' || r == '\u3164' || r == '\uffa0' }

// isInvisible picks Unicode's default ignorable code points, less the direction controls.
func isInvisible(r rune) bool {
	switch {
	case r < '\u115f':
		return r == softHyphen || r == '\u034f' || r == '\u061c'
	case r < '\u200b':
		return isFiller(r) || r == '\u17b4' || r == '\u17b5' || '\u180b' <= r && r <= '\u180f'
	case r < '\ufe00':
		return r <= '\u200f' || '\u2060' <= r && r <= '\u206f' && !isControl(r) || isFiller(r)
	default:
		return r <= emojiStyle || r == byteOrderMark || isFiller(r) || '\ufff0' <= r && r <= '\ufff8' ||
			'\U0001bca0' <= r && r <= '\U0001bca3' || '\U0001d173' <= r && r <= '\U0001d17a' || firstTag <= r && r <= '\U000e0fff'
	}
}

// mayHide reports whether data has any character of interest. Nearly all of a
// change goes no further, so this decodes neither ASCII nor Chinese, Japanese and Korean.
func mayHide(data []byte) bool {
	const highBits = 0x8080808080808080
	for len(data) > 0 {
		if len(data) >= 8 {
			word := binary.LittleEndian.Uint64(data)
			if high := word & highBits; high == 0 {
				data = data[8:]
				continue
			} else if ascii := bits.TrailingZeros64(high) / 8; ascii > 0 {
				data = data[ascii:]
				continue
			} else if isEastAsian(word) {
				data = data[3:]
				continue
			}
		}
		r, size := utf8.DecodeRune(data)
		if size > 1 && (isInvisible(r) || isControl(r)) {
			return true
		}
		data = data[size:]
	}
	return false
}

// isEastAsian reports whether a word of UTF-8 starts with a character from
// U+3000 to U+EFFF, outside the stretch that has the Hangul filler.
func isEastAsian(word uint64) bool {
	first, second := byte(word), byte(word>>8)
	return 0xe3 <= first && first <= 0xee && word&0xc0c000 == 0x808000 && (first != 0xe3 || second != 0x85)
}

// maxScattered is how many short runs a line may have amid ASCII, where none is needed.
const maxScattered = 7

// inspect says what a line hides.
func inspect(line string, prose bool) concealed {
	line = strings.TrimLeft(line, string(byteOrderMark))
	var hidden, scattered strings.Builder
	strays := 0
	for r := range runs(line) {
		if r.hides(prose) {
			hidden.WriteString(r.text)
		} else if r.isStray() {
			scattered.WriteString(r.text)
			strays++
		}
	}
	if strays > maxScattered {
		hidden.WriteString(scattered.String())
	}
	found, reordered := hidden.String(), reordered(line, prose)
	switch {
	case strings.ContainsFunc(found, isTag):
		return concealed{tags, found + reordered}
	case reordered != "":
		return concealed{reordering, found + reordered}
	case found == "":
		return concealed{}
	case strings.TrimFunc(found, isSelector) == "":
		return concealed{selectors, found}
	default:
		return concealed{zeroWidth, found}
	}
}

// run is a stretch of invisible characters, with its neighbours. Those are zero at the line's ends.
type run struct {
	text          string
	before, after rune
}

func runs(line string) iter.Seq[run] {
	return func(yield func(run) bool) {
		var before rune
		start := -1
		for i, r := range line {
			if isInvisible(r) {
				if start < 0 {
					start = i
				}
				continue
			}
			if start >= 0 && !yield(run{line[start:i], before, r}) {
				return
			}
			start, before = -1, r
		}
		if start >= 0 {
			yield(run{line[start:], before, 0})
		}
	}
}

// hides reports whether a run is more than writing or an emoji can account for.
func (r run) hides(prose bool) bool {
	if strings.ContainsFunc(r.text, isTag) {
		return r.before != blackFlag || !isFlag(r.text)
	}
	// Emoji pickers and editors double an emoji's selector.
	rest := r.text
	if short := len(rest) <= 4*len(string(emojiStyle)); short && r.before >= utf8.RuneSelf {
		rest = strings.TrimLeft(rest, string(emojiStyle))
	}
	length, selecting := 0, 0
	for _, c := range rest {
		if length++; isSelector(c) {
			selecting++
		}
		if c >= firstRareSelector && !unicode.Is(unicode.Han, r.before) {
			return true
		}
	}
	switch {
	case selecting > 1:
		return true
	case usesJoiners(r.before) || usesJoiners(r.after):
		return length > 4
	case prose || strings.ContainsAny(r.text, directionMarks) || r.before >= utf8.RuneSelf || r.after >= utf8.RuneSelf:
		return length > 2
	default:
		return length > 1 || r.altersAName()
	}
}

// altersAName reports whether one character amid ASCII makes a name or a word differ from how it reads.
func (r run) altersAName() bool {
	switch c, _ := utf8.DecodeRuneInString(r.text); {
	case isFiller(c):
		return true
	case c == joiner, c == nonJoiner:
		return isWord(r.before) || isWord(r.after)
	default:
		return c != softHyphen && isWord(r.before) && isWord(r.after)
	}
}

// isStray leaves out hyphenation, a mark of direction, and the space that bots put after @ and # so as to notify nobody.
func (r run) isStray() bool {
	lone := utf8.RuneCountInString(r.text) == 1 && strings.ContainsAny(r.text, directionMarks+string(softHyphen))
	return r.before < utf8.RuneSelf && r.after < utf8.RuneSelf && r.before != '@' && r.before != '#' && !lone
}

// isFlag reports whether tags name the flag of a part of Britain, the United
// States or Canada. Fonts draw no others, so any other is hidden text.
func isFlag(run string) bool {
	code, ended := strings.CutSuffix(strings.TrimRight(run, string(emojiStyle)), string(cancelTag))
	code = fromTags(code)
	return ended && (code == "gbeng" || code == "gbsct" || code == "gbwls" || code == "gbnir" ||
		len(code) == 4 && (code[:2] == "us" || code[:2] == "ca"))
}

// usesJoiners picks the scripts whose spelling needs joiners, marks of direction or word breaks.
func usesJoiners(r rune) bool {
	return '\u0590' <= r && r <= '\u11ff' || '\u1780' <= r && r <= '\u18af' || isRightToLeft(r)
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isWord(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' || r == '_' }
