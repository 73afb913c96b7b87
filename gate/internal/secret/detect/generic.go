package detect

import (
	"bytes"
	"encoding/base64"
	"path"
	"slices"
	"strings"
)

// nameKeywords are the words that can make a name a credential's.
var nameKeywords = []string{"key", "secret", "token", "pass", "pwd", "credential", "auth"}

const (
	maxName  = 64
	maxValue = 4096
)

// role is what a name says of its value.
type role int

const (
	unrelated role = iota
	// possible is a name such as `key` or `token_a`, which needs a random value to count.
	possible
	token
	password
)

var separators = strings.NewReplacer("_", "", "-", "")

func roleOf(name string) role {
	name = strings.ToLower(name)
	n := strings.TrimRight(separators.Replace(name), "0123456789")
	switch {
	case hasAnySuffix(n, "pagetoken", "nexttoken", "continuationtoken", "cancellationtoken"):
		return unrelated
	case hasAnySuffix(n, "password", "passwd", "passphrase") || hasAnySuffix(name, "_pass", "_pwd", "-pass"):
		return password
	case hasAnySuffix(n, "secret", "token", "secretkeybase", "apikey", "accesskey", "secretkey", "privatekey", "authkey",
		"signingkey", "encryptionkey", "masterkey", "licensekey", "appkey", "clientkey", "accountkey"):
		return token
	case containsAny(n, "public", "pubkey", "author", "hash", "sha", "cache", "idempotency") ||
		hasAnySuffix(n, "id", "ids", "name", "path", "file", "url", "uri", "type", "version", "address"):
		return unrelated
	case hasAnySuffix(n, "key", "auth", "credential", "credentials") || containsAny(n, "secret", "token", "password", "apikey"):
		return possible
	}
	return unrelated
}

var (
	nameClosers = newCharset(" \t\"'`]\\")
	typeChars   = newCharset(alphanumerics + "_&[]|. ")
	bareChars   = newCharset(alphanumerics + "!#$%*+-./:=?@^_~|")
)

// assignment reads `name = value`, in any common syntax, where a keyword ends at `at` inside the name.
func (p *pass) assignment(at int) {
	if at <= p.assignedTo {
		return
	}
	text := p.text[:min(len(p.text), at+maxValue)]
	nameEnd := nameChars.skip(text, at)
	p.assignedTo = nameEnd
	valueAt, ok := afterOperator(text, nameEnd)
	if !ok || nameEnd-at > maxName {
		return
	}
	start, end, quoted := valueFrom(text, valueAt)
	if end-start < 4 {
		return
	}
	nameStart := nameChars.back(text, at, maxName)
	name, value := string(text[nameStart:nameEnd]), text[start:end]
	r := roleOf(name)
	if r == unrelated || isReference(string(value)) || !quoted && !p.isLiteral(nameStart, nameEnd, start, end) {
		return
	}
	if grade := gradeValue(r, name, value); grade != 0 {
		p.add(start, end, grade, "a value named as a credential")
		p.assignedTo = end
	}
}

// afterOperator returns where the value starts if an assignment follows the name.
func afterOperator(text []byte, nameEnd int) (int, bool) {
	at := nameClosers.skip(text, nameEnd)
	rest := text[at:]
	switch {
	case len(rest) < 2 || rest[0] == rest[1]: // "==" compares and "::" qualifies.
		return 0, false
	case string(rest[:2]) == ":=" || string(rest[:2]) == "=>" || string(rest[:2]) == "?=":
		at += 2
	case rest[0] == '=' || rest[0] == '>' && at == nameEnd:
		at++
	case rest[0] == ':':
		at++
		// `name: Type = value`
		if i := typeChars.skip(text[:min(len(text), at+maxName)], at); bytes.HasPrefix(text[i-1:], []byte(" = ")) {
			at = i + 1
		}
	default:
		return 0, false
	}
	return blanks.skip(text, at), true
}

// valueFrom bounds the string or the bare word at `at`.
func valueFrom(text []byte, at int) (start, end int, quoted bool) {
	if at+1 < len(text) && strings.IndexByte(`\brf`, text[at]) >= 0 && (text[at+1] == '"' || text[at+1] == '\'') {
		at++
	}
	if at == len(text) || strings.IndexByte("\"'`", text[at]) < 0 {
		return at, bareChars.skip(text, at), false
	}
	inside := text[at+1:]
	n := bytes.IndexAny(inside, string(text[at])+"\n")
	if n < 0 || inside[n] == '\n' {
		return at, at, false
	}
	return at + 1, at + 1 + len(bytes.TrimRight(inside[:n], `\`)), true
}

// isLiteral tells a bare value from an expression, a type or a sentence.
func (p *pass) isLiteral(nameStart, nameEnd, start, end int) bool {
	value := p.text[start:end]
	after := blanks.skip(p.text, end)
	endsLine := after == len(p.text) || strings.IndexByte("\r\n#", p.text[after]) >= 0
	switch {
	case end < len(p.text) && strings.IndexByte("([{", p.text[end]) >= 0, strings.IndexByte("*$!|", value[0]) >= 0 && !looksRandom(value[1:]):
		return false
	case looksRandom(value) && (!isCode(p.path) || !bytes.ContainsAny(value, "._")):
		return true
	case bytes.Contains(value, []byte("::")) || bytes.Contains(value, []byte(".")) && readsAsWords(value):
		return false
	}
	tight := start == nameEnd+1 && p.text[nameEnd] == '=' // as in a shell or an env file
	if isPlaceholder(string(value)) && roleOf(string(value)) == unrelated {
		return tight || endsLine && (!isCode(p.path) || bytes.Equal(value, bytes.ToUpper(value)))
	}
	if r := roleOf(string(value)); r >= token && nameChars.skip(value, 0) == len(value) && !bytes.ContainsAny(value, "0123456789-") {
		// `password = hashed_password`, but not `API_KEY=your_api_key`.
		return tight && endsLine && isPlaceholder(string(value)) && len(value) > len("password")
	}
	if isCode(p.path) {
		return tight && endsLine && (nameStart == 0 || p.text[nameStart-1] == '\n')
	}
	return endsLine || tight
}

// notValues are what configuration and declarations put after a credential's name.
var notValues = []string{
	"true", "false", "null", "none", "undefined", "string", "bool", "boolean", "text", "required", "optional",
	"read", "write", "inherit", "include", "omit", "same-origin", "bytes", "number",
}

func gradeValue(r role, name string, value []byte) Grade {
	v := string(value)
	switch {
	case slices.Contains(notValues, strings.ToLower(v)), strings.Contains(v, "://"), strings.HasPrefix(v, "-----"):
		return 0
	case r != password && isVersion(v):
		return 0
	case isAWSSecret(name, value):
		return Certain
	case looksRandom(value) && !isPlaceholder(v) && (r > possible || len(v) >= 20):
		return Suspected
	case r == possible:
		return 0
	case r == token && strings.ContainsAny(v, " \t"), strings.Count(v, " ") > 0 && containsAny(strings.ToLower(v), "password", "{"):
		return 0
	case strings.EqualFold(v, name) && r == token, strings.HasPrefix(v, "/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "~/"):
		return 0
	case r == password && len(v) >= 8 && !isPlaceholder(v) && !isCounting(value) && !strings.Contains(v, " ") &&
		strings.ContainsAny(v, "0123456789!@#$%^&*") && !containsAny(strings.ToLower(v), "test", "password"):
		return Suspected
	}
	return Shaped
}

// isVersion recognises what follows a dependency's name, as in `"jsonwebtoken": "^9.0.2"`.
func isVersion(value string) bool {
	release, _, _ := strings.Cut(strings.TrimLeft(value, "^~<>=v"), "-")
	return strings.Contains(release, ".") && isDigit(release[0]) && strings.Trim(release, "0123456789.x*") == ""
}

// isAWSSecret recognises the half of an AWS key that has no prefix, and that
// the catalogue therefore knows only beside its id.
func isAWSSecret(name string, value []byte) bool {
	return len(value) == 40 && looksRandom(value) && !isPlaceholder(string(value)) &&
		hasAnySuffix(separators.Replace(strings.ToLower(name)), "awssecretaccesskey", "awssecretkey")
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

// authorization reads the credentials after "Bearer " or "Basic ".
func (p *pass) authorization(at int) {
	end := tokenChars.skip(p.text, at)
	value := p.text[at:end]
	if len(value) < shortest {
		return
	}
	const kind = "an Authorization header's value"
	pair, err := base64.StdEncoding.AppendDecode(nil, value)
	switch bearer := upper(p.text[at-2]) == 'R'; {
	case !bearer && err == nil && isPrintable(pair) && bytes.Contains(pair, []byte(":")):
		_, secret, _ := strings.Cut(string(pair), ":")
		p.add(at, end, gradeChosen(secret, Suspected), kind)
	case bearer && isPlaceholder(string(value)):
		p.add(at, end, Shaped, kind)
	case bearer && looksRandom(value):
		p.add(at, end, Suspected, kind)
	}
}

var authorityChars = newCharset(alphanumerics + "!$%&*+,-.:;=@^_~{}<>()")

// urlPassword reads the password of "scheme://user:password@host".
func (p *pass) urlPassword(at int) {
	authority := p.text[at:authorityChars.skip(p.text, at)]
	colon, host := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@')
	if colon < 0 || host <= colon {
		return
	}
	user, secret := authority[:colon], authority[colon+1:host]
	grade := gradeChosen(string(secret), Suspected)
	if grade == Suspected && (bytes.Equal(user, secret) || len(secret) < 6) {
		grade = Shaped
	}
	p.add(at+colon+1, at+host, grade, "a password in a URL")
}

// gradeChosen grades a password by its place, unless it is a reference or a placeholder.
func gradeChosen(secret string, byPlace Grade) Grade {
	switch {
	case isReference(secret):
		return 0
	case isPlaceholder(secret):
		return Shaped
	}
	return byPlace
}
