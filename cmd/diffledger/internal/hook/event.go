package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/diffledger/diffledger/internal/text"
)

// maxEvent leaves room for the whole content of a file that is being written.
// The decoder itself refuses nesting past 10,000 levels.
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
	// These three tell Copilot's events apart, which carry no name.
	Source     string          `json:"source"`
	StopReason string          `json:"stopReason"`
	Result     json.RawMessage `json:"toolResult"`
	// Timestamp comes only from Copilot, in the terminal or in VS Code.
	Timestamp json.RawMessage `json:"timestamp"`

	// named says that the event came with its name, as it does from all but Copilot's own format.
	named bool
}

const (
	onStart    = "SessionStart"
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
	switch e.named = e.Name != ""; {
	case e.Name == "sessionStart", e.Name == "" && e.Source != "" && e.Tool == "":
		e.Name = onStart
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
