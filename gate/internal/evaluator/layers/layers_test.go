package layers

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

type fileSet = gittest.Files

// lowHigh has two layers: whatever lies in a folder "low" may not import from one called "high".
var lowHigh = []policy.Layer{layer("low", "**/low/**", "**/low.*"), layer("high", "**/high/**", "**/high.*")}

func layer(name string, paths ...glob.Pattern) policy.Layer {
	return policy.Layer{Name: name, Paths: paths}
}

// scenario is a change. Each line of it that must be reported ends in a comment
// with "WANT" and the files that it leads to; no other line may be reported.
type scenario struct {
	layers        []policy.Layer
	before, edits fileSet
}

var (
	wanted  = regexp.MustCompile(`WANT (.+)$`)
	leadsTo = regexp.MustCompile(`leads to (\S+);`)
)

func (s scenario) check(t *testing.T) rule.Result {
	t.Helper()
	if s.layers == nil {
		s.layers = lowHigh
	}
	result, err := Check(treetest.Change(t, s.before, s.edits), s.layers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got, want []string
			for file, content := range s.edits {
				for i, line := range strings.Split(content, "\n") {
					if m := wanted.FindStringSubmatch(line); m != nil {
						for to := range strings.FieldsSeq(m[1]) {
							want = append(want, fmt.Sprintf("%s:%d -> %s", file, i+1, to))
						}
					}
				}
			}
			result := s.check(t)
			for _, f := range result.Findings {
				got = append(got, fmt.Sprintf("%s:%d -> %s", f.Path, f.Line, leadsTo.FindStringSubmatch(f.Message)[1]))
			}
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("got:\n%s\nwant:\n%s\nnotes: %q", strings.Join(got, "\n"), strings.Join(want, "\n"), result.Notes)
			}
		})
	}
}

// with adds files, each with a content of its own, to a set.
func with(set fileSet, names string) fileSet {
	all := fileSet{}
	for name := range strings.FieldsSeq(names) {
		all[name] = "// " + name + "\n"
		if strings.HasSuffix(name, ".py") {
			all[name] = "# " + name + "\n"
		}
	}
	maps.Copy(all, set)
	return all
}

// body is long enough for git to recognise a file that moves.
func body(name string) string {
	return strings.Repeat("console.log('a line of "+name+" that stays as it is')\n", 30)
}

var designLayers = []policy.Layer{
	{Name: "types", Paths: glob.Set{"server/types/**"}, Also: []string{"config"}},
	layer("config", "server/config/**"), layer("service", "server/services/**"), layer("runtime", "server/runtime/**"),
}

func TestOrder(t *testing.T) {
	server := with(nil, "server/types/a.ts server/config/a.ts server/services/a.ts server/runtime/a.ts server/free.ts")
	run(t, map[string]scenario{
		"earlier layers, also and free files are allowed": {designLayers, server, fileSet{
			"server/types/b.ts": `import "./a"; import "../config/a"; import "../free"
				import "../services/a" // WANT server/services/a.ts
				import "../runtime/a" // WANT server/runtime/a.ts`,
			"server/config/b.ts": `import "../types/a"
				import "../services/a" // WANT server/services/a.ts`,
			"server/runtime/b.ts": `import "../types/a"; import "../config/a"; import "../services/a"`,
			"server/other.ts":     `import "./runtime/a"`,
		}},
		"an entrance keeps two layers apart": {
			[]policy.Layer{layer("a", "a/**"), layer("b", "b/**"), layer("a-entrance", "a"), layer("app", "app/**")},
			with(nil, "a/x.ts a/deep/x.ts b/x.ts ab/x.ts"),
			fileSet{
				"a/y.ts":   "import './deep/x'\nimport '../b/x' // WANT b/x.ts",
				"b/y.ts":   "import '../ab/x'\nimport '../a/deep/x' // WANT a/deep/x.ts",
				"app/y.ts": "import '../a/x'; import '../b/x'",
			},
		},
		"the first layer that matches has the file": {
			[]policy.Layer{{Name: "tests", Paths: glob.Set{"**/*.test.ts"}, Also: []string{"rest"}}, layer("low", "src/low/"), layer("rest", "src/")},
			with(nil, "src/main.ts src/low/a.ts"),
			fileSet{
				"src/low/b.ts":      "import './a'\nimport '../main' // WANT src/main.ts",
				"src/low/b.test.ts": "import '../main'",
			},
		},
	})
}

func TestOnlyWhatIsNew(t *testing.T) {
	debt := "import { a } from '../high/a'\n" + body("debt")
	before := with(fileSet{"low/debt.ts": debt, "high/a.ts": body("a"), "low/peer.ts": body("peer"), "low/user.ts": "import './peer'\n"}, "high/b.ts")
	moves := func(from, to, content string) scenario {
		return scenario{before: with(fileSet{from: debt}, "high/a.ts"), edits: fileSet{from: gittest.Gone, to: content}}
	}
	flagged := strings.Replace(debt, "\n", " // WANT high/a.ts\n", 1)
	run(t, map[string]scenario{
		"an old import that is edited, moved or respelled": {before: before, edits: fileSet{
			"low/debt.ts": body("debt") + "import { a, more } from \"../high/a\"\nconst again = require('../high/a.js')\n",
		}},
		"a new import beside an old one": {before: before, edits: fileSet{
			"low/debt.ts": debt + "import '../high/b' // WANT high/b.ts\nrequire('../high/b.js')\n",
		}},
		"an old import of a file that is renamed": {before: before, edits: fileSet{
			"high/a.ts": gittest.Gone, "high/renamed.ts": body("a"), "low/debt.ts": strings.Replace(debt, "high/a", "high/renamed", 1),
		}},
		"an import that follows a file into a later layer": {before: before, edits: fileSet{
			"low/peer.ts": gittest.Gone, "high/peer.ts": body("peer"), "low/user.ts": "import '../high/peer' // WANT high/peer.ts\n",
		}},
		"a deleted file":                        {before: before, edits: fileSet{"low/debt.ts": gittest.Gone}},
		"a file that moves within its layer":    moves("low/x.ts", "low/deep/x.ts", strings.Replace(debt, "../", "../../", 1)),
		"a file that moves to an earlier layer": moves("high/x.ts", "low/x.ts", flagged),
		"a free file that moves into a layer":   moves("free/x.ts", "low/x.ts", flagged),
		"a file that moves out of its layer":    moves("low/x.ts", "high/x.ts", debt),
		"a file that becomes source":            moves("low/x.txt", "low/x.ts", flagged),
		"an import that was in a comment": {
			before: with(fileSet{"low/x.ts": "/*\nimport '../high/a' // WANT high/a.ts\n*/\n"}, "high/a.ts"),
			edits:  fileSet{"low/x.ts": "import '../high/a' // WANT high/a.ts\n"},
		},
	})
}

func TestFinding(t *testing.T) {
	s := scenario{designLayers, with(nil, "server/services/mail.ts"), fileSet{"server/types/user.ts": "import '../services/mail'\n"}}
	f := s.check(t).Findings[0]
	const want = "layer \"types\" may not import layer \"service\", but `../services/mail` leads to server/services/mail.ts; \"types\" may use only \"config\""
	if f.Message != want || !strings.HasPrefix(f.Fix, "turn the dependency round") || f.Level != card.LevelFail || f.Fixer != card.Author {
		t.Errorf("got %+v", f)
	}
	s.edits = fileSet{"server/types/user.ts": "\ufeff// saved on Windows\r\n\r\nimport '../services/mail'\r\n"}
	if again := s.check(t).Findings[0]; again.ID != f.ID || again.Line != 3 {
		t.Errorf("further down, the finding is %+v; want id %s at line 3", again, f.ID)
	}
}

func TestMovedUnchanged(t *testing.T) {
	content := "import '../high/a'\n"
	result := scenario{before: with(fileSet{"high/x.ts": content}, "high/a.ts"), edits: fileSet{"high/x.ts": gittest.Gone, "low/x.ts": content}}.check(t)
	if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Message, "moves from high/x.ts") {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestNoLayers(t *testing.T) {
	result, err := Check(treetest.Change(t, with(nil, "a.ts"), with(nil, "b.ts")), nil)
	if err != nil || !result.Skipped || !strings.Contains(result.Detail, "layers") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	result := scenario{before: with(fileSet{"tsconfig.json": "{"}, "high/a.ts"), edits: fileSet{
		"low/huge.ts":   "import '../high/a'\n" + strings.Repeat("\n", tree.MaxFileSize),
		"low/broken.ts": "import '../high/a'\nimport 'react'\nfunction (((\n",
		"low/logo.png":  "\x00",
	}}.check(t)
	var got []string
	for _, f := range result.Findings {
		got = append(got, f.Path+" "+string(f.Level))
	}
	if want := []string{"low/broken.ts fail", "low/huge.ts needs-human"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(result.Notes) != 2 || !strings.HasPrefix(result.Notes[0], "low/broken.ts") || !strings.HasPrefix(result.Notes[1], "tsconfig.json") {
		t.Errorf("notes: %q", result.Notes)
	}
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
	c := treetest.Change(t, with(nil, "high/a.ts"), fileSet{"low/a.ts": "import '../high/a'\n"})
	cause := errors.New("a tree is missing")
	c.New = &watched{Snapshot: c.New, err: cause}
	if _, err := Check(c, lowHigh); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestCostFollowsTheChange(t *testing.T) {
	lookUps := func(bystanders int) int {
		before := with(fileSet{"go.mod": "module m\n"}, "high/a.ts high/a.py src/lib.rs src/high.rs")
		for i := range bystanders {
			before[fmt.Sprintf("high/p%d/a.go", i)] = "package a\n"
			before[fmt.Sprintf("other%d/a.go", i)] = "package a\n"
		}
		c := treetest.Change(t, before, fileSet{
			"low/a.ts": "import '../high/a'; import 'react'", "low/a.py": "import high.a, numpy", "low/A.java": "import org.x.Y;",
			"low/a.go": `package a; import ("m/high/p0"; "x.org/y")`, "src/low.rs": "use crate::high; use serde::X;",
		})
		w := &watched{Snapshot: c.New}
		c.New = w
		if result, err := Check(c, lowHigh); err != nil || len(result.Findings) != 4 {
			t.Fatalf("got %+v, %v", result, err)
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
				fileSet{"low/a.ts": script.String(), "low/a.py": python.String(), "src/low.rs": rust.String()})
			for b.Loop() {
				if _, err := Check(c, lowHigh); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
