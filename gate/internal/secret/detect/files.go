package detect

import (
	"bytes"
	"encoding/hex"
	"path"
	"regexp"
	"strings"
	"sync"
)

// A fileFormat is a kind of file that exists to hold credentials, in which a
// value is known by its place.
type fileFormat struct {
	kind string
	// names are suffixes of "/" and the path in lower case.
	names []string
	// secret has the secret as its first group.
	secret func() *regexp.Regexp
}

func lazyRegexp(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	netrc = fileFormat{
		"a password in a netrc file", []string{".netrc", "/_netrc", "/netrc", "/.authinfo"},
		lazyRegexp(`(?m)(?:^|\s)(?:password|account)\s+("[^"\n]+"|\S+)`),
	}
	railsKey = fileFormat{
		"a Rails master key", []string{"/master.key"},
		lazyRegexp(`(?m)^\W*([0-9a-fA-F]{32,})\s*$`),
	}
	fileFormats = []fileFormat{
		netrc, railsKey,
		{
			"a password in a PostgreSQL password file", []string{".pgpass", "/pgpass", "/pgpass.conf"},
			lazyRegexp(`(?m)^(?:(?:\\.|[^:\\\n])*:){4}([^\r\n]*\S)`),
		},
		{
			"a password in git's credential store", []string{".git-credentials", "/git-credentials", "/git/credentials"},
			lazyRegexp(`://(?:[^:/@\s]*:)?(\S+)@`),
		},
		{
			"a registry's credential", []string{"/.npmrc", "/.yarnrc", "/.yarnrc.yml"},
			lazyRegexp(`(?:_authToken|_password|_auth|npmAuthToken|npmAuthIdent)"?[ \t]*[=: ][ \t]*"?([^\s"]+)`),
		},
		{
			"a password in a client's configuration",
			[]string{"/.pypirc", "/.my.cnf", "/.s3cfg", "/.boto", "/.aws/credentials", "/.pg_service.conf", "/.cargo/credentials", "/.cargo/credentials.toml"},
			lazyRegexp(`(?m)^[ \t]*\w*(?:password|secret_key|secret_access_key|token)[ \t]*[=:][ \t]*"?([^\r\n"]*[^\s"])`),
		},
		{
			"a container registry's credential", []string{"/.docker/config.json", ".dockercfg", ".dockerconfigjson"},
			lazyRegexp(`"(?:auth|password|identitytoken)"\s*:\s*"([^"\n]+)"`),
		},
		{"a Vault token", []string{"/.vault-token"}, lazyRegexp(`(\S{20,})`)},
	}
)

func formatOf(file string) *fileFormat {
	name := "/" + strings.ToLower(file)
	if strings.HasSuffix(name, ".key") && strings.HasSuffix(path.Dir(name), "/credentials") {
		return &railsKey
	}
	for i := range fileFormats {
		if hasAnySuffix(name, fileFormats[i].names...) {
			return &fileFormats[i]
		}
	}
	return nil
}

// HoldsCredentials reports whether the file's name says that it is there to hold a credential.
func HoldsCredentials(file string) bool { return formatOf(file) != nil || isKeyFile(file) }

// IsKeyStore reports whether the file is a binary container of private keys, given its first bytes.
func IsKeyStore(file string, head []byte) bool {
	javaMagic := hex.EncodeToString(head[:min(4, len(head))])
	return hasAnySuffix(strings.ToLower(file), ".p12", ".pfx") && len(head) > 0 ||
		(javaMagic == "feedfeed" || javaMagic == "cececece") && !containsAny(strings.ToLower(file), "trust", "cacerts")
}

// netrcEntry is unmistakable in any file, such as a script that writes a netrc.
var netrcEntry = lazyRegexp(`\Amachine\s+[\w.-]+\s+login\s+\S+\s+password\s+([^\s"']+)`)

func (p *pass) credentialFile() {
	format := p.format
	if format == nil {
		return
	}
	for _, groups := range format.secret().FindAllSubmatchIndex(p.text, -1) {
		start, end := groups[2], groups[3]
		grade := gradeChosen(string(p.text[start:end]), Certain)
		// A comment may be prose, or a credential that was switched off.
		floor := max(0, start-maxHeaders)
		line := p.text[floor+bytes.LastIndexByte(p.text[floor:start], '\n')+1 : start]
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) && !LooksRandom(p.text[start:end]) {
			grade = min(grade, Shaped)
		}
		p.add(start, end, grade, format.kind)
	}
}

// strayNetrc reads an entry of a netrc in any other file, where "machine " ends at `at`.
func (p *pass) strayNetrc(at int) {
	at -= len("machine ")
	entry := p.text[at:min(len(p.text), at+2*maxHeaders)]
	if !bytes.Contains(entry, []byte("password")) {
		return
	}
	if groups := netrcEntry().FindSubmatchIndex(entry); groups != nil {
		p.add(at+groups[2], at+groups[3], gradeChosen(string(entry[groups[2]:groups[3]]), Suspected), netrc.kind)
	}
}
