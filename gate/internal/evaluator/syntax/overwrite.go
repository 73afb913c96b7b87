package syntax

import "github.com/diffledger/diffledger/internal/lazy"

// Overwrite fills the groups of each match with one byte, for a Grammar's Repair, which must keep every offset.
func Overwrite(text string, pattern *lazy.Regexp, with byte) string {
	out := []byte(text)
	for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(m); group += 2 {
			for i := m[group]; i < m[group+1]; i++ {
				out[i] = with
			}
		}
	}
	return string(out)
}
