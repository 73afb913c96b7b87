package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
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

func TestRemoveKeepsTheFile(t *testing.T) {
	r := gittest.New(t)
	r.Commit(gittest.Files{"a": "a\n"})
	r.Write(gittest.Files{"*.bak": "mine\n", "other.bak": "other\n"})
	sh := exec.CommandContext(t.Context(), "sh", "-ec", Remove("*.bak")+"; ls; git stash pop >&2; cat '*.bak'")
	sh.Dir, sh.Env = r.Dir, gittest.Env()
	if out, err := sh.Output(); err != nil || !strings.HasSuffix(string(out), "\na\nother.bak\nmine\n") {
		t.Errorf("got %q, %v", out, err)
	}
}
