package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
)

func TestEvidenceHidesWhatOnlyTheWholeFileShowsToBeSecret(t *testing.T) {
	list := func(kind, value string) string {
		return "items:\n- kind: " + kind + "\n  stringData:\n" + strings.Repeat("    a: ''\n", 4) + "    near: " + kind + "-kept\n    conn: " + kind + value + "\n"
	}
	_, change := branch(t,
		files{"a.yaml": list("Secret", "-before"), "b.yaml": list("Other", "-before")},
		files{"a.yaml": list("Secret", "-after"), "b.yaml": list("Other", "-after")})
	folder := t.TempDir()
	c := gate.Check(t.Context(), gate.Options{Change: change, Scope: within("**"), Evidence: folder})
	cardtest.Want(t, c, card.Fail, "secret-pattern a.yaml")
	diff, err := os.ReadFile(filepath.Join(folder, "change.diff"))
	if err != nil || strings.Contains(string(diff), "Secret-") || !strings.Contains(string(diff), "+    conn: Other-after") {
		t.Errorf("%v\n%s", err, diff)
	}
}
