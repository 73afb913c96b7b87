package detect

import (
	"slices"
	"strings"
	"sync"
)

// nameKeywords are the stems of every word to which roleOf gives a role of keyed or more.
var nameKeywords = []string{
	"key", "secret", "token", "pass", "pw", "psw", "psk", "cred", "auth", "salt", "pepper", "nonce", "verifier", "identified",
	"securestring", "bearer", "sessid", "sessionid", "session_id", "cookie", "jwt", "hmac", "_pat", "_api", "sig=", "signature",
	"login", "connect(", "connection(", "sign(", "crypt(", "signin", "sign_in", "eateuser", "eate_user", "eate_superuser", "ificate2(", "crypt.", "cryptsync(", "pbkdf2", "derivebytes(", "addidentity(",
	"pdo(", "wifi", "fernet(", "otp(", "newcipher(",
	"ient(", "api(", "pheriv(", "aes.new(", "ftp(", "smtp", "dialer(", "sequelize(", "wallet(", "ecdsa(", "signwith(",
	"appid=", "code=", "sid=", "s_code", "sscode", "_private", "vate:", "priv:", "tkn", "senha", "ontrase", "kennwort", "wachtwoord", ".basic(", "nt_sec",
}

// role is what a name says of its value.
type role int

const (
	// unrelated is a name that says nothing.
	unrelated role = iota
	// descriptive names something about a credential, or no credential: `token_url`, `key_id`.
	descriptive
	// neutral stands between a value and its real name: `value`, `default`, a type.
	neutral
	// keyed is a call that may take a key among other things, as a client's constructor or a cipher does.
	keyed
	// program is one of passwordFlags.
	program
	// hasher is a call that takes a password first, as `bcrypt` does.
	hasher
	// opener is a call or a command that takes a password among other things, as `login` does.
	opener
	// possible is a name such as `key` or `token_a`, which needs a random value to count.
	possible
	token
	password
)

// wordSet returns a test for these words, whose table is built on first use.
func wordSet(words string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

var (
	isNeutral = wordSet(" value values val default defaults fallback content data text literal parameter raw plain plaintext string str bytes byte " +
		"char varchar nvarchar u8 const static final new from of some utf8 cdata equals is by as to with be set or else then and force " +
		"basic hex base64 b64 encoded ")
	// isQualifier holds for a word that tells one credential from another of its kind.
	isQualifier = wordSet(" prod production live dev development staging stage test qa uat sandbox local old current confirm confirmation " +
		"again repeat a b v primary secondary admin root base one two three first second other another valid invalid wrong correct " +
		"good bad expected db material ")
	isDescriptive = wordSet(" id ids uuid guid name names path paths file files filename dir url uri endpoint host type types kind version " +
		"address arn ref reference hash hashed digest checksum fingerprint thumbprint sha md etag commit rev revision length len size count " +
		"label title hint message msg error description prompt placeholder pattern regex format field param header prefix suffix env var " +
		"policy algorithm alg method mode class selector alias user username email expiry expires ttl timeout scope scopes chars charset alphabet ")
	// isSecretKind holds for the word before "key" that makes it a secret.
	isSecretKind = wordSet(" api access secret private priv auth signing sign encryption encrypt crypto cipher master license licence app " +
		"application client account consumer subscription service server admin shared session hmac jwt aes webhook deploy developer " +
		"integration function functions write sas security role merchant ")
	// isPlainKind holds for the word before "key" or "token" that makes it no secret.
	isPlainKind = wordSet(" page next continuation cancellation pagination sync cache idempotency partition row sort range foreign object " +
		"routing translation message lookup query item map dedup registry project site gpg pgp host unique resource storage citation socket recv lock " +
		"kms request ")
	// isKeyed holds for a word that, anywhere in the name of a call, says that it works with a credential.
	isKeyed = wordSet(" oauth jwt jwts hmac keystore cipheriv aes ecdsa wallet signed ftp smtp ldap dialer sequelize ")
	// isQueryCredential holds for a name that grants access only as a parameter of an address.
	isQueryCredential = wordSet(" appid code sid ")
)

// These are the ends of calls' names, in lower case and with nothing between their words.
var (
	hashers     = []string{"bcrypt", "bcrypthash", "bcrypthashsync", "bcryptcompare", "bcryptcomparesync", "scrypt", "scryptsync", "pbkdf", "pbkdfsync", "derivebytes"}
	openerCalls = []string{"signin", "createuser", "createsuperuser", "xcertificate", "addidentity", "wifibegin", "wifisoftap", "wifimultiaddap"}
)

// roleOf reads a name as English does, from its last word: `db_password_prod`
// is a password, and `password_file` is not.
func roleOf(name string) role {
	words := wordsOf(name)
	r := roleOfWords(words, name)
	// What follows a preposition only says whose it is: `password_for_bob`.
	if i := slices.Index(words, "for"); i > 0 && i < len(words)-1 && r != descriptive {
		if head := roleOfEnding(words[:i], strings.Join(words[:i], "")); head >= possible {
			r = max(r, head)
		}
	}
	if r == unrelated && flagsOf(name) != "" {
		return program
	}
	return r
}

func roleOfWords(words []string, name string) role {
	all := strings.Join(words, "")
	switch {
	case all == "paramvalue" || all == "sendkeys":
		return neutral
	case hasAnySuffix(all, hashers...):
		return hasher
	case hasAnySuffix(all, openerCalls...) || name == ".basic":
		return opener
	}
	for len(words) > 0 && (isNeutral(words[len(words)-1]) || len(words) > 1 && isQualifier(words[len(words)-1])) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		if all == "" {
			return unrelated
		}
		return neutral
	}
	if r := roleOfEnding(words, all); r != unrelated {
		return r
	}
	other := unrelated
	if slices.ContainsFunc(words, isKeyed) || hasAnySuffix(all, "client", "api", "signwith", "cookieparser", "keystoreload") {
		other = keyed
	}
	if !containsAny(all, "secret", "token", "password", "credential", "apikey") {
		return other
	}
	// A credential's word further in counts for less, and not at all in the object that a field is of.
	field := wordsOf(name[strings.LastIndexByte(name, '.')+1:])
	if slices.ContainsFunc(field, func(w string) bool { return hasAnySuffix(w, "secret", "token", "password", "credential") }) ||
		strings.Contains(strings.Join(field, ""), "apikey") {
		return possible
	}
	return other
}

func roleOfEnding(words []string, all string) role {
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	one := strings.TrimSuffix(last, "s")
	switch {
	case hasAnySuffix(all, "sessionid", "sessid", "secretid", "accesscode"):
		return possible
	case hasAnySuffix(all, "fernet", "totp", "hotp", "cookiestore", "newcipher", "hashhmac", "shakeyfor"): // These are made from a key.
		return possible
	case strings.HasSuffix(all, "publickeytoken"), isDescriptive(last), containsAny(all, "hashedpass", "encryptedpass"), isPlainKind(before) && (one == "key" || one == "token"),
		hasAnySuffix(last, "pagetoken", "nexttoken", "pubkey", "publickey", "resourcekey", "sitekey", "bypass", "compass", "monkey", "hotkey"):
		return descriptive
	case hasAnySuffix(one, "password", "passwd", "passphrase", "passcode", "passw", "pwd", "pswd", "passwort", "kennwort", "wachtwoord", "depasse") || hasAnySuffix(last, "pass") ||
		slices.Contains([]string{"pw", "psw", "rootpw", "bindpw", "masterauth", "identified", "senha", "contrasena"}, last) ||
		before == "pass" && (last == "phrase" || last == "word") || strings.HasSuffix(all, "securestring"):
		return password
	case hasAnySuffix(one, "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "authkey", "appkey") ||
		last == "psk" || last == "bearer" || last == "pepper" || one == "key" && isSecretKind(before) && !strings.Contains(all, "public"+before) ||
		before == "client" && last == "sec" || before == "oauth" && (last == "verifier" || last == "signature"):
		return token
	case containsAny(all, "public", "publishable", "hash", "cache") || slices.Contains(words, "pub") || slices.Contains(words, "sha"):
		return descriptive
	case hasAnySuffix(one, "key", "auth", "authorization", "authentication", "credential", "cred", "salt", "nonce", "verifier", "cookie", "jwt", "hmac") ||
		before != "" && (last == "pat" || last == "api") || slices.Contains([]string{"private", "priv", "tkn", "authz"}, last) || last == "sig" || last == "signature" && (before == "amz" || before == "goog") ||
		before == "key" && last == "spec" || before == "auth" && last == "code":
		return possible
	case hasAnySuffix(last, "login", "connect", "connection", "authenticate", "crypt") || last == "sign" || last == "pdo" ||
		hasAnyPrefix(all, "mysql", "mongo", "ldapsearch", "ldapadd", "ldapmodify"):
		return opener
	}
	return unrelated
}

// wordsOf splits a name in any convention into its words, in lower case and without numbers.
func wordsOf(name string) []string {
	words, lower := make([]string, 0, 6), lowerASCII(name)
	for at := 0; at < len(name); {
		if !isLetter(name[at]) {
			at++
			continue
		}
		end := wordEnd(name, at)
		words, at = append(words, lower[at:end]), end
	}
	// "OAuth" is one word.
	if i := slices.Index(words, "o"); i >= 0 && i+1 < len(words) && words[i+1] == "auth" {
		words = slices.Replace(words, i, i+2, "oauth")
	}
	return words
}

// lowerASCII keeps every offset, as strings.ToLower does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if isUpper(b) {
			lower[i] = b | 0x20
		}
	}
	return string(lower)
}

// wordEnd returns the end of the word, Word or WORD that starts at a letter.
func wordEnd[Text string | []byte](s Text, at int) int {
	end := at + 1
	if isUpper(s[at]) && end < len(s) && isUpper(s[end]) {
		for end < len(s) && isUpper(s[end]) && (end+1 == len(s) || !isLower(s[end+1])) {
			end++
		}
		return end
	}
	for end < len(s) && isLower(s[end]) {
		end++
	}
	return end
}

// roleAt is the role of a name in its place.
func (p *pass) roleAt(start, end int) role {
	name := p.text[start:end]
	inQuery := start > 0 && (p.text[start-1] == '?' || p.text[start-1] == '&' || p.text[start-1] == ';') && end < len(p.text) && p.text[end] == '='
	if inQuery && isQueryCredential(lowerASCII(string(name))) {
		return possible
	}
	r := p.roleOf(name)
	// A call such as `password_hash` is given the password, though a variable of that name does not hold it.
	if (r == descriptive || r == possible) && end+1 < len(p.text) && p.text[end] == '(' && p.text[end+1] != ')' && isPasswordCheck(lowerASCII(string(name))) {
		return hasher
	}
	return r
}

func isPasswordCheck(name string) bool {
	return strings.Contains(name, "passw") && hasAnySuffix(name, "hash", "verify", "check", "match", "matches", "encode", "compare")
}

// maxRoles bounds the names whose roles are remembered.
const maxRoles = 8192

// roleOf remembers its answers, since code repeats its names.
func (p *pass) roleOf(name []byte) role {
	r, known := p.roles[string(name)]
	if !known {
		if len(p.roles) == maxRoles {
			clear(p.roles)
		}
		r = roleOf(string(name))
		p.roles[string(name)] = r
	}
	return r
}
