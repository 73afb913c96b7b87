package suite

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var java = adapter{
	style: always(claim.Style{ExpectedFirst: true}),
	holdsTests: func(v *tree.Version) bool {
		return supportsTests(v) || strings.Contains(v.Text, "import org.junit.") || strings.Contains(v.Text, "import org.testng.")
	},
	declare: declareJava,
}

var (
	javaTest     = lazy.Compile(`^(?:(?:Parameterized|Repeated|RepeatedIfExceptions|Retrying|Cartesian)?Test|TestFactory|TestTemplate|Property|Theory)$`)
	javaHook     = lazy.Compile(`^(?:Before|After)(?:Each|All|Class|Method)?$`)
	javaDisabled = lazy.Compile(`^(?:Disabled|Ignore)$`)
	javaOverride = lazy.Compile(`^Override$`)
	javaHidden   = lazy.Compile(`^(?:private|static)$`)
)

func declareJava(w *walker, n *code.Node) *Unit {
	switch {
	case w.unit.Role != Group:
	case n.Is(code.Class):
		return function(Group, n)
	case !n.Is(code.Func) || hasMark(n, javaHidden) != nil && hasMark(n, javaHook) == nil:
	case hasMark(n, javaHook) != nil || n.Name == "setUp":
		return function(Hook, n)
	case hasMark(n, javaTest) != nil, strings.HasPrefix(n.Name, "test") && w.bases["TestCase"],
		hasMark(n, javaOverride) != nil && hasMark(n, javaDisabled) != nil:
		return w.javaTest(n)
	}
	return nil
}

func (w *walker) javaTest(n *code.Node) *Unit {
	outer, u := w.unit, function(Test, n)
	w.unit, u.Overrides = u, hasMark(n, javaOverride) != nil
	for _, mark := range n.Marks {
		switch mark.Last() {
		case "Test":
			if kind := mark.Field("expected", "expectedExceptions"); kind != nil {
				w.add(mark, claim.Claim{Relation: claim.Throws, Expected: kind})
			}
		case "ValueSource", "CsvSource":
			w.javaRows(mark)
		case "MethodSource":
			w.javaProviders(mark, n.Name)
		}
	}
	w.unit = outer
	return u
}

func (w *walker) javaRows(mark *code.Node) {
	if block := mark.Field("textBlock"); block != nil {
		var rows []*code.Node
		for line := range strings.Lines(block.Name) {
			if line = strings.Join(strings.Fields(line), " "); line != "" && line[0] != '#' {
				rows = append(rows, code.New(code.String, line))
			}
		}
		w.table(code.New(code.List, "", rows...))
	}
	for _, arg := range mark.Args() {
		if arg.Is(code.Pair) {
			arg = arg.Kids[1]
		}
		w.table(arg)
	}
}

// javaProviders reads the methods that @MethodSource names, by default the test's namesake.
func (w *walker) javaProviders(mark *code.Node, test string) {
	var names []string
	for n := range mark.All() {
		if n.Is(code.String) {
			names = append(names, n.Name)
		}
	}
	if names == nil {
		names = []string{test}
	}
	for _, name := range names {
		body := w.functions[name].Kid(1)
		if body != nil {
			w.table(leaves(body).Kid(0))
		}
	}
}
