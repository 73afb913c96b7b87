// Package document reads YAML, JSON, TOML, XML, INI and properties files into
// one tree, in which every value knows its line. It knows no tool.
//
// Input past MaxSize, MaxDepth, MaxValues or MaxExpansion is refused before it
// is built. Below them, time and memory grow linearly.
package document

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// The limits on a document.
const (
	// MaxSize is in bytes.
	MaxSize = 32 << 20
	// MaxDepth bounds the nesting of tables and lists.
	MaxDepth = 100
	// MaxValues bounds the scalars, lists and tables together.
	MaxValues = 1_500_000
	// MaxExpansion bounds the values that YAML's aliases and merge keys repeat.
	// Every 64 bytes of repeated text count as one more value.
	MaxExpansion = 200_000
)

// ErrLimit is wrapped by the error for a document past a limit.
var ErrLimit = errors.New("it is past a limit")

func errLimit(limit int, what string) error {
	return fmt.Errorf("%w: more than %d %s", ErrLimit, limit, what)
}

func errDepth() error  { return errLimit(MaxDepth, "levels of nesting") }
func errValues() error { return errLimit(MaxValues, "values") }

// A Format is a way to write a document.
type Format string

// The formats. JSON may hold comments and trailing commas.
const (
	YAML       Format = "YAML"
	JSON       Format = "JSON"
	TOML       Format = "TOML"
	XML        Format = "XML"
	INI        Format = "INI"
	Properties Format = "properties"
)

// FormatOf returns the format that a file's extension names, or "" if it names none.
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".yml", ".yaml":
		return YAML
	case ".json", ".jsonc":
		return JSON
	case ".toml":
		return TOML
	case ".xml":
		return XML
	case ".ini", ".cfg":
		return INI
	case ".properties":
		return Properties
	}
	return ""
}

// Parse reads a file's content as tree.Version holds it: decoded by its
// byte-order mark if it had one, and with LF line ends. The root is never nil,
// and is Null for an empty file. An error reads well after "cannot be read: ",
// and may quote the source.
func Parse(format Format, source string) (*Node, error) {
	if len(source) > MaxSize {
		return nil, errLimit(MaxSize, "bytes")
	}
	if strings.TrimSpace(source) == "" {
		return &Node{Line: 1}, nil
	}
	root, err := parse(format, source)
	if err != nil && !errors.Is(err, ErrLimit) {
		return nil, fmt.Errorf("it is not valid %s: %w", format, err)
	}
	return root, err
}

func parse(format Format, source string) (*Node, error) {
	switch format {
	case YAML:
		return parseYAML(validUTF8(source))
	case JSON:
		return parseJSON(validUTF8(source))
	case TOML:
		return parseTOML(validUTF8(source))
	case XML:
		return parseXML(source)
	case INI:
		return parseINI(validUTF8(source))
	case Properties:
		return parseProperties(validUTF8(source))
	}
	return nil, errors.New("no such format is known")
}

// validUTF8 replaces stray bytes, so that one in a comment cannot hide the rest of a file.
func validUTF8(source string) string { return strings.ToValidUTF8(source, "\uFFFD") }

// A lineCounter turns offsets into lines, in time proportional to the distance from the last offset.
type lineCounter struct {
	source         string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset >= c.offset {
		c.breaks += strings.Count(c.source[c.offset:offset], "\n")
	} else {
		c.breaks -= strings.Count(c.source[offset:c.offset], "\n")
	}
	c.offset = offset
	return c.breaks + 1
}
