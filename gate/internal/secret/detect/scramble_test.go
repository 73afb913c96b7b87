package detect

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Hunks start and end anywhere, so every detector must bear any mix of its own syntax.
func TestScrambledSyntaxStaysInBounds(t *testing.T) {
	armor := strings.Split(key, "\n")
	parts := []string{
		"\n", "\n", "\r\n", " ", "  ", ":", ": ", "=", " = ", "\"", "'", "\\", "\\n", "#", " #", "|", ">", "- ", "---", "----", "%41", "%", `\x4`, `\u00`,
		"\x00", "\xff\xfe", "\uFEFF", "é", "ſ", "@", "://", "$", "{", ".", "...", "0x", "data:", "stringData:", "kind: Secret", "a", "password", "token", "key",
		"(", ")", "[", "]", "}", ",", "<", "</", "||", " -p", "name", "value", "login", "@tcp(", `\"`, `" + "`, "0x1f, ", "Secret",
		"Bearer ", "Basic ", "machine a login b password ", "Private-Lines:", "END ", armor[0], armor[26], body[0], pat, awsID, random, hex32, b64(pat), utf16(pat),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 2 + rng.IntN(14) {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		checkBounds(t, []string{"", "a.yaml", "a.py", ".netrc", ".pgpass", "a.key"}[rng.IntN(6)], text.String())
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{key, b64(pat), utf16(pat), secretHead + "data:\n  a: |\n    b\n", "password: str = 'x%41\\x41'", "a://b:c@d Bearer x",
		`{"kind":"Secret","data":{"a":"b"}}`, `"a = \"` + pat[:20] + `" + "` + pat[20:] + `\/"`} {
		f.Add("a.yaml", seed)
	}
	f.Fuzz(checkBounds)
}

func checkBounds(t *testing.T, path, text string) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%q in %q: %v", text, path, cause)
		}
	}()
	data := []byte(text)
	for _, m := range Find(path, data[:len(data):len(data)]) {
		if m.Start-m.Lead < 0 || m.Start >= m.End || m.End > len(text) {
			t.Fatalf("%+v lies outside %q", m, text)
		}
	}
}
