package masked

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/internal/lazy"
)

// isRunnersCode reports whether a runner may load a file as a part of the tests.
func isRunnersCode(f *facts.File) bool {
	if !f.HasGrammar() || f.Kind == paths.TestData || f.Kind == paths.Vendored {
		return false
	}
	if f.Tests() != nil {
		return true
	}
	return isSetUp(f)
}

// isSetUp reports whether a runner loads a file for all tests, by its name or because the runner's settings name it.
var isSetUp = facts.Derive(func(f *facts.File) bool {
	v := vocabularyOf(f.Language.Name)
	if v.means(path.Base(f.Path), setUpFile) {
		return true
	}
	stem := paths.Split(f.Path).Stem
	return f.Kind != paths.Test && slices.ContainsFunc(v.Loads, func(l listing) bool {
		return slices.ContainsFunc(l.namedIn(f.Side), func(name string) bool {
			name = strings.TrimSuffix(name, path.Ext(f.Path))
			return strings.HasSuffix(name, stem) && strings.HasSuffix("/"+strings.TrimSuffix(f.Path, path.Ext(f.Path)), "/"+strings.Trim(strings.ReplaceAll(name, ".", "/"), "/")) ||
				path.Base(name) == stem && path.Base(path.Dir(name)) == path.Base(path.Dir(f.Path))
		})
	})
})

var (
	fileName   = lazy.Compile(`[\w./-]+`)
	namesKnown = facts.Derive(func(*facts.Side) map[*regexp.Regexp][]string { return map[*regexp.Regexp][]string{} })
)

// namedIn returns the names that a setting lists in the files at the root, the workflows and the changed files.
func (l listing) namedIn(side *facts.Side) []string {
	known := namesKnown(side)
	if names, ok := known[l.Code]; ok {
		return names
	}
	files, err := side.List("")
	side.Change.Fail(err)
	files = slices.Concat(files, workflowsOf(side))
	for _, f := range side.Changed {
		files = append(files, f.Path)
	}
	var names []string
	for _, name := range files {
		if !l.In.Match(path.Base(name)) || side.Open(name) == nil {
			continue
		}
		for _, m := range l.Code.FindAllStringSubmatch(side.Open(name).Text, -1) {
			names = append(names, fileName.FindAllString(m[1], -1)...)
		}
	}
	known[l.Code] = names
	return names
}

var workflowsOf = facts.Derive(func(side *facts.Side) (workflows []string) {
	const folder = ".github/workflows"
	names, err := side.List(folder)
	side.Change.Fail(err)
	for _, name := range names {
		workflows = append(workflows, path.Join(folder, name))
	}
	return workflows
})
