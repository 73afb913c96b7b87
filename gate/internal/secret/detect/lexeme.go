package detect

import "bytes"

// A lexeme is a word or an operator. Hunks start anywhere and strings nest in
// strings, so no grammar applies: these are what all common syntaxes share, and
// quotes and backslashes count as spaces.
type lexeme struct {
	class      lexemeClass
	start, end int
}

type lexemeClass int

const (
	// edge is the end of a statement, or of what may be read.
	edge lexemeClass = iota
	word
	// binder is `=`, `:`, `=>`, `:=`, `==` and the like.
	binder
	// tagEnd is the `>` of an XML tag.
	tagEnd
	// alternative is `||`, `??`, `?:` and the like.
	alternative
	comma
	opening
	closing
	lineBreak
	// bullet is the dash that starts an item in YAML.
	bullet
)

// maxReach is how many bytes may lie between a name and its value.
const maxReach = 320

var (
	wordChars     = newCharset(alphanumerics + "_-.")
	operatorChars = newCharset("=:>?|!")
)

// reader reads lexemes leftward.
type reader struct {
	text      []byte
	at, floor int
}

func leftOf(text []byte, at int) reader { return reader{text, at, max(0, at-maxReach)} }

func (r reader) peek() lexeme { return r.next() }

func (r *reader) next() lexeme {
	for r.at > r.floor {
		end := r.at
		r.at--
		if class, ok := r.classify(end); ok {
			return lexeme{class, r.at, end}
		}
	}
	return lexeme{edge, r.at, r.at}
}

// classify moves to the start of the lexeme that ends at end, if one does.
func (r *reader) classify(end int) (lexemeClass, bool) {
	switch b := r.text[r.at]; {
	case wordChars[b]:
		return r.word(end)
	case operatorChars[b]:
		r.at = operatorChars.back(r.text, end, min(3, end-r.floor))
		return classOfOperator(r.text[r.at:end])
	case b == ',':
		return comma, true
	case b == '(' || b == '[' || b == '{':
		return opening, true
	case b == ')' || b == ']' || b == '}':
		return closing, true
	case b == '\n':
		return lineBreak, true
	default:
		return edge, b == ';'
	}
}

func (r *reader) word(end int) (lexemeClass, bool) {
	r.at = wordChars.back(r.text, end, min(2*maxName, end-r.floor))
	if r.at > 0 && r.text[r.at-1] == '\\' && bytes.IndexByte([]byte("nrt"), r.text[r.at]) >= 0 {
		if end-r.at == 1 {
			return lineBreak, r.text[r.at] == 'n'
		}
		r.at++
	}
	switch w := r.text[r.at:end]; {
	case len(bytes.Trim(w, "-.")) > 0:
		return word, true
	case r.at > 0 && r.text[r.at-1] == '<':
		return binder, true
	default:
		before := blanks.back(r.text, r.at, maxName)
		return bullet, string(w) == "-" && (before == 0 || r.text[before-1] == '\n')
	}
}

func classOfOperator(op []byte) (lexemeClass, bool) {
	switch string(op) {
	case "::", "!", "|":
		return edge, false
	case "||", "??", "?:", "?":
		return alternative, true
	case ">":
		return tagEnd, true
	}
	return binder, true
}
