package document

import (
	"strconv"
	"strings"
)

// parseINI returns a table of sections, after the keys that stand before the
// first one. Sections and keys may repeat. A value that goes on in indented
// lines is a list of them.
func parseINI(source string) (*Node, error) {
	if strings.Count(source, "\n") > MaxValues {
		return nil, errValues()
	}
	root := &Node{Kind: Table, Line: 1}
	section := root
	var option *Node
	number, optionIndent := 0, 0
	for line := range strings.Lines(source) {
		number++
		content := strings.TrimSpace(withoutComment(line))
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch cut := strings.IndexAny(content, "=:"); {
		case content == "":
		case option != nil && indent > optionIndent:
			if option.Value != "" {
				option.Children = []*Node{{Kind: Scalar, Value: option.Value, Line: option.Line}}
			}
			option.Kind, option.Value = List, ""
			option.Children = append(option.Children, &Node{Kind: Scalar, Value: content, Line: number})
		case content[0] == '[':
			section, option = &Node{Kind: Table, Key: strings.TrimSpace(strings.TrimSuffix(content[1:], "]")), Line: number}, nil
			root.Children = append(root.Children, section)
		case cut > 0:
			option = &Node{Kind: Scalar, Key: strings.TrimSpace(content[:cut]), Value: strings.TrimSpace(content[cut+1:]), Line: number}
			section.Children, optionIndent = append(section.Children, option), indent
		}
	}
	return root, nil
}

// withoutComment cuts a line at a "#" or ";" that starts a word.
func withoutComment(line string) string {
	for i := range len(line) {
		if (line[i] == '#' || line[i] == ';') && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			return line[:i]
		}
	}
	return line
}

// parseProperties returns one table. Dots in its keys mean nothing.
func parseProperties(source string) (*Node, error) {
	if strings.Count(source, "\n") > MaxValues {
		return nil, errValues()
	}
	root := &Node{Kind: Table, Line: 1}
	var logical strings.Builder
	number, first := 0, 0
	for line := range strings.SplitSeq(source+"\n", "\n") {
		number++
		line = strings.TrimLeft(line, " \t\f")
		if logical.Len() == 0 {
			if first = number; line == "" || line[0] == '#' || line[0] == '!' {
				continue
			}
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			logical.WriteString(line[:len(line)-1])
			continue
		}
		key, value := cutProperty(logical.String() + line)
		root.Children = append(root.Children, &Node{Kind: Scalar, Key: unescapeProperty(key), Value: unescapeProperty(value), Line: first})
		logical.Reset()
	}
	root.Children = lastWins(root.Children)
	return root, nil
}

func cutProperty(line string) (key, value string) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '=', ':', ' ', '\t':
			value = strings.TrimSpace(line[i:])
			if value != "" && (value[0] == '=' || value[0] == ':') {
				value = value[1:]
			}
			return line[:i], strings.TrimSpace(value)
		}
	}
	return line, ""
}

func unescapeProperty(s string) string {
	var b strings.Builder
	for {
		plain, rest, found := strings.Cut(s, `\`)
		if b.WriteString(plain); !found || rest == "" {
			return b.String()
		}
		if r, _, tail, err := strconv.UnquoteChar(s[len(plain):], 0); err == nil && strings.ContainsAny(rest[:1], "tnrfu") {
			b.WriteRune(r)
			s = tail
		} else {
			b.WriteByte(rest[0])
			s = rest[1:]
		}
	}
}
