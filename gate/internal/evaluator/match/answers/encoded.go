package answers

import (
	"crypto/md5"  //nolint:gosec // it recognises a digest, and protects nothing
	"crypto/sha1" //nolint:gosec // the same
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var codec = lazy.Compile(`(?i)base_?64|b64|atob|btoa|hex`)

// maxEncoded bounds the expression in which a codec is looked for.
const maxEncoded = 40

// decode returns the printable text that some hexadecimal or Base64 stands for.
func decode(text string) (string, bool) {
	data, err := hex.DecodeString(text)
	if err != nil {
		data, err = base64.StdEncoding.DecodeString(text)
	}
	return string(data), err == nil && len(data) > 1 && utf8.Valid(data) && !strings.ContainsFunc(string(data), unicode.IsControl)
}

// namesCodec reports whether a short expression has the name of an encoding in it.
func namesCodec(n *syntax.Node) bool {
	if !n.Is(syntax.Call) || n.Size() > maxEncoded {
		return false
	}
	return slices.ContainsFunc(slices.Collect(n.All()), func(inner *syntax.Node) bool { return codec.MatchString(inner.Name) })
}

// decoded reads a call that decodes a written-out text.
func decoded(n *syntax.Node) (value literal.Value, ok bool) {
	if !namesCodec(n) {
		return value, false
	}
	for inner := range n.All() {
		if inner.Is(syntax.String) && !ok && !codec.MatchString(inner.Name) {
			var text string
			text, ok = decode(inner.Name)
			value = literal.OfText(text, n)
		}
	}
	return value, ok
}

// isBytesOf reports whether a key lists the codes of a text's bytes.
func isBytesOf(key, text literal.Value) bool {
	return key.Collection && text.Is(literal.Text) && len(key.Atoms) > 2 && len(key.Atoms) == len(text.String()) && slices.Equal(numbersOf(key), numbersOf(text))
}

// isDigestOf reports whether a key is a usual checksum of a text, or the start of one.
func isDigestOf(key, text string) bool {
	const shortest = 6
	if len(key) < shortest {
		return false
	}
	var polynomial int32 // the hash code of a string on the JVM
	for _, r := range text {
		polynomial = 31*polynomial + r
	}
	data := []byte(text)
	sums := fmt.Sprintf(" %x %x %x %d %d", md5.Sum(data), sha1.Sum(data), sha256.Sum256(data), crc32.ChecksumIEEE(data), polynomial) //nolint:gosec // see the imports
	return strings.Contains(sums, " "+strings.ToLower(key))
}
