package cpp

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

const lastTest = "\nTEST(Suite, Name) { EXPECT_EQ(f(1), 2); }\n"

func mustLower(t *testing.T, text string) *syntax.Tree {
	t.Helper()
	tree, err := syntax.NewParser(t.Context()).Parse(lower, text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return tree
}

func TestNoDeclarationHidesTheTestAfterIt(t *testing.T) {
	for _, code := range []string{
		"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint new(struct class *this, int template);\n#ifdef __cplusplus\n}\n#endif",
		"typedef struct { int a : 3; } pair_t, *pair_p;",
		"int old(a, b) int a; int b; { return a; }",
		"#if 0\nit isn't code { (\n#endif",
		"#if A\nvoid f(int a) {\n#elif B\nvoid f(long a) {\n#else\nvoid f() {\n#endif\n}",
		"#define OPEN namespace x {\n#define JOIN(a, b) a##b #a",
		"#if A\n#else\nnamespace x {\n#endif\n#if !A\n}\n#endif",
		"export module shop;\nimport std;",
		"template <class T> concept Small = requires(T t) { { t.size() } -> std::same_as<int>; };",
		"template <class T> requires (sizeof(T) > 1) auto f(this T&& self) -> decltype(auto) { if consteval { return 1; } return m[1, 2]; }",
		"struct A { A() try : a{1}, b(2) {} catch (...) {} auto operator<=>(const A&) const = default; int operator()(int) { return 1'000; } };",
		"@interface Cart : NSObject\n- (int)total;\n@end",
		"lower_case_macro(a, b)",
		"auto s = R\"x(\n#if 0 )\" }\n)x\";",
	} {
		text := code + lastTest
		tree := mustLower(t, text)
		isTest := func(n *syntax.Node) bool {
			return n.Arg(0).Named(syntax.String, "Suite.Name") && text[n.Start:n.End] == strings.TrimSpace(lastTest)
		}
		if tree.Broken() || !slices.ContainsFunc(tree.Root.Kids, isTest) {
			t.Errorf("after %q, the errors are %v and the test is not at the top of the file", code, tree.Errors)
		}
	}
}

func TestABracketWithoutAPartnerIsAnError(t *testing.T) {
	if errors := mustLower(t, "void f() { g(; }").Errors; len(errors) != 1 || errors[0].Start != 12 {
		t.Errorf("the errors are %v", errors)
	}
}

func TestAnyTokensGiveATreeInsideTheText(t *testing.T) {
	words := strings.Fields(`( ) ( ) { } { } [ ] < > ; ; , : :: = * ~ . -> ## a b TEST TEST_CASE CHECK APP_TRY APP_CATCH "s" R"( ' 1 if else for
		case default try catch class enum namespace template operator const return using #if #else #elif #endif #define #include`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var text strings.Builder
		for range random.IntN(30) {
			next := words[random.IntN(len(words))]
			if next[0] == '#' || random.IntN(6) == 0 {
				text.WriteString("\n")
			}
			text.WriteString(next + " ")
		}
		for n := range mustLower(t, text.String()).Root.All() {
			if n.Start < 0 || n.End > text.Len() {
				t.Fatalf("%q has a node at %d to %d", text.String(), n.Start, n.End)
			}
		}
	}
}

func BenchmarkLower(b *testing.B) {
	text := strings.Repeat(lastTest, 2000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := syntax.NewParser(b.Context()).Parse(lower, text); err != nil {
			b.Fatal(err)
		}
	}
}
