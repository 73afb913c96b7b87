package policy

import (
	"fmt"

	"github.com/goccy/go-yaml/token"
)

// The parser's cost grows with the square of the depth, and of a mapping's keys.
const (
	maxDepth = 32
	maxKeys  = 5000
)

// admit refuses, before it is parsed, what no policy needs and what could make
// reading it slow: anchors, aliases, merge keys, tags, and deep nesting.
func admit(tokens token.Tokens) error {
	brackets, keys := 0, 0
	// columns has the column of each block list or mapping that is open.
	var columns []int
	for _, t := range tokens {
		column := t.Position.Column
		switch t.Type {
		case token.TagType:
			return &Error{t.Position.Line, "a pattern cannot be negated with !; list such paths under `protect`"}
		case token.AnchorType, token.AliasType:
			return &Error{t.Position.Line, quoteHint + "; YAML's anchors are not read"}
		case token.MergeKeyType:
			return &Error{t.Position.Line, "YAML's merge keys are not read; write the keys out"}
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.MappingValueType:
			if keys++; t.Prev != nil {
				column = t.Prev.Position.Column
			}
			fallthrough
		case token.SequenceEntryType, token.MappingKeyType:
			if brackets == 0 {
				columns = append(outside(columns, column), column)
			}
		default:
		}
		if brackets+len(columns) > maxDepth {
			return &Error{t.Position.Line, fmt.Sprintf("it is nested too deeply; the limit is %d levels", maxDepth)}
		} else if keys > maxKeys {
			return &Error{t.Position.Line, fmt.Sprintf("it has more than the limit of %d keys", maxKeys)}
		}
	}
	return nil
}

// outside returns the open blocks that start left of a column.
func outside(columns []int, column int) []int {
	for len(columns) > 0 && columns[len(columns)-1] >= column {
		columns = columns[:len(columns)-1]
	}
	return columns
}
