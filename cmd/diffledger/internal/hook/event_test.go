package hook

import (
	"strings"
	"testing"
)

func FuzzEvent(f *testing.F) {
	f.Add(`{"tool_name":"apply_patch","tool_input":{"command":"*** Add File: a\n*** Move to: b","files":["file:///a"],"replacements":[{"filePath":"c"}]}}`)
	f.Add(`{"toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`)
	f.Add(strings.Repeat(`{"tool_input":`, 20))
	f.Fuzz(func(t *testing.T, input string) {
		e, err := readEvent(strings.NewReader(input))
		if err != nil {
			if e.Name != beforeTool {
				t.Errorf("an event that cannot be read would not be denied: %+v", e)
			}
			return
		}
		if kind, call := e.call(); kind != otherTool && call.Command == "" && len(call.Writes) == 0 && call.Unreadable == nil {
			t.Errorf("a call of %s has nothing to judge, and is not refused", e.Tool)
		}
	})
}
