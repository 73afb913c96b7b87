package detect

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxName  = 64
	maxValue = 4096
	// shortestValue is the length of the shortest value that is judged at all.
	shortestValue = 4
)

// literal is what may be a value: a string, a bare word or a list of bytes.
type literal struct {
	// from is where its quote and the quote's prefix begin.
	from, start, end int
	quoted, isList   bool
}

var (
	bareChars = newCharset(alphanumerics + "!#$%*+-./:=?@^_~|")
	// blobChars make up a value that may be longer than maxValue, such as a key store in base64. No value starts inside one.
	blobChars = newCharset(alphanumerics + "+/_-.")
	padding   = newCharset("=")
	// openers are the bytes after which a value may start.
	openers      = newCharset(" \t\n\"'`=:>([{,")
	quotes       = newCharset("\"'`")
	spaces       = newCharset(" \t\r\n")
	continuators = newCharset(`=:([{,|>?-\`)
)

// named takes a keyword that ends at `at`. If its word names a credential, the
// values within that name's reach are judged.
func (p *pass) named(at int) {
	if at <= p.nameTo {
		return
	}
	start, end := wordChars.back(p.text, at-1, maxName), wordChars.skip(p.text, at-1)
	if p.nameTo = end; end-start > 2*maxName {
		return
	}
	r := p.roleAt(start, end)
	if r < keyed || r == keyed && !bytes.HasPrefix(p.text[end:], []byte("(")) || r == program && end < len(p.text) && !blanks[p.text[end]] && !quotes[p.text[end]] {
		return
	}
	if r >= token {
		p.comparedValue(owner{r, enclosing, start, end})
		p.escapedValue(owner{r, paired, start, end})
		p.noteHolder(owner{r, enclosing, start, end})
	}
	from, left := max(end, p.valuesTo), leftOf(p.text, start)
	isLabel := false
	if l := left.next(); l.class == binder || l.class == tagEnd {
		l = left.next()
		isLabel = isLabelField(p.text[l.start:l.end])
	}
	to := p.reach(end, isLabel, p.text[start] == '-')
	if isLabel { // Its value may come first.
		from, p.labelTo = min(from, max(1, p.labelTo, start-maxReach/2)), to
	}
	p.values(from, to)
}

var comparisonChars = newCharset(" \t,=(")

// comparedValue judges the one value that comes before its name: `assertEquals("value", name)` and `"value" == name`.
func (p *pass) comparedValue(o owner) {
	end := comparisonChars.back(p.text, o.start, shortest)
	end = len(bytes.TrimSuffix(p.text[:end], []byte(".equals"))) - 1
	if end < 0 || end == o.start-1 || !quotes[p.text[end]] {
		return
	}
	line := p.lineBefore(end)
	open := bytes.LastIndexByte(line, p.text[end])
	between := p.text[end:o.start]
	if open < 0 || !containsAny(string(between), "==", ".equals") &&
		!bytes.HasSuffix(bytes.TrimRight(bytes.TrimSuffix(line[:open], []byte("t, ")), "s("), []byte("qual")) {
		return
	}
	start := end - len(line) + open
	p.judgeOwned(literal{from: start, start: start + 1, end: end, quoted: true}, o)
}

// escapedGaps are `"`, `=`, `:` and a space, as an address or a page escapes them.
var escapedGaps = []string{"%22", "%3d", "%3a", "%20", "&quot;", "&#34;", "&#x22;", ":", "=", " "}

// escapedValue judges the value of a name that stands in escaped text: `token%3Dvalue`.
func (p *pass) escapedValue(o owner) {
	if o.end == len(p.text) || p.text[o.end] != '%' && p.text[o.end] != '&' {
		return
	}
	gap := lowerASCII(string(p.text[o.end:min(len(p.text), o.end+maxName)]))
	rest := gap
	for {
		i := slices.IndexFunc(escapedGaps, func(escape string) bool { return strings.HasPrefix(rest, escape) })
		if i < 0 {
			break
		}
		rest = rest[len(escapedGaps[i]):]
	}
	if gap = gap[:len(gap)-len(rest)]; containsAny(gap, "%3d", "%3a", ":", "=") {
		start := o.end + len(gap)
		p.judgeOwned(literal{from: start, start: start, end: tokenChars.skip(p.text[:min(len(p.text), start+maxValue)], start), quoted: true}, o)
	}
}

// noteHolder remembers a plural that is given a table, whose values are credentials whatever their keys: `passwords: {admin: …}`.
func (p *pass) noteHolder(o owner) {
	if upper(p.text[o.end-1]) != 'S' || upper(p.text[o.end-2]) == 'S' {
		return
	}
	at := labelGap.skip(p.text[:min(len(p.text), o.end+shortest)], o.end)
	if at < len(p.text) && bytes.ContainsAny(p.text[o.end:at], ":=") && strings.IndexByte("{\r\n", p.text[at]) >= 0 {
		p.holder = o
	}
}

// reach returns how far the values of the name that ends at `at` may lie: to
// the end of its line, and further while the statement seems to go on.
func (p *pass) reach(at int, isLabel, isFlag bool) int {
	text := p.text[:min(len(p.text), at+maxReach)]
	end := lineEnd(text, at)
	last := text[spaces.back(text, end, end-at)-1]
	lines := 0
	switch {
	case last == '{' || last == '(' || last == '[':
		lines = 4
	case isLabel || isFlag || continuators[last]:
		lines = 2
	}
	for ; lines > 0 && end < len(text); lines-- {
		end = lineEnd(text, end+1)
	}
	return end
}

// values judges whatever starts like a value between from and to.
func (p *pass) values(from, to int) {
	text, at := p.text, from
	for ; at < to; at++ {
		if !openers[text[at-1]] || spaces[text[at]] || quotes[text[at]] {
			continue
		}
		if v, ok := p.literalAt(at); ok {
			if end := p.judge(v); end > 0 {
				at = end
			}
		}
	}
	p.valuesTo = max(p.valuesTo, at)
}

// literalAt bounds the value that starts at `at`, if it is worth a search for its name.
func (p *pass) literalAt(at int) (v literal, ok bool) {
	text := p.text
	if at+maxValue <= len(text) && blobChars[text[at+maxValue-1]] && blobChars.skip(text[:at+maxValue], at) == at+maxValue {
		from := quotes.back(text, at, len(`"""`))
		return literal{from: from, start: at, end: padding.skip(text, blobChars.skip(text, at)), quoted: true}, true
	}
	isGlued := bytes.HasPrefix(text[at:], []byte("-p")) && !bytes.HasPrefix(text[at:], []byte("-pass"))
	bytesTo := bytesEnd(text, at)
	if quotes[text[at-1]] && !isGlued {
		if v, ok = stringAt(text, at); ok {
			v.isList = bytesTo == v.end && bytesTo > at
			value := text[v.start:v.end]
			return v, len(value) >= shortestValue && (v.isList || followsOperator(text, v.from) || !isPlainText(value) || isKeyboardNoise(value))
		}
	}
	if bytesTo > at {
		return literal{from: at, start: at, end: bytesTo, isList: true}, true
	}
	v = literal{from: at, start: at}
	switch {
	case text[at] == '-' && text[at-1] == ':': // ${NAME:-value}
		v.start++
	case isGlued && (text[at-1] == ' ' || quotes[text[at-1]]):
		v.quoted = quotes[text[at-1]]
		v.from, v.start = at+2, at+2
	case text[at] == '=' || text[at] == '>' && text[at-1] == '=':
		return v, false
	}
	if v.start >= p.bareTo || v.start < p.bareFrom {
		p.bareFrom, p.bareTo, p.bareTries = v.start, bareChars.skip(text[:min(len(text), v.start+maxValue+1)], v.start), 0
	}
	// A run such as `a=b=c=d` holds many values, and each try reads to its end.
	const maxTries = 6
	if p.bareTries++; p.bareTries > maxTries || p.bareTo-v.start > maxValue {
		return v, false
	}
	v.end = p.bareTo
	value := text[v.start:v.end]
	if !followsOperator(text, at) {
		return v, len(value) >= shortest && !isPlainText(value)
	}
	// In a program most of what follows an operator is an identifier.
	return v, !p.code || text[at-1] == '=' || len(value) >= shortestValue && (!isPlainText(value) || isUpper(value[0]) && isUpper(value[len(value)-1]))
}

func followsOperator(text []byte, at int) bool {
	before := blanks.back(text, at, maxName)
	return before > 0 && operatorChars[text[before-1]]
}

var digitsAndSymbols = newCharset("0123456789!@#$%^&*")

// isPlainText holds for a sentence, and for words with no digit or symbol. They are a value only where they are assigned.
func isPlainText(value []byte) bool {
	if bytes.IndexByte(value, ' ') >= 0 {
		return true
	}
	for _, b := range value {
		if digitsAndSymbols[b] {
			return false
		}
	}
	return 2*noise(value) < len(value)
}

// stringAt bounds the string whose opening quote ends at `at`.
func stringAt(text []byte, at int) (literal, bool) {
	quote := text[at-1]
	from := at - 1
	for from > max(0, at-8) && (text[from-1] == quote || text[from-1] == '\\') {
		from--
	}
	prefix := nameChars.back(text, from, 3)
	if prefix < from && !slices.Contains([]string{"b", "r", "f", "u", "rb", "br", "L", "N", "E", "u8", "-p"}, string(text[prefix:from])) {
		return literal{}, false // It closes a string.
	}
	if prefix < from && text[prefix] != '-' {
		from = prefix
	}
	inside := text[at:min(len(text), at+maxValue)]
	n := bytes.IndexByte(inside, quote)
	if n < 0 || bytes.IndexByte(inside[:n], '\n') >= 0 {
		return literal{}, false
	}
	return literal{from: from, start: at, end: at + len(bytes.TrimRight(inside[:n], `\`)), quoted: true}, true
}

// valueFrom bounds the string or the bare word at `at`.
func valueFrom(text []byte, at int) (start, end int, quoted bool) {
	if at < len(text) && quotes[text[at]] {
		v, ok := stringAt(text, at+1)
		return v.start, v.end, ok
	}
	return at, bareChars.skip(text, at), false
}

// lineBefore returns the line up to `at`, or as much of it as is within reach.
func (p *pass) lineBefore(at int) []byte {
	before := p.text[max(0, at-maxReach):at]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// isProgram reports whether a bare word at this place is an identifier: it is
// in a file of code, and in neither a string nor a comment.
func (p *pass) isProgram(at int) bool {
	if !p.code {
		return false
	}
	line := p.lineBefore(at)
	trimmed := string(bytes.TrimSpace(line[:min(len(line), maxName)]))
	return bytes.Count(line, []byte(`"`))%2 == 0 && bytes.Count(line, []byte("'"))%2 == 0 && !hasAnyPrefix(trimmed, "//", "# ", "* ")
}

// wholeWord widens a bare value to all that a line of settings gives it, with
// the punctuation that would end it in a program.
func (p *pass) wholeWord(v literal, o owner) int {
	text := p.text[:min(len(p.text), v.start+maxName)]
	if o.tie < paired || p.code || v.end >= len(text) {
		return v.end
	}
	if text[v.start-1] == '>' {
		if n := bytes.Index(text[v.start:], []byte("</")); n > 0 && !bytes.ContainsAny(text[v.start:v.start+n], " \n<") {
			return v.start + n
		}
		return v.end
	}
	if o.end+1 == v.start && o.start > 0 && quotes[text[o.start-1]] { // "NAME=value"
		if n := bytes.IndexByte(text[v.start:], text[o.start-1]); n > v.end-v.start && !bytes.ContainsAny(text[v.start:v.start+n], " \n;&,\\") {
			return v.start + n
		}
	}
	if lead := string(bytes.Trim(p.lineBefore(o.start), " \t#-\uFEFF")); !slices.Contains([]string{"", "export", "ENV", "ARG", "set", "name:"}, lead) {
		return v.end
	}
	n := bytes.IndexAny(text[v.start:], " \t\r\n")
	if n < 0 {
		n = len(text) - v.start
	}
	if whole := text[v.start : v.start+n]; !endsLine(p.text, v.start+n) || len(bytes.TrimRight(whole, `,;"'\`)) <= v.end-v.start {
		return v.end
	}
	return v.start + n
}

func endsLine(text []byte, at int) bool {
	at = blanks.skip(text, at)
	return at == len(text) || strings.IndexByte("\r\n#", text[at]) >= 0
}

// isLiteral tells a bare value from an expression, a type or a sentence.
func (p *pass) isLiteral(v literal, o owner) bool {
	value, program := p.text[v.start:v.end], p.isProgram(v.start)
	program = program && !bytes.EqualFold(p.text[o.start:o.end], []byte("identified")) // SQL takes a bare password there.
	switch {
	case v.end < len(p.text) && (strings.IndexByte("([{", p.text[v.end]) >= 0 || p.text[v.end] >= utf8.RuneSelf && isLetter(value[len(value)-1]) && !isNoisy(value)),
		o.tie < assigned && (value[0] == '-' && !LooksRandom(value) || value[len(value)-1] == ':' || bytes.HasPrefix(value, []byte("**"))):
		return false
	case strings.IndexByte("*$!|&", value[0]) >= 0 && (program || !isNoisy(value[1:]) && wordChars.skip(value, 1) == len(value)):
		return false
	case LooksRandom(value) && (!program || o.tie == assigned && !bytes.ContainsAny(value, "._")):
		return true
	case bytes.Contains(value, []byte("::")) || bytes.Contains(value, []byte(".")) && ReadsAsWords(value) && !isDigit(value[len(value)-1]), isExpression(value):
		return false
	case o.tie < assigned:
		return !program
	}
	tight := v.start == o.end+1 && p.text[o.end] == '=' // as in a shell or an env file
	last := endsLine(p.text, v.end)
	if isPlaceholder(string(value)) && p.roleOf(value) < possible {
		return tight || last && (!p.code || bytes.Equal(value, bytes.ToUpper(value)))
	}
	if nameChars.skip(value, 0) == len(value) && !bytes.ContainsAny(value, "0123456789-") && containsAny(strings.ToLower(string(value)), "pass", "pwd", "secret", "token", "key") && !isNoisy(value) {
		// `password = hashed_password`, but not `API_KEY=your_api_key`.
		return tight && last && isPlaceholder(string(value)) && len(value) > len("password")
	}
	if program {
		return tight && last && (o.start == 0 || p.text[o.start-1] == '\n')
	}
	return tight || last && !p.code || p.text[v.start-1] == '>' || isNoisy(value) || mixesClasses(value)
}

// isExpression recognises a call, an index or a generic type among words: `get(name)`, `Option<String>`.
func isExpression(value []byte) bool {
	open := bytes.IndexAny(value, "([<")
	return open >= 0 && bytes.ContainsAny(value[open:], ")]>") && wordChars.skip(value, 0) == open && noise(value[:open]) < 4 && !isNoisy(value)
}

// isCode reports whether a bare word in this file is an identifier rather than a string.
func isCode(file string) bool {
	switch path.Ext(file) {
	case ".c", ".cc", ".cpp", ".h", ".hpp", ".cs", ".dart", ".ex", ".exs", ".go", ".groovy", ".java", ".js", ".jsx", ".mjs", ".cjs",
		".kt", ".kts", ".lua", ".m", ".php", ".pl", ".py", ".pyi", ".rb", ".rs", ".scala", ".sql", ".swift", ".tf", ".ts", ".tsx", ".vue", ".svelte":
		return true
	}
	return false
}
