package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
)

func BenchmarkRead(b *testing.B) {
	const header = "diff --git a/src/%[1]d.go b/src/%[1]d.go\nindex 1234567..89abcde 100644\n--- a/src/%[1]d.go\n+++ b/src/%[1]d.go\n"
	code := "@@ -1,200 +1,200 @@\n" + strings.Repeat(" \tif err := step(ctx, input); err != nil {\n-\t\treturn err\n+\t\treturn fmt.Errorf(message, err)\n", 100)
	spaces := "x" + strings.Repeat(" ", 16<<10) + "x"
	for _, shape := range []struct {
		name string
		make func() string
	}{
		{"a tenth of the code", func() string { return repeat(1_000, header+code) }},
		{"code", func() string { return repeat(10_000, header+code) }},
		{"code with CRLF", func() string { return strings.ReplaceAll(repeat(10_000, header+code), "\n", "\r\n") }},
		{"blank context", func() string {
			return fmt.Sprintf("--- a/x\n+++ b/x\n@@ -1,%d +1,%d @@\n+x\n", 50<<20, 50<<20+1) + strings.Repeat("\n", 50<<20)
		}},
		{"one line", func() string { return "--- a/x\n+++ b/x\n@@ -0,0 +1 @@\n+" + strings.Repeat("x", 200<<20) + "\n" }},
		{"many files", func() string { return repeat(change.MaxFiles, header+hunk) }},
		{"one path repeated", func() string { return strings.Repeat(plain, 1_000_000) }},
		{"spaces in names", func() string {
			return strings.Repeat("diff --git a/"+spaces+" b/"+spaces+"\nnew file mode 100644\n", 1500)
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			diff := shape.make()
			b.SetBytes(int64(len(diff)))
			for b.Loop() {
				if _, err := patch.Read(strings.NewReader(diff), func(change.Piece) {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
