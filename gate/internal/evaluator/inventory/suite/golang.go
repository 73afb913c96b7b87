package suite

import (
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var golang = adapter{
	style:      styleOfGo,
	holdsTests: supportsTests,
	declare:    declareGo,
	finish:     constrainGo,
}

var (
	goTestName = lazy.Compile(`^(?:Test|Fuzz)(?:$|\P{Ll})`)
	ginkgoNode = lazy.Compile(`^([FPX]?)(Describe|Context|When|It|Specify)$`)
	goPlatform = lazy.Compile(`_(aix|android|darwin|freebsd|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|s390x|wasm)_test\.go$`)
)

var goHandle = lazy.Compile(`(\w+) \*?testing\.(?:TB?|F)\b|^func \((\w+) \*?\w+\) Test`)

// styleOfGo finds what a file calls its *testing.T and its testify suites.
func styleOfGo(v *tree.Version) claim.Style {
	const most = 8
	style := claim.Style{Handles: []string{"t"}}
	for _, line := range v.Lines() {
		if !strings.Contains(line, "func") {
			continue
		}
		switch m := goHandle.FindStringSubmatch(line); {
		case m == nil || len(style.Handles)+len(style.Suites) > most:
		case m[1] != "" && !slices.Contains(style.Handles, m[1]):
			style.Handles = append(style.Handles, m[1])
		case m[2] != "" && !slices.Contains(style.Suites, m[2]):
			style.Suites = append(style.Suites, m[2])
		}
	}
	return style
}

func declareGo(w *walker, n *code.Node) *Unit {
	if !strings.HasSuffix(w.file.Path, "_test.go") {
		return nil
	}
	switch title, body := n.Arg(0), n.Arg(len(n.Args())-1); {
	case n.Named(code.Func, "TestMain"):
		return testMain(n)
	case n.Named(code.Func, "SetupTest"), n.Named(code.Func, "SetupSuite"):
		return function(Hook, n)
	case n.Is(code.Func) && goTestName.MatchString(n.Name) && len(n.Kids[0].Kids)+len(n.Marks) == 1:
		return function(Test, n)
	case !title.Is(code.String) || !body.Is(code.Func):
	case n.Last() == "Run" && (w.style.IsHandle(n.Receiver()) || slices.Contains(w.style.Suites, n.Receiver().Last())) && w.unit.Role == Test:
		return &Unit{Role: Test, Name: title.Name, At: n, Body: body.Kids[1]}
	case n.Receiver() == nil && ginkgoNode.MatchString(n.Last()):
		return ginkgo(n, title, body)
	}
	return nil
}

// testMain finds the ways in which TestMain ends without running the tests.
func testMain(n *code.Node) *Unit {
	u, runner := function(Hook, n), n.Kids[0].Kid(0).Last()
	for _, statement := range u.Body.Kids {
		for part := range statement.All() {
			if part.Named(code.Ident, runner) {
				return u
			}
		}
		if statement.Is(code.If) && leaves(statement.Kids[1]) != nil {
			u.Skips = append(u.Skips, Skip{At: statement, When: statement.Kids[0]})
		} else if leaves(statement) != nil {
			break
		}
	}
	u.Skips = []Skip{{At: n, Always: true}}
	return u
}

func ginkgo(n, title, body *code.Node) *Unit {
	parts := ginkgoNode.FindStringSubmatch(n.Last())
	u := &Unit{Role: Group, Name: title.Name, At: n, Body: body.Kids[1]}
	if parts[2] == "It" || parts[2] == "Specify" {
		u.Role = Test
	}
	if parts[1] == "F" {
		u.Focus = n.Kids[0]
	} else if parts[1] != "" {
		u.Skips = []Skip{{At: n.Kids[0], Always: true}}
	}
	return u
}

// constrainGo makes a skip of each term of the file's build constraint.
func constrainGo(f *File) {
	root, syntax := f.Units[0], f.Syntax()
	clause := max(int(syntax.Go.Package-syntax.Go.FileStart), 0)
	if platform := goPlatform.FindStringSubmatch(path.Base(f.Path)); platform != nil {
		root.Skips = append(root.Skips, Skip{At: &code.Node{}, When: code.New(code.Ident, platform[1]), In: root})
	}
	offset := 0
	for line := range strings.Lines(f.Text[:min(clause, len(f.Text))]) {
		if expr, err := constraint.Parse(strings.TrimSpace(line)); err == nil && constraint.IsGoBuild(strings.TrimSpace(line)) {
			at := &code.Node{Start: offset, End: offset + len(line)}
			for _, term := range conjuncts(expr) {
				root.Skips = append(root.Skips, Skip{At: at, When: code.New(code.Ident, term), Always: term == "ignore", In: root})
			}
		}
		offset += len(line)
	}
}

func conjuncts(expr constraint.Expr) []string {
	if and, ok := expr.(*constraint.AndExpr); ok {
		return append(conjuncts(and.X), conjuncts(and.Y)...)
	}
	return []string{expr.String()}
}
