package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestBashReadsBackEveryWord(t *testing.T) {
	words := []string{"", "plain", "a b", "it's", "$HOME", "`id`", "~", "{a,b}", "*", "\\", "é", "\xff1", "a\nb", "##[x", "!a"}
	for c := 1; c < 128; c++ {
		words = append(words, "a"+string(rune(c))+"b")
	}
	line := Join(words...)
	out, err := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+line).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v", got, err)
	}
	if strings.ContainsAny(line, "`\n\r\x1b") {
		t.Errorf("a view would have to alter %q", line)
	}
}
