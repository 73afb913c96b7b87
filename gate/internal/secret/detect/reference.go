package detect

import "strings"

// stores are what a value starts with when a tool is to fetch or decrypt it.
var stores = []string{
	"vault:", "bao:", "ref+", "op://", "arn:aws", "secretsmanager:", "ssm:", "awssm:", "aws-sm:", "aws-ssm:", "sm://", "gcpsm:", "gcp:secretmanager:",
	"berglas://", "azurekeyvault:", "@microsoft.keyvault(", "akeyless:", "doppler://", "infisical://", "keeper://", "conjur:", "keyring:",
	"secretref:", "secret://", "env:", "file:", "classpath:", "os.environ/", "enc(", "{cipher}", "encrypted:", "$ansible_vault", "!vault",
}

// isReference reports whether a value points at a secret kept elsewhere: a
// variable, a template's field or ciphertext.
func isReference(value string) bool {
	v := strings.Trim(value, `"'`)
	if v == "" || wordChars.skip([]byte(v), 0) < len(v) && (containsAny(v, "ENC[", "[masked]") || interpolates(v) || isInStore(v)) {
		return true
	}
	switch last := v[len(v)-1]; v[0] {
	case '$':
		name := strings.TrimPrefix(v[1:], "env:")
		return wordChars.skip([]byte(name), 0) == len(name) && (name == strings.ToUpper(name) || name == strings.ToLower(name) || ReadsAsWords([]byte(name)))
	case '<':
		return last == '>'
	case '{':
		return last == '}'
	case '[':
		return last == ']'
	case '%':
		return last == '%' && wordChars.skip([]byte(v), 1) == len(v)-1 || len(v) == 2
	case '@':
		return last == '@' && wordChars.skip([]byte(v), 1) == len(v)-1
	case '(':
		return strings.HasPrefix(v, "((") && strings.HasSuffix(v, "))")
	case '_':
		return strings.HasPrefix(v, "__") && strings.HasSuffix(v, "__")
	}
	return false
}

func isInStore(value string) bool {
	return hasAnyPrefix(strings.ToLower(strings.TrimPrefix(value, ">>")), stores...) ||
		strings.HasPrefix(value, "projects/") && strings.Contains(value, "/secrets/")
}

// interpolates reports whether a template fills in a part of the value. The
// field must be closed, or else cut short at a space: a password may hold `$(` too.
func interpolates(value string) bool {
	if !strings.ContainsAny(value, "{(<") {
		return false
	}
	for _, field := range [][2]string{{"${", "}"}, {"{{", "}}"}, {"$(", ")"}, {"#{", "}"}, {"%(", ")"}, {"%{", "}"}, {"<%", "%>"}} {
		_, rest, found := strings.Cut(value, field[0])
		if !found {
			continue
		}
		if strings.Contains(rest, field[1]) || strings.Contains(rest, " ") || rest == "" && len(value) < shortest || strings.HasPrefix(value, "${") {
			return true
		}
	}
	return false
}
