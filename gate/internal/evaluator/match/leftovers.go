package match

import (
	"go/types"
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// leftovers is what the new version of a test file still holds.
type leftovers struct {
	// lines holds each line without its comment marker, and comments those that had one.
	lines, comments map[string]bool
	// names is what its test code mentions, members those that follow a dot, and tests the names of its tests.
	names, members, tests map[string]bool
	// bodies holds the hashes of its new functions that nothing calls.
	bodies map[uint64]bool
}

func uncomment(line string) string { return strings.TrimSpace(strings.TrimLeft(line, " \t/#*")) }

func (cmp *comparison) leftovers(old *facts.Unit) *leftovers {
	f := cmp.files[old.File]
	if left := cmp.leftover[f]; left != nil {
		return left
	}
	left := &leftovers{
		lines: map[string]bool{}, comments: map[string]bool{}, names: map[string]bool{}, tests: map[string]bool{},
		members: map[string]bool{}, bodies: map[uint64]bool{},
	}
	cmp.leftover[f] = left
	after := cmp.after[f]
	if after == nil {
		return left
	}
	for i, line := range after.Lines() {
		bare := uncomment(line)
		left.lines[bare] = true
		if bare != strings.TrimSpace(line) && f.Adds(i+1, i+1) {
			left.comments[bare] = true
		}
	}
	for _, u := range after.Units {
		if u.Role == facts.Test {
			left.tests[u.Name] = true
		} else if u.Role == facts.Helper && !cmp.runs(u) && len(u.Body.Kids) > 0 {
			left.bodies[u.Body.Hash] = true
		}
	}
	for n := range after.Units[0].At.All() {
		if left.names[n.Name] = true; n.Is(syntax.Member) {
			left.members[n.Name] = true
		}
	}
	return left
}

// folder is what the Go files of one folder declare after the change.
type folder struct{ names map[string]bool }

// maxPackageFiles bounds the cost of looking at a package's untouched files.
const maxPackageFiles = 1000

var goDeclaration = lazy.Compile(`^(?:func|var|type) (\w+)|^\t(\w+)`)

// obsoleteInPackage reports whether a deleted Go test could not have compiled:
// its package has another of the same name, or lacks a function that it calls.
func (cmp *comparison) obsoleteInPackage(u *facts.Unit) (bool, error) {
	if tree.LanguageOf(u.File.Path) != tree.Go || !u.At.Is(syntax.Func) || len(u.At.Marks) > 0 {
		return false, nil
	}
	pkg, err := cmp.folder(folderOf(u.File.Path))
	if pkg == nil || err != nil {
		return false, err
	}
	for _, spec := range u.File.Version.Syntax().Go.Imports {
		if spec.Name != nil && spec.Name.Name == "." {
			return pkg.names[u.Name], nil
		}
	}
	for n := range u.Body.All() {
		if callee := n.Kid(0); n.Is(syntax.Call) && callee.Is(syntax.Ident) && !callee.Local && !pkg.names[callee.Name] &&
			types.Universe.Lookup(callee.Name) == nil && !cmp.declaredByTests(callee.Name) {
			return true, nil
		}
	}
	return pkg.names[u.Name], nil
}

// declaredByTests reports whether a name is a helper or a type of the old test files, which may go with their tests.
func (cmp *comparison) declaredByTests(name string) bool {
	return cmp.old.helpers[name] != nil || cmp.old.types[name]
}

// folder returns nil for a folder with too many files.
func (cmp *comparison) folder(name string) (*folder, error) {
	if pkg, known := cmp.folders[name]; known {
		return pkg, nil
	}
	cmp.folders[name] = nil
	entries, err := cmp.change.New.List(name)
	if err != nil || len(entries) > maxPackageFiles {
		return nil, err
	}
	pkg := &folder{names: map[string]bool{}}
	for _, entry := range entries {
		if path.Ext(entry) != ".go" {
			continue
		}
		v, err := cmp.change.New.Read(path.Join(name, entry))
		if err != nil || v == nil || v.Unread != "" {
			return nil, err
		}
		pkg.add(v)
	}
	cmp.folders[name] = pkg
	return pkg, nil
}

// add reads declarations off the lines, as gofmt lays them out: parsing a whole package would cost too much.
func (f *folder) add(v *tree.Version) {
	grouped := false
	for line := range strings.Lines(v.Text) {
		if line[0] != '\t' && line[0] != '\n' {
			grouped = line == "var (\n" || line == "type (\n"
		} else if !grouped {
			continue
		}
		if m := goDeclaration.FindStringSubmatch(line); m != nil {
			f.names[m[1]+m[2]] = true
		}
	}
}
