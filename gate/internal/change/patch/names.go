package patch

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/diffledger/diffledger/internal/lazy"
)

const devNull = "/dev/null"

// The causes for which a name is refused.
var (
	errNameCut     = errors.New("a file name holds a carriage return or a NUL, where git would cut it (lines must all end in LF, or all in CRLF)")
	errQuoting     = errors.New("a file name is not quoted as git quotes")
	errStraySpace  = errors.New("a header line ends in a stray space, which git would take as part of a name or a mode")
	errNoName      = errors.New("a header names no file")
	errDate        = errors.New("a date follows a file name without exactly one tab between them, so git might take either as part of the name")
	errNoPrefix    = errors.New("the names have no a/ and b/ (as with --no-prefix), so git would drop their first folder or refuse them")
	errNamesDiffer = errors.New("the header's lines name different files, and it is no rename or copy")
)

var (
	// quotedName matches the escapes that git knows. Go knows more.
	quotedName = lazy.Compile(`^"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7][0-7])*"`)
	// date matches what git takes for a time stamp at the end of a ---/+++ line.
	date = lazy.Compile(`[\t ](?:\d\d)?\d\d-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?(?: [+-]\d\d:?\d\d)?$`)
)

// unquote reads the quoted name at the start of s. It works on bytes, as a
// name need not be UTF-8.
func unquote(s string) (name, rest string, err error) {
	end := len(quotedName.FindString(s))
	if end == 0 {
		return "", "", errQuoting
	}
	var b []byte
	for body := s[1 : end-1]; body != ""; {
		if body[0] != '\\' {
			b, body = append(b, body[0]), body[1:]
			continue
		}
		c, _, tail, err := strconv.UnquoteChar(body, '"')
		if err != nil {
			return "", "", errQuoting
		}
		if c == 0 {
			return "", "", errNameCut
		}
		b, body = append(b, byte(c)), tail
	}
	return string(b), s[end:], nil
}

// wholeName reads the name on a rename or copy line.
func wholeName(s string) (string, error) {
	if s == "" {
		return "", errNoName
	}
	if s[0] != '"' {
		return s, nil
	}
	name, rest, err := unquote(s)
	if err == nil && (rest != "" || name == "") {
		err = errQuoting
	}
	return name, err
}

// label is what a --- or +++ line says.
type label struct {
	// name still has its prefix.
	name   string
	stamp  string
	quoted bool
}

func parseLabel(s string) (label, error) {
	if !strings.HasPrefix(s, `"`) {
		name, stamp, tabbed := strings.Cut(s, "\t")
		if name == "" {
			return label{}, errNoName
		}
		// Git ends a name that has a space with a tab.
		if !tabbed && strings.HasSuffix(name, " ") {
			return label{}, errStraySpace
		}
		return label{name: name, stamp: stamp}, nil
	}
	name, rest, err := unquote(s)
	stamp, tabbed := strings.CutPrefix(rest, "\t")
	if err == nil && (rest != "" && !tabbed || name == "" || name == devNull) {
		err = errQuoting
	}
	return label{name: name, stamp: stamp, quoted: true}, err
}

// parsePlainLabel reads a label with no `diff --git` line above it. There git
// looks for a date from the right, and all before it is the name, tabs included.
func parsePlainLabel(s string) (label, error) {
	l, err := parseLabel(s)
	if err != nil || l.quoted {
		return l, err
	}
	const longestStamp = 64
	if last := s[len(s)-1]; last < '0' || last > '9' {
		return l, nil
	}
	if len(l.stamp) > longestStamp {
		return label{}, errDate
	}
	if at := date.FindStringSubmatchIndex(s); at != nil && at[0] != len(l.name) {
		return label{}, errDate
	}
	return l, nil
}

// absent reports that the file does not exist on this side. `diff -N` says so
// by dating it at the epoch.
func (l label) absent() bool {
	if l.name == devNull {
		return true
	}
	if !strings.HasPrefix(l.stamp, "1970-01-01 ") && !strings.HasPrefix(l.stamp, "1969-12-31 ") {
		return false
	}
	for _, layout := range []string{"2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 -07:00"} {
		if t, err := time.Parse(layout, l.stamp); err == nil {
			return t.Equal(time.Unix(0, 0))
		}
	}
	return false
}

// stripPrefix drops a name's first component, however it is spelled. An
// absolute name stays whole, for the path check to refuse.
func stripPrefix(name string) (prefix, path string, ok bool) {
	if strings.HasPrefix(name, "/") {
		return "", name, true
	}
	return strings.Cut(name, "/")
}

// samePath gives the path that two prefixed names share.
func samePath(oldName, newName string) (string, error) {
	oldPrefix, oldPath, oldOK := stripPrefix(oldName)
	newPrefix, newPath, newOK := stripPrefix(newName)
	switch {
	case !oldOK || !newOK:
		return "", errNoPrefix
	case oldPath != newPath:
		return "", errNamesDiffer
	case oldPrefix == newPrefix && oldPrefix != "" && oldPrefix != "a" && oldPrefix != "b":
		return "", errNoPrefix
	}
	return newPath, nil
}

// gitLinePath gives the one path that both names of a `diff --git` line share.
func gitLinePath(s string) (string, error) {
	if strings.HasPrefix(s, `"`) {
		oldName, rest, err := unquote(s)
		if err != nil {
			return "", err
		}
		if !strings.HasPrefix(rest, ` "`) {
			return "", errNamesDiffer
		}
		newName, err := wholeName(rest[1:])
		if err != nil {
			return "", err
		}
		return samePath(oldName, newName)
	}
	if strings.ContainsAny(s, "\"\t") {
		return "", errQuoting
	}
	// The line is PREFIX/PATH PREFIX/PATH, and any of those may hold spaces. Each
	// later space makes the first path longer and the second no longer, so their
	// lengths agree at one space at most.
	first := strings.IndexByte(s, '/')
	if first < 0 {
		return "", errNoPrefix
	}
	for space, second := first, first; space < len(s); space++ {
		if s[space] != ' ' {
			continue
		}
		if second < space {
			gap := strings.IndexByte(s[space:], '/')
			if gap < 0 {
				break
			}
			second = space + gap
		}
		if space-first == len(s)-second {
			return samePath(s[:space], s[space+1:])
		}
	}
	return "", errNamesDiffer
}
