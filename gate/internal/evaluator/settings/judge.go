package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// A judge compares the two sides of a change and collects the findings.
type judge struct {
	change     *tree.Change
	result     rule.Result
	reported   map[string]bool
	uncompared []string
	renames    renames
	// listings caches the folders read, and err is the first failure to read one.
	listings map[listing][]string
	err      error
	// sheets caches the files that are looked up from others.
	sheets map[string]*sheet
	// switches is positive for the Cargo features and Go build tags that the change may retire.
	switches func() map[string]int
}

type listing struct {
	side   side
	folder string
}

type side bool

const (
	oldSide side = false
	newSide side = true
)

func newJudge(c *tree.Change) *judge {
	return &judge{
		change: c, reported: map[string]bool{}, renames: renamesIn(c), listings: map[listing][]string{},
		sheets: map[string]*sheet{}, switches: sync.OnceValue(func() map[string]int { return editedSwitches(c) }),
	}
}

// A pair is the facts of one unit or run, before and after.
type pair struct {
	before, after []fact
	// subject names the pair in a message. file and, for a run, place say where it now is.
	subject, place string
	file           *tree.File
	// unjudged marks a pair with nothing to weaken. What it gains and loses still explains moves.
	unjudged bool
}

func (j *judge) compare(before, after []*sheet) {
	pairs := slices.Concat(j.pairUnits(before, after), j.pairRuns(before, after))
	var gained, lost []fact
	split := map[string]bool{}
	for _, p := range pairs {
		j.followRenames(p)
		for _, f := range p.after {
			split[f.key] = split[f.key] || p.unjudged
		}
		gained = append(gained, missing(p.after, p.before)...)
		lost = append(lost, missing(p.before, p.after)...)
	}
	m, h := moves{newIndex(gained), newIndex(lost), split}, handoverIn(after)
	for _, p := range pairs {
		if p.unjudged {
			continue
		}
		for _, d := range drops(p.before, p.after) {
			if !m.explain(d) && !h.explains(d) && !j.isMoot(d, p) {
				j.reportDrop(d, p)
			}
		}
	}
}

// missing returns the movable facts that the other side lacks.
func missing(facts, other []fact) []fact {
	x := newIndex(other)
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		return f.origin != "" || x.exact[setting{f.key, f.scope}] != nil
	})
}

// moves holds the facts that appear and vanish anywhere in the change.
type moves struct {
	gained, lost index
	// split holds the keys of new runs, which may take a share of what one run used to do.
	split map[string]bool
}

// explain reports whether a drop is one half of a move.
func (m moves) explain(d drop) bool {
	if d.after == nil {
		f := m.gained.find(d.before.key, d.before.scope)
		if f == nil && d.before.scope == "" && (strings.HasSuffix(d.before.key, selects) || strings.HasSuffix(d.before.key, targets)) {
			return m.split[d.before.key]
		}
		return f != nil && f.strength >= d.before.strength || m.deniesByFlag(d.before)
	}
	if f := m.lost.find(d.after.key, d.after.scope); f != nil && f.strength <= d.after.strength {
		return true
	}
	// An exception to a rule that the change turns on takes nothing away.
	if d.after.strength < 0 && d.before == nil && m.gained.find(d.after.unit.tool+enabled, cmp.Or(d.after.rule, d.after.scope)) != nil {
		return true
	}
	tool, isExclusion := strings.CutSuffix(d.after.key, leaves)
	runsElsewhere := func(key string) bool {
		f := m.gained.find(key, d.after.scope)
		return f != nil && f.scope != ""
	}
	return isExclusion && (runsElsewhere(tool+selects) || runsElsewhere(tool+targets))
}

// isMoot reports whether a lost setting is about files that are gone, or is still in force by inheritance.
func (j *judge) isMoot(d drop, p pair) bool {
	if d.after != nil {
		return false
	}
	if strings.HasSuffix(d.before.key, switchesOn) {
		return j.switches()[path.Base(d.before.scope)] > 0 || slices.ContainsFunc(p.after, enablesAllFeatures)
	}
	folder, fixed := anchor(p.file, d.before.scope)
	isPath := d.before.partial && strings.Contains(d.before.scope, "/") && !strings.ContainsAny(fixed, "{[?(") && !strings.HasSuffix(d.before.key, "branches")
	if name := path.Join(folder, fixed); fixed != "" && (isPath || j.exists(oldSide, name)) && !j.exists(newSide, name) {
		return true
	}
	return j.isInherited(d.before, p)
}

// anchor returns the folder that a file's patterns start from, and the part of one that has no wildcard.
func anchor(f *tree.File, pattern string) (folder, fixed string) {
	if folder = folderOf(f.Path); servesRoot.MatchString(folder) {
		folder = ""
	}
	fixed, _, wild := strings.Cut(pattern, "*")
	if wild {
		fixed = folderOf(fixed)
	}
	return folder, fixed
}

// globbing lists the tools whose patterns are globs. A regular expression may match anywhere in a path.
var globbing = words("ruff flake8 eslint oxlint biome tsc pyright ty vitest coverage")

// sparesOnlyNewFiles reports whether an exception is limited to a file or folder that the change creates.
func (j *judge) sparesOnlyNewFiles(f *fact, p pair) bool {
	if f == nil || f.strength >= 0 || !slices.Contains(globbing, f.unit.tool) {
		return false
	}
	pattern := cmp.Or(f.files, f.scope)
	// A bare word may be a rule, or a name in any folder: a new file that is called the same proves nothing.
	// Biome's scopes have lost their leading "**/".
	if !strings.Contains(pattern, "/") || strings.Contains(pattern, "..") || strings.Contains(f.shown, "**/"+pattern) {
		return false
	}
	folder, fixed := anchor(p.file, pattern)
	name := path.Join(folder, fixed)
	_, entered := j.renames.entered[name]
	return fixed != "" && !entered && j.exists(newSide, name) && !j.exists(oldSide, name)
}

func (j *judge) list(s side, folder string) []string {
	names, ok := j.listings[listing{s, folder}]
	if !ok {
		var err error
		names, err = j.snapshot(s).List(folder)
		slices.Sort(names)
		j.listings[listing{s, folder}], j.err = names, cmp.Or(j.err, err)
	}
	return names
}

func (j *judge) snapshot(s side) tree.Snapshot {
	if s == newSide {
		return j.change.New
	}
	return j.change.Old
}

// exists reports whether a file or folder is in a tree.
func (j *judge) exists(s side, name string) bool {
	folder := ""
	for part := range strings.SplitSeq(name, "/") {
		_, isFile := slices.BinarySearch(j.list(s, folder), part)
		_, isFolder := slices.BinarySearch(j.list(s, folder), part+"/")
		if !isFolder {
			return isFile && path.Join(folder, part) == name
		}
		folder = path.Join(folder, part)
	}
	return true
}
