package detect

import (
	"bytes"
	"slices"
	"strings"
)

// accountKeywords start the search for a password that only its account gives away.
var accountKeywords = []string{"@", "admin", "root"}

var (
	isUsualAccount = wordSet(" admin administrator sysadmin superadmin root ")
	accountChars   = newCharset(alphanumerics + "_-.+@")
	accountGap     = newCharset(" \t\"'`\\,:/|=>")
	passwordChars  = newCharset(alphanumerics + passwordMarks + "_-.+?~")
	// accountGaps are what stands between an account and its password, without spaces and with one kind of quote.
	accountGaps = []string{`","`, `":"`, `"=>"`, `"/"`, `"|"`, ":", "/", "|", ","}
)

// accountPassword reads the value after a well-known account or an e-mail address in which a keyword ends at `at`.
// No name vouches for it, so it must look like nothing but a password.
func (p *pass) accountPassword(at int) {
	const longest = 24 // Identifiers and hashes are longer.
	text := p.text[:min(len(p.text), at+3*maxName)]
	from, to := accountChars.back(text, at, maxName), accountChars.skip(text[:min(len(text), at+maxName)], at)
	start := accountGap.skip(text, to)
	end := passwordChars.skip(text, start)
	value := text[start:end]
	if start == to || start-to > shortest || len(value) < shortest || len(value) > longest || !isStrong(value) {
		return
	}
	account := lowerASCII(string(text[from:to]))
	user, domain, _ := strings.Cut(account, "@")
	isAddress := user != "" && strings.Contains(domain, ".") && isLetter(domain[0]) && isLetter(domain[len(domain)-1])
	gap := strings.NewReplacer(" ", "", "\t", "", `\`, "", "'", `"`, "`", `"`).Replace(string(text[to:start]))
	switch {
	case !isAddress && !isUsualAccount(account), !slices.Contains(accountGaps, gap):
	case string(text[to:start]) == "/", from > 0 && text[from-1] == '/', end < len(text) && bytes.IndexByte([]byte("/([{=:"), text[end]) >= 0: // It is a path or an expression.
	case !strings.Contains(gap, `"`) && p.isProgram(start):
	case !isCounting(value):
		p.add(start, end, gradeChosen(string(value), Suspected), "a password after its account")
	}
}
