package settings

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxDepth bounds the nesting of a document.
const maxDepth = 100

// maxYAMLLines bounds a YAML file, since a table costs the parser the square of its keys.
const maxYAMLLines = 10_000

var (
	errTooDeep = errors.New("it is nested too deeply")
	iniName    = lazy.Compile(`\.(ini|cfg|flake8|coveragerc)$|pylintrc$`)
	scriptName = lazy.Compile(script + `$`)
)

// decode parses a version by its name. It returns nil for a file that is no document.
func decode(v *tree.Version) (*node, error) {
	extension := path.Ext(v.Path)
	isRC := strings.HasSuffix(extension, "rc")
	switch {
	case iniName.MatchString(v.Path):
		return decodeINI(v.Text), nil
	case extension == ".properties":
		return decodeINI("[properties]\n" + strings.ReplaceAll(v.Text, "\\\n", "")), nil
	case scriptName.MatchString(v.Path):
		return decodeScript(v.Text)
	case extension == ".json" || extension == ".jsonc" || isRC && strings.HasPrefix(strings.TrimSpace(v.Text), "{"):
		// As an expression, JSON may hold the comments and last commas that these tools allow.
		return decodeScript("[" + v.Text + "\n]")
	case extension == ".yml" || extension == ".yaml" || isRC:
		if len(v.Lines()) > maxYAMLLines {
			return nil, fmt.Errorf("it has more than %d lines", maxYAMLLines)
		}
		return decodeWith("YAML", v.Text, func(data []byte, into any) error {
			return yaml.UnmarshalWithOptions(data, into, yaml.AllowDuplicateMapKey())
		})
	case extension == ".toml":
		return decodeWith("TOML", v.Text, toml.Unmarshal)
	case extension == ".xml":
		return decodeXML(v.Text)
	}
	return nil, nil
}

// deepNesting matches brackets or dashes by the hundred, which cost the parsers the square of their number.
var deepNesting = lazy.Compile(`(?:[\[{(]\s*(?:\w+\s*[:=]\s*)?|- ){100}`)

func decodeWith(language, source string, unmarshal func([]byte, any) error) (*node, error) {
	if deepNesting.MatchString(source) {
		return nil, errTooDeep
	}
	var decoded any
	if err := unmarshal([]byte(source), &decoded); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("it is not valid %s: %s", language, cause)
	}
	budget := maxNodes
	root := fromDecoded("", decoded, &budget)
	if budget < 0 {
		return nil, errTooManyValues
	}
	return root, nil
}

var iniComment = lazy.Compile(`(^|\s)[#;].*`)

// decodeINI reads the dialect of Python's configparser. Each line of a value is a part.
func decodeINI(source string) *node {
	root, section := &node{}, &node{}
	var option *node
	indent := 0
	for line := range strings.Lines(source) {
		content := strings.TrimSpace(iniComment.ReplaceAllString(line, ""))
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		switch cut := strings.IndexAny(content, "=:"); {
		case content == "":
		case option != nil && depth > indent:
			option.parts = append(option.parts, &node{value: content})
		case content[0] == '[':
			section, option = &node{key: strings.Trim(content, "[] ")}, nil
			root.parts = append(root.parts, section)
		case cut > 0:
			option = &node{key: strings.TrimSpace(content[:cut]), parts: []*node{{value: strings.TrimSpace(content[cut+1:])}}}
			section.parts, indent = append(section.parts, option), depth
		}
	}
	return root
}

// decodeXML makes a part of each attribute and each element.
func decodeXML(source string) (*node, error) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*node{{}}
	for len(open) <= maxDepth {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			return nil, err
		}
		switch top := open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			element := &node{key: t.Name.Local}
			for _, a := range t.Attr {
				element.parts = append(element.parts, &node{key: a.Name.Local, value: a.Value})
			}
			top.parts, open = append(top.parts, element), append(open, element)
		case xml.EndElement:
			open = open[:max(len(open)-1, 1)]
		case xml.CharData:
			if value := strings.TrimSpace(string(t)); value != "" {
				top.value = value
			}
		}
	}
	return nil, errTooDeep
}
