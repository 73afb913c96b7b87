package scope

import (
	"fmt"
	"strings"
	"testing"
)

func FuzzParseAllowlist(f *testing.F) {
	f.Add("\ufeff# The task\r\nsrc/a.py # why\n./app/[id]/{a,b\n\n", "app/[id]/{a")
	f.Fuzz(func(t *testing.T, saved, path string) {
		set, _ := ParseAllowlist(strings.NewReader(saved))
		for _, p := range set {
			if p == "" || !p.Match(string(p)) {
				t.Errorf("%q does not cover itself", p)
			}
			// An entry need not be a valid glob, and must still be safe to match.
			p.Match(path)
		}
	})
}

func BenchmarkParseAllowlist(b *testing.B) {
	for _, lines := range []int{100, 1000} {
		var saved strings.Builder
		for i := range lines {
			fmt.Fprintf(&saved, "src/file%d.py # why\n", i)
		}
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := ParseAllowlist(strings.NewReader(saved.String())); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
