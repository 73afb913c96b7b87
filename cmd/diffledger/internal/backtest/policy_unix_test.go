//go:build unix

package backtest

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// A shell's <(…) can be read once, and would then pass for an empty policy.
func TestPipedPolicyIsRefused(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	fmt.Fprintln(w, "scope: [src/]")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	_, err = loadPolicy(t.Context(), merged(t).Dir, fmt.Sprintf("/dev/fd/%d", r.Fd()))
	if err == nil || !strings.Contains(err.Error(), "pipe") {
		t.Errorf("got %v", err)
	}
}
