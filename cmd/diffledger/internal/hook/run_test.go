package hook_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/gittest"
)

const policy = "version: 1\nscope: [src/**]\nmax-rounds: 1\ncommands: {git status: allow, git push *: ask, rm *: deny}\n"

// answer runs the hook, and returns its output with the text of each reason cut out.
func answer(t *testing.T, host hook.Host, event string) (shape, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if err := hook.Run(t.Context(), host, gate.Options{}, strings.NewReader(event), &out, &errs); err != nil {
		t.Fatal(err)
	}
	if out.Len() > 0 && !json.Valid(out.Bytes()) {
		t.Fatalf("not JSON: %s", &out)
	}
	return regexp.MustCompile(`"diffledger: (?:[^"\\]|\\.)+"`).ReplaceAllString(strings.TrimSpace(out.String()), "…"), errs.String()
}

func enter(t testing.TB) *gittest.Repo {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{".github/diffledger.yml": policy})
	t.Chdir(repo.Dir)
	return repo
}

func TestBeforeATool(t *testing.T) {
	dir, home := enter(t).Dir, t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	nested := func(decision string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"` + decision + `","permissionDecisionReason":…}}`
	}
	flat := func(decision string) string {
		return `{"permissionDecision":"` + decision + `","permissionDecisionReason":…}`
	}
	both := func(decision string) string {
		return strings.TrimSuffix(flat(decision), "}") + "," + nested(decision)[1:]
	}
	snake := func(tool, input string) string {
		return `{"session_id":"s","cwd":"` + dir + `","hook_event_name":"PreToolUse","future":1,"tool_name":"` + tool + `","tool_input":` + input + `}`
	}
	camel := func(tool, input string) string {
		return `{"sessionId":"s","timestamp":1,"cwd":"` + dir + `","toolName":"` + tool + `","toolArgs":` + input + `}`
	}
	patch := func(lines string) string { return `"*** Begin Patch\n` + lines + `\n*** End Patch\n"` }
	for _, tt := range []struct {
		host        hook.Host
		event, want string
	}{
		{hook.Claude, snake("Write", `{"file_path":"`+dir+`/src/a","content":"*** Add File: b"}`), ""},
		{hook.Claude, snake("Edit", `{"file_path":"`+dir+`/b"}`), nested("deny")},
		{hook.Claude, "\ufeff" + snake("NotebookEdit", `{"notebook_path":"`+dir+`/b.ipynb"}`) + "\r\n", nested("deny")},
		{hook.Claude, snake("Edit", `{"file_path":"`+dir+`/src/CLAUDE.md"}`), nested("ask")},
		{hook.Claude, snake("Read", `{"file_path":"`+dir+`/b"}`), ""},
		{hook.Claude, snake("Write", `{"file_path":"`+filepath.Join(home, "plans/plan.md")+`"}`), ""},
		{hook.Claude, snake("Write", `{"file_path":"`+filepath.Join(home, "settings.json")+`"}`), nested("deny")},
		{hook.Claude, snake("Bash", `{"command":"git status"}`), nested("allow")},
		{hook.Claude, snake("Bash", `{"command":"git push"}`), nested("ask")},
		{hook.Claude, snake("Bash", `{"command":"make"}`), ""},
		{hook.Claude, snake("Write", `{}`), nested("deny")},
		{hook.Claude, snake("Bash", `{"command":["rm"]}`), nested("deny")},
		{hook.Claude, `{"tool_name":`, nested("deny")},
		{hook.Claude, "", nested("deny")},
		{hook.Claude, `{"hook_event_name":"SessionEnd"}`, ""},
		{hook.Claude, snake("PowerShell", `{"command":"& C:\\bin\\rm.exe x"}`), nested("deny")},
		{hook.Claude, snake("PowerShell", `{"command":"if ($LASTEXITCODE -ne 0) { exit 1 }"}`), ""},
		{hook.Claude, snake("PowerShell", `{"command":"if ($x) { rm x }"}`), nested("ask")},
		{hook.Claude, snake("Monitor", `{"command":"rm x"}`), nested("deny")},
		{hook.Claude, snake("Monitor", `{"ws":{}}`), ""},
		{hook.Claude, snake("create_file", `{"filePath":"b"},"timestamp":"now"`), both("deny")},

		{hook.Codex, snake("apply_patch", `{"command":`+patch(`*** Add File: src/a\n+*** Add File: b`)+`}`), ""},
		{hook.Codex, snake("apply_patch", `{"command":`+patch(`*** Update File: src/a\n*** Move to: b`)+`}`), nested("deny")},
		{hook.Codex, snake("apply_patch", `{"command":`+patch(`*** Add File: src/a\n+a\n  *** Delete File: b\r`)+`}`), nested("deny")},
		{hook.Codex, snake("apply_patch", `{"command":`+patch(`*** Add File: src/AGENTS.md`)+`}`), nested("deny")},
		{hook.Codex, snake("Bash", `{"command":"git push"}`), nested("deny")},
		{hook.Codex, snake("Bash", `{"command":"git status"}`), ""},

		{hook.Copilot, camel("create", `{"path":"src/a"}`), ""},
		{hook.Copilot, camel("edit", `"{\"path\":\"b\"}"`), flat("deny")},
		{hook.Copilot, camel("edit", `"{\"path\":\"src/a\"}"`), ""},
		{hook.Copilot, camel("apply_patch", patch(`*** Add File: src/a`)), ""},
		{hook.Copilot, camel("apply_patch", patch(`*** Add File: b`)), flat("deny")},
		{hook.Copilot, camel("str_replace_editor", `{"command":"view","path":"b"}`), ""},
		{hook.Copilot, camel("view", `{"path":"b"}`), ""},
		{hook.Copilot, camel("bash", `"{\"command\":\"git push\"}"`), flat("ask")},
		{hook.Copilot, camel("powershell", `{"command":"git status"}`), ""},
		{hook.Copilot, camel("edit", `{"path":"b"},"toolResult":{}`), ""},
		{hook.Copilot, snake("Edit", `{"path":"b"}`), both("deny")},
		{hook.Copilot, camel("write_bash", `{"input":"rm x{enter}"}`), flat("deny")},
		{hook.Copilot, camel("write_bash", `{"input":"git status"}`), ""},

		{hook.Copilot, snake("create_file", `{"filePath":"`+dir+`/b"}`), both("deny")},
		{hook.Copilot, snake("create_file", `{"filePath":"file://`+dir+`/src/a%20b"}`), ""},
		{hook.Copilot, snake("replace_string_in_file", `{"filePath":"b"}`), both("deny")},
		{hook.Copilot, snake("insert_edit_into_file", `{"filePath":"b"}`), both("deny")},
		{hook.Copilot, snake("edit_notebook_file", `{"filePath":"b"}`), both("deny")},
		{hook.Copilot, snake("multi_replace_string_in_file", `{"replacements":[{"filePath":"src/a"},{"filePath":"b"}]}`), both("deny")},
		{hook.Copilot, snake("editFiles", `{"files":["src/a","b"]}`), both("deny")},
		{hook.Copilot, snake("apply_patch", `{"input":`+patch(`*** Add File: b`)+`}`), both("deny")},
		{hook.Copilot, snake("read_file", `{"filePath":"b"}`), ""},
		{hook.Copilot, snake("run_in_terminal", `{"command":"rm x"}`), both("deny")},
		{hook.Copilot, snake("run_in_terminal", `{"command":"git status"}`), both("allow")},
		{hook.Copilot, snake("send_to_terminal", `{"command":"rm x"}`), both("deny")},
		{hook.Copilot, snake("create_and_run_task", `{"task":{"command":"git","args":["push"]}}`), both("ask")},
	} {
		if got, _ := answer(t, tt.host, tt.event); got != tt.want {
			t.Errorf("%s, %s:\ngot  %s\nwant %s", tt.host, tt.event, got, tt.want)
		}
	}
}

func TestOnStop(t *testing.T) {
	enter(t).Write(gittest.Files{"stray": "x\n"})
	for host, event := range map[hook.Host]string{
		hook.Claude:  `{"session_id":"s","hook_event_name":"Stop","stop_hook_active":true}`,
		hook.Codex:   `{"session_id":"s","hook_event_name":"Stop"}`,
		hook.Copilot: `{"sessionId":"s","stopReason":"end_turn"}`,
	} {
		if got, _ := answer(t, host, event); got != `{"decision":"block","reason":…}` {
			t.Errorf("%s, first stop: %s", host, got)
		}
		if got, stderr := answer(t, host, event); got != `{"systemMessage":…}` || strings.Contains(stderr, "stray") != (host == hook.Copilot) {
			t.Errorf("%s, second stop: %s, %q", host, got, stderr)
		}
	}
}

func TestOnStopInVSCode(t *testing.T) {
	enter(t).Write(gittest.Files{"stray": "x\n"})
	const want = `{"decision":"block","reason":…,"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":…}}`
	if got, _ := answer(t, hook.Copilot, `{"session_id":"s","timestamp":"now","hook_event_name":"Stop"}`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestOnStart(t *testing.T) {
	enter(t)
	const named, nested = `{"hook_event_name":"SessionStart","source":"startup"}`, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":…}}`
	for _, tt := range []struct {
		host        hook.Host
		event, want string
	}{
		{hook.Claude, named, nested},
		{hook.Codex, named, nested},
		{hook.Copilot, named, `{"additionalContext":…,` + nested[1:]},
		{hook.Copilot, `{"sessionId":"s","timestamp":1,"source":"new"}`, `{"additionalContext":…}`},
	} {
		if got, _ := answer(t, tt.host, tt.event); got != tt.want {
			t.Errorf("%s, %s: got %s", tt.host, tt.event, got)
		}
	}
}
