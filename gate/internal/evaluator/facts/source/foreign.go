package source

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var generatedHeader = lazy.Compile(`(?i)@generated|generated\b.*\bdo not (edit|modify)|\bauto-?generated (file|by)`)

// IsForeign reports whether a changed file is generated or vendored. Only the
// base can vouch for that: a name or a marker that the change brings loosens nothing.
func IsForeign(c *facts.Change, f *tree.File) bool {
	classify := c.Languages.Paths.Kind
	foreign := func(name string) bool { return classify(name) == paths.Generated || classify(name) == paths.Vendored }
	if f.Old != nil {
		return foreign(f.Old.Path) || generatedHeader.MatchString(f.Old.Text[:min(len(f.Old.Text), 1000)])
	}
	if !foreign(f.Path) {
		return false
	}
	// A new file must join others of its kind, in the nearest folder that the base has.
	for folder := path.Dir(f.Path); folder != "."; folder = path.Dir(folder) {
		names, err := c.Old.List(folder)
		if c.Fail(err); len(names) > 0 {
			return slices.ContainsFunc(names, func(name string) bool {
				return (foreign(folder+"/file") || !strings.HasSuffix(name, "/")) && foreign(folder+"/"+name)
			})
		}
	}
	return false
}
