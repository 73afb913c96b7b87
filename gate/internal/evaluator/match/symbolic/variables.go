package symbolic

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var update = lazy.Compile(`^\s*([-+*/%|&^<>]+)=`)

func (m *machine) assign(n *syntax.Node) {
	targets, source := n.Kids[0].Kids, n.Kids[1]
	if len(targets) == 0 {
		m.emit(m.evaluate(source))
		return
	}
	operator := ""
	if source.Is(syntax.Other) && source.End == 0 && strings.Trim(source.Name, "-+*/%|&^<>=.?") == "" {
		operator, source = strings.TrimSuffix(source.Name, "="), listOrOne(syntax.Elements(source.Kid(0)))
	} else if found := update.FindStringSubmatch(m.file.Source(&syntax.Node{Start: targets[0].End, End: source.Start})); found != nil {
		operator = found[1]
	}
	value := m.value(source)
	if operator != "" {
		value = m.arithmetic(operator, m.value(targets[0]), value, n)
	}
	if m.flow != running {
		return
	}
	for i, target := range targets {
		switch {
		case len(targets) == 1:
			m.write(target, m.typed(statedType(m.file, n), value))
		case isSequence(value) && len(value.Kids) == len(targets):
			m.write(target, value.Kids[i])
		default:
			m.write(target, term("part", value, number(float64(i), false)))
		}
	}
}

// typed makes a fraction of a whole number that is declared as one.
func (m *machine) typed(stated string, value *syntax.Node) *syntax.Node {
	for word := range syntax.WordsIn(stated) {
		if n, isNumber := numberOf(value); isNumber && m.Fractional.Match(word) {
			return number(n, true)
		} else if m.Fractional.Match(word) {
			return term("fraction", value)
		}
	}
	return value
}

func (m *machine) write(target, value *syntax.Node) {
	switch {
	case target.Is(syntax.Member):
		m.emit(term(m.spelt(target.Name), m.value(target.Kids[0])), value)
		m.blur(rootOf(target), value)
	case target.Is(syntax.Index):
		m.emit(m.value(target.Kids[0]), m.value(target.Kids[1]), value)
		m.blur(rootOf(target), value)
	case !target.Is(syntax.Ident):
		m.declare(target, term(m.file.Source(target), value))
	case !isKnown(value) && m.cell(target.Name) != nil && m.variables[target.Name] == nil:
		m.variables[target.Name] = m.cell(target.Name)
	case m.captured[target.Name] != nil:
		m.emit(m.captured[target.Name], value)
		m.variables[target.Name] = term("written", value)
	case m.variables[target.Name] == nil && m.isShared(target):
		m.emit(term(m.spelt(target.Name), m.self), value)
	default:
		m.variables[target.Name], m.unread[target.Name] = value, target.Name != "_"
	}
}

// isShared reports whether a name that a function assigns is a field or a global variable, which it does not declare.
func (m *machine) isShared(target *syntax.Node) bool {
	line := m.file.Text[strings.LastIndexByte(m.file.Text[:min(target.Start, len(m.file.Text))], '\n')+1 : min(target.Start, len(m.file.Text))]
	declares := strings.TrimSpace(line[strings.LastIndexAny(line, ";{)")+1:]) != "" || strings.HasPrefix(m.file.Text[min(target.End, len(m.file.Text)):], " :=")
	return !declares && slices.ContainsFunc(m.named(target.Name), func(d facts.Declaration) bool {
		return d.Node.Is(syntax.Assign) && !d.File.Kind.IsTestCode() && (d.Class == nil && d.File == m.file || d.Class != nil && m.file.Language.Importing.ImplicitSelf)
	})
}

// declare gives the names of a pattern unknown parts of a value.
func (m *machine) declare(pattern, value *syntax.Node) {
	i := 0
	for n := range pattern.All() {
		if n.Is(syntax.Ident) && !syntax.IsCapitalised(n.Name) {
			m.variables[n.Name] = term("part", value, number(float64(i), false))
			if i++; m.cell(n.Name) != nil {
				m.variables[n.Name] = m.cell(n.Name)
			}
		}
	}
}

func rootOf(n *syntax.Node) *syntax.Node {
	for n.Is(syntax.Member) || n.Is(syntax.Index) || n.Is(syntax.Call) || n.Named(syntax.Binary, "<<") {
		n = n.Kids[0]
	}
	return n
}

// blur makes a variable's value unknown, since something is done to it.
func (m *machine) blur(variable, by *syntax.Node) {
	if variable.Is(syntax.Ident) && m.variables[variable.Name] != nil && isKnown(m.variables[variable.Name]) {
		m.variables[variable.Name] = term("changed", m.variables[variable.Name], by)
	}
}

// disturb forgets what a call may change: its receiver, and the lists that it is given.
func (m *machine) disturb(call *syntax.Node) {
	m.blur(rootOf(call.Receiver()), m.now(""))
	for _, arg := range call.Args() {
		if root := rootOf(arg); m.variables[root.Name].Is(syntax.List) {
			m.blur(root, m.now(""))
		}
	}
}

// forget makes unknown the variables that some code may set, which runs an unknown number of times. It returns their names.
func (m *machine) forget(code *syntax.Node) []string {
	var names []string
	for _, name := range written(m.file, code, m.Mutating) {
		if m.variables[name] != nil && !slices.Contains(names, name) {
			m.variables[name] = term("carried", m.variables[name], number(float64(len(names)), false))
			names = append(names, name)
		}
	}
	m.steps += code.Size()
	return names
}

// written returns a name for each place in some code that may set it or change its value.
func written(f *facts.File, code *syntax.Node, mutating frameworks.Names) []string {
	var names []string
	add := func(target *syntax.Node) {
		if names = append(names, rootOf(target).Last()); target.Is(syntax.Member) {
			names = append(names, target.Name)
		}
	}
	for n := range code.All() {
		switch {
		case n.Is(syntax.Assign):
			for _, target := range n.Kids[0].Kids {
				add(target)
			}
		case n.Is(syntax.Call) && mutating.Match(n.Last()):
			if add(n.Receiver()); n.Receiver() == nil {
				add(n.Arg(0))
			}
		case n.Named(syntax.Binary, "<<"), counts(f, n):
			add(n.Kids[0])
		}
	}
	return names
}

// counts reports whether code adds one to a variable, or takes one away.
func counts(f *facts.File, n *syntax.Node) bool {
	if !n.Is(syntax.Other) || len(n.Kids) != 1 {
		return false
	}
	signs := strings.TrimSpace(strings.Replace(f.Source(n), f.Source(n.Kids[0]), "", 1))
	return signs == "++" || signs == "--"
}

func (m *machine) mutates(code *syntax.Node) bool { return len(written(m.file, code, m.Mutating)) > 0 }
