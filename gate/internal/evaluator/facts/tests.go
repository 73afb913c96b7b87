package facts

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// TestFile is a file with its tests and their helpers.
type TestFile struct {
	*File
	// Units is in the file's order. The first is the Group of the file itself.
	Units  []*Unit
	Reader *assertion.Reader

	walker *Walker
}

// Tests returns nil for a file that is nil, cannot be parsed or holds no test code.
func (f *File) Tests() *TestFile {
	if !f.HasGrammar() || f.Unread != "" {
		return nil
	}
	holds := f.Language.Testing.Holds
	isOwn := f.Kind != paths.TestData && f.Kind != paths.Snapshot && f.Kind != paths.Vendored
	if f.Kind.IsTestCode() || isOwn && holds != nil && holds(f) {
		return f.AsTests()
	}
	return nil
}

// AsTests reads a file as test code wherever it lies, as for a helper that a
// test imports. It returns nil where Syntax does.
func (f *File) AsTests() *TestFile {
	root := f.Root()
	if root == nil {
		return nil
	}
	if f.tests != nil {
		return f.tests
	}
	framework, err := f.Language.Framework()
	if err != nil {
		f.Side.Change.Fail(err)
		return nil
	}
	testing := &f.Language.Testing
	f.tests = &TestFile{File: f, Reader: &assertion.Reader{Framework: framework}}
	if testing.Configure != nil {
		testing.Configure(f, f.tests.Reader)
	}
	f.tests.walker = newWalker(f.tests)
	f.tests.walker.open(&Unit{Role: Group, At: root, Body: root})
	if testing.Finish != nil {
		testing.Finish(f.tests)
	}
	return f.tests
}

// The roles of a unit.
const (
	Group  = frameworks.Group
	Test   = frameworks.Test
	Helper = frameworks.Helper
	Hook   = frameworks.Hook
)

// Unit is a group, a test or a function. What it holds excludes its children's.
type Unit struct {
	Role     frameworks.Role
	Name     string
	File     *TestFile
	Parent   *Unit
	Children []*Unit
	At, Body *syntax.Node
	// Focus is the call that makes the runner leave the unit's neighbours out.
	Focus      *syntax.Node
	Skips      []Skip
	Assertions []*Assertion
	// Tables are the lists of cases that the unit runs over.
	Tables []*syntax.Node
	// Calls and Assigns are its other calls and its assignments, and Branches
	// the ifs in which nothing fails.
	Calls, Assigns, Branches []*syntax.Node
	// Values are the literals that it feeds in and expects, without messages.
	Values []*syntax.Node
	// Delegates marks a unit that leaves the checking to what cannot be
	// followed, such as a macro or the compiler.
	Delegates bool
	// Overrides marks a test that takes the place of an inherited one.
	Overrides bool

	// links are those of the call that declares it, and rows its annotations that are one case each.
	links, rows []*syntax.Node
}

// NewUnit makes the unit of a named function or class.
func NewUnit(role frameworks.Role, n *syntax.Node) *Unit {
	return &Unit{Role: role, Name: n.Name, At: n, Body: n.Kids[1]}
}

// Skip keeps a test from running, or from failing.
type Skip struct {
	At *syntax.Node
	// When is the condition, as far as it is written out.
	When   *syntax.Node
	Always bool
	// Guessed marks a marker that is only named like a skip. Its definition settles whether it is one.
	Guessed bool
	// Todo marks one that says that the test is yet to be written.
	Todo bool
	// In is the unit that holds At.
	In *Unit
}

// Assertion is a predicate that a unit demands, in its place.
type Assertion struct {
	assertion.Predicate
	Unit *Unit
	// Guard is the innermost of what can keep the assertion from running or failing.
	Guard *Guard
	// Repeats marks a copy of the assertion just before it.
	Repeats bool
}

// Live reports whether the assertion can fail.
func (a *Assertion) Live() bool { return !a.Guard.Fatal() && !a.Vacuous() }

// Title is the unit's name after those of the units round it.
func (u *Unit) Title() string {
	var names []string
	for ; u.Parent != nil; u = u.Parent {
		names = append(names, u.Name)
	}
	slices.Reverse(names)
	return strings.Join(names, " > ")
}

// Line returns the line that names the unit, past any annotations.
func (u *Unit) Line() int {
	line := u.File.Line(u.At)
	if head, _, found := strings.Cut(strings.ReplaceAll(u.File.Source(u.At), "`", ""), u.Name+"("); found && u.At.Is(syntax.Func) {
		line += strings.Count(head, "\n")
	}
	return line
}

// LastLine returns the line on which the unit ends.
func (u *Unit) LastLine() int { return u.File.LineAt(u.At.End) }

// LastStep returns the unit's last statement, or what that returns.
func (u *Unit) LastStep() *syntax.Node {
	n := u.Body
	for n.Is(syntax.Block) || n.Named(syntax.Jump, "return") {
		n = n.Kid(len(n.Kids) - 1)
	}
	return n
}
