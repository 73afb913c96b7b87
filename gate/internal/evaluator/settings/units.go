package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A configuration is a unit on both sides of the change.
type configuration struct {
	pair
	unit unit
	// was and is say whether the changed files hold the unit before and after.
	was, is bool
}

func configurations(before, after []*sheet) []*configuration {
	var ordered []*configuration
	byUnit := map[unit]*configuration{}
	for i, s := range slices.Concat(before, after) {
		isNew := i >= len(before)
		for _, tool := range append([]string{""}, s.tools...) {
			u := s.unit(tool)
			if byUnit[u] == nil {
				byUnit[u] = &configuration{unit: u, pair: pair{subject: cmp.Or(tool, "this file")}}
				ordered = append(ordered, byUnit[u])
			}
			c := byUnit[u]
			c.file, c.was, c.is = s.file, c.was || !isNew, c.is || isNew
		}
		for _, f := range s.facts {
			if c := byUnit[f.unit]; c != nil && isNew {
				c.after = append(c.after, f)
			} else if c != nil {
				c.before = append(c.before, f)
			}
		}
	}
	return ordered
}

// pairUnits pairs the facts of each unit, and reports configurations that are gone.
func (j *judge) pairUnits(before, after []*sheet) []pair {
	all := configurations(before, after)
	adopted := map[kind]bool{}
	for _, c := range all {
		adopted[kindOfTool(c.unit.tool)] = adopted[kindOfTool(c.unit.tool)] || c.is && len(missing(c.after, c.before)) > 0 || !c.was
	}
	var pairs []pair
	for _, c := range all {
		switch {
		case !c.is:
			c.unjudged = true
			if !adopted[kindOfTool(c.unit.tool)] {
				j.reportRemoval(c)
			}
		case !c.was:
			c.unjudged = !j.wasInUse(c)
		}
		pairs = append(pairs, c.pair)
	}
	return pairs
}

func kindOfTool(tool string) kind {
	switch tool {
	case "maven", "gradle":
		return "build"
	case "pyright", "mypy", "ty":
		return "Python types"
	}
	return cmp.Or(checkers[tool], kind(tool))
}

// governsAnyway matches the files above that a tool falls back on, unlike a base that must be extended.
var governsAnyway = lazy.Compile(`^(\.\./)+\.?([jt]sconfig|eslintrc|oxlintrc|ruff|pyproject|pyrightconfig)(\.(json|toml|ya?ml|c?js))?$`)

// reportRemoval reports a configuration that demanded something, if the code that it was for remains.
func (j *judge) reportRemoval(c *configuration) {
	folder := folderOf(c.file.Path)
	demands := slices.ContainsFunc(c.before, func(f fact) bool {
		fromAbove := strings.HasSuffix(f.key, presets) && governsAnyway.MatchString(f.scope)
		return f.strength > f.unset && !f.partial && !fromAbove
	})
	if c.unit.tool == "" || !demands || j.isGone(c.file) || c.file.New == nil && j.hasOwnFile(newSide, folder, c.unit.tool) {
		return
	}
	j.report(c.file, clue{needle: c.unit.tool}, "the settings of "+c.unit.tool+" are removed, and with them what they demanded", "")
}

// servesRoot matches the folders whose files are about the whole repository.
var servesRoot = lazy.Compile(`^\.(git|forgejo|circleci|buildkite|woodpecker|husky|cargo|ci)`)

// isGone reports whether a file is deleted together with its folder.
func (j *judge) isGone(f *tree.File) bool {
	folder := folderOf(f.Path)
	return f.New == nil && folder != "" && !servesRoot.MatchString(folder) && !j.exists(newSide, folder)
}

// wasInUse reports whether new settings govern a tool that already ran on their
// folder. A tool that is being adopted, however gently, weakens nothing.
func (j *judge) wasInUse(c *configuration) bool {
	folder, tool := folderOf(c.file.Path), c.unit.tool
	switch {
	case tool == "" || tool == "tsc" || folder != "" && !j.exists(oldSide, folder):
		return false
	case checkers[tool] == tests:
		return c.file.Old != nil // a test runner needs no settings to run
	}
	for !j.hasOwnFile(oldSide, folder, tool) {
		if folder == "" {
			return false
		}
		folder = folderOf(folder)
	}
	return true
}

func (j *judge) hasOwnFile(s side, folder, tool string) bool {
	i := slices.IndexFunc(formats, func(f format) bool { return f.tool == tool })
	return i >= 0 && slices.ContainsFunc(j.list(s, folder), formats[i].name.MatchString)
}

// maxInheritance bounds a chain of `extends`.
const maxInheritance = 5

// isInherited reports whether a preset may still hold a setting that is no longer spelled out.
func (j *judge) isInherited(lost *fact, p pair) bool {
	key := lost.unit.tool + " " + presets
	if tree.LanguageOf(p.file.Path) == tree.Rust {
		return j.inManifest(lost)
	}
	if lost.unit.tool == "tsc" {
		if held, known := j.extended(p.file, p.after, lost, maxInheritance); known {
			return held
		}
	}
	return slices.ContainsFunc(missing(p.after, p.before), func(f fact) bool { return f.key == key })
}

// extended looks for a setting in the files that a tsconfig extends. It cannot know what a package holds.
func (j *judge) extended(from *tree.File, facts []fact, lost *fact, depth int) (held, known bool) {
	for _, f := range facts {
		if f.key != "tsc "+presets || depth == 0 || lost.key == f.key {
			continue
		}
		name := path.Join(folderOf(from.Path), strings.TrimSuffix(f.scope, ".json")+".json")
		if !j.exists(newSide, name) {
			return false, false
		}
		base := j.sheetOf(name, reader("tsc"))
		if base == nil {
			return false, false
		}
		if inForce := base.inForce.find(lost.key, lost.scope); inForce != nil {
			return inForce.strength >= lost.strength, true
		}
		return j.extended(base.file, base.facts, lost, depth-1)
	}
	return false, lost.key != "tsc "+presets
}

// sheetOf reads a file of the new tree, once. It returns nil for a file that is too large.
func (j *judge) sheetOf(name string, read func(*sheet, *node)) *sheet {
	s, known := j.sheets[name]
	if known {
		return s
	}
	v, err := j.change.New.Read(name)
	if j.err = cmp.Or(j.err, err); v != nil && len(v.Text) <= maxSize {
		root, _ := decode(v) // a file that does not parse holds nothing
		s = &sheet{file: &tree.File{Path: name}, version: v}
		read(s, root)
		s.inForce = newIndex(s.facts)
	}
	j.sheets[name] = s
	return s
}
