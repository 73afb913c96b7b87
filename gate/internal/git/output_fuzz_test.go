package git

import (
	"bufio"
	"strings"
	"testing"
)

// FuzzOutput gives the readers of git's output what a git that was cut short, or of another version, might print.
func FuzzOutput(f *testing.F) {
	f.Add(":100644 100755 a1 b2 R90\x00old\x00new\x00::100644 100644 100644 a1 00 c3 MM\x00merged\x00")
	f.Add("@@ -1,0 +2 @@ heading")
	f.Add("a1 blob 12")
	f.Add("  0")
	f.Fuzz(func(t *testing.T, output string) {
		if entries, err := readEntries(bufio.NewReader(strings.NewReader(output))); err != nil && entries != nil {
			t.Errorf("got %+v, %v", entries, err)
		}
		if _, err := parseHunk([]byte(output)); err == nil && strings.Count(output, " ") < 3 {
			t.Error("a hunk's header with parts missing was read")
		}
		if h, err := parseHeader(output); err == nil && (h.id == "" || h.kind == "") {
			t.Errorf("got %+v", h)
		}
	})
}
