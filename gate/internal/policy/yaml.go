package policy

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/internal/text"
)

// MaxSize is the limit on a policy file, in bytes.
const MaxSize = 128 << 10

// Error is a mistake in a policy.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// reader walks a YAML document and keeps the first mistake.
type reader struct{ err *Error }

// value is a node with the key that it stands under.
type value struct {
	key  string
	node ast.Node
	line int
}

// fields maps the keys of a mapping to what reads their values.
type fields map[string]func(value)

// read parses a document and hands its root to visit, unless it is empty.
func read(saved io.Reader, visit func(*reader, value)) error {
	source, err := text.Read(saved, MaxSize)
	if err != nil {
		return &Error{1, err.Error()}
	}
	source = strings.ReplaceAll(source, "\r\n", "\n")
	if at := strings.IndexByte(source, 0); at >= 0 {
		return &Error{1 + strings.Count(source[:at], "\n"), "it holds a NUL byte; save it as UTF-8"}
	}
	tokens := lexer.Tokenize(source)
	if err := admit(tokens); err != nil {
		return err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return syntaxError(err, source)
	}
	r := &reader{}
	seen := false
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		root := value{"the file", doc.Body, doc.Body.GetToken().Position.Line}
		if seen {
			r.fail(root, "a second YAML document starts here; keep to one")
		}
		seen = true
		visit(r, root)
	}
	if r.err != nil {
		return r.err
	}
	return nil
}

const quoteHint = `put quotes round a value that starts with *, ! or &, as in "**/*.go"`

func syntaxError(err error, source string) error {
	bad, ok := errors.AsType[yaml.Error](err)
	if !ok || bad.GetToken() == nil {
		return &Error{1, err.Error()}
	}
	e := &Error{bad.GetToken().Position.Line, bad.GetMessage()}
	lines := strings.Split(source, "\n")
	switch line := strings.TrimLeft(lines[min(max(e.Line, 1), len(lines))-1], " "); {
	case strings.HasPrefix(line, "\t"):
		e.Cause = "YAML does not allow a tab here; indent with spaces"
	case strings.HasPrefix(line, "```"):
		e.Cause = "this is a Markdown fence; take it out"
	case strings.Contains(line, "\u00a0"):
		e.Cause = "this line has a no-break space; replace it with an ordinary one"
	case regexp.MustCompile(`(^-|[:,\[])\s*\*`).MatchString(line):
		e.Cause = quoteHint
	}
	return e
}

func (r *reader) fail(v value, cause string) {
	if r.err == nil {
		r.err = &Error{v.line, cause}
	}
}

func (r *reader) want(v value, kind string) {
	r.fail(v, fmt.Sprintf("%s must be %s", v.key, kind))
}

// isBlank reports whether a key has nothing after it, as when its entries are commented out.
func (v value) isBlank() bool { return v.node.Type() == ast.NullType }

func (v value) isMapping() bool { return v.node.Type() == ast.MappingType }

// pairs returns a mapping's values in the order of the file.
func (r *reader) pairs(v value) []value {
	mapping, ok := v.node.(*ast.MappingNode)
	if !ok {
		if !v.isBlank() {
			r.want(v, "a mapping of `key: value`")
		}
		return nil
	}
	values := make([]value, len(mapping.Values))
	for i, pair := range mapping.Values {
		line := pair.Key.GetToken().Position.Line
		values[i] = value{r.text(value{"a key", pair.Key, line}), pair.Value, line}
	}
	return values
}

func (r *reader) mapping(v value, known fields, required ...string) {
	pairs := r.pairs(v)
	for _, pair := range pairs {
		if visit, ok := known[pair.key]; ok {
			visit(pair)
		} else {
			r.fail(pair, text.Unknown("key", pair.key, slices.Sorted(maps.Keys(known))))
		}
	}
	for _, key := range required {
		if !slices.ContainsFunc(pairs, func(p value) bool { return p.key == key }) {
			r.fail(v, fmt.Sprintf("%s needs the key %q", v.key, key))
		}
	}
}

func (r *reader) items(v value) []value {
	list, ok := v.node.(*ast.SequenceNode)
	if !ok {
		if !v.isBlank() {
			r.want(v, `a list, as in ["a", "b"]`)
		}
		return nil
	}
	values := make([]value, len(list.Values))
	for i, item := range list.Values {
		values[i] = value{"an entry of " + v.key, item, item.GetToken().Position.Line}
	}
	return values
}

func (r *reader) texts(v value) []string {
	var list []string
	for _, item := range r.items(v) {
		list = append(list, r.text(item))
	}
	return list
}

func (r *reader) patterns(v value) glob.Set {
	var set glob.Set
	for _, item := range r.items(v) {
		set = append(set, r.pattern(item))
	}
	return set
}

func (r *reader) pattern(v value) glob.Pattern {
	p, err := glob.Parse(r.text(v))
	if err != nil {
		r.fail(v, err.Error())
	}
	return p
}

// somePatterns is for a list whose being empty could be read as "no limit".
func (r *reader) somePatterns(v value) glob.Set {
	set := r.patterns(v)
	if len(set) == 0 {
		r.fail(v, v.key+` lists no pattern; "**" matches every path`)
	}
	return set
}
