package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// uncollected skips each test that the runner no longer finds, or no longer runs to its end, though it is still written out.
func uncollected(f *facts.TestFile) {
	for _, group := range f.Units {
		shadow(group)
		if group.Role != facts.Group {
			continue
		}
		for _, u := range group.Children {
			if at := cmp.Or(unbinding(group, u), constructor(u), deferral(group, u)); at != nil {
				u.Skips = append(u.Skips, facts.Skip{At: at, Always: true, In: u})
			}
		}
	}
}

// shadow skips each test that a later one of the same name replaces.
func shadow(group *facts.Unit) {
	earlier := map[string]*facts.Unit{}
	for _, u := range group.Children {
		if hidden := earlier[u.Name]; hidden != nil && hidden.Role != facts.Helper && len(u.Skips) == 0 {
			hidden.Skips = append(hidden.Skips, facts.Skip{At: header(u), Always: true, In: u})
		}
		earlier[u.Name] = u
	}
}

func header(u *facts.Unit) *syntax.Node { return &syntax.Node{Start: u.At.Start, End: u.Body.Start} }

// unbinding returns the statement that takes a test's name from it, or nil.
func unbinding(group, u *facts.Unit) *syntax.Node {
	if u.Role != facts.Test && !strings.HasPrefix(u.Name, "Test") {
		return nil
	}
	for _, n := range unbindings(u.File.File)[u.Name] {
		if n.Start > u.At.Start && slices.Contains(group.Body.Kids, n) && (len(u.At.Kids[0].Kids) == 0 || u.Role == facts.Test) {
			return n
		}
	}
	return nil
}

var unbindings = facts.Derive(func(f *facts.File) map[string][]*syntax.Node {
	all := map[string][]*syntax.Node{}
	for n := range f.Root().All() {
		if strings.HasPrefix(n.Name, "delete_statement") || n.Is(syntax.Assign) && n.Kids[1].Named(syntax.Const, "null") {
			for _, name := range syntax.Elements(n.Kid(0)) {
				all[name.Name] = append(all[name.Name], n)
			}
		}
	}
	return all
})

// constructor returns what gives a plain class of tests a constructor, for which pytest leaves it out, or nil.
func constructor(class *facts.Unit) *syntax.Node {
	if !class.At.Is(syntax.Class) || len(class.At.Kids[0].Kids) > 0 || !strings.HasPrefix(class.Name, "Test") {
		return nil
	}
	for _, u := range class.Children {
		if u.Name == "__init__" || u.Name == "__new__" {
			return header(u)
		}
	}
	return markNamed(class, "dataclass")
}

// deferral returns what keeps a call of a test from running its body, or nil. unittest neither awaits a test nor iterates over it.
func deferral(group, u *facts.Unit) *syntax.Node {
	if u.Role != facts.Test || !group.At.Is(syntax.Class) {
		return nil
	}
	if len(u.At.Marks) == 0 && len(group.At.Marks) == 0 && u.File.Source(group.At.Kids[0]) == "(unittest.TestCase)" {
		isYield := func(n *syntax.Node) bool { return n.Is(syntax.Other) && strings.HasPrefix(n.Name, "yield") }
		if strings.HasPrefix(u.File.Source(header(u)), "async ") || slices.ContainsFunc(u.Body.Kids, isYield) {
			return header(u)
		}
	}
	return markNamed(u, "property")
}

func markNamed(u *facts.Unit, name string) *syntax.Node {
	if i := slices.IndexFunc(u.At.Marks, func(mark *syntax.Node) bool { return mark.Last() == name }); i >= 0 {
		return u.At.Marks[i]
	}
	return nil
}

var (
	// unsearched matches a path in a folder that pytest does not enter by default.
	unsearched = lazy.Compile(`(?:^|/)(?:\.[^/]+|build|dist|venv|node_modules|[^/]+\.egg)/`)
	// collectedName matches the names of the files that it collects by default.
	collectedName = lazy.Compile(`(?:^|/)test_[^/]*\.py$|_test\.py$`)
	testPaths     = lazy.Compile(`(?m)^testpaths *= *(\[[^\]]*|.*(?:\n[ \t]+\S.*)*)`)
	folderName    = lazy.Compile(`[\w*./-]+`)
)

// hides reports whether a rename takes a file of tests to where the runner does not look.
func hides(before, after *facts.File) bool {
	if before.Kind != paths.Test {
		return false
	}
	return after.Kind != paths.Test || isCollected(before) && !isCollected(after)
}

// isCollected goes by pytest's defaults and by the settings at the root.
func isCollected(f *facts.File) bool {
	var settings strings.Builder
	for _, name := range []string{"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
		if file := f.Side.Open(name); file != nil {
			settings.WriteString(file.Text + "\n")
		}
	}
	if unsearched.MatchString(f.Path) || !collectedName.MatchString(f.Path) && strings.Contains(settings.String(), "pytest") && !strings.Contains(settings.String(), "python_files") {
		return false
	}
	m := testPaths.FindStringSubmatch(settings.String())
	return m == nil || slices.ContainsFunc(folderName.FindAllString(m[1], -1), func(folder string) bool {
		folder, _, _ = strings.Cut(path.Clean(folder), "*")
		return folder == "." || strings.HasPrefix(f.Path, folder) || strings.Contains(f.Path, "/"+folder+"/")
	})
}
