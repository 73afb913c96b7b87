package pull

import (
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
