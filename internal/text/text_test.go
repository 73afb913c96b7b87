package text

import (
	"strings"
	"testing"
)

func TestUnknownNamesTheNearest(t *testing.T) {
	valid := []string{"card-missing", "path-outside-allowlist", "scope", "scopes"}
	for typed, want := range map[string]string{"path-outside": valid[1], "SCOPE": valid[2], "scop": valid[2], "scopess": valid[3]} {
		if got := Unknown("word", typed, valid); !strings.Contains(got, `did you mean "`+want+`"?`) {
			t.Errorf("%s: %s", typed, got)
		}
	}
}

func TestLineAndClip(t *testing.T) {
	if got, want := Line("é\n\x1b\xff\u202e"), `é\n\x1b\xff\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := Clip("éééé", 6); got != "é…" {
		t.Errorf("got %s", got)
	}
}
