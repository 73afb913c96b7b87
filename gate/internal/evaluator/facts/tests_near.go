package facts

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

var testPathsOf = Derive(func(s *Side) []string {
	all, err := s.Paths()
	s.Change.Fail(err)
	languages := s.Change.Languages
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return languages.Of(name) == nil || languages.Paths.Kind(name) != paths.Test
	})
})

// TestsNear returns the test files, untouched ones too, that lie nearest to a
// file which they may use, such as a golden file or a set-up file. It reads at
// most a hundred, and parses none.
func (s *Side) TestsNear(name string) []*File {
	const most, namedAlike = 100, 1000 // a like name outweighs any nearness
	stem := plainStem(name)
	near := repopath.Best(testPathsOf(s), most, func(test string) int {
		if plainStem(test) == stem {
			return namedAlike + repopath.Nearness(name, test)
		}
		return repopath.Nearness(name, test)
	})
	return slices.DeleteFunc(s.Finder().openAll(near), func(f *File) bool { return f == nil })
}

// Surroundings returns the groups round a unit with their hooks, innermost first.
func (u *Unit) Surroundings() []*Unit {
	var all []*Unit
	for group := u.Parent; group != nil; group = group.Parent {
		all = append(append(all, hooksOf(u.File.File)[group]...), group)
	}
	return all
}

var hooksOf = Derive(func(f *File) map[*Unit][]*Unit {
	hooks := map[*Unit][]*Unit{}
	for _, u := range f.AsTests().Units {
		if u.Role == Hook {
			hooks[u.Parent] = append(hooks[u.Parent], u)
		}
	}
	return hooks
})
