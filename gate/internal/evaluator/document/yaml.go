package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

func parseYAML(source string) (*Node, error) {
	// The parser cannot be stopped half way, so the values are bounded by what may start one.
	values := 0
	for _, start := range []string{"\n", ",", "[", "{", "- -", "? ", "-\t", "-  "} {
		values += strings.Count(source, start)
	}
	if values > MaxValues {
		return nil, errValues()
	}
	stream := &Node{Kind: Stream, Line: 1}
	r := yamlReader{anchors: map[*yaml.Node]anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for {
		var parsed yaml.Node
		err := decoder.Decode(&parsed)
		switch {
		case errors.Is(err, io.EOF):
			return onlyDocument(stream), nil
		case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, errDepth()
		case err != nil:
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		for _, content := range parsed.Content {
			root, err := r.read(content, 0)
			if err != nil {
				return nil, err
			}
			if root.Kind != Null {
				stream.Children = append(stream.Children, root)
			}
		}
	}
}

func onlyDocument(stream *Node) *Node {
	switch len(stream.Children) {
	case 0:
		return &Node{Line: 1}
	case 1:
		return stream.Children[0]
	}
	return stream
}

// An anchor is a value that aliases may repeat, with what one repeat costs.
type anchor struct {
	node         Node
	size, height int
}

type yamlReader struct {
	anchors map[*yaml.Node]anchor
	// size counts the values so far, and repeated those of them that aliases stand for.
	size, repeated int
	// deepest is the greatest depth reached within the value being read.
	deepest int
}

func (r *yamlReader) read(y *yaml.Node, depth int) (*Node, error) {
	if y.Kind == yaml.AliasNode {
		return r.repeat(y, depth)
	}
	if depth > MaxDepth {
		return nil, errDepth()
	}
	sizeBefore, deepestBefore := r.size, r.deepest
	r.size, r.deepest = r.size+1+len(y.Value)/64, depth
	n := &Node{Line: y.Line}
	var err error
	switch {
	case y.Kind == yaml.MappingNode:
		n.Kind = Table
		n.Children, err = r.entries(y.Content, depth+1)
	case y.Kind == yaml.SequenceNode:
		n.Kind, n.Children = List, make([]*Node, len(y.Content))
		for i := 0; i < len(y.Content) && err == nil; i++ {
			n.Children[i], err = r.read(y.Content[i], depth+1)
		}
	case y.Tag != "!!null":
		n.Kind, n.Value = Scalar, y.Value
	}
	if y.Anchor != "" {
		r.anchors[y] = anchor{*n, r.size - sizeBefore, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepestBefore)
	return n, err
}

// repeat charges for an alias as if it were written out, and shares its children.
func (r *yamlReader) repeat(alias *yaml.Node, depth int) (*Node, error) {
	a, ok := r.anchors[alias.Alias]
	if !ok {
		return nil, fmt.Errorf("line %d: the anchor %q contains itself", alias.Line, alias.Value)
	}
	r.size, r.repeated, r.deepest = r.size+a.size, r.repeated+a.size, max(r.deepest, depth+a.height)
	if r.repeated > MaxExpansion {
		return nil, errLimit(MaxExpansion, "values repeated by aliases")
	}
	if r.deepest > MaxDepth {
		return nil, errDepth()
	}
	n := a.node
	n.Line = alias.Line
	return &n, nil
}

// entries reads a mapping. Its own keys win over merged ones, and an earlier merge over a later one.
func (r *yamlReader) entries(content []*yaml.Node, depth int) ([]*Node, error) {
	own := make([]*Node, 0, len(content)/2)
	var merged []*Node
	for i := 0; i+1 < len(content); i += 2 {
		key, err := r.key(content[i], depth)
		if err != nil {
			return nil, err
		}
		value, err := r.read(content[i+1], depth)
		switch {
		case err != nil:
			return nil, err
		case content[i].Tag != "!!merge":
			value.Key, value.Line = key, content[i].Line
			own = append(own, value)
		case value.Kind == List:
			merged = append(merged, value.Children...)
		default:
			merged = append(merged, value)
		}
	}
	if own = lastWins(own); merged == nil {
		return own, nil
	}
	taken := map[string]bool{}
	for _, entry := range own {
		taken[entry.Key] = true
	}
	var all []*Node
	for _, table := range merged {
		for _, entry := range table.Children {
			if table.Kind == Table && !taken[entry.Key] {
				taken[entry.Key], all = true, append(all, entry)
			}
		}
	}
	return append(all, own...), nil
}

// key returns a key's text. A key that is a list or a table has none.
func (r *yamlReader) key(y *yaml.Node, depth int) (string, error) {
	if y.Kind == yaml.ScalarNode && y.Anchor == "" {
		r.size += len(y.Value) / 64
		return y.Value, nil
	}
	n, err := r.read(y, depth)
	return n.Text(), err
}
