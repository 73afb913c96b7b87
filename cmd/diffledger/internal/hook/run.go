package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/text"
)

// maxReason is below the 10,000 characters at which Claude Code cuts a string.
const maxReason = 9000

// Run answers one event of a host, under the policy and scope of o. Whatever
// goes wrong is part of the answer, because hosts take most exit codes as consent.
func Run(ctx context.Context, host Host, o gate.Options, stdin io.Reader, stdout, stderr io.Writer) error {
	e, unreadable := readEvent(stdin)
	o.Change.Dir = e.Dir
	var answer answer
	switch e.Name {
	case beforeTool:
		ctx, cancel := context.WithTimeout(ctx, toolSeconds*time.Second*2/3)
		defer cancel()
		answer = host.permission(guard(ctx, o, e, unreadable))
	case onStop:
		ctx, cancel := context.WithTimeout(ctx, stopSeconds*time.Second*2/3)
		defer cancel()
		if answer = stop(gate.GuardStop(ctx, o, string(host)+"\x00"+e.Session)); host == Copilot && answer.SystemMessage != "" {
			fmt.Fprintln(stderr, answer.SystemMessage) // Copilot has no field for the user.
		}
	}
	return answer.print(stdout)
}

// Misconfigured answers an event for a hook whose own arguments are wrong: it
// denies a tool call, and on stop tells the user.
func Misconfigured(host Host, stdin io.Reader, stdout io.Writer) error {
	const reason = "diffledger cannot judge this, because the hook's command in the agent's settings has a wrong argument. " +
		"Stop and ask the user to run that command in a terminal, which names the mistake."
	if e, _ := readEvent(stdin); e.Name == onStop {
		return stop(gate.Ruling{Reason: reason}).print(stdout)
	}
	return host.permission(gate.Ruling{Decision: gate.Deny, Reason: reason}).print(stdout)
}

func guard(ctx context.Context, o gate.Options, e event, unreadable error) gate.Ruling {
	if unreadable != nil {
		return gate.Guard(ctx, o, gate.ToolCall{Unreadable: unreadable})
	}
	call, concerns := e.call()
	if !concerns {
		return gate.Ruling{}
	}
	call.Writes = slices.DeleteFunc(call.Writes, isAgentsNote)
	ruling := gate.Guard(ctx, o, call)
	// Read as bash, PowerShell shows its plain commands, but not that there are no others.
	if ruling.Decision == gate.Allow && strings.EqualFold(e.Tool, "powershell") {
		return gate.Ruling{}
	}
	return ruling
}

// isAgentsNote reports a plan or a memory that a host keeps in its own folder.
func isAgentsNote(path string) bool {
	home, err := os.UserHomeDir()
	if err != nil || path != filepath.Clean(path) {
		return false
	}
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	copilot := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
	return slices.ContainsFunc([]string{claude + "/plans/*.md", claude + "/projects/*/memory/*.md", copilot + "/session-state/*/*.md"},
		func(pattern string) bool {
			matched, _ := filepath.Match(pattern, path)
			return matched
		})
}

// answer is what a hook prints. The empty one is no objection, and is not printed.
type answer struct {
	// Copilot wants the permission at the top, and the others inside Specific.
	verdict
	Specific *verdict `json:"hookSpecificOutput,omitempty"`

	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"`
	SystemMessage string `json:"systemMessage,omitempty"`
}

type verdict struct {
	Event      string        `json:"hookEventName,omitempty"`
	Permission gate.Decision `json:"permissionDecision,omitempty"`
	Because    string        `json:"permissionDecisionReason,omitempty"`
}

func (a answer) print(stdout io.Writer) error {
	if a == (answer{}) {
		return nil
	}
	_, err := fmt.Fprintf(stdout, "%s\n", encode(a))
	return err
}

func (h Host) permission(r gate.Ruling) answer {
	v := verdict{Permission: r.Decision, Because: text.Clip(r.Reason, maxReason)}
	// Codex knows only "deny". It reports any other word as a failure, and runs the call.
	switch {
	case r.Decision == "", h == Codex && r.Decision == gate.Allow:
		return answer{}
	case h == Copilot:
		return answer{verdict: v}
	case h == Codex && r.Decision == gate.Ask:
		v.Permission, v.Because = gate.Deny, v.Because+"\nCodex cannot ask from a hook, so this is refused: stop and ask the user to do it."
	}
	v.Event = beforeTool
	return answer{Specific: &v}
}

func stop(r gate.Ruling) answer {
	reason := text.Clip(r.Reason, maxReason)
	if r.Decision == gate.Deny {
		return answer{Decision: "block", Reason: reason}
	}
	return answer{SystemMessage: reason}
}
