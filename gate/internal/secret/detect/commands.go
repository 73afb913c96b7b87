package detect

import (
	"slices"
	"strings"
)

// passwordFlags lists programs, by how their names start or end, and the short flags that give each a password or a key.
var passwordFlags = []struct {
	programs []string
	flags    string
}{
	{[]string{"mysql", "mariadb", "mongo", "7z", "rar", "twine", "psexec", "evil-winrm", "cqlsh"}, "-p"},
	{[]string{"zip", "sqlcmd", "isql", "bcp", "mosquitto_", "ipmitool"}, "-P"}, //nolint:misspell // The broker is spelled so.
	{[]string{"redis-cli", "valkey-cli"}, "-a"},
	{[]string{"ldap"}, "-w"},
	{[]string{"openssl"}, "-k -K"},
	{[]string{"nuget", "choco"}, "-k"},
	{[]string{"ssh-keygen"}, "-N -P"},
	{[]string{"keychain", "key-partition-list"}, "-p -k"},
	{[]string{"codecov"}, "-t"},
	{[]string{"signtool"}, "/p"},
	{[]string{"snmp"}, "-A -X -c"},
}

// usualFlags are those of a command whose own name speaks of a password or a login.
const usualFlags = "-p -P -a -w"

// flagsOf returns the flags that give a program a password.
func flagsOf(name string) string {
	name = strings.TrimSuffix(lowerASCII(name), ".exe")
	for _, row := range passwordFlags {
		for _, program := range row.programs {
			// A short name is part of many words, and takes only the affixes of its own family: unzip, 7za.
			if len(program) > 3 && (strings.HasPrefix(name, program) || strings.HasSuffix(name, program)) ||
				strings.TrimPrefix(name, "un") == program || strings.TrimSuffix(name, "a") == program {
				return row.flags
			}
		}
	}
	return ""
}

// shortFlag returns the flag of one letter that a word is, or nothing.
func (w *walk) shortFlag(l lexeme) string {
	text := w.pass.text
	switch {
	case l.end-l.start == 2 && text[l.start] == '-' && isLetter(text[l.start+1]):
		return string(text[l.start:l.end])
	case l.end-l.start == 1 && l.start > 1 && text[l.start-1] == '/' && text[l.start-2] == ' ':
		return string(text[l.start-1 : l.end])
	}
	return ""
}

// command finds the program that gives a short flag the meaning of a password.
func (w *walk) command(flag string) owner {
	text, left := w.pass.text, w.reader
	for l := left.next(); l.class != edge && (l.class != lineBreak || isContinued(text[:l.start])); l = left.next() {
		if l.class != word {
			continue
		}
		r := w.roleOf(text[l.start:l.end])
		if r < program {
			continue
		}
		flags := flagsOf(string(text[l.start:l.end]))
		if flags == "" && (r == opener || r == password) {
			flags = usualFlags
		}
		if slices.Contains(strings.Fields(flags), flag) {
			return owner{password, paired, l.start, l.end}
		}
	}
	return owner{}
}

// isContinued reports whether the last line of a text ends in a backslash.
func isContinued(text []byte) bool {
	return hasAnySuffix(string(text[max(0, len(text)-2):]), `\`, "\\\r")
}

// operand is the position of a password that a command takes after so many other operands.
func operand(command string, after int) position {
	return position{
		[]string{command},
		lazyRegexp(command + `\S*(?: +-\S+)*` + strings.Repeat(` +(?:"[^"]*"|'[^']*'|[^\s-]\S*)`, after) + ` +['"]?([^\s'"]+)`),
	}
}
