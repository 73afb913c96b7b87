package java

import (
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

func settingsFormats() facts.SettingsFormats { return facts.SettingsFormats{"groovy": readBuildScript} }

var buildToken = lazy.Compile(`//.*|/\*(?s:.*?)\*/|'''(?s:.*?)'''|"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\d.]*\d|[\w$]+|\S|\n`)

// readBuildScript reads a Gradle script, in Groovy or Kotlin, or a Jenkinsfile, without running it. The names that
// start a statement become keys, its block their table, and its literals their values:
// `tasks.test { filter.exclude("a") }` reads as tasks > test > filter > exclude: a.
func readBuildScript(f *facts.File) (*document.Node, error) {
	r := buildReader{}
	for _, at := range buildToken.FindAllStringIndex(f.Text, document.MaxExpansion+1) {
		if text := f.Text[at[0]:at[1]]; !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*") {
			r.tokens = append(r.tokens, buildWord{text, f.LineAt(at[0])})
		} else {
			r.comments++
		}
	}
	root := &document.Node{Kind: document.Table, Line: 1}
	if len(r.tokens)+r.comments > document.MaxExpansion {
		return nil, errors.New("it holds too many values")
	}
	for len(r.tokens) > 0 && !r.tooDeep {
		r.block(root, 0)
	}
	if r.tooDeep {
		return nil, errors.New("it is nested too deeply")
	}
	return root, nil
}

var looksUp = lazy.Compile(`^(?:(?:gradle|system|find|has|get)Property|environmentVariable|getenv)$`)

type buildWord struct {
	text string
	line int
}

type buildReader struct {
	tokens   []buildWord
	comments int
	tooDeep  bool
	// constants holds the literals of the variables declared so far.
	constants map[string][]*document.Node
}

func (r *buildReader) peek() string {
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0].text
}

func (r *buildReader) next() buildWord {
	w := r.tokens[0]
	r.tokens = r.tokens[1:]
	return w
}

func isName(text string) bool {
	return text != "" && (text[0] == '_' || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z') && text != "true" && text != "false"
}

// block reads statements up to and with a closing brace.
func (r *buildReader) block(into *document.Node, depth int) {
	for len(r.tokens) > 0 && !r.tooDeep {
		switch r.peek() {
		case "}":
			r.next()
			return
		case "\n", ";":
			r.next()
		default:
			r.statement(into, depth)
		}
	}
}

// transparent are the names that say nothing of what is set.
var transparent = []string{"set", "get", "it", "this", "project", "if", "else", "addAll", "add", "apply", "run", "also"}

func (r *buildReader) statement(at *document.Node, depth int) {
	declares := slices.Contains([]string{"def", "val", "var"}, r.peek())
	if declares {
		r.next()
	}
	isCondition := r.peek() == "if"
	for first := true; isName(r.peek()); first = false {
		w := r.next()
		if !slices.Contains(transparent, w.text) || first && w.text == "apply" && r.peek() != "{" {
			child := &document.Node{Kind: document.Table, Key: w.text, Line: w.line}
			if strings.HasPrefix(w.text, "use") && r.peek() == "{" { // turns a framework on, besides setting it up
				at.Children = append(at.Children, &document.Node{Kind: document.Scalar, Key: w.text, Value: "true", Line: w.line})
			}
			at.Children, at, depth = append(at.Children, child), child, depth+1
		}
		if r.peek() == "?" {
			r.next()
		}
		if r.peek() != "." {
			break
		}
		r.next()
	}
	if r.tooDeep = r.tooDeep || depth > document.MaxDepth; !r.tooDeep {
		r.rest(at, isCondition, depth)
	}
	if declares && len(at.Children) < 100 {
		if r.constants == nil {
			r.constants = map[string][]*document.Node{}
		}
		r.constants[at.Key] = slices.DeleteFunc(slices.Clone(at.Children), func(n *document.Node) bool { return n.Key != "" })
	}
}

// rest reads what follows a statement's names: values, and perhaps a block or further calls.
func (r *buildReader) rest(at *document.Node, isCondition bool, depth int) {
	var values []*document.Node
	var words []string
	open, previous := 0, ""
	// name makes what a block or a further call is about part of the key: `named test`, `withType Test`.
	name := func() {
		if !isCondition && at.Key != "" && len(at.Children) == 0 {
			at.Key = strings.Join(append([]string{at.Key}, words[:min(len(words), 4)]...), " ")
		}
		values, words = nil, nil
	}
	for len(r.tokens) > 0 && r.peek() != "}" && (open > 0 || r.peek() != ";" && (r.peek() != "\n" || previous == "," || previous == "=")) {
		w := r.next()
		switch text := w.text; {
		case text == "{":
			name()
			if value := r.onlyLiteral(); value != nil { // as in onlyIf { false }
				values = append(values, value)
			}
			r.block(at, depth+1)
		case text == "." && len(words) > 0 && looksUp.MatchString(words[len(words)-1]): // what is asked of a property is still a value
		case text == "." && open == 0 && (previous == ")" || previous == ">") && isName(r.peek()) && !isCondition && len(words) > 0 && !strings.HasPrefix(r.peek(), "to") && r.peek() != "version":
			name()
			r.statement(at, depth+1)
			return
		case text == "(" || text == "[":
			open++
		case text == ")" || text == "]":
			if open--; open == 0 && isCondition && r.peek() != "{" && r.peek() != "\n" {
				return // the statement that follows is read as any other
			}
		case isName(text) && r.peek() == ":" && len(r.tokens) > 1 && r.tokens[1].text != ":" && text != "plugin":
			if value := literalOf(r.tokens[1]); value != nil {
				r.tokens, value.Key = r.tokens[2:], text
				values = append(values, value)
			}
		case isName(text):
			if words = append(words, text); previous == "." && at.Key == "alias" {
				values = append(values, &document.Node{Kind: document.Scalar, Value: text, Line: w.line})
			}
			values = append(values, r.constants[text]...)
		default:
			// The name of a property or a variable that is looked up is not the value.
			if value := literalOf(w); value != nil && (previous != "(" || len(words) == 0 || !looksUp.MatchString(words[len(words)-1])) {
				values, words = append(values, value), append(words, value.Value)
			}
		}
		if w.text != "\n" {
			previous = w.text
		}
	}
	if values == nil && len(at.Children) == 0 && at.Key != "" {
		// A bare name or call turns something on. What is given only names is computed.
		values = []*document.Node{{Kind: document.Scalar, Value: "true", Line: at.Line}}
		if words != nil {
			values[0].Value = "${" + words[len(words)-1] + "}"
			if strings.EqualFold(at.Key, "dependsOn") || strings.EqualFold(at.Key, "finalizedBy") {
				values[0].Value = words[len(words)-1]
			}
		}
	}
	if !isCondition {
		at.Children = append(at.Children, values...)
	}
}

// onlyLiteral takes the literal that is all of a block.
func (r *buildReader) onlyLiteral() *document.Node {
	rest := slices.DeleteFunc(slices.Clone(r.tokens[:min(len(r.tokens), 4)]), func(w buildWord) bool { return w.text == "\n" })
	if len(rest) < 2 || rest[1].text != "}" || literalOf(rest[0]) == nil {
		return nil
	}
	r.tokens = r.tokens[slices.Index(r.tokens, rest[0])+1:]
	return literalOf(rest[0])
}

func literalOf(w buildWord) *document.Node {
	text := w.text
	switch {
	case len(text) > 1 && (text[0] == '"' || text[0] == '\''):
		text = strings.Trim(text, text[:1])
	case text != "true" && text != "false" && (text[0] < '0' || text[0] > '9'):
		return nil
	}
	return &document.Node{Kind: document.Scalar, Value: text, Line: w.line}
}
