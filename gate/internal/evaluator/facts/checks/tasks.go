package checks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
)

// A taskbook is the tasks of one file.
type taskbook struct {
	file *facts.File
	tools.Use
	tasks  []*task
	byName map[string]*task
	// keys remembers the row for each path.
	keys collector
	// rules is set for a makefile.
	rules *makefile
	// variables are the blocks at the top of a document that hold in every task.
	variables []*document.Node
	// root is set for a document. The rest is what a CI system's file says of all its jobs, once that is asked for.
	root    *document.Node
	steers  []keyed
	cells   []Setting
	allowed []*document.Node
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

func describe(root *document.Node, b *strings.Builder) {
	root.Walk(func(n *document.Node) bool {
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
	b := &taskbook{file: f, Use: use, byName: map[string]*task{}, keys: collector{tool: use.Tool}}
	taskbooks(f)[use.File] = b
	switch use.Format {
	case shellFormat:
		b.tasks = []*task{{name: path.Base(f.Path), site: Site{f.Path, "the script"}}}
	case makeFormat, justFormat:
		b.readMakefile()
	default:
		root, _ := parse(f, use.Format) // Unreadable tells of an error
		b.root = root
		for _, n := range root.All() {
			if row := b.keys.findKey(n.Key).row; row != nil && row.Is == tools.Environment {
				b.variables = append(b.variables, n)
			}
		}
		for _, d := range root.Documents() {
			parts(d, use.At, func(n *document.Node, name string) {
				noun := choose(use.Tool.Role == tools.CI, "job ", choose(strings.Contains(use.At.Source, "scripts>("), "script ", "task "))
				b.define(&task{name: name, site: Site{f.Path, noun + cmp.Or(name, n.Key)}, line: n.Line, node: n})
			})
		}
	}
	return b
}

// isCommand reports whether a task of a CI system runs only as a step of a job.
func (b *taskbook) isCommand(t *task) bool {
	return b.Tool.Callers != "" && b.root.Get("commands", t.name) == t.node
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
	if !in.elsewhere && (!in.selected || tool.Many) {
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
		case b.byName["default"] != nil:
			return []string{"default"}
		case b.Tool.Checks == tools.Everything:
			for _, t := range b.tasks {
				names = append(names, t.name)
			}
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
			r.readTask(t, at)
		}
	})
}
