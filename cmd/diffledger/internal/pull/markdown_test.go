package pull

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyVisibleBlocksCount(t *testing.T) {
	one := []string{"a\n"}
	for markdown, want := range map[string][]string{
		"text\n'''diffledger\na\n'''\nmore":                one,
		"\ufeff''' diffledger \r\na\r\n'''  \r\n":          one,
		"~~~~DiffLedger\na\n~~~~~":                         one,
		"1. item\n   '''diffledger\n   a\n   '''":          one,
		"'''diffledger\na":                                 one,
		"<!-- a -->\n'<!--' opens\n'''diffledger\na\n'''":  one,
		"'''html\n<!--\n'''\n'''diffledger\na\n'''":        one,
		"'''diffledger\na\n'''\n'''diffledger\n  b\n'''":   {"a\n", "  b\n"},
		"<!-- a template:\n'''diffledger\na\n'''\n-->":     nil,
		"<!--\n--> <!--\n'''diffledger\na\n'''\n-->":       nil,
		"> '''diffledger\n> a\n> '''":                      nil,
		"''''markdown\n'''diffledger\na\n'''\n''''":        nil,
		"    '''diffledger\n    a\n    '''":                nil,
		"'''diffledger-example\na\n'''\n'''yaml\na\n'''\n": nil,
	} {
		if got := parse(strings.ReplaceAll(markdown, "'", "`")).blocks; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}

func TestClosingKeywords(t *testing.T) {
	one := []reference{{number: 1}}
	for markdown, want := range map[string][]reference{
		"Fixes #1":                                                  one,
		"\ufeff- CLOSED:  #1.\r\nresolve GH-1":                      one,
		"**Fixes:** Acme/Widgets#1":                                 one,
		"fix https://example.com/acme/widgets/issues/1":             one,
		"Closes #1, #3, resolves a/b#2":                             {{number: 1}, {"a/b", 2}},
		"See #1; prefixes #2; fixes #3x; fixes #0":                  nil,
		"'Fixes #1' <!-- Fixes #2 --> <!-- Fixes #3\nFixes #4\n-->": nil,
		"'''\nFixes #1\n'''":                                        nil,
	} {
		if got := parse(strings.ReplaceAll(markdown, "'", "`")).closes("acme/widgets"); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", markdown, got, want)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add("Fixes #1 `<!--`\n  ```diffledger\n  scope: [a]\n  ```\n<!--\n~~~\n-->")
	f.Add("/diffledger accept `0123456789abcdef0123`,\nit is meant")
	f.Fuzz(func(t *testing.T, markdown string) {
		for _, a := range acceptancesIn(markdown) {
			if strings.ContainsAny(a.Reason, "\r\n") || slices.ContainsFunc(a.IDs, func(id string) bool { return !IsFindingID(id) }) {
				t.Errorf("accepts %+v", a)
			}
		}
		d := parse(markdown)
		if refs := d.closes("a/b"); len(refs) > maxNamedIssues+1 || slices.ContainsFunc(refs, func(r reference) bool { return r.number < 1 }) {
			t.Errorf("closes %v", refs)
		}
		if strings.ContainsAny(markdown, "\r\ufeff") {
			return
		}
		if saved := parse("\ufeff" + strings.ReplaceAll(markdown, "\n", "\r\n")); !slices.Equal(saved.blocks, d.blocks) || !slices.Equal(saved.prose, d.prose) {
			t.Errorf("with a BOM and CRLF: %q, and without: %q", saved, d)
		}
		if quoted := parse("> " + strings.ReplaceAll(markdown, "\n", "\n> ")); len(quoted.blocks) > 0 {
			t.Errorf("a quoted block counts: %q", quoted.blocks)
		}
	})
}

// GitHub takes 65,536 characters. Anyone can post such a text, so ten times the size must cost ten times as much.
func BenchmarkMarkdown(b *testing.B) {
	for name, unit := range map[string]string{"spans": "<!--`a`", "keywords": "fixes a/b#1 ", "acceptances": "/diffledger accept\n", "fences": "```diffledger\n```\n"} {
		for _, size := range []int{65_536, 655_360} {
			markdown := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(int64(size))
				for b.Loop() {
					parse(markdown).closes("a/b")
					acceptancesIn(markdown)
				}
			})
		}
	}
}
