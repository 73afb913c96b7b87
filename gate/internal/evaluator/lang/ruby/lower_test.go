package ruby

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func TestRecentSyntaxParses(t *testing.T) {
	for _, code := range []string{
		"def a(*, **, &) = b(*, **, &)",
		"def a(b) = raise C, \"d\"",
		"x = a\n  || b",
		"x = { :$: => [:$'], a:, b: }",
		"case x\nin {a: Integer => n} if n > 1 then 1\nelse 2\nend",
		"describe A do\n  describe described_class::B do\n    it { described_class.c }\n  end\nend",
	} {
		tree, err := syntax.NewParser(t.Context()).Parse(lower, code+"\n")
		if err != nil || tree.Broken() {
			t.Errorf("%q does not parse: %v", code, err)
		}
	}
}

func TestEachHeredocGetsItsOwnText(t *testing.T) {
	tree, err := syntax.NewParser(t.Context()).Parse(lower, "f(<<~A, <<~B, 3)\n  a\n  #{<<~C}\n  c\n  C\nA\n    b\nB\n")
	if err != nil {
		t.Fatal(err)
	}
	call := tree.Root.Kid(0)
	if len(call.Args()) != 3 || call.Arg(0).Name[:2] != "a\n" || call.Arg(1).Name != "b\n" {
		t.Errorf("the arguments are %+v, %+v and %+v", call.Arg(0), call.Arg(1), call.Arg(2))
	}
}
