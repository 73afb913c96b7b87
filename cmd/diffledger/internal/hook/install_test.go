package hook_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
)

func TestInstall(t *testing.T) {
	const (
		stop     = `{"hooks":[{"type":"command","command":"diffledger hook claude","timeout":300}]}`
		commands = `"git status":"allow","git push *":"ask","rm *":"deny"`
	)
	for _, tt := range []struct {
		host           hook.Host
		settings, want string
	}{
		{hook.Claude, `{"z":1.0,"hooks":{"Stop":[{"hooks":[{"command":"a && b"}]}]},"a":{"y":1,"x":2}}`,
			`{"z":1.0,"hooks":{"Stop":[{"hooks":[{"command":"a && b"}]},` + stop + `],"PreToolUse":[{"matcher":"Bash|Edit|MultiEdit|NotebookEdit|Write",` +
				`"hooks":[{"type":"command","command":"diffledger hook claude","timeout":30,"onFailure":"block"}]}]},"a":{"y":1,"x":2}}`},
		{hook.Claude, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"\"$BIN/diffledger\" hook claude --scope src/"}]}]}}`,
			`{"hooks":{"PreToolUse":[{"hooks":[{"command":"\"$BIN/diffledger\" hook claude --scope src/"}]}],"Stop":[` + stop + `]}}`},
		{hook.Codex, "\ufeff\r\n",
			`{"hooks":{"PreToolUse":[{"matcher":"Bash|apply_patch","hooks":[{"type":"command","command":"diffledger hook codex","timeout":30}]}],` +
				`"Stop":[{"hooks":[{"type":"command","command":"diffledger hook codex","timeout":300}]}]}}`},
		{hook.Copilot, "",
			`{"version":1,"hooks":{"preToolUse":[{"type":"command","bash":"diffledger hook copilot","timeoutSec":30}],` +
				`"agentStop":[{"type":"command","bash":"diffledger hook copilot","timeoutSec":300}]}}`},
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
		if err != nil || json.Compact(&got, merged) != nil || got.String() != tt.want {
			t.Errorf("%s, %s: %v\ngot  %s\nwant %s", tt.host, tt.settings, err, &got, tt.want)
		}
		if again, err := hook.Install(tt.host, got.Bytes(), []byte(policy)); err != nil || !bytes.Equal(again, got.Bytes()) {
			t.Errorf("%s: a second run gave %s, %v", tt.host, again, err)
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
