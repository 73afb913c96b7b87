// Package suite takes the inventory of one version of a file: its tests and
// helpers, with their assertions, tables and skips. A language is an adapter
// that says which code declares a test; the rest is shared.
package suite

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// File is the inventory of a version.
type File struct {
	*tree.Version
	// Units is in the file's order. The first is the Group of the file itself.
	Units []*Unit

	lineStarts []int
}

// Role is what a unit is for.
type Role uint8

// The roles.
const (
	Group  Role = iota // a file, a class, a module or a describe
	Test               // a test or a named subtest
	Helper             // any other named function
	Hook               // a function that the runner calls round each test of its group
)

// Unit is a group, a test or a function. What it holds excludes its children's.
type Unit struct {
	Role     Role
	Name     string
	File     *File
	Parent   *Unit
	Children []*Unit
	At, Body *code.Node
	// Focus is the call that makes the runner leave the unit's neighbours out.
	Focus  *code.Node
	Skips  []Skip
	Checks []*Check
	// Tables are the lists of cases that the unit runs over.
	Tables []*code.Node
	// Calls and Assigns are its other calls and its assignments, and Branches
	// the ifs in which nothing fails.
	Calls, Assigns, Branches []*code.Node
	// Values are the literals that it feeds in and expects, without messages.
	Values []*code.Node
	// Delegates marks a unit that leaves the checking to something else, such as
	// a function that it hands the running test to.
	Delegates bool
	// Overrides marks a test that takes the place of an inherited one.
	Overrides bool
}

// Skip keeps a test from running, or from failing.
type Skip struct {
	At *code.Node
	// When is the condition, as far as it is written out.
	When   *code.Node
	Always bool
	// In is the unit that holds At.
	In *Unit
}

// Check is a claim in its place.
type Check struct {
	claim.Claim
	Unit *Unit
	// Guard is the innermost of what can keep the check from running or failing.
	Guard *Guard
	// Repeats marks a copy of the check just before it.
	Repeats bool
}

// Live reports whether the check can fail.
func (c *Check) Live() bool { return !c.Guard.Fatal() && !c.Vacuous() }

// Title is the unit's name after those of the units round it.
func (u *Unit) Title() string {
	var names []string
	for ; u.Parent != nil; u = u.Parent {
		names = append(names, u.Name)
	}
	slices.Reverse(names)
	return strings.Join(names, " > ")
}

// Source returns the text of a node.
func (f *File) Source(n *code.Node) string {
	end := min(n.End, len(f.Text))
	return f.Text[min(max(n.Start, 0), end):end]
}

// Line returns the line on which a node starts.
func (f *File) Line(n *code.Node) int {
	if f.lineStarts == nil {
		offset := 0
		for line := range strings.Lines(f.Text) {
			f.lineStarts = append(f.lineStarts, offset)
			offset += len(line)
		}
	}
	return max(sort.SearchInts(f.lineStarts, n.Start+1), 1)
}

// Line returns the line that names the unit, past any annotations.
func (u *Unit) Line() int {
	line := u.File.Line(u.At)
	if head, _, found := strings.Cut(u.File.Source(u.At), u.Name+"("); found && u.At.Is(code.Func) {
		line += strings.Count(head, "\n")
	}
	return line
}

// LastLine returns the line on which the unit ends.
func (u *Unit) LastLine() int { return u.File.Line(&code.Node{Start: u.At.End}) }

// LastStep returns the unit's last statement, or what that returns.
func (u *Unit) LastStep() *code.Node {
	n := u.Body
	for n.Is(code.Block) || n.Named(code.Jump, "return") {
		n = n.Kid(len(n.Kids) - 1)
	}
	return n
}

// adapter is all that is particular to a language.
type adapter struct {
	style func(v *tree.Version) claim.Style
	// holdsTests reports, without parsing, whether a file may hold tests or their helpers.
	holdsTests func(v *tree.Version) bool
	// declare returns the unit that a node opens, or nil. A named function
	// that it passes over is a Helper.
	declare func(w *walker, n *code.Node) *Unit
	// finish, if set, adds what only the whole file shows.
	finish func(f *File)
}

func adapterOf(language tree.Language) *adapter {
	switch language {
	case tree.Go:
		return &golang
	case tree.Python:
		return &python
	case tree.JavaScript:
		return &javascript
	case tree.Java:
		return &java
	case tree.Rust:
		return &rust
	}
	return nil
}

func always(style claim.Style) func(*tree.Version) claim.Style {
	return func(*tree.Version) claim.Style { return style }
}

func supportsTests(v *tree.Version) bool { return testfile.Supports(v.Path) }

// isData reports whether a path is input to tests, whatever it looks like.
func isData(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains([]string{"testdata", "__fixtures__", "node_modules", "vendor"}, folder) ||
			folder == "fixtures" && tree.LanguageOf(name) == tree.JavaScript
	})
}

// Read returns nil for a version that holds no test code in a known language.
func Read(v *tree.Version) *File {
	if v == nil || v.Unread != "" || isData(v.Path) {
		return nil
	}
	a := adapterOf(tree.LanguageOf(v.Path))
	if a == nil || !a.holdsTests(v) {
		return nil
	}
	root := code.Lower(v)
	f := &File{Version: v}
	w := newWalker(f, a, root)
	w.open(&Unit{Role: Group, At: root, Body: root}, root.Marks)
	if a.finish != nil {
		a.finish(f)
	}
	return f
}
