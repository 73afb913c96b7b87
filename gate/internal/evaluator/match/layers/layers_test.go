package layers

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/gittest"
)

// lowHigh has two layers: whatever lies in a folder "low" may not import from one called "high".
var lowHigh = []policy.Layer{{Name: "low", Paths: glob.Set{"**/low/**", "**/low.*"}}, {Name: "high", Paths: glob.Set{"**/high/**", "**/high.*"}}}

func violations(t *testing.T, layers []policy.Layer, before, edits gittest.Files) []Violation {
	t.Helper()
	c := treetest.Facts(t, treetest.Change(t, before, edits))
	result := Check(c, layers)
	if err := c.Err(); err != nil {
		t.Fatal(err)
	}
	return result.Violations
}

// with adds blank files to a set.
func with(set gittest.Files, names string) gittest.Files {
	all := gittest.Files{}
	for name := range strings.FieldsSeq(names) {
		all[name] = "\n"
	}
	maps.Copy(all, set)
	return all
}

// watched counts look-ups, and fails them if it has an error.
type watched struct {
	tree.Snapshot
	calls int
	err   error
}

func (w *watched) List(folder string) ([]string, error) {
	w.calls++
	names, err := w.Snapshot.List(folder)
	return names, errors.Join(err, w.err)
}

func (w *watched) Read(path string) (*tree.Version, error) {
	w.calls++
	return w.Snapshot.Read(path)
}

func TestUnreadableTreeIsAnError(t *testing.T) {
	c := treetest.Change(t, with(nil, "high/a.ts"), gittest.Files{"low/a.ts": "import '../high/a'\n"})
	cause := errors.New("a tree is missing")
	c.New = &watched{Snapshot: c.New, err: cause}
	change := treetest.Facts(t, c)
	if Check(change, lowHigh); !errors.Is(change.Err(), cause) {
		t.Errorf("got %v", change.Err())
	}
}

func TestCostFollowsTheChange(t *testing.T) {
	lookUps := func(bystanders int) int {
		before := with(gittest.Files{"go.mod": "module m\n"}, "high/a.ts high/a.py src/lib.rs src/high.rs")
		for i := range bystanders {
			before[fmt.Sprintf("high/p%d/a.go", i)] = "package a\n"
			before[fmt.Sprintf("other%d/a.go", i)] = "package a\n"
		}
		c := treetest.Change(t, before, gittest.Files{
			"low/a.ts": "import '../high/a'; import 'react'", "low/a.py": "import high.a, numpy", "low/A.java": "import org.x.Y;",
			"low/a.go": `package a; import ("m/high/p0"; "x.org/y")`, "src/low.rs": "use crate::high; use serde::X;",
		})
		w := &watched{Snapshot: c.New}
		c.New = w
		if result := Check(treetest.Facts(t, c), lowHigh); len(result.Violations) != 4 {
			t.Fatalf("got %+v", result)
		}
		return w.calls
	}
	if small, large := lookUps(1), lookUps(100); small != large {
		t.Errorf("%d look-ups in a small repository, %d in a large one", small, large)
	}
}

func BenchmarkImports(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var script, python, rust strings.Builder
			for i := range n {
				fmt.Fprintf(&script, "import '../high/m%d'\n", i)
				fmt.Fprintf(&python, "from high import m%d\n", i)
				fmt.Fprintf(&rust, "use crate::high::m%d;\n", i)
			}
			c := treetest.Change(b, with(nil, "high/__init__.py src/lib.rs src/high.rs"),
				gittest.Files{"low/a.ts": script.String(), "low/a.py": python.String(), "src/low.rs": rust.String()})
			for b.Loop() {
				if len(Check(treetest.Facts(b, c), lowHigh).Violations) < n {
					b.Fatal("imports were missed")
				}
			}
		})
	}
}
