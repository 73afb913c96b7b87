package checks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/shell"
)

// A taskReader runs a task that a document spells out, by the rows of its runner.
type taskReader struct {
	*Survey
	book  *taskbook
	asked request
}

func (r taskReader) row(at position) *tools.Row {
	for _, row := range r.book.Tool.Rows().Settings {
		if len(at.path) <= maxPath && row.Match.End(at.path) != nil {
			return row
		}
	}
	return nil
}

// merged returns a task with the keys of the templates that it extends.
func (r taskReader) merged(n *document.Node, depth int) *document.Node {
	whole := *n
	for _, child := range n.Children {
		if row := r.row(position{path: child.Key}); row == nil || row.Is != tools.IncludesTask || depth == maxExtends {
			continue
		}
		for _, name := range child.Texts() {
			if base := r.book.byName[name]; base != nil && r.spend(frame{}) {
				for _, inherited := range r.merged(base.node, depth+1).Children {
					if whole.Get(inherited.Key) == nil {
						whole.Children = append(slices.Clip(whole.Children), inherited)
					}
				}
			}
		}
	}
	return &whole
}

// read finds commands at any depth, each under the restraints of the blocks round it.
func (r taskReader) read(n *document.Node, p position, isCommand bool, at frame) {
	for _, child := range n.Children {
		if child.Key != "" {
			at = r.restrain(child, p.enter(child.Key), at)
		}
	}
	if isCommand && n.Value != "" {
		r.run(word{Place{p.file, n.Line}, n.Value}, at)
	}
	// In TOML, such a runner's command is a list of its words.
	if isCommand && n.Key == "" && n.Kind == document.List && r.book.Tool.Shell == "lines" {
		words := slices.DeleteFunc(slices.Clone(n.Children), func(c *document.Node) bool { return c.Kind != document.Scalar })
		r.run(word{Place{p.file, n.Line}, shell.Join((&document.Node{Children: words}).Texts()...)}, at)
		return
	}
	if isCommand && n.Kind == document.List && !slices.ContainsFunc(n.Children, func(c *document.Node) bool { return c.Kind != document.Scalar }) {
		r.runList(n, p, at)
		return
	}
	for _, child := range n.Children {
		inner := p.enter(child.Key)
		if child.Key == "" {
			r.read(child, inner, isCommand, at)
		} else if row := r.row(inner); row != nil && row.Is == tools.Needs {
			r.runNeeds(child, inner, at)
		} else if row == nil || row.Is != tools.Environment {
			r.read(child, inner, row != nil && row.Is == tools.Commands, at)
		}
	}
}

func (r taskReader) runNeeds(n *document.Node, p position, at frame) {
	n.Walk(func(each *document.Node) bool {
		if each != n && each.Key != "" {
			if row := r.row(p.enter(each.Key)); row != nil && row.Is == tools.Commands {
				r.read(each, p, true, at)
			}
			return each.Key == "task" || each.Key == "ref"
		}
		if name, _, _ := strings.Cut(each.Value, " "); name != "" {
			caller := at.calling(each.Line, each.Value)
			if !r.runByName([]*taskbook{r.book}, name, request{done: r.asked.done}, caller) {
				r.runNamedTasks(&Run{Tool: r.book.Tool}, invocation{tasks: []string{name}}, caller)
			}
		}
		return true
	})
}

// runList runs a list of commands. In a CI system they share one shell.
func (r taskReader) runList(n *document.Node, p position, at frame) {
	texts := n.Texts()
	switch {
	case r.book.Tool.Role == tools.CI && len(texts) > 0:
		r.run(word{Place{p.file, n.Children[0].Line}, strings.Join(texts, "\n")}, at)
	default:
		pending := ""
		for _, line := range n.Scalars() {
			if start, continues := strings.CutSuffix(line.Value, `\`); continues {
				pending += start
				continue
			}
			r.run(word{Place{p.file, line.Line}, pending + line.Value}, at)
			pending = ""
		}
	}
}

var (
	// placeholder matches where a runner puts the caller's arguments, with what it puts there if there are none.
	placeholder = lazy.Compile(`\{(?:pos)?args(?::([^{}]*(?:\{\w+\}[^{}]*)*))?\}|\{\{\s*\.CLI_ARGS\s*\}\}`)
	template    = lazy.Compile(`\{\{\s*\.(\w+)\s*\}\}`)
	factors     = lazy.Compile(`^[\w!{},.-]+: `)
)

func (r taskReader) run(command word, at frame) {
	tool, text := r.book.Tool, template.ReplaceAllString(command.text, "$${$1}")
	given := shell.Join(textsOf(r.asked.arguments)...)
	if m := placeholder.FindStringSubmatch(command.text); m != nil {
		text = placeholder.ReplaceAllStringFunc(strings.ReplaceAll(text, "${CLI_ARGS}", given), func(string) string { return cmp.Or(given, m[1]) })
	} else if given != "" {
		text += " " + given
	}
	if tool.Shell == "lines" {
		text = factors.ReplaceAllString(text, "")
		if rest, forgiven := strings.CutPrefix(text, "-"); forgiven {
			text, at = rest, at.restrained(restraint(FailureIgnored, command.Place, at.site.Name, command.text))
		}
	}
	if rest, refers := strings.CutPrefix(text, tool.Reference); refers && tool.Reference != "" {
		if name, _, _ := strings.Cut(rest, " "); r.book.byName[name] != nil {
			rest = tool.Commands[0] + " " + rest
		}
		text = rest
	}
	r.script(scriptAt(command.Place, text, tool.Shell), at)
}

// restrain applies a key that steers the commands beside it.
func (r taskReader) restrain(n *document.Node, p position, at frame) frame {
	row := r.row(p)
	if row == nil {
		return at
	}
	place, text := Place{p.file, n.Line}, n.Value
	if row.Is == tools.Stops && n.Kind == document.List {
		// Of a list of rules, the first decides if it has no condition.
		if first := n.Children[:min(len(n.Children), 1)]; len(first) == 1 && len(first[0].Children) == 1 {
			text = first[0].Children[0].Value
		}
	}
	applies := isOn(text) && row.Value.Source == "" || row.Value.Whole(strings.ToLower(text)) != nil
	shown := strings.TrimSuffix(n.Key+": "+text, ": ")
	switch row.Is {
	case tools.Forgives:
		if applies || n.Get("exit_codes") != nil {
			return at.restrained(restraint(FailureIgnored, place, at.site.Name, shown))
		}
	case tools.Stops:
		if applies {
			return at.restrained(restraint(Disabled, place, at.site.Name, shown))
		}
	case tools.Retries:
		if count, err := strconv.Atoi(cmp.Or(text, n.Get("max").Text())); err == nil && count > 0 && n.Get("when") == nil {
			return at.restrained(restraint(Retries, place, at.site.Name, n.Key+": "+strconv.Itoa(count)))
		}
	case tools.Folder:
		at.folder = joinFolder(at.folder, text)
	case tools.Environment:
		for _, v := range n.Scalars() {
			name, set := v.Key, v.Value
			if v == n || name == "" {
				name, set, _ = strings.Cut(v.Value, "=")
			}
			at.env = at.env.with(strings.TrimSpace(name), value{word{Place{p.file, v.Line}, strings.TrimSpace(set)}, true})
		}
	}
	return at
}
