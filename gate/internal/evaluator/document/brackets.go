package document

import "strings"

// An aside is a string or a comment: text in which brackets mean nothing.
type aside struct {
	open, close string
	escapes     bool
}

// end returns the offset after an aside whose content starts at from.
func (a aside) end(source string, from int) int {
	for i := from; i < len(source); i++ {
		switch {
		case a.escapes && source[i] == '\\':
			i++
		case source[i] == a.close[0] && strings.HasPrefix(source[i:], a.close):
			end := i + len(a.close)
			// TOML lets a multi-line string end in quotes of its own.
			for len(a.close) == 3 && end < len(source) && source[end] == a.close[0] {
				end++
			}
			return end
		}
	}
	return len(source)
}

// measureBrackets refuses JSON or TOML that is too deep or has too many values.
// It has to come first, since both parsers recurse and allocate without a limit.
func measureBrackets(source string, asides []aside) error {
	depth, values := 0, 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '[', '{':
			values++
			if depth++; depth > MaxDepth {
				return errDepth()
			}
		case ']', '}':
			depth = max(depth-1, 0)
		case ',':
			values++
		case '"', '\'', '/', '#':
			for _, a := range asides {
				if strings.HasPrefix(source[i:], a.open) {
					i = a.end(source, i+len(a.open)) - 1
					break
				}
			}
		}
		if values > MaxValues {
			return errValues()
		}
	}
	return nil
}
