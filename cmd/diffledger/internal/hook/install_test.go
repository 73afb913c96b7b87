package hook_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
)

func TestInstall(t *testing.T) {
	const (
		tools     = `"Bash|PowerShell|Monitor|Edit|MultiEdit|NotebookEdit|Write"`
		own       = `\"$BIN/diffledger\" hook claude --scope src/`
		scoped    = "diffledger hook claude --scope src/"
		otherKeys = `{"version":1,"hooks":{"preToolUse":[{"command":"diffledger hook copilot"}],"Stop":[{"powershell":"diffledger.exe hook copilot"}],` +
			`"SessionStart":[{"exec":"diffledger","args":["hook","copilot"]}]}}`
		both     = `{"bash":"…diffledger hook copilot","powershell":"…diffledger hook copilot"}`
		commands = `"git status":"allow","git push *":"ask","rm *":"deny"`
	)
	entry := func(command string, timeout int) string {
		return fmt.Sprintf(`{"hooks":[{"type":"command","command":"%s","timeout":%d}]}`, command, timeout)
	}
	ifInstalled := regexp.MustCompile(`(command -v|if \(-not) .*?exit 0; }; `)
	// TestOpenCodeApprovesNoRefusedCommand has these.
	disguise := regexp.MustCompile(`,"([*?](\\"|[^"])+|git -[^"]+)":"ask"|,\{"action":"shell","resource":"([*?](\\"|[^"])+|git -[^"]+)","effect":"ask"}`)
	for _, tt := range []struct {
		host           hook.Host
		settings, want string
	}{
		{hook.Claude, `{"z":1.0,"hooks":{"Stop":[{"hooks":[{"command":"a && b"}]}]},"a":{"y":1,"x":2}}`,
			`{"z":1.0,"hooks":{"Stop":[{"hooks":[{"command":"a && b"}]},` + entry("…diffledger hook claude", 300) + `],"PreToolUse":[{"matcher":` + tools +
				`,"hooks":[{"type":"command","command":"…diffledger hook claude","timeout":30,"onFailure":"block"}]}],` +
				`"SessionStart":[` + entry("…diffledger hook claude", 30) + `]},"a":{"y":1,"x":2}}`},
		{hook.Claude, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"` + own + `"}]}]}}`,
			`{"hooks":{"PreToolUse":[{"hooks":[{"command":"` + own + `"}]}],"Stop":[` + entry(own, 300) + `],"SessionStart":[` + entry(own, 30) + `]}}`},
		// What the first release wrote is brought up to date.
		{hook.Claude, `{"hooks":{"PreToolUse":[{"matcher":"Bash|Edit|MultiEdit|NotebookEdit|Write","hooks":[{"command":"` + scoped + `"}]}],"Stop":[` + entry(scoped, 9) + `]}}`,
			`{"hooks":{"PreToolUse":[{"matcher":` + tools + `,"hooks":[{"command":"…` + scoped + `"}]}],"Stop":[` + entry("…"+scoped, 9) +
				`],"SessionStart":[` + entry("…"+scoped, 30) + `]}}`},
		{hook.Codex, "\ufeff\r\n",
			`{"hooks":{"PreToolUse":[{"matcher":"Bash|apply_patch",` + entry("…diffledger hook codex", 30)[1:] + `],"Stop":[` + entry("…diffledger hook codex", 300) +
				`],"SessionStart":[` + entry("…diffledger hook codex", 30) + `]}}`},
		{hook.Copilot, "",
			`{"version":1,"hooks":{"preToolUse":[{"type":"command","bash":"…diffledger hook copilot","timeoutSec":30}],` +
				`"agentStop":[{"type":"command","bash":"…diffledger hook copilot","timeoutSec":300}],` +
				`"sessionStart":[{"type":"command","bash":"…diffledger hook copilot","timeoutSec":30}]}}`},
		{hook.Copilot, otherKeys, `{"version":1,"hooks":{"preToolUse":[` + both + `],"Stop":[{"powershell":"…diffledger.exe hook copilot"}],"SessionStart":[` + both + `]}}`},
		{hook.OpenCode, "", `{"permission":{"bash":{` + commands + `}}}`},
		{hook.OpenCode, `{"permission":{"bash":"deny"}}`, `{"permission":{"bash":"deny"}}`},
		{hook.OpenCode, `{"permission":"deny"}`, `{"permission":"deny"}`},
		{hook.OpenCode, `{"permissions":[{"action":"*","resource":"*","effect":"deny"}]}`, `{"permissions":[{"action":"*","resource":"*","effect":"deny"}]}`},
		{hook.OpenCode, `{"permission":"ask"}`, `{"permission":{"*":"ask","bash":{` + commands + `}}}`},
		{hook.OpenCode, `{"permission":{"bash":"ask"}}`, `{"permission":{"bash":{"*":"ask",` + commands + `}}}`},
		{hook.OpenCode, `{"permission":{"bash":{"*":"ask","git push *":"deny","rm tmp":"allow"}}}`,
			`{"permission":{"bash":{"*":"ask","git status":"allow","git push *":"deny","rm *":"deny","rm tmp":"allow"}}}`},
		{hook.OpenCode, `{"permissions":[{"action":"shell","resource":"git push *","effect":"deny"}]}`,
			`{"permissions":[{"action":"shell","resource":"git status","effect":"allow"},{"action":"shell","resource":"git push *","effect":"deny"},` +
				`{"action":"shell","resource":"rm *","effect":"deny"}]}`},
	} {
		merged, err := hook.Install(tt.host, []byte(tt.settings), []byte(policy))
		var got bytes.Buffer
		if err != nil || json.Compact(&got, merged) != nil || ifInstalled.ReplaceAllString(disguise.ReplaceAllString(got.String(), ""), "…") != tt.want {
			t.Errorf("%s, %s: %v\ngot  %s\nwant %s", tt.host, tt.settings, err, &got, tt.want)
		}
		if again, err := hook.Install(tt.host, got.Bytes(), []byte(policy)); err != nil || !bytes.Equal(again, got.Bytes()) {
			t.Errorf("%s: a second run gave %s, %v", tt.host, again, err)
		}
	}
}

func TestOpenCodeApprovesNoRefusedCommand(t *testing.T) {
	const rules = "commands: {git *: allow, terraform *: allow, gh *: allow, rm -rf *: deny, terraform destroy *: deny, gh pr merge *: deny, " +
		"alembic downgrade *: deny, git push --force *: deny, dd *: deny}"
	var settings struct {
		Permissions []struct{ Resource, Effect string }
	}
	merged, err := hook.Install(hook.OpenCode, []byte(`{"permissions":[]}`), []byte(rules))
	if err := errors.Join(err, json.Unmarshal(merged, &settings)); err != nil {
		t.Fatal(err)
	}
	for want, commands := range map[string][]string{
		"allow": {"git status", "git add .", "terraform plan", "gh pr view 1", "git push origin x", "rm x", "alembic upgrade head", "docker run --rm -it x"},
		"deny":  {"rm -rf x", "terraform destroy", "gh pr merge 1", "git push --force", "dd if=x"},
		"ask": {
			"git rebase --exec 'rm -rf build'", "git bisect run rm -fr build", "rm -r -f x", "rm x -rf", "/bin/rm -rf x", "terraform -chdir=prod destroy",
			"gh -R o/r pr merge 1", "gh pr -R o/r merge", "python -m alembic downgrade base", "git -C x push origin --force", "git push origin --force",
			"sudo dd if=x", "sh -c 'dd if=x'",
		},
	} {
		for _, command := range commands {
			got := "allow" // as opencode does by default
			for _, p := range settings.Permissions {
				// A final " *" also matches the bare command.
				source := strings.NewReplacer(` \*$`, `( .*)?$`, `\*`, ".*", `\?`, ".").Replace("^" + regexp.QuoteMeta(p.Resource) + "$")
				if regexp.MustCompile(source).MatchString(command) {
					got = p.Effect
				}
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", command, got, want)
			}
		}
	}
}

func TestInstallKeepsTheLayout(t *testing.T) {
	got, err := hook.Install(hook.Claude, []byte("{\r\n\t\"a\": 1\r\n}\r\n"), nil)
	if err != nil || !bytes.HasPrefix(got, []byte("{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n")) || !bytes.HasSuffix(got, []byte("\r\n}\r\n")) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := hook.Install(hook.OpenCode, nil, nil); err != nil || len(got) > 0 {
		t.Errorf("with no commands: got %q, %v", got, err)
	}
}

func TestInstallRefusesWhatItWouldLose(t *testing.T) {
	for settings, says := range map[string]string{
		"{\n// mine\n}":           "line 2",
		`{"a":`:                   "line 1",
		`[]`:                      "not a JSON object",
		`{"a":1,"a":2}`:           "twice",
		`{"hooks":[]}`:            `"hooks"`,
		`{"hooks":{"Stop":"it"}}`: `"Stop"`,
	} {
		if got, err := hook.Install(hook.Claude, []byte(settings), nil); got != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %q, %v", settings, got, err)
		}
	}
}

// The commands that Install writes are run by a shell, with and without the program.
func TestHooksWithoutTheProgram(t *testing.T) {
	cat, err := exec.LookPath("cat")
	with, without := t.TempDir(), t.TempDir()
	if err := errors.Join(err, os.Symlink(cat, filepath.Join(without, "cat")),
		os.WriteFile(filepath.Join(with, "diffledger"), []byte("#!/bin/sh\necho \"$@\"; exit 7\n"), 0o755)); err != nil {
		t.Fatal(err)
	}
	run := func(command, path string) (string, int) {
		sh := exec.CommandContext(t.Context(), "/bin/sh", "-c", command)
		sh.Env, sh.Stdin = []string{"PATH=" + path}, strings.NewReader("{}")
		out, _ := sh.CombinedOutput()
		return string(out), sh.ProcessState.ExitCode()
	}
	for _, host := range []hook.Host{hook.Claude, hook.Codex, hook.Copilot} {
		var settings struct {
			Hooks map[string][]struct {
				Bash  string
				Hooks []struct{ Command string }
			}
		}
		merged, err := hook.Install(host, nil, nil)
		if err := errors.Join(err, json.Unmarshal(merged, &settings)); err != nil || len(settings.Hooks) != 3 {
			t.Fatalf("%s: %v", merged, err)
		}
		for event, entries := range settings.Hooks {
			command := entries[0].Bash
			if command == "" {
				command = entries[0].Hooks[0].Command
			}
			out, exit := run(command, without)
			told := json.Valid([]byte(out)) && strings.Contains(out, "additionalContext") && strings.Contains(out, "go install")
			if start := strings.EqualFold(event, "SessionStart"); exit != 0 || start && !told || !start && out != "" {
				t.Errorf("%s, %s: exit %d, %q", host, event, exit, out)
			}
			if out, exit := run(command, with); exit != 7 || out != "hook "+string(host)+"\n" {
				t.Errorf("%s, %s, with the program: exit %d, %q", host, event, exit, out)
			}
		}
	}
}

func FuzzInstall(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"diffledger hook claude"}]},1],"preToolUse":[{"exec":"diffledger","args":["hook",""]}]},"permission":"ask"}`)
	f.Add(`{"permissions":[{"action":"shell","resource":"*"}],"a":`)
	f.Fuzz(func(t *testing.T, settings string) {
		for _, host := range []hook.Host{hook.Claude, hook.Copilot, hook.OpenCode} {
			merged, err := hook.Install(host, []byte(settings), []byte(policy))
			if err != nil {
				continue
			}
			if again, err := hook.Install(host, merged, []byte(policy)); err != nil || !bytes.Equal(again, merged) {
				t.Errorf("%s: a second run turned %s into %s, %v", host, merged, again, err)
			}
		}
	})
}
