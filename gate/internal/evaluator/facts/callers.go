package facts

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

// Bounds on UsersOf.
const (
	maxUsersRead = 60
	maxUsers     = 4
)

// UsersOf returns a few files of the product that see one of its files and
// mention one of the names. It reads only those that lie nearest.
func (s *Side) UsersOf(product *File, names []string) []*File {
	var users []*File
	for _, f := range s.ProductNear(product, maxUsersRead) {
		if f.Path == product.Path || len(users) == maxUsers {
			continue
		}
		if f.Mentions(names) && mayParse(f) && f.Sees(product) {
			users = append(users, f)
		}
	}
	return users
}

// ProductNear returns the product's files in the language of a file that lie nearest to it, up to a number.
func (s *Side) ProductNear(f *File, most int) []*File {
	nearest := repopath.Best(sourcesByKind(s)(f.Language.Name)[paths.Product], most, func(name string) int {
		return repopath.Nearness(f.Path, name)
	})
	return slices.DeleteFunc(s.Finder().openAll(nearest), func(f *File) bool { return f == nil })
}

// Mentions reports whether the file's text has one of the names as a whole word.
func (f *File) Mentions(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && hasWord(f.Text, name) })
}
