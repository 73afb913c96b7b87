package detect

import (
	"bytes"
	"slices"
	"strings"
)

// tie says how closely a name belongs to a value. The looser it is, the more
// the value must look like a secret by itself.
type tie int

const (
	// nearby is a name earlier in the same sentence or list.
	nearby tie = iota + 1
	// enclosing is a name that is given the expression in which the value stands.
	enclosing
	// paired is a setter, a flag, a sibling field or the like.
	paired
	// assigned is `name = value`.
	assigned
)

// owner is the name that belongs to a value. The zero owner is none.
type owner struct {
	role       role
	tie        tie
	start, end int
}

// A walk finds a value's owner. It reads leftward from the value, lexeme by
// lexeme, and each thing that it crosses may loosen the tie. It ends at the
// first name of a credential, or at a name that takes the value for something else.
type walk struct {
	*pass
	reader
	value literal
	tie   tie
	// last is the lexeme to the right of the one at hand, line breaks aside.
	last lexeme
	// depth counts the brackets that were closed before the value.
	depth int
	// commas counts the items before the value in its own list.
	commas int
	// item counts those in the innermost list that has not been left.
	item int
	// words counts the words that were crossed.
	words int
	// inList is set from a comma to the bracket that opens its list.
	inList bool
	// fallback is a call that may take a key, which owns the value unless a credential's name does.
	fallback owner
}

// maxWords is how many words may stand between a name and its value.
const maxWords = 10

func (p *pass) ownerOf(v literal) owner {
	w := walk{pass: p, reader: leftOf(p.text, v.from), value: v, tie: assigned}
	if o := w.owner(); o.role >= possible {
		return o
	}
	return w.fallback
}

func (w *walk) owner() owner {
	for w.words <= maxWords {
		l := w.next()
		if l.class == word {
			if o, done := w.name(l); done {
				return o
			}
		} else if o, done := w.target(l); done {
			return o
		} else if !w.cross(l) {
			break
		}
		if l.class != lineBreak {
			w.last = l
		}
	}
	return owner{}
}

func (w *walk) loosen(to tie) { w.tie = min(w.tie, to) }

// cross reports whether the value's name may lie beyond a lexeme that is no word.
func (w *walk) cross(l lexeme) bool {
	switch l.class {
	case lineBreak:
		// A statement goes on from a line that ends in an operator, and a command from one that ends in a backslash.
		w.loosen(paired)
		w.words++
		before := w.peek()
		if w.last.class == bullet && bytes.HasPrefix(w.pass.text[before.start:before.end], []byte("--")) {
			w.words = 0 // A list of arguments has a flag and its value on a line each.
			return true
		}
		return before.class != word && before.class != closing && before.class != edge || w.last.class == alternative ||
			isContinued(w.pass.text[:l.start])
	case binder:
		if l.end-l.start > 1 && (w.pass.text[l.start] == '!' || w.pass.text[l.start] == w.pass.text[l.start+1]) {
			w.loosen(paired) // It compares.
		}
		return !w.inList || w.depth > 0 || w.words <= 2 && w.pass.text[l.start] == '='
	case comma:
		if w.depth == 0 {
			w.loosen(paired)
			w.commas, w.item, w.inList = w.commas+1, w.item+1, true
			w.skipDataSource()
		}
	case opening:
		if w.depth > 0 {
			w.depth--
			break
		}
		w.loosen(paired)
		w.inList, w.item = false, 0
	case closing:
		w.depth++
	case alternative, bullet:
		w.loosen(paired)
	case edge:
		return w.depth > 0 && l.start < l.end
	case word, tagEnd:
	}
	return true
}

// target finds the value's name by its position, where a list of values is given to a list of
// names: `user, password = …` and `(user, password) VALUES (…)`. It reports whether one is.
func (w *walk) target(l lexeme) (o owner, done bool) {
	text, left := w.pass.text, w.reader
	isRow := l.class == opening && w.depth == 0 && l.start > len("values ") &&
		bytes.EqualFold(bytes.TrimSpace(text[l.start-len("values "):l.start]), []byte("values"))
	if isRow {
		if left.next(); left.next().class != closing {
			return owner{}, false
		}
	} else if l.class != binder || w.depth > 0 || text[l.end-1] != '=' || l.start == 0 || text[l.start-1] != ' ' || l.end-l.start > 1 && text[l.start] != ':' {
		return owner{}, false
	}
	var names []lexeme
	var end lexeme
	for {
		if end = left.next(); end.class != word {
			return owner{}, false
		}
		names = append(names, end)
		if end = left.next(); end.class != comma {
			break
		}
	}
	// A list that starts at a bracket or after an operator is one of parameters or of declarations.
	above := left.peek()
	continues := above.class == comma || above.class == opening && text[above.start] == '('
	startsStatement := end.class == lineBreak && !continues || end.class == edge
	if len(names) < 2 || w.item >= len(names) || isRow != (end.class == opening) || !isRow && (!startsStatement || w.item == 0 && w.isOnlyItem() && w.tie == assigned) {
		return owner{}, false
	}
	name := names[len(names)-1-w.item]
	return owner{w.roleOf(text[name.start:name.end]), paired, name.start, name.end}, true
}

// isOnlyItem reports whether no further item follows the value on its line.
func (w *walk) isOnlyItem() bool {
	text := w.pass.text
	after := blanks.skip(text, quotes.skip(text, w.value.end))
	return after == len(text) || text[after] != ',' || endsLine(text, after+1)
}

// skipDataSource crosses a string such as "pgsql:host=db;dbname=app" before a user
// and a password, whose operators are not those of the call.
func (w *walk) skipDataSource() {
	before := w.pass.text[w.floor:w.at]
	if last := len(before) - 1; w.commas == 2 && last > 0 && quotes[before[last]] {
		if open := bytes.LastIndexByte(before[:last], before[last]); open > 0 && bytes.HasSuffix(bytes.TrimSpace(before[:open]), []byte("(")) {
			w.at = w.floor + open
		}
	}
}

// name judges a word on the way, and reports whether it ends the walk.
func (w *walk) name(l lexeme) (o owner, done bool) {
	text := w.pass.text
	r := w.roleOfPhrase(l)
	first := w.words == 0
	w.words++
	if flag := w.shortFlag(l); first && flag != "" {
		if o := w.command(flag); o.role == password || strings.Contains(usualFlags, flag) {
			return o, true
		}
	}
	switch {
	case w.last.class == tagEnd && w.isClosingTag(l):
		return owner{}, true
	case w.binds(l):
		return w.boundName(l, r)
	case w.last.class == opening && w.depth == 0:
		return w.callee(l, r)
	case r >= possible && w.commas == 1 && w.words == 2 && w.last.class == word && quotes[text[l.end+1]] && takesAccount(text[l.start:l.end]):
		return owner{password, paired, l.start, l.end}, true // a call without brackets
	case r >= possible:
		return owner{r, w.tieOfMention(l, first), l.start, l.end}, true
	case first && !w.inList && string(text[l.start:l.end]) == "login":
		return owner{token, nearby, l.start, l.end}, true
	case !w.inList && (r == neutral || l.end-l.start == 1 && isDigit(text[l.start])):
		w.words--
	case r == descriptive && first && w.last.class == edge:
		return owner{}, true
	default:
		if !w.inList && w.depth == 0 {
			w.loosen(enclosing)
		}
	}
	return owner{}, false
}

// roleOfPhrase reads a word such as "key" with the one before it, as in "API key" and "public key".
func (w *walk) roleOfPhrase(l lexeme) role {
	text := w.pass.text
	r := w.roleAt(l.start, l.end)
	if r != possible || l.end-l.start != len("key") || l.start < 2 || text[l.start-1] != ' ' || !isLetter(text[l.start-2]) {
		return r
	}
	phrase := w.roleOf(text[wordChars.back(text, l.start-1, maxName):l.end])
	if phrase == descriptive && w.code && w.last.class == binder && text[w.last.start] == '=' {
		return r // In `public key = …` the first word is the language's.
	}
	return phrase
}

// binds reports whether the word is on the left of an assignment, as in `name =`, `env["name"] =` and `<name>`.
func (w *walk) binds(l lexeme) bool {
	if w.last.class != closing {
		return (w.last.class == binder || w.last.class == tagEnd) && !w.inList
	}
	text := w.pass.text
	after := blanks.skip(text, w.last.end)
	return text[w.last.start] == ']' && after < len(text) && text[after] == '=' && !isDigit(text[l.start])
}

func (w *walk) isClosingTag(l lexeme) bool {
	return bytes.HasSuffix(w.pass.text[:l.start], []byte("</"))
}

func (w *walk) boundName(l lexeme, r role) (owner, bool) {
	text := w.pass.text
	before := w.peek()
	switch {
	case r == possible && w.commas == 1 && w.tie == paired && takesAccount(text[l.start:l.end]):
		return owner{password, paired, l.start, l.end}, true
	case r == possible && w.isListKey(l):
		return owner{}, true
	case r >= possible:
		return owner{r, w.tie, l.start, l.end}, true
	case before.class == binder && text[before.start] == ':' && text[w.last.start] == '=' && l.end < w.last.start:
		return owner{}, false // `name: Type = value`
	case r == neutral && before.class == word && text[w.last.start] == '=' && l.end < w.last.start && w.roleOf(text[before.start:before.end]) >= possible:
		return owner{w.roleOf(text[before.start:before.end]), w.tie, before.start, before.end}, true // `name Type = value`
	case r == neutral, w.last.class == tagEnd && before.class == binder:
		return w.labelled(), true
	case text[w.last.start] == ':' && (before.class == alternative || w.followsTernary(l)):
		w.loosen(enclosing)
		return owner{}, false
	case r != descriptive:
		return w.held(l), true
	}
	return owner{}, true
}

// isListKey recognises the `key` that tells a list's items apart: an attribute in markup, or a field with a UUID.
func (w *walk) isListKey(l lexeme) bool {
	text := w.pass.text
	if !bytes.EqualFold(text[l.start:l.end], []byte("key")) {
		return false
	}
	isAttribute := text[l.end] == '=' && (quotes[text[l.end+1]] || text[l.end+1] == '{') && l.start > 0 && (spaces[text[l.start-1]] || text[l.start-1] == ':')
	if isAttribute && hasAnySuffix(w.path, ".jsx", ".tsx", ".vue", ".js", ".mdx") {
		return true
	}
	value := bytes.Trim(text[w.value.start:w.value.end], "{}")
	return isUUID(value) && (isAttribute && !w.code || w.code && text[w.last.start] == ':')
}

// held returns the name of the table of credentials that a key lies in.
func (w *walk) held(key lexeme) owner {
	o := w.holder
	if o.role == unrelated || o.start < w.floor || o.end > key.start || !w.holds(lexeme{word, o.start, o.end}) || bytes.IndexByte(w.pass.text[o.end:key.start], '}') >= 0 {
		return owner{}
	}
	if o.role == token {
		o.tie = nearby
	}
	return o
}

// followsTernary tells the colon of `a ? b : value` by the space before it.
func (w *walk) followsTernary(l lexeme) bool {
	return w.pass.text[w.last.start-1] == ' ' && bytes.Contains(w.pass.text[max(w.floor, l.start-maxName):l.start], []byte(" ? "))
}

// callee judges the word before the bracket that holds the value.
func (w *walk) callee(l lexeme, r role) (owner, bool) {
	o := owner{r, w.tie, l.start, l.end}
	text := w.pass.text
	after := blanks.skip(text, quotes.skip(text, w.value.end))
	isFirstOfSeveral := w.commas == 0 && after < len(text) && text[after] == ','
	switch {
	case r >= possible && !w.value.quoted && text[l.end] == ' ' && text[w.last.start] == '(': // It is a sentence's bracket.
		o.tie = nearby
	case w.commas > 0 && w.tie == paired && (r == opener || r >= possible && takesAccount(text[l.start:l.end])):
		o.role = password
	case r >= possible && (isFirstOfSeveral || w.commas > 0):
		o.tie = min(o.tie, enclosing)
	case r >= possible:
	case r == hasher && w.value.quoted:
		o.role, o.tie = password, enclosing
	case r == keyed && w.value.quoted && w.commas > 1:
		o.role, o.tie = password, enclosing
	case r == keyed && w.value.quoted && w.commas == 1:
		o.role, o.tie = token, enclosing
	case r == descriptive && string(text[l.start:l.end]) != ".type": // which fills in a form
		return owner{}, true
	default:
		if r == keyed && w.value.quoted {
			w.fallback = owner{possible, enclosing, l.start, l.end}
		}
		if r != neutral || w.commas > 0 {
			w.loosen(enclosing)
		}
		return owner{}, false
	}
	return o, true
}

// takesAccount reports whether a call of this name is given a user and then a password.
func takesAccount(callee []byte) bool {
	return containsAny(string(bytes.ToLower(callee)), "auth", "credential", "password", "hmac")
}

// tieOfMention ties a credential's name that is neither assigned to nor called.
func (w *walk) tieOfMention(l lexeme, first bool) tie {
	text := w.pass.text
	name := text[l.start:l.end]
	quoted := l.end < len(text) && (quotes[text[l.end]] || text[l.end] == '\\') && l.start > 0 && quotes[text[l.start-1]]
	isSelector := l.start > 1 && text[l.start-1] == '#' && quotes[text[l.start-2]]
	isConstant := !slices.ContainsFunc(name[bytes.LastIndexByte(name[:len(name)-1], '.')+1:], isLower)
	marked := quoted || isSelector || name[0] == '-' || l.start > 0 && (text[l.start-1] == ':' || text[l.start-1] == '{' && !w.code) || isConstant
	switch {
	case !quoted && bytes.EqualFold(name, []byte("pass")), // By itself it is a verb.
		quoted && !w.value.quoted && (w.last.class == edge || w.last.class == closing): // It is a value itself.
		return nearby
	case !first && !w.inList && w.last.class != word:
		return min(w.tie, enclosing)
	case first && w.commas == 1 && w.value.quoted && !marked && w.peek().class == opening && w.roleOf(name) >= token: // `copy(password, "…")`
		return min(w.tie, enclosing)
	case !first, w.inList && (!marked || w.commas > 1):
		return nearby
	case marked, w.value.quoted, w.last.class == alternative, w.startsLine(l):
		return min(w.tie, paired)
	}
	return min(w.tie, enclosing)
}

func (w *walk) startsLine(l lexeme) bool {
	at := blanks.back(w.pass.text, l.start, maxName)
	return at == 0 || w.pass.text[at-1] == '\n'
}

// labelled finds the name of a value whose own field is only called `value` or
// `default`: a sibling field that labels it, or else what holds them both.
func (w *walk) labelled() owner {
	text := w.pass.text
	// held is the last name that was read, which is the label if a label's field comes next.
	var held, outer owner
	for right := (lexeme{}); ; {
		l := w.next()
		switch {
		case l.class == edge || l.class == bullet || l.class == closing && text[l.start] == '}' || isEmptyTagEnd(text, l):
			return w.labelAfter(outer)
		case l.class != word || w.isClosingTag(l):
		case (right.class == binder || right.class == tagEnd) && isLabelField(text[l.start:l.end]):
			if held.role < possible {
				return owner{}
			}
			return held
		default:
			held = owner{w.roleOf(text[l.start:l.end]), min(w.tie, paired), l.start, l.end}
			if held.role == neutral && right.class == binder && bytes.EqualFold(text[l.start:l.end], []byte("value")) {
				return w.labelAfter(outer) // This is another item's.
			}
			if outer.role == unrelated && held.role >= possible && w.holds(l) {
				outer = held
			}
		}
		right = l
	}
}

func isEmptyTagEnd(text []byte, l lexeme) bool {
	return l.class == tagEnd && l.start > 0 && text[l.start-1] == '/'
}

// holds reports whether a name may be of what holds the value: it is on the same line, or on one that is indented less.
func (w *walk) holds(l lexeme) bool {
	text := w.pass.text[w.floor:w.value.from]
	indent := func(at int) int {
		start := bytes.LastIndexByte(text[:at], '\n') + 1
		return blanks.skip(text, start) - start
	}
	at := l.start - w.floor
	return bytes.IndexByte(text[at:], '\n') < 0 || indent(at) < indent(len(text))
}

// labelAfter finds a label that follows the value in the same item, and otherwise returns outer.
func (w *walk) labelAfter(outer owner) owner {
	text := w.pass.text[:min(len(w.pass.text), w.value.end+maxReach/2)]
	for at := w.value.end; at < len(text) && bytes.IndexByte([]byte("}>)"), text[at]) < 0; at++ {
		end := wordChars.skip(text, at)
		if string(text[at:end]) == "-" {
			break
		}
		if start := labelGap.skip(text, end); isLabelField(text[at:end]) && bytes.ContainsAny(text[end:start], "=:") {
			end = wordChars.skip(text, start)
			if r := w.roleOf(text[start:end]); r >= possible {
				return owner{r, paired, start, end}
			}
			return owner{}
		}
		at = end
	}
	return outer
}

var labelGap = newCharset(" \t\"'\\=:")

// isLabelField recognises the field that says what its sibling's value is.
func isLabelField(name []byte) bool {
	var lower [len("parameterkey")]byte
	if len(name) > len(lower) {
		return false
	}
	for i, b := range name {
		lower[i] = b | 0x20
	}
	switch string(lower[:len(name)]) {
	case "name", "key", "parameterkey", "variable", "property", "header", "param-name":
		return true
	}
	return false
}
