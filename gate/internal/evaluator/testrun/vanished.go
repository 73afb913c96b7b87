package testrun

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
)

// judgeVanished finds tests that passed with the base's files and that the
// change keeps from running, though it leaves them alone.
func (j *judge) judgeVanished() {
	seen, byFile := map[report.Key]bool{}, map[string][]report.Test{}
	// The base's own test files on the change's code show what the code alone does.
	tellsCode := j.baseTests.sound() && !j.breaksSuite(j.baseTests)
	for _, before := range []*run{j.baseTests, j.base} {
		if !before.sound() || before == j.change {
			continue
		}
		moved := newNamesakes(j.change, before)
		var tables *declarations
		if before == j.base && !j.split.changesSelection(j.tests) {
			tables = newDeclarations(j.change)
		}
		for _, t := range before.tests {
			key := t.Function()
			if t.Name == "" || t.Group || t.Status != report.Passed || seen[key] || !j.change.drops(t, before) || j.hasMoved(t, before, moved) {
				continue
			}
			seen[key] = true
			at := before.files.locate(t)
			byCode := before == j.base && tellsCode && j.baseTests.drops(t, before) && !j.split.passesRetitled(t, j.baseTests)
			if !j.leavesFileAlone(at.path) && (!byCode || !j.untouched(t, before)) ||
				j.change.skips[t.Key] == 0 && tables.stillRuns(t, at) {
				continue
			}
			if !j.change.ran(t) {
				t.Key = key
			}
			byFile[at.path] = append(byFile[at.path], t)
		}
	}
	j.reportVanished(byFile)
}

// namesakes has a run's executed tests in the suites that another run lacks, by the name of their function.
// Renaming a module, for one, renames every suite.
type namesakes struct {
	tests map[string][]report.Test
	// files has the files that declare them, once that is asked.
	files map[string]map[string]bool
}

func newNamesakes(r, other *run) namesakes {
	n, suites := namesakes{map[string][]report.Test{}, map[string]map[string]bool{}}, map[string]bool{}
	for _, t := range other.tests {
		suites[t.Suite] = true
	}
	for _, t := range r.tests {
		if key := t.Function(); !suites[key.Suite] && r.functions[key] != "" {
			n.tests[key.Name] = append(n.tests[key.Name], t)
		}
	}
	return n
}

// hasMoved reports whether a test of an earlier run now runs in another suite. If the change leaves
// its test file alone, it can only be there still: a test of the same name in another file is another test.
func (j *judge) hasMoved(t report.Test, before *run, n namesakes) bool {
	name := t.Function().Name
	if len(n.tests[name]) == 0 || !j.split.changesTests() {
		return len(n.tests[name]) > 0
	}
	file := before.files.declaringFile(t)
	if file == "" || !j.split.isTest(file) || j.split.edited[file] != nil {
		return true
	}
	if n.files[name] == nil {
		n.files[name] = map[string]bool{}
		for _, other := range n.tests[name] {
			n.files[name][j.change.files.declaringFile(other)] = true
		}
	}
	return n.files[name][file] || n.files[name][""]
}

// drops reports whether a test that passed in an earlier run is skipped in this one, or none of its cases runs.
func (r *run) drops(t report.Test, before *run) bool {
	if r.skips[t.Key] > before.skips[t.Key] && r.times(t.Key) < before.times(t.Key) {
		return true
	}
	return before.functions[t.Function()] == report.Passed && !r.ran(t)
}

// leavesFileAlone reports whether the tests of a file of the base, which may be unknown, are as they were.
func (j *judge) leavesFileAlone(file string) bool {
	switch {
	case file == "":
		return len(j.split.edited) == 0
	case j.split.edited[file] != nil:
		return false
	}
	language := j.split.Languages.Of(file)
	return j.split.isTest(file) || language != nil && language.Testing.Graft != nil && j.change.files.Resolve(file) == file
}

// declarations tells which declarations a run has tests of. One that loops over
// the product's own data makes other tests once that data changes, and none of them is lost.
type declarations struct {
	run *run
	// near has the executed tests under their suite alone, and under their name alone.
	near   map[report.Key][]report.Test
	places map[report.Key]map[place]bool
}

func newDeclarations(r *run) *declarations {
	d := &declarations{run: r, near: map[report.Key][]report.Test{}, places: map[report.Key]map[place]bool{}}
	for _, t := range r.tests {
		if t.Name != "" && !t.Group && t.Status == report.Passed {
			for _, key := range halves(t) {
				d.near[key] = append(d.near[key], t)
			}
		}
	}
	return d
}

func halves(t report.Test) []report.Key { return []report.Key{{Suite: t.Suite}, {Name: t.Name}} }

// stillRuns accepts nil, which knows of no declaration.
func (d *declarations) stillRuns(t report.Test, at place) bool {
	return d != nil && slices.ContainsFunc(halves(t), func(key report.Key) bool {
		if d.places[key] == nil {
			d.places[key] = map[place]bool{}
			for _, other := range d.near[key] {
				// A place that was not found for want of searches is no evidence.
				if found := d.run.files.locate(other); found.path != "" || d.run.files.searches <= maxSearches {
					d.places[key][found] = true
				}
			}
		}
		return d.places[key][at]
	})
}
