package sandbox

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/git"
)

func TestCredentialsAreWithheld(t *testing.T) {
	withheld := []string{
		"INPUT_TOKEN", "INPUT_REVIEW-API-KEY", "INPUT_REVIEW_API_KEY", "ACTIONS_RUNTIME_TOKEN",
		"ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_URL", "DIFFLEDGER_REVIEW_API_KEY",
		"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "github_pat", "REPORT",
	}
	passed := []string{"GITHUB_SHA", "GITHUB_PATH", "INPUT_DIR", "NPM_TOKEN", "DIFFLEDGER_KEYBOARD"}
	for _, name := range slices.Concat(withheld, passed) {
		t.Setenv(name, "<value of "+name+">")
	}
	t.Setenv("MODEL_KEY", "<value of DIFFLEDGER_REVIEW_API_KEY>")
	env := Pass(slices.Concat(withheld, passed, []string{"MODEL_KEY"}))
	var names []string
	for _, variable := range env.variables {
		names = append(names, strings.Split(variable, "=")[0])
	}
	if !slices.Equal(names, passed) || len(env.Withheld) != len(withheld)+1 {
		t.Errorf("passed %q; withheld %q", names, env.Withheld)
	}
}

func TestValuesAreMasked(t *testing.T) {
	t.Setenv("SHORT", "abcdef")
	t.Setenv("LONG", "abcdefghi")
	t.Setenv("LINES", "first line\r\nsecond line\n")
	t.Setenv("FLAG", "true")
	t.Setenv("CUT", "0123456789-and-the-middle-9876543210")
	got := Pass([]string{"SHORT", "LONG", "LINES", "FLAG", "CUT"}).
		Mask("abcdefghi abcdef true\n  first line\n  second line '0123456789-a...e-9876543210'")
	if want := "*** *** true\n  ***\n  *** '***...***'"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoCutOfALogSplitsASecret(t *testing.T) {
	const secret = "<SECRET-SECRET>"
	for _, size := range []int{100, logStart + logEnd + 1000, 2 * rawLog, 5 * rawLog} {
		var log logBuffer
		for chunk := range slices.Chunk([]byte(strings.Repeat(secret+"..", size/len(secret))), 32<<10+1) {
			_, _ = log.Write(chunk)
		}
		got := log.text(strings.NewReplacer(secret, strings.Repeat("*", 14)).Replace)
		if strings.ContainsAny(got, "<S>") || len(got) > logStart+logEnd+len(logCut) || len(got) < min(size, logEnd)/2 {
			t.Errorf("a log of %d bytes became %d, or shows the secret", size, len(got))
		}
	}
}

func TestHostileEntriesAreRefused(t *testing.T) {
	for _, name := range []string{"", ".", "..", "../x", "a/../../x", "/etc/x", "a//b", "a/./b", ".git/config", "a/.git"} {
		if err := add(newTree(io.Discard), name, git.Regular, ""); err == nil {
			t.Errorf("the path %q was accepted", name)
		}
	}
	for _, target := range []string{"", "a\x00b", strings.Repeat("x", maxLink+1)} {
		if err := add(newTree(io.Discard), "link", git.Symlink, target); err == nil {
			t.Errorf("a link to %.20q was accepted", target)
		}
	}
}

func TestColoursInsideASecretDoNotUnmaskItInALog(t *testing.T) {
	s := &Sandbox{config: Config{Mask: strings.NewReplacer("s3cret", "***").Replace}}
	if got := s.mask("key=\x1b[01;31ms3c\x1b[mret"); got != "key=***" {
		t.Errorf("got %q", got)
	}
}
