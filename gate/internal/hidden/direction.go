package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The explicit controls of Unicode's bidirectional algorithm, by its own abbreviations.
const (
	lre, rle, pdf, lro, rlo = '\u202a', '\u202b', '\u202c', '\u202d', '\u202e'
	lri, rli, fsi, pdi      = '\u2066', '\u2067', '\u2068', '\u2069'
)

func isControl(r rune) bool { return lre <= r && r <= rlo || lri <= r && r <= pdi }

func isIsolate(r rune) bool { return lri <= r && r <= fsi }

func isRightToLeft(r rune) bool {
	return r >= '\u0590' && unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

// span is the text from a control to its terminator or, with none, to the line's end.
type span struct {
	text           string
	closed, nested bool
}

// reordered returns the spans of a line that display code out of its order.
func reordered(line string, prose bool) string {
	var found strings.Builder
	for {
		start := strings.IndexFunc(line, func(r rune) bool { return isControl(r) && r != pdf && r != pdi })
		if start < 0 {
			return found.String()
		}
		s := spanAt(line[start:])
		if s.misleads(prose) {
			found.WriteString(s.text)
		}
		line = line[start+len(s.text):]
	}
}

// spanAt pairs controls as a renderer does: PDF ends no isolate, and PDI ends all that its isolate holds.
func spanAt(line string) (s span) {
	var open []rune
	isolates := 0
	for i, r := range line {
		switch {
		case !isControl(r):
		case r == pdf:
			if !isIsolate(open[len(open)-1]) {
				open = open[:len(open)-1]
			}
		case r == pdi:
			for before := isolates; isolates > 0 && isolates == before; open = open[:len(open)-1] {
				if isIsolate(open[len(open)-1]) {
					isolates--
				}
			}
		default:
			if open = append(open, r); isIsolate(r) {
				isolates++
			}
			s.nested = s.nested || len(open) > 1
		}
		if len(open) == 0 {
			s.text, s.closed = line[:i+utf8.RuneLen(r)], true
			return s
		}
	}
	s.text = strings.TrimRight(line, "\r\n")
	return s
}

func (s span) misleads(prose bool) bool {
	has := func(control rune) bool { return strings.ContainsRune(s.text, control) }
	letters := strings.ContainsFunc(s.text, isLetter)
	visible := strings.ContainsFunc(s.text, func(r rune) bool { return '!' <= r && r <= '~' })
	switch {
	case has(rlo) && letters:
		return true
	case strings.ContainsFunc(s.text, isRightToLeft):
		// Translators leave controls open, which does no harm while no code follows.
		return !prose && s.reachesCode()
	case has(rlo):
		return visible
	case has(rli) || has(rle):
		return visible && (!s.closed || s.nested || s.leavesItsToken())
	case has(lro):
		return letters
	default:
		// With nothing that runs right to left, only an isolate that stays open is out of place.
		return letters && !s.closed && strings.ContainsFunc(s.text, isIsolate)
	}
}

// leavesItsToken reports whether a span runs over the edge of a string or a comment.
func (s span) leavesItsToken() bool {
	return strings.Contains(s.text, "*/") || strings.Contains(s.text, "/*") || strings.Count(s.text, `"`)%2 == 1 ||
		strings.Count(s.text, "'")%2 == 1 || strings.Count(s.text, "`")%2 == 1
}

// reachesCode reports whether the span goes on, past such an edge, over a name or a number.
func (s span) reachesCode() bool {
	edge := strings.IndexAny(s.text, "\"'`*")
	return edge >= 0 && s.leavesItsToken() && strings.ContainsFunc(s.text[edge:], isWord)
}
