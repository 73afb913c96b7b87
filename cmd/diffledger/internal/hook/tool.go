package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/shell"
)

// toolKind is what a host's tool does.
type toolKind int

const (
	otherTool toolKind = iota
	fileTool
	shellTool
	// terminalTool may carry a command among other things, such as keys for a
	// running program. It can be refused, and is never approved.
	terminalTool
)

// kindOf knows the tools of Claude Code, Codex, Copilot and VS Code, whose names come in snake and in camel case.
func kindOf(tool string) toolKind {
	switch strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(tool), "copilot_"), "_", "") {
	case "bash", "powershell", "runinterminal", "runterminalcommand":
		return shellTool
	case "monitor", "writebash", "writepowershell", "sendtoterminal", "createandruntask":
		return terminalTool
	case "applypatch", "create", "edit", "multiedit", "notebookedit", "strreplaceeditor", "strreplace", "write",
		"createfile", "deletefile", "editfiles", "editnotebook", "editnotebookfile", "insertedit", "inserteditintofile",
		"replacestring", "replacestringinfile", "multireplacestring", "multireplacestringinfile":
		return fileTool
	default:
		return otherTool
	}
}

// arguments holds what the hosts' shell and file tools take.
type arguments struct {
	target
	Command string `json:"command"`
	Input   string `json:"input"`
	Patch   string `json:"patch"`

	Files        []string `json:"files"`
	Replacements []target `json:"replacements"`
	Task         struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	} `json:"task"`
}

type target struct {
	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	NotebookPath  string `json:"notebook_path"`
	Path          string `json:"path"`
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

// call says what the tool is about to do.
func (e event) call() (kind toolKind, call gate.ToolCall) {
	if kind = kindOf(e.Tool); kind == otherTool {
		return kind, call
	}
	args, err := e.arguments()
	call.PowerShell = strings.HasSuffix(strings.ToLower(e.Tool), "powershell")
	switch {
	case kind == shellTool:
		call.Command = args.Command
	case kind == terminalTool:
		// Copilot spells the keys that it sends.
		typed := strings.ReplaceAll(args.Input, "{enter}", "\n")
		call.Command = cmp.Or(args.Command, typed, args.Task.Command+" "+shell.Join(args.Task.Args...))
	case args.Command == "view":
		return otherTool, call
	default:
		call.Writes = args.paths()
	}
	if err != nil || call.Command == "" && len(call.Writes) == 0 {
		call.Unreadable = errors.New("the tool's input has no command or path in a form that diffledger knows")
	}
	return kind, call
}

func (a arguments) paths() (paths []string) {
	named := append(patchPaths(a.Command, a.Input, a.Patch), a.Files...)
	for _, t := range append(a.Replacements, a.target) {
		named = append(named, t.FilePath, t.CamelFilePath, t.NotebookPath, t.Path)
	}
	for _, path := range named {
		// VS Code takes an address as well as a path.
		if address, err := url.Parse(path); err == nil && (address.Scheme == "file" || address.Scheme == "vscode-remote") {
			path = address.Path
		}
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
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
