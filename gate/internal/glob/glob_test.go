package glob

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMatch(t *testing.T) {
	for pattern, tc := range map[string]struct{ in, out []string }{
		"**":                            {[]string{"a", ".env", "a/.b/c"}, nil},
		"*.go":                          {[]string{"a.go"}, []string{"a/b.go", "a.go/b"}},
		"src/":                          {[]string{"src/a", "src/a/b"}, []string{"src", "src2/a", "x/src/a", "SRC/a"}},
		"./src/**":                      {[]string{"src/a"}, []string{"src"}},
		"/src/a.py":                     {[]string{"src/a.py"}, []string{"src/a.py/b", "src/a.pyc"}},
		"*/docs/":                       {[]string{"a/docs/b/c"}, []string{"a/docs", "docs/b"}},
		"**/*_test.go":                  {[]string{"a_test.go", "a/b_test.go"}, []string{"a_test.go.txt"}},
		"src/*.{js,ts}":                 {[]string{"src/a.ts"}, []string{"src/a.tsx"}},
		"app/[id]/page.tsx":             {[]string{"app/[id]/page.tsx"}, []string{"app/[x]/page.tsx"}},
		"app/[id]/":                     {[]string{"app/[id]/page.tsx"}, []string{"app/[id]"}},
		"pages/[org]/*.tsx":             {[]string{"pages/[org]/admin.tsx", "pages/o/a.tsx", "pages/[org]/[id].tsx"}, []string{"pages/[x]/a.tsx", "pages/org/a.tsx", "pages/[org]/a/b.tsx"}},
		"**/[...slug]/**":               {[]string{"app/[...slug]/a/b"}, []string{"app/[...slug]", "app/[slug]/a"}},
		"*/[[...all]]/":                 {[]string{"app/[[...all]]/page.tsx"}, []string{"app/[...all]/page.tsx"}},
		"{app/[a-z],lib}/[id].{ts,tsx}": {[]string{"app/[a-z]/[id].ts", "app/q/[id].tsx", "lib/[id].ts"}, []string{"app/[id].ts"}},
		"v[0-9]/[id]/[id]*":             {[]string{"v1/[id]/[id].ts", "v1/d/[id].ts"}, []string{"vx/[id]/[id].ts"}},
		"[a]/[b]/[c]/[d]/[e]/[f,g]/*":   {[]string{"[a]/[b]/[c]/[d]/[e]/[f,g]/x"}, nil},
		"{{cookiecutter.name}}/*.py":    {[]string{"{{cookiecutter.name}}/a.py"}, []string{"{{other}}/a.py"}},
		`app/\[id\]/*`:                  {[]string{"app/[id]/a"}, []string{"app/i/[id]"}},
		`a\*b`:                          {[]string{"a*b"}, []string{"axb"}},
	} {
		p, err := Parse(" " + pattern + "\t")
		if err != nil {
			t.Fatal(err)
		}
		for want, paths := range map[bool][]string{true: tc.in, false: tc.out} {
			for _, path := range paths {
				if p.Match(path) != want {
					t.Errorf("%q on %q: want %v", pattern, path, want)
				}
			}
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for pattern, cause := range map[string]string{
		"!src/**": "`protect`", " ": "empty", "../a": "root", "a//b": "root", `src\a.py`: `"/"`, "src/[a": "unclosed",
		strings.Repeat("*{a,b}", 11): "1024 patterns", strings.Repeat("{,", 1100) + strings.Repeat("}", 1100): "1024 patterns",
		strings.Repeat("a", maxLength+1): "4096 bytes",
	} {
		if _, err := Parse(pattern); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %s", pattern, err, cause)
		}
	}
}

// Whatever a folder is called, the pattern made of its name covers its files.
func FuzzASegmentMatchesItself(f *testing.F) {
	for _, name := range []string{"[org]", "[[...a]]", "{{a}}", "{a,[b]}", "[a,b]", "[]a]", "(group)@[x]*"} {
		f.Add(name)
	}
	f.Fuzz(coversItsFolder)
}

func TestGeneratedSegmentsMatchThemselves(t *testing.T) {
	const alphabet = "[[]]{{}},*?!-ab"
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < 20_000 && !t.Failed(); i++ {
		name := make([]byte, 1+random.IntN(8))
		for j := range name {
			name[j] = alphabet[random.IntN(len(alphabet))]
		}
		coversItsFolder(t, string(name))
	}
}

func coversItsFolder(t *testing.T, name string) {
	p, err := Parse("*/" + name + "/*.ts")
	if err == nil && utf8.ValidString(name) && !strings.ContainsAny(name, `\/`) && !p.Match("app/"+name+"/a.ts") {
		t.Errorf("%q does not match its own folder", p)
	}
}

func TestPlainEndsRuleNoMatchOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(parts ...string) (s string) {
		for range 1 + random.IntN(5) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	for range 200_000 {
		s, path := draw("a", "b", "/", "/", "*", "**", "?", "{a,**}", "{,/b}", "[ab]", `\,`), draw("a", "b", "/a", "/b", ",", "[ab]")
		if (match(s, path) || match(asText(s, path), path)) && !hasPlainEnds(s, path) {
			t.Fatalf("%q matches %q", s, path)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, folders := range []int{10, 100} {
		path := strings.Repeat("[org]/", folders) + "page.css"
		b.Run(fmt.Sprint(folders, " folders"), func(b *testing.B) {
			for b.Loop() {
				if Pattern("**/[org]/*.{ts,tsx}").Match(path) {
					b.Fatal("it matches")
				}
			}
		})
	}
}
