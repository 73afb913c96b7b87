package expected

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/symbolic"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// sharedRows records the edited rows of a list that stands apart from the tests which go over it. It reports whether the declaration is such a list.
func (f *finder) sharedRows(was, is facts.Declaration) bool {
	old, next := rowsIn(valueOf(was)), rowsIn(valueOf(is))
	if old == nil || next == nil || old.Deep == next.Deep || f.isTabled(is.File.AsTests().Units[0], next) {
		return false
	}
	users := slices.DeleteFunc(f.usersOf(is.File, is.Name), func(u *facts.Unit) bool { return !goesOver(u, is.Name) })
	if len(users) == 0 {
		return false
	}
	f.edited[is.File] = append(f.edited[is.File], is.Node.Start)
	lost, gained := f.rows(users[0], old, missing(old.Kids, next.Kids)), f.rows(users[0], next, missing(next.Kids, old.Kids))
	edit := func(kind Kind, old, next row, d *difference) Edit {
		e := Edit{Kind: kind, File: is.File, Line: is.File.Line(next.at), Tests: users, at: next.at, Explained: slices.ContainsFunc(users, f.isEdited)}
		e.quote(was.File, old.at, next.at, d)
		e.run = symbolic.Case{Cells: old.named(), Row: next.at}
		return e
	}
	c := &comparison{vocabulary: &f.vocabulary, oldFile: was.File, newFile: is.File}
	lost, gained = pairRows(lost, gained, input, func(old, next row) {
		if d := c.fields(&difference{old: old.at, next: next.at}, old.cells[outcome], next.cells[outcome], 0); d != nil {
			e := edit(Value, old, next, d)
			e.run = f.passing(e, e.run)
			f.add(e)
		}
	})
	if len(lost) == 0 || len(lost) > maxLostRecords || f.isLost(lost[0].at) || f.isFed(lost[0].at) || slices.ContainsFunc(users, f.isEdited) {
		return true
	}
	if len(gained) == 0 {
		source := was.File.Source(lost[0].at)
		f.swaps = append(f.swaps, Edit{
			Kind: Data, File: is.File, Line: is.File.Line(is.Node), Tests: users, Old: source, was: source, drops: true,
			run: symbolic.Case{Cells: lost[0].named(), Row: next.Kid(0)},
		})
	} else if d := c.differ(lost[0].at, gained[0].at, 0); d != nil && !c.unsure && f.isCase(d) {
		f.swaps = append(f.swaps, edit(Data, lost[0], gained[0], d))
	}
	return true
}

// rowsIn returns a value as a list of rows, or nil.
func rowsIn(value *syntax.Node) *syntax.Node {
	if value.Is(syntax.Call) && strings.HasSuffix(strings.ToLower(value.Last()), "of") {
		return syntax.New(syntax.List, "", value.Args()...).Over(value)
	}
	if value.Is(syntax.List) {
		return value
	}
	return nil
}

// goesOver reports whether a test runs once for each element of what a name stands for.
func goesOver(u *facts.Unit, name string) bool {
	if slices.ContainsFunc(u.At.Marks, func(mark *syntax.Node) bool { return reach.WordsOf(u.File.Source(mark))[name] }) ||
		u.At.Is(syntax.Call) && mentions(u.At.Kids[0], name) {
		return true
	}
	return slices.ContainsFunc(loopsOver(u.File.File)[name], func(loop *syntax.Node) bool { return loop.Within(u.At) || u.At.Within(loop) })
}

// loopsOver indexes the loops of a file by the names in what they go over.
var loopsOver = facts.Derive(func(f *facts.File) map[string][]*syntax.Node {
	loops := map[string][]*syntax.Node{}
	for n := range f.Root().All() {
		over := n.Receiver()
		if n.Is(syntax.Loop) {
			over = n.Kids[0]
		} else if !n.Is(syntax.Call) || !f.AsTests().Reader.Framework.Means(n.Last(), frameworks.ForEach) {
			continue
		}
		for part := range over.Expanded() {
			if name := part.Last(); name != "" {
				loops[name] = append(loops[name], n)
			}
		}
	}
	return loops
})

// readersThroughHelpers returns the tests for which a file of helpers reads a file of data.
func (f *finder) readersThroughHelpers(data *facts.File) []*facts.Unit {
	const most = 20
	head, name := f.change.Head, path.Base(data.Path)
	all, err := head.Paths()
	f.change.Fail(err)
	languages := f.change.Languages
	helpers := slices.DeleteFunc(slices.Clone(all), func(p string) bool { return languages.Of(p) == nil || !languages.Paths.Kind(p).IsTestCode() })
	nearness := func(p string) int {
		if languages.Paths.Kind(p) == paths.TestSupport {
			return repopath.Nearness(data.Path, p) + 1
		}
		return repopath.Nearness(data.Path, p)
	}
	for _, p := range repopath.Best(helpers, most, nearness) {
		helper := head.Open(p)
		if helper == nil || helper.Change != nil || !helper.Mentions([]string{name}) {
			continue
		}
		for _, d := range helper.Declarations() {
			if !strings.Contains(helper.Source(d.Node), name) {
				continue
			}
			if users := f.usersOf(helper, d.Name); len(users) > 0 {
				return users
			}
		}
		near := slices.DeleteFunc(head.TestsNear(p), func(test *facts.File) bool { return !strings.HasPrefix(test.Path, path.Dir(p)) })
		if len(near) <= maxUsers {
			return testsIn(near)
		}
	}
	return nil
}
