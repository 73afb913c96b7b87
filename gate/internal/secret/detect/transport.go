package detect

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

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
	case bearer && LooksRandom(value):
		p.add(at, end, Suspected, kind)
	}
}

var (
	authorityChars = newCharset(alphanumerics + "!$%&*+,-.:;=@^_~{}<>()")
	unescapedChars = newCharset(alphanumerics + "!$%&*+-.=^_~/#?")
	port           = lazy.Compile(`^\d+[/#?]`)
)

// urlPassword reads the password of "scheme://user:password@host".
func (p *pass) urlPassword(at int) {
	authority := p.text[at:authorityChars.skip(p.text, at)]
	colon, host := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@')
	switch {
	case host < 0 && colon > 0:
		// People write a password as it is, with the characters that would end it.
		end := unescapedChars.skip(p.text[:min(len(p.text), at+2*maxName)], at+colon+1)
		if secret := p.text[min(at+colon+1, end):end]; end < len(p.text) && p.text[end] == '@' && isNoisy(secret) && !port.MatchString(string(secret)) && secret[len(secret)-1] != '/' {
			p.userInfo(at, at+colon, end)
		}
	case host < 0:
	case colon < 0 || host < colon:
		// A token may stand as the user. Sentry's is public.
		if user := authority[:host]; len(user) >= 20 && LooksRandom(user) && !bytes.Contains(authority[host:], []byte("sentry")) {
			p.add(at, at+host, gradeChosen(string(user), Suspected), "a token in a URL")
		}
	default:
		p.userInfo(at, at+colon, at+host)
	}
}

// dataSource reads the password of "user:password@tcp(host)", where "@tcp(" ends at `at`.
func (p *pass) dataSource(at int) {
	end := at - len("@tcp(")
	start := userInfoChars.back(p.text, end, 2*maxName)
	if colon := bytes.IndexByte(p.text[start:end], ':'); colon > 0 {
		p.userInfo(start, start+colon, end)
	}
}

var userInfoChars = newCharset(alphanumerics + "!#$%&*+-.:@^_~{}")

func (p *pass) userInfo(start, colon, end int) {
	user, secret := p.text[start:colon], p.text[colon+1:end]
	grade := gradeChosen(string(secret), Suspected)
	if grade == Suspected && (bytes.Equal(user, secret) || len(secret) < 6 || isVariable(secret)) {
		grade = Shaped
	}
	p.add(colon+1, end, grade, "a password in a URL")
}
