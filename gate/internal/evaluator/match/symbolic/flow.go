package symbolic

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// flow is whether the next statement runs, and if not, why.
type flow uint8

const (
	running   flow = iota
	left           // by a return, or by an exception that may be caught
	continued      // to the loop's next turn
	broke          // out of a loop or a switch
	rejected       // by a failure, so that a test that passes does not come this way
)

// frame is one call of a function.
type frame struct {
	file      *facts.File
	variables map[string]*syntax.Node
	// unread holds the variables that are set and not yet read, which may be someone else's.
	unread map[string]bool
	// captured holds the variables of the functions round this one, and nesting counts those.
	captured map[string]*syntax.Node
	nesting  int
	// shared holds them too for a function that is run in place, which hands back what it sets.
	shared map[string]*syntax.Node
	self   *syntax.Node
	flow   flow
	// exits are the values that it returns, each under its path, and jumps sums up its uncertain breaks and continues.
	exits []*syntax.Node
	jumps uint64
	// isTest marks the test's own code, prepares its set-up, and givesSubject the call whose result it checks.
	isTest, prepares, givesSubject bool
	// repeats marks the inside of a loop.
	repeats bool
}

func newFrame(f *facts.File) *frame {
	return &frame{file: f, variables: map[string]*syntax.Node{}, unread: map[string]bool{}, self: term("self")}
}

// block runs statements, and returns the value of the last that has one.
func (m *machine) block(n *syntax.Node) (value *syntax.Node) {
	for _, statement := range n.Kids {
		switch {
		case m.flow != running, m.isPast(statement), m.logs(statement):
			m.skip(statement)
		default:
			trace := m.trace
			if value = cmp.Or(m.statement(statement), value); statement.Is(syntax.Call) && value != nil && value == m.harmless {
				m.emit(value) // a call that is made for nothing else has some effect
			}
			if statement.Is(syntax.Call) && m.trace != trace {
				m.disturb(statement)
			}
		}
	}
	return value
}

// isPast reports whether a statement of the test comes after all that bears on its assertion.
func (m *machine) isPast(n *syntax.Node) bool {
	a := m.Assertion
	return m.isTest && m.asserted && !m.repeats && a != nil && a.Subject != nil && a.Relation != assertion.Throws && n.Start >= a.At.End
}

func (m *machine) statement(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Block) || n.Is(syntax.If) || n.Is(syntax.Jump) || m.isGuard(n) {
		return m.evaluate(n)
	}
	value := m.evaluate(n)
	if m.flow != rejected {
		m.note(n)
	}
	return value
}

// arm runs the body of a branch or a function, which may be one statement.
func (m *machine) arm(n *syntax.Node) *syntax.Node {
	if n == nil || n.Is(syntax.Block) {
		return m.evaluate(n)
	}
	return m.block(&syntax.Node{Kids: []*syntax.Node{n}})
}

func (m *machine) skip(code *syntax.Node) {
	for n := range code.All() {
		if m.steps++; m.steps > maxSteps {
			return
		}
		m.skipped[n.Name] = true
		delete(m.unread, n.Name)
	}
}

// branch runs the arm that a condition selects or, if that is unknown, both.
func (m *machine) branch(condition *syntax.Node, decide func() *syntax.Node, then, otherwise *syntax.Node) *syntax.Node {
	trace := m.trace
	value := decide()
	if holds, known := truth(value); known {
		if m.noteCasts(condition); !holds {
			then, otherwise = otherwise, then
		}
		m.skip(otherwise)
		return m.arm(then)
	}
	if m.mutates(condition) {
		trace = m.trace
	}
	return m.either(value, func() *syntax.Node {
		result := m.arm(then)
		if m.flow == rejected {
			m.trace = trace
		} else {
			m.note(condition)
		}
		return result
	}, func() *syntax.Node { return m.arm(otherwise) })
}

// either runs both arms of an unknown condition, and joins what they leave.
func (m *machine) either(condition *syntax.Node, then, otherwise func() *syntax.Node) *syntax.Node {
	before, path := maps.Clone(m.variables), m.path
	whenTrue, whenFalse := syntax.Mix(path, condition.Hash), syntax.Mix(path, ^condition.Hash)
	m.path = whenTrue
	a := then()
	first, firstFlow, firstPath := m.variables, m.flow, m.path
	if m.variables, m.flow, m.path = before, running, path; firstFlow == rejected {
		return otherwise()
	}
	m.path = whenFalse
	b := otherwise()
	switch {
	case m.flow == rejected, firstFlow == running && m.flow != running:
		m.variables, m.flow, m.path = first, firstFlow, firstPath
		return a
	case firstFlow != running:
		if m.flow != running {
			m.flow = min(max(m.flow, firstFlow), continued)
		}
		return b
	case firstPath == whenTrue && m.path == whenFalse:
		m.path = path
	default:
		m.path = syntax.Mix(firstPath, m.path)
	}
	join := func(a, b *syntax.Node) *syntax.Node {
		if a == b || a != nil && b != nil && a.Hash == b.Hash {
			return a
		}
		return term("either", condition, a, b)
	}
	for name := range m.variables {
		first[name] = cmp.Or(first[name], term("unset"))
	}
	for name, value := range first {
		m.variables[name] = join(value, m.variables[name])
	}
	return join(a, b)
}

// maybe runs code that an unknown condition may leave out.
func (m *machine) maybe(condition, code *syntax.Node) *syntax.Node {
	return m.either(condition, func() *syntax.Node { return m.arm(code) }, func() *syntax.Node { return nil })
}

func (m *machine) jump(n *syntax.Node) {
	switch last := n.Kid(len(n.Kids) - 1); {
	case n.Name == "throw":
		m.throw(n, m.Returns)
	case n.Name == "return" && m.givesSubject && m.Succeeds && m.Errors.Match(last.Last()):
		m.throw(n, true)
	case n.Name == "return":
		m.note(n)
		values := m.all(n.Kids)
		if len(values) == 0 {
			values = append(values, term("bare", m.state()))
		}
		if m.flow == running {
			m.exit(listOrOne(values))
		}
	default:
		m.note(n)
		m.jumps, m.flow = syntax.Mix(m.jumps, term(n.Name, digest(m.path), m.state()).Hash), continued
		if n.Name == "break" {
			m.flow = broke
		}
	}
}

func listOrOne(values []*syntax.Node) *syntax.Node {
	if len(values) == 1 {
		return values[0]
	}
	return syntax.New(syntax.List, "", values...)
}

// state is a term for the values of all variables, whatever their names.
func (m *machine) state() *syntax.Node {
	var sum uint64
	for _, value := range m.variables {
		sum += value.Hash
	}
	return digest(sum)
}

func (m *machine) exit(value *syntax.Node) {
	m.exits, m.flow = append(m.exits, term("exit", digest(m.path), value)), left
}

// throw ends a path. If the failure would fail the test, the path is not taken.
func (m *machine) throw(n *syntax.Node, failsTest bool) {
	if failsTest && m.caught == 0 && !m.isTest && !m.file.Kind.IsTestCode() {
		m.skip(n)
		m.flow = rejected
		return
	}
	m.note(n)
	m.emit(term("throw", m.all(n.Kids)...))
	m.flow = left
}

// choose runs a switch as a chain of branches.
func (m *machine) choose(subject *syntax.Node, arms []syntax.Arm) *syntax.Node {
	value := syntax.Word("true")
	if subject != nil {
		value = m.value(subject)
	}
	jumps := func(arm syntax.Arm) bool { return arm.Body.Kid(len(arm.Body.Kids) - 1).Is(syntax.Jump) }
	fallsThrough := slices.ContainsFunc(arms, func(arm syntax.Arm) bool { return jumps(arm) && !strings.Contains(arm.At.Name, ">") })
	var chain, fallback, following *syntax.Node
	bodies := make([]*syntax.Node, len(arms))
	for i, arm := range slices.Backward(arms) {
		body := slices.Clone(arm.Body.Kids)
		if last := len(body) - 1; last >= 0 && body[last].Named(syntax.Jump, "break") {
			body = body[:last]
		} else if following != nil && (last < 0 || fallsThrough && !jumps(arm)) {
			body = append(body, syntax.New(syntax.If, "", term("falls through"), following, nil))
		}
		bodies[i] = syntax.New(syntax.Block, "", body...)
		if following = bodies[i]; len(arm.Labels) == 0 {
			fallback = bodies[i]
		}
	}
	chain = fallback
	const held = "#subject"
	for i, arm := range slices.Backward(arms) {
		if len(arm.Labels) == 0 {
			continue
		}
		condition := syntax.Fits(syntax.New(syntax.Ident, held), syntax.AnyOf(arm.Labels))
		if arm.Guard != nil {
			condition = syntax.New(syntax.Binary, "&&", condition, arm.Guard)
		}
		chain = syntax.New(syntax.If, "", condition, bodies[i], chain)
	}
	m.variables[held] = value
	result := m.evaluate(chain)
	if delete(m.variables, held); m.flow == broke {
		m.flow = running
	}
	return result
}

// try runs a body and its handlers, of which each may or may not run to its end.
func (m *machine) try(n *syntax.Node) *syntax.Node {
	var values []*syntax.Node
	for i, part := range n.Kids {
		run := func() { values = append(values, m.maybe(m.now("try", number(float64(i), false)), part)) }
		if i == 0 {
			m.handled(run)
		} else {
			run()
		}
	}
	return term("try", values...)
}

// with runs a body under its managers, which may catch its exceptions.
func (m *machine) with(n *syntax.Node) (value *syntax.Node) {
	body := n.Kids[len(n.Kids)-1]
	m.emit(m.all(n.Kids[:len(n.Kids)-1])...)
	if m.matters(body) {
		return m.arm(body)
	}
	m.handled(func() { value = m.maybe(term("with"), body) })
	return value
}
