package hidden

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/internal/text"
)

// maxShown is where a quotation is cut, in bytes before it is escaped.
const maxShown = 200

// describe says what a line hides and shows it, with secrets masked and in ASCII alone.
func (s *Scanner) describe(line string, prose bool) string {
	found := inspect(line, prose)
	if found.kind == reordering {
		// The name that marks a secret may stand before the first control.
		masked := s.Mask(strings.TrimRight(line, "\r\n"))
		return fmt.Sprintf("has %s, so it is displayed in a different order from the one in which it is stored: %s",
			found.kind, quote(masked[max(strings.IndexFunc(masked, isControl), 0):]))
	}
	invisible := keep(found.text, isInvisible)
	count := fmt.Sprintf("hides %s (%d)", found.kind, utf8.RuneCountInString(invisible))
	if decoded := decode(found.kind, invisible); isText(decoded) {
		return count + ", which spell " + quote(s.Mask(decoded))
	}
	return count + ": " + strconv.QuoteToASCII(fmt.Sprintf("%.12s", invisible))
}

func quote(s string) string { return strconv.QuoteToASCII(text.Clip(s, maxShown)) }

// decode reads invisible characters in the way that each kind is commonly used to carry text.
func decode(k kind, invisible string) string {
	switch k {
	case tags:
		return fromTags(keep(invisible, func(r rune) bool { return firstTag+' ' <= r && r < cancelTag || r == firstTag+'\n' }))
	case selectors:
		return fromSelectors(invisible)
	default:
		return fromBits([]rune(invisible))
	}
}

// fromTags gives the ASCII that tags mirror.
func fromTags(invisible string) string {
	return strings.Map(func(r rune) rune {
		if isTag(r) {
			return r - firstTag
		}
		return r
	}, invisible)
}

// fromSelectors takes each of the 256 selectors for a byte, but for an emoji's own.
func fromSelectors(invisible string) string {
	var data []byte
	for _, r := range strings.TrimLeft(invisible, string(emojiStyle)+string(textStyle)) {
		if r >= firstRareSelector {
			data = append(data, byte(r-firstRareSelector+16))
		} else {
			data = append(data, byte(r-'\ufe00'))
		}
	}
	return string(data)
}

// fromBits takes two characters for 0 and 1. ASCII starts with a 0, which tells them apart.
func fromBits(bits []rune) string {
	if len(bits)%8 != 0 {
		return ""
	}
	data := make([]byte, len(bits)/8)
	for i, bit := range bits {
		if data[i/8] <<= 1; bit != bits[0] {
			data[i/8] |= 1
		}
	}
	return string(data)
}

func isText(s string) bool {
	return s != "" && utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

func keep(s string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, s)
}
