package detect

import (
	"bytes"
	"encoding/base64"
	"path"
	"strings"
)

const (
	privateKey = "a private key"
	// shortestKey is the length in base64 of an Ed25519 key, the smallest in use.
	shortestKey = 60
	// bodyLine is the least length of a line of a key's body, but for the last.
	bodyLine = 40
	// maxGap is the most that stands between two lines of a body: quotes and
	// indentation. Before the first there may be headers too.
	maxGap, maxHeaders = 64, 256
	// maxBody bounds the search back from an END line.
	maxBody = 16 << 10
)

// armoredKey reads the key that the armor line ending at `at` begins or ends.
// One of the two is enough, since a hunk may show only a part of a key.
func (p *pass) armoredKey(at int) {
	floor := max(0, at-2*maxName)
	label := bytes.ToUpper(p.text[floor:at:at])
	if len(label) != at-floor { // Not ASCII, so offsets would shift.
		label = p.text[floor:at]
	}
	begin, end := bytes.LastIndex(label, []byte("BEGIN ")), bytes.LastIndex(label, []byte("END "))
	switch {
	case begin > end:
		ceiling := len(p.text)
		if i := bytes.Index(p.text[at:], []byte("----")); i >= 0 {
			ceiling = at + i
		}
		if body := p.keyBody(at, ceiling, false); body.Value != "" {
			body.Lead = body.Start - (floor + begin)
			p.addKey(body)
		}
		p.keyTo = ceiling
	case end > begin:
		ceiling := len(bytes.TrimRight(p.text[:floor+end], "- "))
		if from := max(p.keyTo, ceiling-maxBody); from < ceiling {
			p.addKey(p.keyBody(from, ceiling, true))
		}
		p.keyTo = at
	}
}

func (p *pass) addKey(body Match) {
	if body.Value == "" {
		return
	}
	body.Kind, body.Grade, body.issued = privateKey, Certain, true
	if v := []byte(body.Value); len(v) < shortestKey || ReadsAsWords(v) || isCounting(v) || bytes.HasPrefix(p.text[body.End:], []byte("...")) && len(v) < 3*shortestKey {
		body.Grade = Shaped
	}
	p.found = append(p.found, body)
}

// keyBody gathers lines of base64 that stand close together between from and
// to, however they are quoted: the first such group, or else the last.
func (p *pass) keyBody(from, to int, last bool) Match {
	var body Match
	var value []byte
	text, gap := p.text[:to], maxHeaders
	for at, previous := from, from; at < to; {
		if text[at] == '\\' { // The n of "\n" is no part of the body.
			at += 2
			continue
		}
		end := base64Chars.skip(text, at)
		if end == at {
			at++
			continue
		}
		if at-previous > gap {
			if !last {
				break
			}
			value = nil
		}
		// A short line belongs to the body only as its padded or final one.
		final := value != nil && (end < to && text[end] == '=' || to-end <= maxGap && !bytes.ContainsAny(text[end:], alphanumerics[:13]))
		if end-at >= bodyLine || final && end-at >= 2 || value == nil && end-at >= bodyLine/2 && !ReadsAsWords(text[at:end]) && text[at] == 'M' {
			if value == nil {
				body.Start = at
			}
			value, body.End, previous, gap = append(value, text[at:end]...), end, end, maxGap
		}
		at = end
	}
	if !last || to-body.End <= maxGap {
		body.Value = string(value)
	}
	return body
}

// puttyKey reads the lines after "Private-Lines:" in a PuTTY key.
func (p *pass) puttyKey(at int) {
	ceiling := min(len(p.text), at+maxBody)
	if i := bytes.Index(p.text[at:ceiling], []byte("Private-")); i >= 0 {
		ceiling = at + i
	}
	if body := p.keyBody(at, ceiling, false); len(body.Value) >= bodyLine {
		body.Kind, body.Grade = "a PuTTY private key", Certain
		p.found = append(p.found, body)
	}
}

// webKey reads the private fields of the JSON Web Key whose "kty" ends at `at`. They may come before it.
func (p *pass) webKey(at int) {
	const keySize, shortestField = 3 << 10, 22
	if gap := p.text[at:labelGap.skip(p.text, at)]; !bytes.Contains(gap, []byte(":")) || at > 3 && nameChars[p.text[at-4]] {
		return
	}
	from := max(p.webKeyTo, at-keySize)
	p.webKeyTo = max(from, min(len(p.text), at+keySize))
	for start, end := range Words(p.text[from:p.webKeyTo], shortestField) {
		nameEnd := labelGap.back(p.text, from+start, shortest)
		if !bytes.Contains(p.text[nameEnd:from+start], []byte(":")) || !LooksRandom(p.text[from+start:from+end]) {
			continue
		}
		switch string(p.text[nameChars.back(p.text, nameEnd, shortest):nameEnd]) {
		case "d", "k":
			p.add(from+start, from+end, Suspected, "a private JSON Web Key")
		case "p", "q", "dp", "dq", "qi":
			p.add(from+start, from+end, Unplaced, "a private JSON Web Key")
		}
	}
}

// bareKey judges a block of base64 by itself, for when no armor is in sight.
func (p *pass) bareKey(b *block) {
	if len(b.chars) < shortestKey || p.tokensOnly {
		return
	}
	m := Match{Start: b.source(0), End: b.source(len(b.chars)-1) + 1, Kind: privateKey}
	before := p.text[max(0, m.Start-maxHeaders):m.Start]
	after := p.text[m.End:min(len(p.text), m.End+maxGap)]
	switch {
	case bytes.Contains(before, []byte("----")) || bytes.Contains(after, []byte("----")) || bytes.Contains(before, []byte("-Lines:")):
		return // Its armor says what it is.
	case startsAsKey(b.chars) && !bytes.HasPrefix(after, []byte("..")):
		m.Grade = Certain
	case !p.hasKeyWidth(m.Start), ReadsAsWords(b.chars):
		return
	case !p.fillsLine(m.Start): // It stands in a comment or a call, which only more of the file would explain.
		m.Grade = Unplaced
	case isKeyFile(p.path):
		m.Grade = Certain
	case strings.HasSuffix(p.path, ".pem") && !isPublicFile(p.path):
		m.Grade = Suspected
	default:
		m.Grade = Unplaced
	}
	m.Value = string(b.chars)
	p.found = append(p.found, m)
}

// PlaceKeyBody raises to Suspected a block of a key's width that is all that a stretch from
// the middle of a file shows. Nothing in sight says whether it is of a key or of a certificate.
func PlaceKeyBody(file string, stretch []byte, matches []Match) {
	for i := range matches {
		m := &matches[i]
		if m.Grade == Unplaced && m.Kind == privateKey && !isPublicFile(file) && quoting.skip(stretch, 0) >= m.Start && len(bytes.Trim(stretch[m.End:], "=\\n\"',+ \t\r\n")) == 0 {
			m.Grade, m.Kind = Suspected, "a part of a private key"
		}
	}
}

// hasKeyWidth reports whether the base64 at start is as wide as a line of a key's body.
func (p *pass) hasKeyWidth(start int) bool {
	end := base64Chars.skip(p.text, start)
	return end-start >= 64 && end-start <= 76 && hexChars.skip(p.text, start) != end
}

// fillsLine reports whether the base64 at start has its line to itself, but for quotes.
func (p *pass) fillsLine(start int) bool {
	from := quoting.back(p.text, start, maxGap)
	to := quoting.skip(p.text, base64Chars.skip(p.text, start))
	return (from == 0 || p.text[from-1] == '\n') && (to == len(p.text) || p.text[to] == '\n' || p.text[to] == 'n')
}

var quoting = newCharset(" \t\r\"'`+,\\=#")

// startsAsKey recognises the first bytes of an OpenSSH key, and of a PKCS #1,
// PKCS #8 or SEC 1 key that is all there: a sequence that opens with its version.
func startsAsKey(chars []byte) bool {
	head, err := base64.StdEncoding.AppendDecode(nil, chars[:24])
	if err != nil || head[0] != 0x30 {
		return bytes.HasPrefix(head, []byte("openssh-key-v1\x00"))
	}
	size, rest := int(head[1]), head[2:]
	switch size {
	case 0x81:
		size, rest = int(head[2]), head[3:]
	case 0x82:
		size, rest = int(head[2])<<8|int(head[3]), head[4:]
	}
	// Two bytes either way allow for the header and for padding.
	spare := len(chars)*3/4 - size - (len(head) - len(rest))
	if spare < -2 || spare > 2 {
		return false
	}
	for _, opening := range []string{"\x02\x01\x00\x02\x81", "\x02\x01\x00\x02\x82", "\x02\x01\x01\x04", "\x02\x01\x00\x30\x0d\x06", "\x02\x01\x00\x30\x13\x06", "\x02\x01\x00\x30\x10\x06", "\x02\x01\x00\x30\x05\x06"} {
		if bytes.HasPrefix(rest, []byte(opening)) {
			return true
		}
	}
	return false
}

// isPublicFile reports whether the file's path says that it holds certificates or public keys.
func isPublicFile(file string) bool {
	return containsAny(strings.ToLower(file), "pub", "cert", ".crt", "ca.", "ca-", "chain")
}

// isKeyFile reports whether the file's name says that it holds a private key.
func isKeyFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	if containsAny(name, "pub", "cert") {
		return false
	}
	return hasAnySuffix(name, ".key", ".p8", ".ppk", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519") ||
		strings.HasSuffix(name, ".pem") && containsAny(name, "key", "priv")
}
