package glob

import (
	"fmt"
	"strings"
)

// Limits on a pattern. The matcher tries each combination of alternatives in turn.
const (
	maxLength       = 4096
	maxAlternatives = 1024
	// maxTwofold is how many groups of one pattern are read both ways for one path.
	maxTwofold = 4
)

// special has the characters that mean something in a pattern.
const special = `\*?[]{},`

func checkCost(pattern string) error {
	if len(pattern) > maxLength {
		return fmt.Errorf("a pattern is longer than the limit of %d bytes", maxLength)
	}
	if alternatives(pattern) > maxAlternatives {
		return fmt.Errorf("%.60q: its braces stand for more than the limit of %d patterns; split it", pattern, maxAlternatives)
	}
	return nil
}

// alternatives counts the patterns that the braces stand for, up to just past the limit.
func alternatives(pattern string) int {
	// done sums a group's finished alternatives, and open multiplies out the current one.
	type group struct{ done, open int }
	stack := []group{{open: 1}}
	for i := 0; i < len(pattern); i++ {
		top := len(stack) - 1
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			stack = append(stack, group{open: 1})
		case c == ',' && top > 0:
			stack[top] = group{done: stack[top].done + stack[top].open, open: 1}
		case c == '}' && top > 0:
			stack[top-1].open *= stack[top].done + stack[top].open
			if stack = stack[:top]; stack[top-1].open > maxAlternatives {
				return maxAlternatives + 1
			}
		}
	}
	return stack[0].open
}

// asText rewrites a pattern so that each group in brackets or braces that the
// path spells out also matches its own text, as "[org]" must in a framework's
// routes and "{{name}}" in a project template.
func asText(pattern, path string) string {
	var b strings.Builder
	twofold := 0
	for i := 0; i < len(pattern); {
		group := groupAt(pattern[i:])
		switch {
		case len(group) == 1 || group[0] == '\\':
			b.WriteString(group)
		case strings.Contains(path, group) && twofold < maxTwofold:
			twofold++
			b.WriteString("{" + escape(group, special) + "," + asAlternative(group) + "}")
		case strings.Contains(path, group):
			b.WriteString(escape(group, special))
		case group[0] == '{':
			// Its alternatives may hold groups of their own.
			group = "{"
			b.WriteString(group)
		default:
			b.WriteString(group)
		}
		i += len(group)
	}
	return b.String()
}

// escapeSegments makes plain text of each segment that the path has too. That
// covers a name whose brackets and braces do not nest.
func escapeSegments(pattern, path string) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if strings.Contains("/"+path+"/", "/"+segment+"/") {
			segments[i] = escape(segment, special)
		}
	}
	return strings.Join(segments, "/")
}

// asAlternative keeps the commas and braces of a class from ending the alternative that it is put in.
func asAlternative(group string) string {
	if group[0] == '[' && !strings.Contains(group, `\`) {
		return escape(group, "{},")
	}
	return group
}

// groupAt returns the class, the braces or the escape that s starts with, or else its first byte.
func groupAt(s string) string {
	if s[0] == '\\' {
		return s[:min(2, len(s))]
	}
	depth := 0
	for i := 1; i < len(s) && (s[0] == '[' || s[0] == '{'); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case s[0] == '[' && c == ']' && i > 1, s[0] == '{' && c == '}' && depth == 0:
			return s[:i+1]
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	return s[:1]
}

func escape(s, chars string) string {
	var b strings.Builder
	for i := range len(s) {
		if strings.IndexByte(chars, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
