package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

// A key says what kind of value it takes, so YAML's own types, quotes and a
// word's case decide nothing.

// scalar returns a value as it was written, so that 1.10 stays 1.10. It is
// empty for a list or a mapping.
func (v value) scalar() string {
	switch n := v.node.(type) {
	case *ast.LiteralNode:
		return strings.TrimSpace(n.Value.Value)
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return strings.TrimSpace(n.GetToken().Value)
	default:
		return ""
	}
}

// word returns a scalar in the spelling of the policy's own words.
func (v value) word() string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(v.scalar()), "_", "-"), " ", "-")
}

func (r *reader) text(v value) string {
	s := v.scalar()
	if s == "" {
		r.want(v, "text that is not empty")
	}
	return s
}

// wholeNumber leaves out 1,000 and 1.000, which differ from country to country.
var wholeNumber = lazy.Compile(`^\+?[0-9]+(_[0-9]+)*(\.00?)?$`)

func (r *reader) count(v value) int {
	digits, _, _ := strings.Cut(strings.ReplaceAll(v.scalar(), "_", ""), ".")
	n, err := strconv.Atoi(digits)
	if !wholeNumber.MatchString(v.scalar()) || err != nil || n < 1 {
		r.want(v, "a whole number, 1 or more")
	}
	return n
}

func (r *reader) flag(v value) bool {
	switch v.word() {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		r.want(v, "true or false")
	}
	return false
}

func (r *reader) level(v value) card.Level {
	// A tool that reads YAML 1.1 writes off back as false.
	if v.word() == "false" {
		return Off
	}
	return oneOf(r, v, card.LevelFail, card.LevelNeedsHuman, card.LevelWarn, Off)
}

func oneOf[Word ~string](r *reader, v value, valid ...Word) Word {
	word := Word(v.word())
	if !slices.Contains(valid, word) {
		r.fail(v, text.Unknown("value", Word(r.text(v)), valid))
	}
	return word
}
