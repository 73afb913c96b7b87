package command_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/command"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// rules reads "PATTERN=DECISION" pairs.
func rules(pairs ...string) (all []policy.Command) {
	for _, pair := range pairs {
		pattern, decision, _ := strings.Cut(pair, "=")
		all = append(all, policy.Command{Pattern: pattern, Decision: policy.Decision(decision)})
	}
	return all
}

func judge(line string, rules []policy.Command) string {
	rule, err := command.Judge(line, rules)
	if err != nil {
		return "unknown"
	}
	return string(rule.Decision)
}

func TestLines(t *testing.T) {
	policy := rules("git *=allow", "echo *=allow", "ls=allow", "git push *=ask", "rm *=deny")
	for want, lines := range map[string][]string{
		"allow": {
			"git status", "  git   status ", "ls && git log | echo", `echo "rm -rf x; git push"`, "echo '$(rm x)'", "echo $(git status)",
			"ls 2>&1 >/dev/null", "ls # rm x", "echo <<'E'\n$(rm x)\nrm y\nE", `git log "$REV"`, "git commit -m 'rm x'", "git pushy",
		},
		"ask": {"git push", "git push origin main", "ls; git push", "make && git push", "git -C sub -c a=b push", "git 'push'", "git \\\n push"},
		"deny": {
			"rm", "rm -rf a/b", "git push; rm x", "ls || rm x", "ls | rm x", "ls & rm x", "ls\nrm x", "(rm x)", "{ rm x; }", "! rm x", "time rm x",
			"echo $(rm x)", "echo `rm x`", `echo "$(rm x)"`, "echo <(rm x)", "X=$(rm x)", "export X=$(rm x)", "echo ${X:-$(rm x)}", "echo <<E\n$(rm x)\nE",
			"if ls; then rm x; fi", "for f in *; do rm $f; done", "f() { rm x; }", `\rm x`, `r"m" x`, `$'\x72m' x`, "/bin/rm x", `"$BIN/rm" x`, "X=1 rm x",
			"sh -c 'rm x'", `bash -lc "ls; rm x"`, "bash -euo pipefail -c 'rm x'", `sh -c "sh -c \"rm x\""`, "sh <<E\nrm x\nE", "bash <<< 'rm x'",
			"eval rm x", "trap 'rm x' EXIT", "sudo -u root env A=1 nice -n 5 timeout 3 rm x", "env -S 'rm x'", "ls | xargs -n 1 rm",
			`find . -exec ls \; -exec rm {} +`, "$X; rm x",
		},
		"": {
			"", "make", "ls -l", "ls; make", "echo $(make)", "rmdir x", "sh -c 'ls'", "sh script.sh rm", "command -v rm", "[ -f x ]", "bash --version",
			"./bin/git status", "GIT_PAGER=x git log", "PATH=.; ls", "export PATH=.; ls", "ls > file", "ls >& file", "ls() { echo; }", "git $VERB", "git pu?h",
			"$HOME/bin/tool", "ls | sh script.sh", "for PATH in .; do ls; done", "echo $((PATH=1)); ls", "ls | echo; sh",
		},
		"unknown": {
			"echo 'open", "$CMD x", "$(echo rm) x", "/bin/r? x", "{rm,x}", `sh -c "$X"`, `eval "$(make)"`, "echo rm x | sh", "git push; $X", "ls | (echo; sh)",
			"echo " + strings.Repeat("x", 1<<20), strings.Repeat("echo $(", 5000) + strings.Repeat(")", 5000), strings.Repeat("env ", 10000),
			strings.Repeat("(", 250_000),
		},
	} {
		for _, line := range lines {
			if got := judge(line, policy); got != want {
				t.Errorf("%.80q: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, tt := range []struct {
		line, want string
		rules      []string
	}{
		{"git status", "allow", []string{"*=deny", "git status=allow"}},
		{"git status", "deny", []string{"git status=allow", "*=deny"}},
		{"git status -s", "", []string{"git status=allow"}},
		{"./gradlew test", "allow", []string{"*=deny", "./gradlew *=allow"}},
		{"cat a/b/.env", "deny", []string{"cat *.env=deny"}},
		{"cat aenv", "", []string{"cat *.env=deny"}},
		{"kill -9", "ask", []string{"kill -?=ask"}},
		{"kill -15", "", []string{"kill -?=ask"}},
		{"echo 'a\nb'", "deny", []string{"echo *=deny"}},
		{`say "hi"`, "allow", []string{`say "*"=allow`}},
		{"$CMD 'open", "", []string{"*=allow"}},
		{"$CMD 'open", "", nil},
	} {
		if got := judge(tt.line, rules(tt.rules...)); got != tt.want {
			t.Errorf("%q under %q: got %q, want %q", tt.line, tt.rules, got, tt.want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("sudo sh -c \"echo `ls`\" <<E\n$x\nE")
	f.Add("find . -exec bash -o")
	policy := rules("*=allow", "rm *=deny")
	f.Fuzz(func(t *testing.T, line string) {
		if got := judge("rm x\n"+line, policy); got != "deny" && got != "unknown" {
			t.Errorf("a line that starts with a denied command gave %q", got)
		}
	})
}
