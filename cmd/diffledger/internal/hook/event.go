package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/text"
)

// maxEvent leaves room for the whole content of a file that is being written.
const maxEvent = 64 << 20

// event is what a host sends. Copilot has two spellings, and also runs Claude
// Code's hooks with its own tools, so every host's fields are read for all.
type event struct {
	Dir string `json:"cwd"`

	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`

	CamelSession string          `json:"sessionId"`
	CamelTool    string          `json:"toolName"`
	CamelInput   json.RawMessage `json:"toolArgs"`
	// These two tell Copilot's events apart, which carry no name.
	StopReason string          `json:"stopReason"`
	Result     json.RawMessage `json:"toolResult"`
}

const (
	beforeTool = "PreToolUse"
	onStop     = "Stop"
)

func readEvent(r io.Reader) (event, error) {
	var e event
	if err := json.NewDecoder(io.LimitReader(text.NewReader(r), maxEvent)).Decode(&e); err != nil {
		return event{Dir: e.Dir, Name: beforeTool}, fmt.Errorf("the hook's input is not the agent's JSON, of at most %d MiB", maxEvent>>20)
	}
	e.Session, e.Tool = cmp.Or(e.Session, e.CamelSession), cmp.Or(e.Tool, e.CamelTool)
	if e.Input == nil {
		e.Input = e.CamelInput
	}
	switch {
	case e.Name == "agentStop", e.Name == "" && e.StopReason != "":
		e.Name = onStop
	case e.Name == "preToolUse", e.Name == "" && e.Result == nil:
		e.Name = beforeTool
	}
	if e.Name == beforeTool && e.Tool == "" {
		return e, errors.New("the hook's input names no tool")
	}
	return e, nil
}

// arguments holds what the hosts' shell and file tools take.
type arguments struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Input        string `json:"input"`
	Patch        string `json:"patch"`
}

// arguments also reads Copilot's: JSON inside a string, or a bare patch.
func (e event) arguments() (args arguments, err error) {
	raw := []byte(e.Input)
	var inner string
	if json.Unmarshal(raw, &inner) == nil {
		if raw = []byte(inner); !json.Valid(raw) {
			return arguments{Patch: inner}, nil
		}
	}
	err = json.Unmarshal(raw, &args)
	return args, err
}

var (
	shellTools = []string{"bash", "powershell"}
	fileTools  = []string{"apply_patch", "create", "edit", "multiedit", "notebookedit", "str_replace_editor", "write"}
)

// call says what the tool is about to do. Other tools than these do not concern the gate.
func (e event) call() (call gate.ToolCall, concerns bool) {
	tool := strings.ToLower(e.Tool)
	args, err := e.arguments()
	switch {
	case slices.Contains(shellTools, tool):
		call.Command = args.Command
	case !slices.Contains(fileTools, tool), tool == "str_replace_editor" && args.Command == "view":
		return call, false
	default:
		named := []string{args.FilePath, args.NotebookPath, args.Path}
		call.Writes = slices.DeleteFunc(append(named, patchPaths(args.Command, args.Input, args.Patch)...), func(p string) bool { return p == "" })
	}
	if err != nil || call.Command == "" && len(call.Writes) == 0 {
		call.Unreadable = errors.New("the tool's input has no command or path in a form that diffledger knows")
	}
	return call, true
}

// patchPaths lists the files of an apply_patch envelope. Its parser trims a
// line before it looks for a header, so an indented one counts.
func patchPaths(patches ...string) []string {
	var paths []string
	for line := range strings.Lines(strings.Join(patches, "\n")) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, strings.TrimPrefix(path, " "))
			}
		}
	}
	return paths
}
