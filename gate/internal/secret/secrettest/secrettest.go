// Package secrettest makes up credentials for tests, so that no file holds one.
// The same seed gives the same credential.
package secrettest

import (
	"encoding/pem"
	"math/rand/v2"
)

// Alphabets of tokens.
const (
	Base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	Base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	Hex    = "0123456789abcdef"
)

// Random returns n characters of the alphabet.
func Random(seed uint64, alphabet string, n int) string {
	rng, out := rand.New(rand.NewPCG(seed, uint64(n))), make([]byte, n)
	for i := range out {
		out[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(out)
}

// Token has the form of a GitHub personal access token.
func Token(seed uint64) string { return "ghp_" + Random(seed, Base62, 36) }

// Bytes returns n bytes of noise.
func Bytes(seed uint64, n int) []byte {
	out := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(out) // It never fails.
	return out
}

// PEM returns 25 lines of noise between the armor lines of a label, such as "CERTIFICATE".
func PEM(seed uint64, label string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: Bytes(seed, 1190)}))
}

// PrivateKey has the form of an RSA key in PEM.
func PrivateKey(seed uint64) string { return PEM(seed, "RSA PRIVATE KEY") }
