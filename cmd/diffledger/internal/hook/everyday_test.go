package hook_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/setup"
	"github.com/diffledger/diffledger/internal/gittest"
)

// No everyday call may even ask, since Codex and a cloud agent take that for a denial.
func TestEverydayCallsUnderInitsPolicy(t *testing.T) {
	repo, home, spare := gittest.New(t), t.TempDir(), filepath.Join(t.TempDir(), "spare")
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	repo.Write(gittest.Files{"src/a.py": "a = 1\n", ".gitignore": "build/\nnode_modules/\n.env\n"})
	if err := setup.Run(t.Context(), repo.Dir, setup.Options{Agents: []hook.Host{hook.Claude}}, io.Discard); err != nil {
		t.Fatal(err)
	}
	repo.Commit(nil)
	repo.Git("worktree", "add", "-q", "-b", "t", ".claude/worktrees/t")
	repo.Git("worktree", "add", "-q", "-b", "spare", spare)
	folders := strings.NewReplacer("$HOME", home, "$TEMP", t.TempDir(), "$SPARE", spare)
	judge := func(tool, argument string) string {
		input := map[string]string{"command": argument}
		if !slices.Contains([]string{"Bash", "PowerShell", "Monitor", "run_in_terminal"}, tool) {
			input = map[string]string{"file_path": folders.Replace(argument)}
		}
		event, err := json.Marshal(struct {
			Name  string            `json:"hook_event_name"`
			Dir   string            `json:"cwd"`
			Tool  string            `json:"tool_name"`
			Input map[string]string `json:"tool_input"`
		}{"PreToolUse", repo.Dir, tool, input})
		if err != nil {
			t.Fatal(err)
		}
		got, _ := answer(t, hook.Claude, string(event))
		return got
	}
	if got := judge("Bash", "git push"); !strings.Contains(got, `"ask"`) {
		t.Fatalf("the policy is not in force: %q", got)
	}
	calls := everydayCalls(t)
	if len(calls) < 200 {
		t.Errorf("there are only %d calls", len(calls))
	}
	for _, call := range calls {
		tool, argument, _ := strings.Cut(call, " ")
		if got := judge(tool, argument); got != "" {
			t.Errorf("%s: %s", call, got)
		}
	}
}

func everydayCalls(t *testing.T) (calls []string) {
	t.Helper()
	data, err := os.ReadFile("testdata/everyday.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if more, goesOn := strings.CutPrefix(line, "\t"); goesOn || line == "\n" {
			calls[len(calls)-1] += "\n" + strings.TrimSuffix(more, "\n")
		} else if !strings.HasPrefix(line, "#") {
			calls = append(calls, strings.TrimSuffix(line, "\n"))
		}
	}
	return calls
}
