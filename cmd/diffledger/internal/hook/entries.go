package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/shell"
)

// handler is one command in a host's settings.
type handler struct {
	Type       string   `json:"type"`
	Command    string   `json:"command,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	PowerShell string   `json:"powershell,omitempty"`
	Exec       string   `json:"exec,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

const (
	claudeTools = "Bash|PowerShell|Monitor|Edit|MultiEdit|NotebookEdit|Write"
	// claudeToolsOfFirstRelease is replaced where it is found unchanged.
	claudeToolsOfFirstRelease = "Bash|Edit|MultiEdit|NotebookEdit|Write"

	notInstalled = "diffledger is not installed here, so the hooks of this repository check nothing. The pull request is still checked. " +
		"Carry on, and tell the user once: to install it, run `go install ./cmd/diffledger` in a clone of diffledger, and put it on the PATH."
)

// keys lists an event's names in the host's settings, the one to write first.
func (h Host) keys(event string) []string {
	if h != Copilot {
		return []string{event}
	}
	return []string{map[string]string{onStart: "sessionStart", beforeTool: "preToolUse", onStop: "agentStop"}[event], event}
}

// ifInstalled keeps a committed hook from blocking someone who lacks the program.
// The event is still read, since a host may take a broken pipe for a failure.
// The program's own command stays last, where a user adds flags.
func (h Host) ifInstalled(name, command string) string {
	if !strings.HasPrefix(command, "diffledger hook ") {
		return command
	}
	var tell string
	if name == onStart {
		notice := h.answer(event{Name: onStart, named: true}, gate.Ruling{Reason: notInstalled})
		notice.SystemMessage, _, _ = strings.Cut(notInstalled, " Carry on")
		tell = "echo '" + string(encode(notice)) + "'; "
	}
	return "command -v diffledger >/dev/null || { cat >/dev/null; " + tell + "exit 0; }; " + command
}

// entry gives what is to be listed under an event.
func (h Host) entry(event, command string) json.RawMessage {
	command, seconds := h.ifInstalled(event, command), toolSeconds
	if event == onStop {
		seconds = stopSeconds
	}
	if h == Copilot {
		return encode(handler{Type: "command", Bash: command, TimeoutSec: seconds})
	}
	g := group{Hooks: []handler{{Type: "command", Command: command, Timeout: seconds}}}
	if event == beforeTool && h == Claude {
		g.Matcher, g.Hooks[0].OnFailure = claudeTools, "block"
	} else if event == beforeTool {
		g.Matcher = "Bash|apply_patch"
	}
	return encode(g)
}

// The user may have added a folder before the program, or flags after it.
var ours = lazy.Compile(`diffledger(\.exe)?["']* +hook `)

// ourCommand returns diffledger's command in an entry, under whichever key it stands, less the test of ifInstalled.
func ourCommand(entry json.RawMessage) string {
	var e struct {
		handler
		Hooks []handler `json:"hooks"`
	}
	_ = json.Unmarshal(entry, &e) // A field of another form is left out, and the rest are read.
	for _, h := range append(e.Hooks, e.handler) {
		direct := shell.Join(append([]string{cmp.Or(h.Exec, h.Command)}, h.Args...)...)
		for _, command := range []string{h.Bash, h.Command, h.PowerShell, direct} {
			if _, after, guarded := strings.Cut(command, "exit 0; }; "); guarded {
				command = after
			}
			if ours.MatchString(command) {
				return command
			}
		}
	}
	return ""
}

// upgrade brings one of diffledger's entries up to date, where it is as init wrote it but for flags.
func (h Host) upgrade(event string, entry json.RawMessage) json.RawMessage {
	var o object
	if ourCommand(entry) == "" || json.Unmarshal(entry, &o) != nil {
		return entry
	}
	if h == Copilot {
		o = byShell(o, ourCommand(entry))
	}
	// The command of an entry that names its shell may go to PowerShell.
	key := map[bool]string{true: "bash", false: "command"}[h == Copilot]
	var command, matcher string
	var inner []json.RawMessage
	if get(o, key, &command) == nil && o.index("shell") < 0 && h.ifInstalled(event, command) != command {
		o.set(key, encode(h.ifInstalled(event, command)))
	}
	if get(o, "matcher", &matcher) == nil && matcher == claudeToolsOfFirstRelease {
		o.set("matcher", encode(claudeTools))
	}
	if get(o, "hooks", &inner) == nil && len(inner) > 0 && o.index("type") < 0 {
		for i, handler := range inner {
			inner[i] = h.upgrade(event, handler)
		}
		o.set("hooks", encode(inner))
	}
	return encode(o)
}

// byShell gives each shell its own form of a Copilot entry that both would run,
// since they differ in how they test for the program. command is the entry's.
func byShell(o object, command string) object {
	if strings.HasPrefix(command, "diffledger hook ") && (o.index("command") >= 0 || o.index("exec") >= 0) {
		o = slices.DeleteFunc(o, func(m member) bool { return m.key == "command" || m.key == "exec" || m.key == "args" })
		for _, key := range []string{"bash", "powershell"} {
			if o.index(key) < 0 {
				o.set(key, encode(command))
			}
		}
	}
	var own string
	if get(o, "powershell", &own) == nil && (strings.HasPrefix(own, "diffledger hook ") || strings.HasPrefix(own, "diffledger.exe hook ")) {
		o.set("powershell", encode("if (-not (Get-Command diffledger -ErrorAction SilentlyContinue)) { $null = [Console]::In.ReadToEnd(); exit 0; }; "+own))
	}
	return o
}

func addHooks(root *object, host Host) error {
	if host == Copilot && root.index("version") < 0 {
		root.set("version", encode(1))
	}
	var events object
	if err := get(*root, "hooks", &events); err != nil {
		return err
	}
	// A new entry takes the flags of one that is there, so that all events have one scope.
	var command string
	var missing []string
	for _, event := range []string{beforeTool, onStop, onStart} {
		found := false
		for _, key := range host.keys(event) {
			var listed []json.RawMessage
			if err := get(events, key, &listed); err != nil {
				return err
			}
			if i := slices.IndexFunc(listed, func(e json.RawMessage) bool { return ourCommand(e) != "" }); i >= 0 {
				found, command = true, cmp.Or(command, ourCommand(listed[i]))
				listed[i] = host.upgrade(event, listed[i])
				events.set(key, encode(listed))
			}
		}
		if !found {
			missing = append(missing, event)
		}
	}
	for _, event := range missing {
		var listed []json.RawMessage
		key := host.keys(event)[0]
		_ = get(events, key, &listed) // It was read above.
		events.set(key, encode(append(listed, host.entry(event, cmp.Or(command, "diffledger hook "+string(host))))))
	}
	root.set("hooks", encode(events))
	return nil
}
