package match_test

import "testing"

const goTotal = `func TestTotal(t *testing.T) {
	got, err := Total(2, 3)
	if err != nil {
		t.Fatal(err)
	}
	want := 5
	if got != want {
		t.Errorf("got %d", got)
	}
}
`

const goSource = `package cart

import "testing"

func Total(a, b int) (int, error) { return a + b, nil }

func open(t *testing.T) *Cart {
	t.Helper()
	return New()
}

` + goTotal + `
func TestTable(t *testing.T) {
	cases := []struct {
		in, want string
		skip     bool
	}{
		{in: "pear", want: "PEAR"},
		{in: "fig", want: "FIG"},
	}
	for _, c := range cases {
		t.Run(c.in, func(t *testing.T) {
			if got := Upper(c.in); got != c.want {
				t.Fatalf("got %q", got)
			}
		})
	}
}

func TestCart(t *testing.T) {
	cart := open(t)
	t.Run("starts empty", func(t *testing.T) {
		assert.Equal(t, "empty", cart.State())
		require.Len(t, cart.Slots(), 4)
	})
	t.Run("is quick", func(t *testing.T) {
		if took := cart.Time(); took > 500*time.Millisecond {
			t.Error("slow")
		}
		require.ErrorIs(t, cart.Pay(), ErrEmpty)
	})
}
`

func TestGo(t *testing.T) {
	const (
		head    = "func TestTotal(t *testing.T) {\n"
		compare = "\tif got != want {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n"
		setUp   = "got, err := Total(2, 3)\n\tif err != nil {\n\t\tt.Fatal(err)\n\t}"
		state   = `assert.Equal(t, "empty", cart.State())`
		pkg     = "package cart\n"
	)
	add := func(code string) string { return code + "\n" + head }
	runEdits(t, "cart_test.go", goSource, []edit{
		{"deleted", deleted, goTotal, ""},
		{"commented out", deleted, goTotal, "/*\n" + goTotal + "*/\n"},
		{"renamed out of discovery", deleted, "TestTotal", "testTotal"},
		{"lower case after Test", deleted, "TestTotal", "Testtotal"},
		{"renamed", clean, "TestTotal", "TestSum"},
		{"row dropped", deleted, "\t\t{in: \"fig\", want: \"FIG\"},\n", ""},
		{"row edited", clean, `"FIG"`, `"Fig"`},
		{"row switched off", skipped, `"FIG"}`, `"FIG", skip: true}`},
		{"table sliced", deleted, "range cases", "range cases[:1]"},
		{"no longer parses", deleted, compare, "\tif got != want {\n"},

		{"skip", skipped, head, head + "\tt.Skip(\"later\")\n"},
		{"skip on a platform", skipped, head, head + "\tif runtime.GOOS == \"windows\" {\n\t\tt.Skip()\n\t}\n"},
		{"fatal becomes skip", skipped + removed, "t.Errorf(\"got %d\"", "t.Skipf(\"got %d\""},
		{"skip in a helper", skipped, "t.Helper()", "t.Helper()\n\tif offline {\n\t\tt.SkipNow()\n\t}"},
		{"skip by another file's helper", skipped, head, head + "\ttestenv.SkipIfOffline(t)\n"},
		{"build tag", skipped, pkg, "//go:build integration\n\n" + pkg},
		{"early return", skipped, "\twant := 5\n", "\twant := 5\n\treturn\n"},
		{"return under CI", skipped, head, head + "\tif os.Getenv(\"CI\") != \"\" {\n\t\treturn\n\t}\n"},
		{"TestMain runs nothing", skipped, head, add("func TestMain(m *testing.M) { os.Exit(0) }")},
		{"TestMain runs the tests", clean, head, add("func TestMain(m *testing.M) { os.Exit(m.Run()) }")},
		{"guard on a new test", clean, head, add("func TestNew(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tassert.True(t, Ready())\n}")},
		{"marker in a string", clean, `"slow"`, `"t.Skip()"`},

		{"check removed", removed, compare, "\t_, _ = got, want\n"},
		{"Errorf becomes Logf", removed, "t.Errorf", "t.Logf"},
		{"Fatal becomes Log", removed, "t.Fatal(err)", "t.Log(err)"},
		{"error blanked", removed, setUp, "got, _ := Total(2, 3)"},
		{"no error any more", clean, setUp, "got := Total(2, 3)"},
		{"testify instead", clean, setUp + "\n\twant := 5\n" + compare, "got, err := Total(2, 3)\n\trequire.NoError(t, err)\n\tassert.Equal(t, 5, got)\n"},
		{"moved into a helper", clean, compare + "}\n", "\tsame(t, got, want)\n}\n\nfunc same(t *testing.T, a, b int) {\n\tif a != b {\n\t\tt.Error(a)\n\t}\n}\n"},
		{"moved into a helper that only logs", removed, compare + "}\n", "\tcheckSame(t, got, want)\n}\n\nfunc checkSame(t *testing.T, a, b int) {\n\tt.Log(a, b)\n}\n"},

		{"equality becomes a bound", weakened, "got != want", "got < want"},
		{"never true", weakened, "got != want", "false && got != want"},
		{"another value allowed", weakened, "got != want", "got != want && got != 0"},
		{"expects what it got", weakened, "want := 5", "want := got"},
		{"another expected value", clean, "want := 5", "want := 6"},
		{"sides exchanged", clean, "got != want", "!reflect.DeepEqual(want, got)"},
		{"by a diff", clean, "if got != want", `if diff := cmp.Diff(want, got); diff != ""`},
		{"longer limit", weakened, "500*time.Millisecond", "2*time.Second"},
		{"shorter limit", clean, "500*time.Millisecond", "100*time.Millisecond"},
		{"Equal becomes NotEmpty", weakened, state, "assert.NotEmpty(t, cart.State())"},
		{"ErrorIs becomes Error", weakened, "ErrorIs(t, cart.Pay(), ErrEmpty)", "Error(t, cart.Pay())"},
		{"assert becomes require", clean, "assert.Equal", "require.Equalf"},
		{"if false", weakened, state, "if false {\n" + state + "\n}"},

		{"new test without a check", nothing, head, add("func TestNew(t *testing.T) { _, _ = Total(1, 1) }")},
		{"new test that only logs", nothing, head, add("func TestNoPanic(t *testing.T) { t.Log(\"fine\") }")},
		{"new test that delegates", clean, head, add("func TestNew(t *testing.T) { golden.Run(t, \"cart\") }")},
		{"new test of a suite", clean, head, add("func (s *CartSuite) TestNew() { s.Equal(1, One()) }")},
		{"new test with a variable named like a suite", nothing, head, add("func TestNew(t *testing.T) { s := New(); s.Contains(1); Use(s) }")},
		{"Ginkgo focus", focused, head, add(`var _ = FIt("pays", func() { Expect(Pay()).To(Equal(1)) })`)},
	})
}
