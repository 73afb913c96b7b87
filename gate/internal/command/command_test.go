package command_test

import (
	"strconv"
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
		return "past a limit"
	}
	if rule.InDoubt {
		return "in doubt"
	}
	return string(rule.Decision)
}

func TestLines(t *testing.T) {
	policy := rules("git *=allow", "echo *=allow", "ls=allow", "git push *=ask", "rm *=deny")
	for want, lines := range map[string][]string{
		"allow": {
			"git status", "  git   status ", "ls && git log | echo", `echo "rm -rf x; git push"`, "echo '$(rm x)'", "echo $(git status)",
			"ls 2>&1 >/dev/null", "ls # rm x", "echo <<'E'\n$(rm x)\nrm y\nE", `git log "$REV"`, "git commit -m 'rm x'", "git pushy",
			"git rm x", "git stash push", "git log --grep push", "git -P stash push", "echo <<'E'\n" + strings.Repeat("a (line of text\n", 50_000) + "E",
		},
		"ask": {"git push", "git push origin main", "ls; git push", "make && git push", "git -C sub -c a=b push", "git 'push'", "git \\\n push", "git push; $X"},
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
			"echo 'open", "$CMD x", "/bin/r? x", `sh -c "$X"`, `eval "$(make)"`, "ls | (echo; sh)", "docker rm x", "pnpm rm x",
		},
		"in doubt": {"$(echo rm) x", "{rm,x}", "echo rm x | sh", "X=rm; $X y", "$GIT push", "echo 'open; rm x", "V=push; git $V", "echo push | xargs git"},
		"past a limit": {
			"echo " + strings.Repeat("x", 1<<20), strings.Repeat("echo $(", 5000) + strings.Repeat(")", 5000), strings.Repeat("env ", 10000),
			strings.Repeat("(", 1<<20), strings.Repeat("ls && ", 100_000) + "ls", strings.Repeat("eval ", 10000),
			"sudo " + strings.Repeat("-a b ", 100_000), "ssh " + strings.Repeat("-a b ", 100_000), "git " + strings.Repeat("-c alias.a=b ", 30_000) + strings.Repeat("a ", 100_000),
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
		{"python -m pytest -q", "allow", []string{"*=deny", "python -m pytest *=allow"}},
		{"uv run --with x pytest", "allow", []string{"*=ask", "uv run *=allow"}},
		{"git rebase -x make main", "deny", []string{"*=deny", "git *=allow"}},
		{"rm -rf build", "allow", []string{"rm -rf *=deny", "rm -rf build=allow"}},
		{"rm -fr /", "deny", []string{"rm -rf /=deny"}},
		{"rm -fr /tmp/x", "", []string{"rm -rf /=deny"}},
		{"git push origin main -f", "deny", []string{"git *=allow", "git push --force *=deny"}},
		{"git reset -q --hard HEAD", "ask", []string{"git reset --hard*=ask"}},
		{"kubectl delete -f a.yml", "", []string{"kubectl delete --force *=deny"}},
		{"kubectl -n prod delete pod x", "", []string{"kubectl *=allow", "kubectl delete -n prod *=deny"}},
		{"ls", "", []string{"./scripts/*=deny"}},
	} {
		if got := judge(tt.line, rules(tt.rules...)); got != tt.want {
			t.Errorf("%q under %q: got %q, want %q", tt.line, tt.rules, got, tt.want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, seed := range []string{
		"sudo sh -c \"echo `ls`\" <<E\n$x\nE", "find . -exec bash -o", "git -c alias.x='!ls' x | xargs -I{} ssh -p", "bash --rcfile x", "pwsh -c '& a `b'",
		"docker compose exec -T a -- python -Im b", "git rebase -ix", "env -S", "if ($x) { y }",
	} {
		f.Add(seed)
	}
	policy := rules("*=allow", "rm -rf *=deny", "gh pr merge *=deny")
	f.Fuzz(func(t *testing.T, line string) {
		if got := judge("rm -rf x\n"+line, policy); got != "deny" && got != "past a limit" && got != "in doubt" {
			t.Errorf("a line that starts with a denied command gave %q", got)
		}
		if v, _ := command.JudgePowerShell(line, append(rules(line+"=ask"), policy...)); v.Decision == "allow" {
			t.Error("PowerShell was approved")
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	policy := rules("git *=allow", "rm -rf *=deny", "gh pr merge *=deny")
	for _, lines := range []int{1, 100, 1000, 10_000} {
		script := strings.Repeat("sudo -E uv run tool --flag \"$X\" 'gh pr view' | grep rm && git status\n", lines)
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				judge(script, policy)
			}
		})
	}
}
