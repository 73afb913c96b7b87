package ruby

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// uninterpolated reads a string with no code in it from its text alone.
func uninterpolated(c *syntax.Construct) *syntax.Node {
	if strings.Contains(c.Text, "#{") {
		return nil
	}
	return stringLiteral(c)
}

func stringLiteral(c *syntax.Construct) *syntax.Node {
	var holes []*syntax.Node
	for _, kid := range c.Kids {
		if strings.HasPrefix(kid.Name, "interpolation") {
			holes = append(holes, kid.Kids...)
		}
	}
	text := c.Text
	switch c.Kind {
	case "heredoc_body":
		text = dedent(text[:strings.LastIndex(text, "\n")+1])
	case "string", "delimited_symbol":
		text = unquote(strings.TrimPrefix(text, ":"))
	}
	return syntax.New(syntax.String, text, holes...)
}

// unquote returns what stands between the delimiters of "a", /a/, %(a) or %q(a).
func unquote(literal string) string {
	if rest, found := strings.CutPrefix(literal, "%"); found {
		literal = strings.TrimLeft(rest, "qQrs")
	} else if !strings.HasPrefix(literal, "/") {
		return syntax.Unquote(literal)
	}
	if len(literal) < 2 {
		return ""
	}
	return literal[1 : len(literal)-1]
}

// dedent takes off a here-document's margin, so that it reads the same at any depth of nesting.
func dedent(text string) string {
	text = strings.TrimPrefix(text, "\n")
	margin := len(text)
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, indentation(line))
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(margin, indentation(line)):])
	}
	return out.String()
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
