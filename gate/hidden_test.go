package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/hidden"
	"github.com/diffledger/diffledger/internal/cardtest"
)

func TestHiddenTextNeedsAHuman(t *testing.T) {
	const old = "is\u200bOld = 1\n"
	r, c := branch(t, files{"a.js": old}, files{"a.js": old + "is\u200bNew = 1\n", "ok.md": "\ufeff\u2764\ufe0f\n"})
	for _, c := range []gate.Change{c, savedDiff(t, r.Output("diff", "main", "task"))} {
		cardtest.Want(t, check(t, c, within("**")), card.NeedsHuman, "hidden-text a.js")
	}
}

// BenchmarkHiddenText times the whole gate and the rule alone on the same lines.
// A saved diff needs no git, so the rule's share is the largest there. Run it with -cpu 1.
func BenchmarkHiddenText(b *testing.B) {
	const code = "+\tif err := step(ctx, input); err != nil {\n+\t\treturn fmt.Errorf(message, err)\n+\t}\n+\n"
	for _, shape := range [][2]string{{"code", "+// Done.\n"}, {"commented in Japanese", "+// 入力を検証してから次の処理へ進みます。\n"}} {
		for _, lines := range []int{500, 5000} {
			body := strings.Repeat(code+shape[1], lines/5)
			diff, dir := fmt.Sprintf("--- /dev/null\n+++ b/a.go\n@@ -0,0 +1,%d @@\n%s", lines, body), b.TempDir()
			b.Run(fmt.Sprintf("%s/%d lines/gate", shape[0], lines), func(b *testing.B) {
				for b.Loop() {
					if c := gate.Check(b.Context(), gate.Options{Change: gate.Change{Dir: dir, Diff: strings.NewReader(diff)}, Scope: within("**")}); !c.Pass {
						b.Fatal(c.Checks)
					}
				}
			})
			b.Run(fmt.Sprintf("%s/%d lines/rule", shape[0], lines), func(b *testing.B) {
				piece := change.Piece{Path: "a.go", Line: 1, Data: []byte(body)}
				for b.Loop() {
					var s hidden.Scanner
					s.Add(piece)
					s.Finish(change.Change{})
				}
			})
		}
	}
}
