package syntax_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func parse(ctx context.Context, path, text string) (*syntax.Tree, error) {
	return syntax.NewParser(ctx).Parse(lang.All().Of(path).Lower(path), text)
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("f(", levels) + strings.Repeat(")", levels) }
	for _, c := range []struct {
		path, text string
		want       error
	}{
		{"a.js", nested(syntax.MaxDepth/2 - 10), nil},
		{"a.js", nested(syntax.MaxDepth + 1), syntax.ErrTooDeep},
		{"a.go", "package a\nvar x = " + nested(syntax.MaxDepth+1), syntax.ErrTooDeep},
		{"a.go", "package a\nvar x = []int{" + strings.Repeat("1,", syntax.MaxFileNodes) + "}", syntax.ErrTooLarge},
		{"a.py", "def f():\n    x = 1\n" + strings.Repeat("    # a remark of the usual length\n\n", 8000) + "    return x\n", nil},
	} {
		if _, err := parse(t.Context(), c.path, c.text); !errors.Is(err, c.want) {
			t.Errorf("%s of %d bytes: got %v, want %v", c.path, len(c.text), err, c.want)
		}
	}
}

func TestAnInterruptedParserGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parse(ctx, "a.js", "f()"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCommentsLiteralsAndErrors(t *testing.T) {
	for path, text := range map[string]string{
		"a.go":   "package a\nfunc f() { g(\"text\") /* note */ }\n",
		"a.py":   "g('text')  # note\n",
		"a.ts":   "type M = typeof import('m')\ng(`text`) // note\n",
		"A.java": "class A { void f() { g(\"text\"); /* note */ } }",
		"a.rs":   "fn f() { println!(\"text\" /* note */); }",
	} {
		tree, err := parse(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		note, literal := strings.Index(text, "note"), strings.Index(text, "text")
		if tree.Broken() || !tree.Comments.Hold(note) || tree.Comments.Hold(literal) || !tree.Literals.Hold(literal) || tree.Literals.Hold(note) {
			t.Errorf("%s: %+v", path, tree)
		}
		if tree, err = parse(t.Context(), path, text+"\n)("); err != nil || !tree.Broken() {
			t.Errorf("%s with stray brackets is not broken: %v", path, err)
		}
	}
}

// BenchmarkGrowth parses the shapes that have cost the square of their size, each at two sizes ten times apart.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ path, before, line, after string }{
		{"comments.py", "def f():\n    x = 1\n", "    # a remark\n", "    return x\n"},
		{"comments.rs", "fn f() {\n", "    // a remark\n", "}\n"},
		{"numbers.js", "const x = [\n", "1, 2, 3,\n", "]\n"},
	} {
		for _, lines := range []int{8000, 80_000} {
			text := shape.before + strings.Repeat(shape.line, lines) + shape.after
			b.Run(fmt.Sprint(shape.path, "/", lines), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := parse(b.Context(), shape.path, text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
