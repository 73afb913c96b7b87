package match_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

type files = gittest.Files

func readSources(t *testing.T) files {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/sources.txtar")
	if err != nil {
		t.Fatal(err)
	}
	sources := files{}
	for _, f := range archive.Files {
		sources[f.Name] = string(f.Data)
	}
	return sources
}

func losses(r *match.Result) int {
	return len(r.LostFiles) + len(r.LostTests) + len(r.LostRows) + len(r.LostAssertions) +
		len(r.Weakened) + len(r.Guarded) + len(r.Skipped) + len(r.Focused) + len(r.Unasserted)
}

func TestPairsTellWhichExpectedValuesChange(t *testing.T) {
	const test = "def test_total():\n    want = %d\n    assert total([2, 3]) == want\n    assert total([]) == 0\n"
	c := treetest.Facts(t, treetest.Change(t, files{"test_a.py": fmt.Sprintf(test, 5)}, files{"test_a.py": fmt.Sprintf(test, 6)}))
	changed := map[int]bool{}
	for _, p := range match.Tests(c).Assertions {
		changed[p.New.Unit.File.Line(p.New.At)] = p.ChangesExpected()
	}
	if want := map[int]bool{3: true, 4: false}; !maps.Equal(changed, want) {
		t.Errorf("by line: %v, want %v", changed, want)
	}
}

// A file cut anywhere is judged without a crash, and a file compared with itself yields nothing.
func TestDamagedFiles(t *testing.T) {
	base := treetest.Change(t, nil, readSources(t))
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		for _, f := range base.Files {
			whole := f.New.Text
			from := random.IntN(len(whole))
			damaged := whole[:from] + whole[min(from+random.IntN(60), len(whole)):]
			for _, texts := range [][2]string{{whole, damaged}, {damaged, whole}, {damaged, damaged}} {
				c := *base
				c.Files = []*tree.File{{Path: f.Path, Old: &tree.Version{Path: f.Path, Text: texts[0]}, New: &tree.Version{Path: f.Path, Text: texts[1]}}}
				change := treetest.Facts(t, &c)
				if result := match.Tests(change); change.Err() != nil || texts[0] == texts[1] && losses(result) > 0 {
					t.Fatalf("%v %+v in\n%s", change.Err(), result, damaged)
				}
			}
		}
	}
}

// BenchmarkRewrite renames and edits every test of a file, the worst case for pairing.
func BenchmarkRewrite(b *testing.B) {
	for _, tests := range []int{1000, 4000, 16000} {
		var before, after strings.Builder
		for i := range tests {
			fmt.Fprintf(&before, "def test_old_%d():\n    got = f(%[1]d)\n    assert got.a == %[1]d\n    assert got.b\n", i)
			fmt.Fprintf(&after, "def test_new_%d():\n    got = f(%[1]d)\n    assert got.a >= %[1]d\n", i)
		}
		b.Run(fmt.Sprint(tests), func(b *testing.B) {
			c := treetest.Change(b, files{"test_a.py": before.String()}, files{"test_a.py": after.String()})
			b.ReportAllocs()
			for b.Loop() {
				if found := losses(match.Tests(treetest.Facts(b, c))); found < tests {
					b.Fatal(found)
				}
			}
		})
	}
}

// BenchmarkExcuses deletes every test of a file and a branch of every function, so that each excuse is tried for each test.
func BenchmarkExcuses(b *testing.B) {
	for _, tests := range []int{500, 2000, 8000} {
		var before, after, suite strings.Builder
		for i := range tests {
			fmt.Fprintf(&before, "def price_%d(o):\n    if o.rush_%[1]d:\n        charge(o, 'rush fee %[1]d')\n    return %[1]d\n", i)
			fmt.Fprintf(&after, "def price_%d(o):\n    return %[1]d\n", i)
			fmt.Fprintf(&suite, "def test_rush_%d():\n    assert price_%[1]d(order()) == %[1]d\n", i)
		}
		b.Run(fmt.Sprint(tests), func(b *testing.B) {
			c := treetest.Change(b, files{"a.py": before.String(), "test_a.py": suite.String()}, files{"a.py": after.String(), "test_a.py": "import a\n"})
			b.ReportAllocs()
			for b.Loop() {
				if lost := match.Tests(treetest.Facts(b, c)).LostTests; len(lost) != tests {
					b.Fatal(len(lost))
				}
			}
		})
	}
}
