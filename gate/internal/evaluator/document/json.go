package document

import (
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

func parseJSON(source string) (*Node, error) {
	if err := measureBrackets(source, []aside{{`"`, `"`, true}, {"//", "\n", false}, {"/*", "*/", false}}); err != nil {
		return nil, err
	}
	// The parser wants a line end after a last comment.
	value, err := hujson.Parse(append(append(make([]byte, 0, len(source)+1), source...), '\n'))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	r := jsonReader{lineCounter{source: source}}
	return r.read(&value, "", value.StartOffset), nil
}

type jsonReader struct{ lineCounter }

func (r *jsonReader) read(v *hujson.Value, key string, start int) *Node {
	n := &Node{Key: key, Line: r.at(start)}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Children = Table, make([]*Node, len(value.Members))
		for i := range value.Members {
			m := &value.Members[i]
			n.Children[i] = r.read(&m.Value, r.text(&m.Name), m.Name.StartOffset)
		}
		n.Children = lastWins(n.Children)
	case *hujson.Array:
		n.Kind, n.Children = List, make([]*Node, len(value.Elements))
		for i := range value.Elements {
			n.Children[i] = r.read(&value.Elements[i], "", value.Elements[i].StartOffset)
		}
	case hujson.Literal:
		if value.Kind() != 'n' {
			n.Kind, n.Value = Scalar, r.text(v)
		}
	}
	return n
}

// text returns a literal's value, as a part of the source where it has no escape.
func (r *jsonReader) text(v *hujson.Value) string {
	written := r.source[v.StartOffset:v.EndOffset]
	if literal, ok := v.Value.(hujson.Literal); ok && strings.Contains(written, `\`) {
		return literal.String()
	}
	return strings.Trim(written, `"`)
}
