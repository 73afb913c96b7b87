package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// maxNodes bounds a document, with its YAML aliases expanded.
const maxNodes = 200_000

var errTooManyValues = errors.New("it holds too many values")

// A node is a value of any of the formats: a scalar, or a list or table of
// nodes. A nil node is empty.
type node struct {
	// key is the node's name in its table, and empty in a list.
	key   string
	value string
	parts []*node
}

// get follows keys down from n.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		parts := n.all()
		i := slices.IndexFunc(parts, func(p *node) bool { return p.key == key })
		if i < 0 {
			return nil
		}
		n = parts[i]
	}
	return n
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.parts
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	return n.value
}

// texts returns every scalar in and below n, but for the reasons that entries give.
func (n *node) texts() []string {
	var found []string
	n.walk(func(p *node) bool {
		if p.value != "" && p.key != "reason" {
			found = append(found, p.value)
		}
		return true
	})
	return found
}

// findAll lists the outermost nodes with a key, or returns nil if there is none.
func (n *node) findAll(key string) *node {
	var found []*node
	n.walk(func(p *node) bool {
		if p.key == key {
			found = append(found, &node{value: p.value, parts: p.parts})
		}
		return p.key != key
	})
	if found == nil {
		return nil
	}
	return &node{parts: found}
}

// walk visits n and, while visit returns true, what lies below it.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, p := range n.parts {
			p.walk(visit)
		}
	}
}

// fromDecoded converts what the YAML and TOML libraries return.
func fromDecoded(key string, decoded any, budget *int) *node {
	n := &node{key: key}
	if *budget--; *budget < 0 {
		return n
	}
	switch v := decoded.(type) {
	case nil:
	case map[string]any:
		for _, k := range slices.Sorted(maps.Keys(v)) {
			n.parts = append(n.parts, fromDecoded(k, v[k], budget))
		}
	case []any:
		for _, item := range v {
			n.parts = append(n.parts, fromDecoded("", item, budget))
		}
	default:
		n.value = fmt.Sprint(v)
		*budget -= len(n.value) / 16 // an alias repeats a long text as cheaply as a short one
	}
	return n
}
