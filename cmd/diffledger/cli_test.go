package main

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/lazy"
)

func TestEveryExpressionCompiles(t *testing.T) {
	if lazy.CompileAll() == 0 {
		t.Error("no expression is declared")
	}
}

func TestAHookWithAWrongArgumentDenies(t *testing.T) {
	for event, want := range map[string]string{"PreToolUse": `"permissionDecision":"deny"`, "Stop": `{"systemMessage"`} {
		exit, out, errs := invoke(t, "hook claude --scop src/", `{"hook_event_name":"`+event+`"}`)
		if exit != 0 || !strings.Contains(out, want) || !strings.Contains(errs, "--scop") {
			t.Errorf("%s: exit %d\n%s%s", event, exit, out, errs)
		}
	}
}
