package glob

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for pattern, tc := range map[string]struct{ in, out []string }{
		"**":                {[]string{"a", ".env", "a/.b/c"}, nil},
		"*.go":              {[]string{"a.go"}, []string{"a/b.go", "a.go/b"}},
		"src/":              {[]string{"src/a", "src/a/b"}, []string{"src", "src2/a", "x/src/a", "SRC/a"}},
		"./src/**":          {[]string{"src/a"}, []string{"src"}},
		"/src/a.py":         {[]string{"src/a.py"}, []string{"src/a.py/b", "src/a.pyc"}},
		"*/docs/":           {[]string{"a/docs/b/c"}, []string{"a/docs", "docs/b"}},
		"**/*_test.go":      {[]string{"a_test.go", "a/b_test.go"}, []string{"a_test.go.txt"}},
		"src/*.{js,ts}":     {[]string{"src/a.ts"}, []string{"src/a.tsx"}},
		"app/[id]/page.tsx": {[]string{"app/[id]/page.tsx"}, []string{"app/[x]/page.tsx"}},
		"app/[id]/":         {[]string{"app/[id]/page.tsx"}, []string{"app/[id]"}},
		`a\*b`:              {[]string{"a*b"}, []string{"axb"}},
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
	} {
		if _, err := Parse(pattern); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %s", pattern, err, cause)
		}
	}
}
