package checks

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/shell"
)

// A taskbook is the tasks of one file.
type taskbook struct {
	file *facts.File
	tools.Use
	tasks  []*task
	byName map[string]*task
	// rules is set for a makefile.
	rules *makefile
}

// A task is a script, a target or a job of a taskbook.
type task struct {
	name string
	site Site
	line int
	// node is the task in a document, and needs and recipe the task in a makefile.
	node          *document.Node
	needs, recipe []word
	parameters    []string
}

func (t *task) describe(b *strings.Builder) {
	t.node.Walk(func(n *document.Node) bool {
		b.WriteString(n.Key + "\x00" + n.Value + "\x00")
		return true
	})
}

// A request is what a caller gives a task.
type request struct {
	arguments []word
	// overrides are variables that win over the file's own.
	overrides environment
	// done holds the tasks that have run for this request.
	done map[*task]bool
}

var taskbooks = facts.Derive(func(*facts.File) map[*tools.File]*taskbook { return map[*tools.File]*taskbook{} })

func taskbookOf(f *facts.File, use tools.Use) *taskbook {
	if b := taskbooks(f)[use.File]; b != nil {
		return b
	}
	b := &taskbook{file: f, Use: use, byName: map[string]*task{}}
	taskbooks(f)[use.File] = b
	switch use.Format {
	case shellFormat:
		b.tasks = []*task{{name: path.Base(f.Path), site: Site{f.Path, "the script"}}}
	case makeFormat, justFormat:
		b.readMakefile()
	default:
		root, _ := parse(f, use.Format) // Unreadable tells of an error
		for _, d := range root.Documents() {
			parts(d, use.At, func(n *document.Node, name string) {
				noun := choose(use.Tool.Role == tools.CI, "job ", choose(strings.Contains(use.At.Source, "scripts>("), "script ", "task "))
				b.define(&task{name: name, site: Site{f.Path, noun + cmp.Or(name, n.Key)}, line: n.Line, node: n})
			})
		}
	}
	return b
}

func (b *taskbook) define(t *task) {
	b.tasks, b.byName[t.name] = append(b.tasks, t), t
}

// findTaskbooks returns a runner's files in a folder or, if it has none there, in the nearest one above.
func (s *Survey) findTaskbooks(tool *tools.Tool, folder, named string) []*taskbook {
	if f := open(s.side, named); f != nil && len(tool.Files) > 0 {
		return []*taskbook{taskbookOf(f, tools.Use{Tool: tool, File: &tool.Files[0]})}
	}
	if strings.Contains(folder, "*") || folder != "" && !Exists(s.side, folder) {
		return nil
	}
	for ; ; folder = folderOf(folder) {
		var books []*taskbook
		for _, name := range filesIn(s.side, folder) {
			for _, use := range Uses(s.side.Change, name) {
				if use.Tool == tool.Group() && !strings.HasPrefix(use.Name, "*") {
					books = append(books, taskbookOf(s.side.Open(name), use))
				}
			}
		}
		if books != nil || folder == "" {
			return books
		}
	}
}

// runTasks follows the tasks that a runner is given. One that cannot be found is judged by its name.
func (s *Survey) runTasks(runner *Run, in invocation, arguments []word, at frame) {
	tool := runner.Tool
	var books []*taskbook
	if !in.elsewhere && !(in.selected && !tool.Many) {
		books = s.findTaskbooks(tool, at.folder, runner.File)
	}
	isMake := len(tool.Files) > 0 && tool.Files[0].Format == makeFormat
	names, asked := in.tasks, request{done: map[*task]bool{}}
	for _, w := range in.own() {
		switch name, text, isVariable := strings.Cut(w.text, "="); {
		case isVariable:
			asked.overrides = asked.overrides.with(name, value{word{w.Place, text}, true})
			at.env = at.env.with(name, asked.overrides[name])
		case strings.Trim(w.text, "0123456789") == "" || strings.HasPrefix(w.text, "$("):
		case names == nil || tool.Many || isMake || slices.ContainsFunc(books, func(b *taskbook) bool { return b.Format == justFormat && b.byName[w.text] != nil }):
			names = append(names, w.text)
			asked.arguments = slices.DeleteFunc(slices.Clone(arguments[slices.Index(arguments, w)+1:]), func(w word) bool { return w.text == "--" })
		}
	}
	if cut := slices.IndexFunc(arguments, func(w word) bool { return w.text == "--" }); tool.Many || isMake || in.tasks != nil || names == nil {
		asked.arguments = arguments[choose(cut < 0, len(arguments), cut+1):]
	}
	if names == nil {
		names = defaultTasks(books)
	}
	if tool.Many {
		at.extra = append(slices.Clip(at.extra), runner.Settings...)
	}
	for _, name := range names {
		if s.runByName(books, name, asked, at) {
			continue
		}
		// A runner may also run any program that the project has installed.
		if i := slices.IndexFunc(arguments, func(w word) bool { return w.text == name }); i >= 0 && !isMake {
			if t, _ := lookUp(arguments[i:]); t != nil && t.Role != tools.Chore && t.Role != tools.Reporter && t != tool {
				at.folder = choose(books == nil && (in.elsewhere || in.selected), "*", at.folder)
				s.command(arguments[i:], at)
				return
			}
		}
		// Most runners can get tasks from elsewhere too. One whose table is all that it has runs nothing.
		if len(books) == 0 || !tool.Closed {
			s.runNamedTasks(runner, invocation{tasks: []string{name}}, at)
		}
	}
	if names == nil {
		s.runNamedTasks(runner, invocation{}, at)
	}
}

func defaultTasks(books []*taskbook) []string {
	var names []string
	for _, b := range books {
		switch {
		case b.rules != nil && b.rules.goal != "":
			return []string{b.rules.goal}
		case b.Tool.Checks == tools.Everything:
			for _, t := range b.tasks {
				names = append(names, t.name)
			}
		case b.byName["default"] != nil:
			return []string{"default"}
		}
	}
	return names
}

// runByName runs the tasks that a name or a glob stands for, and reports whether there is one.
func (s *Survey) runByName(books []*taskbook, name string, asked request, at frame) bool {
	found := false
	for _, b := range books {
		var tasks []*task
		switch {
		case b.byName[name] != nil:
			tasks = []*task{b.byName[name]}
			if len(b.Tool.Around) == 2 {
				tasks = []*task{b.byName[b.Tool.Around[0]+name], b.byName[name], b.byName[b.Tool.Around[1]+name]}
			}
		case strings.HasSuffix(name, "*"):
			tasks = slices.DeleteFunc(slices.Clone(b.tasks), func(t *task) bool { return !strings.HasPrefix(t.name, strings.TrimRight(name, "*")) })
		case b.byName[""] != nil:
			tasks = []*task{b.byName[""]}
		}
		for _, t := range tasks {
			if t != nil {
				own := asked
				if t.name != name && len(b.Tool.Around) == 2 {
					own.arguments = nil
				}
				found, at.folder = true, choose(b.Format == makeFormat, at.folder, folderOf(b.file.Path))
				s.runTask(b, t, own, at)
			}
		}
	}
	return found
}

func (s *Survey) runTask(b *taskbook, t *task, asked request, at frame) {
	if at.isInside(t.site) || asked.done[t] || !s.spend(at) {
		return
	}
	if asked.done == nil {
		asked.done = map[*task]bool{}
	}
	asked.done[t] = true
	at.site, at.env = t.site, at.env.exported()
	s.visit(t.site, t.name, func() {
		switch {
		case b.Format == shellFormat:
			s.script(scriptIn(b.file, b.Tool.Shell, nil), at)
		case b.rules != nil:
			s.runRecipe(b, t, asked, at)
		default:
			r := taskReader{s, b, asked}
			r.read(r.merged(t.node, 0), position{file: b.file.Path}, true, at)
		}
	})
}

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
