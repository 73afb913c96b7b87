package ruby

import (
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/internal/lazy"
)

// settingsFormats returns the readers of the files in which the language's tools are set up.
func settingsFormats() facts.SettingsFormats {
	return facts.SettingsFormats{"ruby": readSettings, "erb-yaml": readTemplate}
}

var templateTag = lazy.Compile(`(?s)<%.*?%>`)

// readTemplate reads YAML in which RuboCop allows ERB.
func readTemplate(f *facts.File) (*document.Node, error) {
	return document.Parse(document.YAML, templateTag.ReplaceAllStringFunc(f.Text, func(tag string) string {
		breaks := strings.Repeat("\n", strings.Count(tag, "\n"))
		if strings.HasPrefix(tag, "<%=") {
			return "$computed" + breaks
		}
		return breaks
	}))
}

var (
	settingHead  = lazy.Compile(`^((?:\w+::)*\w+)((?:\.\w+[?!]?)*)\s*(?:<<|[+|]*=)?\s*`)
	settingValue = lazy.Compile(`'[^']*'|"(?:[^"\\]|\\.)*"|%[wWiI][\[({][^\])}]*|%r\{[^}]*|/(?:[^/\s\\]|\\.)(?:[^/\\]|\\.)*/|#.*|:?[\w.?]+(?:::\w+)*:?`)
	blockOpening = lazy.Compile(`\bdo\s*(\|[^|]*\|)?\s*(#.*)?$|\{\s*\|[^|]*\|\s*$`)
	inlineBlock  = lazy.Compile(`^(.*?)\s*\{\s*(?:\|[^|]*\|)?(.*)\}$`)
	keywordStart = lazy.Compile(`^(if|unless|case|while|until|begin|def|class|module)\b`)
	excludedFile = lazy.Compile(`\.(?:exclude|reject|grep_v)\b|\]\s*-\s`)
	// byRegexp matches the rest of an exclusion that goes by a regular expression, or by a part of the path.
	byRegexp = lazy.Compile(`^[\s(]*(?:/|%r)|(?:=~|match\??|include\?)[\s(]*[/%'"]`)
	// blockTaker matches a call after which braces are a block and no hash.
	blockTaker = lazy.Compile(`\.(?:start|configure)\b`)
	// heeded matches what makes something of the result of `system`, which raises nothing by itself.
	heeded   = lazy.Compile(`\b(?:or|and|exception)\b|\|\||&&`)
	endsOpen = lazy.Compile(`[,\[(\\]$`)
)

// readSettings reads a Rakefile or SimpleCov's set-up line by line, without running it. A statement's
// name becomes a key, its block a table, and its literals the values. A task's key is "task NAME".
func readSettings(f *facts.File) (*document.Node, error) {
	r := settingsReader{open: []*document.Node{{Kind: document.Table, Line: 1}}}
	r.readsStatus = strings.Contains(f.Text, "$?") || strings.Contains(f.Text, "CHILD_STATUS")
	var pending strings.Builder
	first := 0
	for i, line := range f.Lines() {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			continue
		}
		if pending.Len() == 0 {
			first = i + 1
		}
		pending.WriteString(line + " ")
		if endsOpen.MatchString(line) || pending.Len() < 4096 && strings.Count(pending.String(), "[") > strings.Count(pending.String(), "]") {
			continue
		}
		r.statement(strings.TrimSpace(pending.String()), first)
		if pending.Reset(); len(r.open) > document.MaxDepth {
			return nil, errors.New("it is nested too deeply")
		}
	}
	return r.open[0], nil
}

type settingsReader struct {
	open []*document.Node
	// readsStatus is set if the file looks at the status of some command.
	readsStatus bool
}

func (r *settingsReader) statement(text string, line int) {
	top := r.open[len(r.open)-1]
	if text == "end" || text == "}" || strings.HasPrefix(text, "end ") || strings.HasPrefix(text, "end.") {
		r.open = r.open[:max(len(r.open)-1, 1)]
		return
	}
	if keywordStart.MatchString(text) {
		if !strings.HasSuffix(text, " end") {
			r.open = append(r.open, top)
		}
		return
	}
	opens, body := blockOpening.MatchString(text), ""
	m := inlineBlock.FindStringSubmatch(text)
	if m != nil && !strings.HasSuffix(m[1], ".reject") && (strings.Contains(text, "|") || blockTaker.MatchString(m[1])) {
		text, body = m[1], m[2]
	}
	n := r.read(blockOpening.ReplaceAllString(text, ""), line)
	if opens || body != "" {
		r.open = append(r.open, n)
	}
	if body != "" {
		for inner := range strings.SplitSeq(body, ";") {
			r.read(strings.TrimSpace(inner), line)
		}
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *settingsReader) read(text string, line int) *document.Node {
	top := r.open[len(r.open)-1]
	m := settingHead.FindStringSubmatch(text)
	if m == nil {
		return top
	}
	add := func(parent *document.Node, key string, values []*document.Node) *document.Node {
		n := &document.Node{Kind: document.Table, Key: key, Line: line, Children: values}
		parent.Children = append(parent.Children, n)
		return n
	}
	receiver, name, rest := m[1], m[2][strings.LastIndex(m[2], ".")+1:], text[len(m[0]):]
	if at := excludedFile.FindStringSubmatchIndex(rest); at != nil {
		key := "exclude"
		if byRegexp.MatchString(rest[at[1]:]) {
			key = "exclude-regexp"
		}
		add(top, key, literalsIn(rest[at[1]:], line))
		rest = rest[:at[0]]
	}
	values := literalsIn(rest, line)
	switch isConstant := 'A' <= receiver[0] && receiver[0] <= 'Z'; {
	case receiver == "namespace" && values != nil:
		return add(top, "namespace "+values[0].Value, nil)
	case receiver == "task" && name == "" && values != nil:
		return r.task(values, line)
	case receiver == "sh" || receiver == "system":
		command := strings.Join((&document.Node{Children: values}).Texts(), " ")
		if receiver == "system" && !heeded.MatchString(rest) && !r.readsStatus || strings.Contains(rest, " rescue ") {
			command += " || true"
		}
		return add(top, "sh", []*document.Node{{Kind: document.Scalar, Value: strings.ReplaceAll(command, "#{", "${"), Line: line}})
	case isConstant && (name == "new" || name == "create" || name == "start" || name == "configure"):
		if command := taskCommand(receiver); command != nil {
			task := r.task(append(values[:min(len(values), 1):min(len(values), 1)], &document.Node{Value: command[0]})[:1], line)
			add(task, "sh", []*document.Node{{Kind: document.Scalar, Value: command[1], Line: line}})
		}
		return add(top, receiver, nil)
	case isConstant:
		return add(add(top, receiver, nil), name, orTrue(values, rest, line))
	case name == "":
		name = receiver
	}
	return add(top, name, orTrue(values, rest, line))
}

// taskCommand returns the usual name of the task that a class defines, and what it runs.
func taskCommand(class string) []string {
	switch class {
	case "RSpec::Core::RakeTask":
		return []string{"spec", "rspec"}
	case "Rake::TestTask", "Minitest::TestTask":
		return []string{"test", "minitest"}
	case "RuboCop::RakeTask":
		return []string{"rubocop", "rubocop"}
	}
	return nil
}

// task defines a task at the top of the document, under its full name.
func (r *settingsReader) task(values []*document.Node, line int) *document.Node {
	name := values[0].Value
	if values[0].Key != "" {
		name, values = values[0].Key, slices.Concat(values[:1], values[0].Children, values[1:])
	}
	for _, outer := range slices.Backward(slices.Compact(slices.Clone(r.open))) {
		if space, found := strings.CutPrefix(outer.Key, "namespace "); found {
			name = space + ":" + name
		}
	}
	n := &document.Node{Kind: document.Table, Key: "task " + name, Line: line}
	if len(values) > 1 {
		n.Children = []*document.Node{{Kind: document.List, Key: "needs", Line: line, Children: values[1:]}}
	}
	r.open[0].Children = append(r.open[0].Children, n)
	return n
}

func orTrue(values []*document.Node, rest string, line int) []*document.Node {
	switch {
	case values != nil:
		return values
	case rest == "":
		return []*document.Node{{Kind: document.Scalar, Value: "true", Line: line}}
	}
	return []*document.Node{{Kind: document.Scalar, Value: "$computed", Line: line}}
}

// literalsIn returns the literals among some arguments. Those after a keyword are its children.
func literalsIn(text string, line int) []*document.Node {
	all := &document.Node{}
	into := all
	for _, token := range settingValue.FindAllString(text, document.MaxExpansion) {
		var texts []string
		switch c := token[0]; {
		case c == '#' || token == "if" || token == "unless":
			return all.Children
		case strings.HasSuffix(token, ":") && c != '"' && c != '\'':
			into = &document.Node{Kind: document.List, Key: strings.Trim(token, ":"), Line: line}
			all.Children = append(all.Children, into)
		case strings.HasPrefix(token, "%r"):
			texts = []string{token[3:]}
		case c == '%':
			texts = strings.Fields(token[3:])
		case c == '\'' || c == '"' || c == '/':
			texts = []string{token[1 : len(token)-1]}
		case c == ':' || '0' <= c && c <= '9' || token == "true" || token == "false":
			texts = []string{strings.TrimPrefix(token, ":")}
		}
		for _, value := range texts {
			into.Children = append(into.Children, &document.Node{Kind: document.Scalar, Value: value, Line: line})
		}
	}
	return all.Children
}
