package expected

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxUsers bounds the untouched files that are parsed to find the tests of one constant or golden file.
const maxUsers = 4

// declarations records the constants and fixtures of a file that hold expected values, and now hold others.
func (f *finder) declarations(file *facts.File) {
	oldFile := f.change.Base.File(file.Change.Old)
	if !file.Kind.IsTestCode() || oldFile.Root() == nil || file.Root() == nil {
		return
	}
	had := map[string][]facts.Declaration{}
	for _, d := range oldFile.Declarations() {
		had[d.Name] = append(had[d.Name], d)
	}
	for _, d := range file.Declarations() {
		if len(had[d.Name]) != 1 || f.holdsExpected(file, d.Node) || f.sharedRows(had[d.Name][0], d) {
			continue
		}
		old, next := valueOf(had[d.Name][0]), valueOf(d)
		c := &comparison{vocabulary: &f.vocabulary, oldFile: oldFile, newFile: file}
		differs := c.differ(old, next, 0)
		if differs == nil || c.unsure {
			continue
		}
		users := f.usersOf(file, d.Name)
		if !f.isOnlyExpected(d.Name, users) {
			continue
		}
		e := Edit{File: file, Line: file.Line(next), Tests: users, at: next, Explained: slices.ContainsFunc(users, f.isRewritten)}
		e.quote(oldFile, had[d.Name][0].Node, d.Node, differs)
		e.run = f.passing(e, e.run)
		f.add(e)
	}
}

// valueOf returns the value of a constant, or of a function that does nothing but return one.
func valueOf(d facts.Declaration) *syntax.Node {
	switch function := d.Func(); {
	case function != nil && len(function.Kids[1].Kids) == 1 && function.Kids[1].Kids[0].Named(syntax.Jump, "return"):
		return function.Kids[1].Kids[0].Kid(0)
	case function == nil && d.Node.Is(syntax.Assign):
		return d.Node.Kids[1]
	}
	return nil
}

// usersOf returns the tests that name something of a file.
func (f *finder) usersOf(file *facts.File, name string) []*facts.Unit {
	files := []*facts.File{file}
	if file.Kind != paths.Test || len(testsIn(files)) == 0 {
		files = slices.DeleteFunc(f.change.Head.TestsNear(file.Path), func(test *facts.File) bool { return !test.Mentions([]string{name}) })
	}
	return slices.DeleteFunc(testsIn(files), func(u *facts.Unit) bool { return !hasWord(u, name) && !goesOver(u, name) })
}

func hasWord(u *facts.Unit, word string) bool {
	for range facts.WordOffsets(u.File.Source(u.At), word) {
		return true
	}
	return false
}

func testsIn(files []*facts.File) []*facts.Unit {
	var tests []*facts.Unit
	for _, file := range files[:min(len(files), maxUsers)] {
		if parsed := file.Tests(); parsed != nil {
			tests = append(tests, runners(parsed.Units[0])...)
		}
	}
	return slices.DeleteFunc(tests, func(u *facts.Unit) bool { return u.Role != facts.Test })
}

// isOnlyExpected reports whether some tests compare their results with a name, and none gives it to the code.
func (f *finder) isOnlyExpected(name string, users []*facts.Unit) bool {
	isExpected := len(users) > 0 && f.Expected.Match(name)
	for _, u := range users {
		isCompared, isUsed := comparedNames(u)[name]
		if !isCompared && (isUsed || !f.Expected.Match(name)) {
			return false
		}
		isExpected = true
	}
	return isExpected
}

// isRewritten reports whether a test of the head is new, or gives the code something else than it did.
func (f *finder) isRewritten(u *facts.Unit) bool {
	if u.File.Change == nil {
		return false
	}
	old := f.tests.Predecessor(u)
	if old == nil || f.setUpChanges(old, u, nil, nil) || syntax.New(syntax.List, "", old.Tables...).Deep != syntax.New(syntax.List, "", u.Tables...).Deep {
		return true
	}
	return !slices.EqualFunc(assertionsIn(old), assertionsIn(u), func(a, b *facts.Assertion) bool {
		return sameDeep(a.Subject, b.Subject) && (a.Subject != nil || sameDeep(a.Expected, b.Expected))
	})
}
