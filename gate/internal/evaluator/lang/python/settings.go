package python

import (
	"errors"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/shell"
)

func settingsFormats() facts.SettingsFormats { return facts.SettingsFormats{"python-tasks": readTasks} }

// readTasks reads the sessions of nox or the tasks of Invoke: for each decorated function, the commands that it gives to `run`.
func readTasks(f *facts.File) (*document.Node, error) {
	root := &document.Node{Kind: document.Table, Line: 1}
	// A module of this name may as well hold an application's background jobs.
	if !strings.Contains(f.Text, "nox") && !strings.Contains(f.Text, "invoke") {
		return root, nil
	}
	if f.Syntax() == nil || f.Syntax().Broken() {
		return nil, errors.New("it has a syntax error")
	}
	for function := range f.Root().All() {
		if function.Is(syntax.Assign) && f.Source(function.Kids[0].Kid(0)) == "nox.options.sessions" {
			root.Children = append(root.Children, defaultTask(f, function))
		}
		if !function.Is(syntax.Func) || len(function.Marks) == 0 {
			continue
		}
		task := &document.Node{Kind: document.List, Key: function.Name, Line: f.Line(function)}
		for call := range function.All() {
			if call.Is(syntax.Call) && call.Kid(0).Named(syntax.Member, "run") && len(task.Children) < document.MaxExpansion {
				task.Children = append(task.Children, &document.Node{Kind: document.Scalar, Value: commandOf(f, call), Line: f.Line(call)})
			}
		}
		root.Children = append(root.Children, task)
	}
	return root, nil
}

// defaultTask reads the list of the sessions that run when none is named.
func defaultTask(f *facts.File, assignment *syntax.Node) *document.Node {
	needs := &document.Node{Kind: document.List, Key: "needs", Line: f.Line(assignment)}
	for name := range assignment.Kids[1].Expanded() {
		if name.Is(syntax.String) && len(needs.Children) < document.MaxExpansion {
			needs.Children = append(needs.Children, &document.Node{Kind: document.Scalar, Value: name.Name, Line: f.Line(name)})
		}
	}
	return &document.Node{Kind: document.Table, Key: "default", Line: needs.Line, Children: []*document.Node{needs}}
}

func commandOf(f *facts.File, call *syntax.Node) string {
	var words []string
	ending := ""
	for _, argument := range call.Args() {
		switch value := argument.Peek(); {
		case value.Is(syntax.String):
			words = append(words, value.Name)
		case value.Is(syntax.Pair):
			name, given := value.Kid(0).Name, f.Source(value.Kid(1))
			if name == "warn" && given == "True" || name == "success_codes" && strings.ContainsAny(given, "123456789") {
				ending = " || true"
			}
		default:
			words = append(words, "$computed")
		}
	}
	if len(words) == 1 {
		return words[0] + ending
	}
	return shell.Join(words...) + ending
}
